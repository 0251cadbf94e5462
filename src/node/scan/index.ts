// Scans an input's splits. Workers read ahead, and what they gather is taken in order, so that neither a result nor an
// error depends on the threads.

import type { RunOptions } from '../../options/types.js';
import { scan } from '../../run/scan.js';
import { type FileBatch, type Seam, type Split, settleSeam } from '../io/index.js';
import { placeIn, shiftLines } from '../io/places.js';
import { releaseBlock } from '../io/text/blocks.js';
import { startedSplits } from './schedule.js';
import { type DecodedBatch, type SplitResult, type SplitTask, scanSplit } from './split.js';
import type { FileSink, FileStep, OpenFiles } from './types.js';

export type { FileSink, FileStep, OpenFiles };

export interface Scan {
  files: OpenFiles;
  steps?: readonly FileStep[];
  sink: FileSink;
  run: RunOptions;
  /** Is called after each split or task, with the share of the input that has been read, if its size is known. */
  onSplit(share: number | undefined): unknown;
}

function withPlaces(batch: DecodedBatch, linesBefore: number): FileBatch {
  const places = shiftLines(batch.places, linesBefore);
  return { ...batch, places, placeOf: (row) => placeIn(places, row) };
}

/** `settleSeam` for several splits in a row. */
function settleSeams(before: Seam | undefined, reached: SplitResult['seams']): ReturnType<typeof settleSeam> {
  return reached.reduce<ReturnType<typeof settleSeam>>(
    (seam, next) => (seam === 'again' ? seam : settleSeam(seam, next)),
    before,
  );
}

export async function scanFiles({ files, steps = [], sink, run, onSplit }: Scan): Promise<void> {
  const { options, totalBytes } = files;
  const onlyDecodes = [...steps, sink].some(({ remote }) => remote === undefined);

  function taskFor(splits: Split[], number: number): SplitTask | undefined {
    if (onlyDecodes) return { splits, number, options, steps: [], sink: { name: 'batches' } };
    const remote = sink.remote?.(splits[0]);
    return remote && { splits, number, options, steps: steps.flatMap((step) => step.remote?.() ?? []), sink: remote };
  }

  async function merge(result: SplitResult, linesBefore: number): Promise<void> {
    if (onlyDecodes) {
      const batches = (result.sink as DecodedBatch[]).map((batch) => withPlaces(batch, linesBefore));
      return scan(batches, steps, sink);
    }
    for (const [index, step] of steps.entries()) step.merge?.(result.steps[index]);
    await sink.merge?.(result.sink, linesBefore);
  }

  const mostTaskBytes = (first: Split): number => (onlyDecodes ? 0 : (sink.mostTaskBytes?.(first) ?? 0));
  const tasks = startedSplits(files, run, mostTaskBytes, (pool, splits, number) => {
    const task = taskFor(splits, number);
    return task && pool.run('read', task);
  });
  let seam: Seam | undefined;
  let bytes = 0;
  const finish = (splits: readonly Split[]): unknown => {
    for (const split of splits) {
      bytes += split.bytes;
      if ('stop' in split.part) releaseBlock(split.part);
    }
    return onSplit(totalBytes ? bytes / totalBytes : undefined);
  };
  for await (const { splits, number, read } of tasks) {
    const isAccepted = read && (onlyDecodes || sink.accepts?.(read.sink) !== false);
    const settled = isAccepted ? settleSeams(seam, read.seams) : 'again';
    if (read && settled !== 'again') {
      sink.startSplit?.(number);
      await merge(read, read.seams[0]?.guess ? (seam as Seam).line : 0);
      seam = settled;
      await finish(splits);
      continue;
    }
    for (const [at, split] of splits.entries()) {
      sink.startSplit?.(number + at);
      seam = await scanSplit({ ...split, after: seam }, options, steps, sink);
      await finish([split]);
    }
  }
}

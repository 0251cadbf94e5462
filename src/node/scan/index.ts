// Scans an input's splits. Workers read ahead, and what they gather is taken in order, so that neither a result nor an
// error depends on the threads.
import { scan } from '../../engine/scan.js';
import type { RunOptions } from '../../options/types.js';
import { type FileBatch, type Seam, type Split, settleSeam } from '../io/index.js';
import { placeIn, shiftLines } from '../io/places.js';
import { startedSplits } from './schedule.js';
import { type DecodedBatch, type SplitResult, type SplitTask, scanSplit } from './split.js';
import type { FileSink, FileStep, OpenFiles } from './types.js';

export type { FileSink, FileStep, OpenFiles };

export interface Scan {
  files: OpenFiles;
  steps?: readonly FileStep[];
  sink: FileSink;
  run: RunOptions;
  /** Is called after each split, with the share of the input that has been read, if its size is known. */
  onSplit(share: number | undefined): unknown;
}

function withPlaces(batch: DecodedBatch, linesBefore: number): FileBatch {
  const places = shiftLines(batch.places, linesBefore);
  return { ...batch, places, placeOf: (row) => placeIn(places, row) };
}

export async function scanFiles({ files, steps = [], sink, run, onSplit }: Scan): Promise<void> {
  const { options, totalBytes } = files;
  const onlyDecodes = [...steps, sink].some(({ remote }) => remote === undefined);

  function taskFor(split: Split, number: number): SplitTask | undefined {
    if (onlyDecodes) return { split, options, steps: [], sink: { name: 'batches' } };
    const remote = sink.remote?.(split, number);
    return remote && { split, options, steps: steps.flatMap((step) => step.remote?.() ?? []), sink: remote };
  }

  async function merge(result: SplitResult, linesBefore: number): Promise<void> {
    if (onlyDecodes) {
      const batches = (result.sink as DecodedBatch[]).map((batch) => withPlaces(batch, linesBefore));
      return scan(batches, steps, sink);
    }
    for (const [index, step] of steps.entries()) step.merge?.(result.steps[index]);
    await sink.merge?.(result.sink, linesBefore);
  }

  const splits = startedSplits(files, run, (pool, split, number) => {
    const task = taskFor(split, number);
    return task && pool.run('read', task);
  });
  let seam: Seam | undefined;
  let bytes = 0;
  for await (const { split, number, read } of splits) {
    const isAccepted = read && (onlyDecodes || sink.accepts?.(read.sink) !== false);
    const settled = isAccepted ? settleSeam(seam, read.seam) : 'again';
    sink.startSplit?.(number);
    if (read && settled !== 'again') {
      await merge(read, read.seam?.guess ? (seam as Seam).line : 0);
      seam = settled;
    } else {
      seam = await scanSplit({ ...split, after: seam }, options, steps, sink);
    }
    bytes += split.bytes;
    await onSplit(totalBytes ? bytes / totalBytes : undefined);
  }
}

import type { RunOptions } from '../../options/types.js';
import { type FileBatch, type Seam, settleSeam } from '../io/index.js';
import { placeIn } from '../io/places.js';
import type { DecodedBatch } from '../pool/decode-task.js';
import { eachBatch } from '../pool/read-task.js';
import { type OpenFiles, startedSplits } from '../read-files.js';

export interface BatchUser {
  /** Is called before each split, with its place among them and the share of the input that came before it. */
  onSplit?(number: number, share: number | undefined): void;
  onBatch(batch: FileBatch): unknown;
}

/** A worker that guessed where its split began counted lines from there, so `lines` is added to them. */
function arrived({ places, ...batch }: DecodedBatch, lines: number): FileBatch {
  if (places.lines) places.lines.shifts = places.lines.shifts.map((shift) => shift + lines);
  return { ...batch, places, placeOf: (row) => placeIn(places, row) };
}

/** Gives this thread an input's batches in order. Workers decode them ahead, where that pays. */
export async function readBatches(files: OpenFiles, run: RunOptions, { onSplit, onBatch }: BatchUser): Promise<void> {
  const { options, totalBytes } = files;
  let seam: Seam | undefined;
  let bytes = 0;
  const splits = startedSplits(files, run, (pool, split) => pool.run('decode', { split, options }));
  for await (const { split, number, read } of splits) {
    onSplit?.(number, totalBytes ? bytes / totalBytes : undefined);
    const settled = read ? settleSeam(seam, read.seam) : 'again';
    if (!read || settled === 'again') {
      seam = await eachBatch({ ...split, after: seam }, options, onBatch);
    } else {
      const lines = read.seam?.guess ? (seam as Seam).line : 0;
      for (const batch of read.batches) await onBatch(arrived(batch, lines));
      seam = settled;
    }
    bytes += split.bytes;
  }
}

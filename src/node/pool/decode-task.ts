import type { FileBatch, ReadOptions, Seam, Split } from '../io/index.js';
import { eachBatch } from './read-task.js';

export interface DecodeJob {
  split: Split;
  options: ReadOptions;
}

/** A batch as plain data. */
export type DecodedBatch = Omit<FileBatch, 'placeOf'>;

/** A split's columns, for a join, whose tables only the main thread has. */
export async function decodeTask({
  split,
  options,
}: DecodeJob): Promise<{ batches: DecodedBatch[]; seam: Seam | undefined }> {
  const batches: DecodedBatch[] = [];
  const seam = await eachBatch(split, options, ({ placeOf: _placeOf, ...batch }) => batches.push(batch));
  return { batches, seam };
}

// How rows are shared out. No boundary depends on the threads or on `memoryLimit`, so no result does.
import { option, RanksumError } from '../../../errors.js';
import type { ReadOptions } from '../types.js';

const MAX_BATCH_ROWS = 2 ** 20;
const BATCH_BYTES = 24 * 2 ** 20;
/** A batch that is long enough already takes less, so that it stays in the cache and its memory is reused. */
const LONG_BATCH = { rows: 2 ** 17, bytes: 6 * 2 ** 20 };
/** Every column of a batch has a cost of its own, which a very wide table should spread over this many rows. */
const MIN_BATCH_ROWS = 1024;
/** A batch of this many rows ends with its row group, since joining two dictionaries takes several passes over the rows. */
const MIN_GROUP_ROWS = 2 ** 16;
const PEEKED_ROWS = 64;

/**
 * Row groups or record batches are joined into a split until it has this many rows, or decoded bytes. With longer
 * splits, a file of wide rows has too few for the threads to end together.
 */
export const SPLIT_ROWS = 2 ** 19;
export const SPLIT_BYTES = 12 * 2 ** 20;
/** A longer one is cut, since what a split adds to the job's state is held whole. */
const MAX_SPLIT_ROWS = 3 * 2 ** 19;

interface SplitSize {
  stretches: { rows: number }[];
  rows: number;
  decodedBytes: number;
}

function evenShare(rows: number, most: number): number {
  return Math.ceil(rows / Math.ceil(rows / most));
}

/** Each slice of a batch has a cost of its own, so a batch with slices is as long as it may be. */
function chooseBatchRows({ rows, decodedBytes }: SplitSize, hasSlices: boolean): number {
  const rowsIn = (bytes: number): number => Math.floor((rows * bytes) / decodedBytes);
  const fitting = Math.max(
    rowsIn(LONG_BATCH.bytes),
    Math.min(hasSlices ? Infinity : LONG_BATCH.rows, rowsIn(BATCH_BYTES)),
  );
  const least = Math.max(1, Math.min(MIN_BATCH_ROWS, 4 * fitting));
  return Math.min(MAX_BATCH_ROWS, Math.max(least, fitting));
}

/** The rows of each batch of a split. */
export function chooseBatches(part: SplitSize, { columns, peeks }: ReadOptions): number[] {
  const hasSlices = columns.some(({ role }) => role === 'slice');
  const most = chooseBatchRows(part, hasSlices);
  const lengths: number[] = [];
  let left = 0;
  for (const [at, { rows }] of part.stretches.entries()) {
    left += rows;
    if (left < MIN_GROUP_ROWS && at < part.stretches.length - 1) continue;
    for (let length = 0; left > 0; left -= length) {
      length = peeks && lengths.length === 0 ? Math.min(left, most, PEEKED_ROWS) : evenShare(left, most);
      lengths.push(length);
    }
  }
  return lengths;
}

/** The rows of each split of a row group or a record batch. */
export function chooseSplitRows(rows: number): number {
  return rows > MAX_SPLIT_ROWS ? evenShare(rows, MAX_BATCH_ROWS) : rows;
}

/** Of the 200 MB by which a process may pass its limit, this much is for the pages that are open. */
const FREE_BYTES = 32 * 2 ** 20;
const MAX_HELD_BYTES = 2 ** 31 - 2 ** 16;

/** Refuses to hold more of a file at once than the job's limit has room for. */
export class ReadRoom {
  /** The bytes of the pages or buffers that are open. */
  held = 0;

  constructor(
    private readonly options: ReadOptions,
    private readonly remedy: string,
  ) {}

  check(added: number): void {
    const bytes = this.held + added;
    if (bytes <= Math.min(FREE_BYTES + (this.options.memoryLimit ?? Infinity) / 2, MAX_HELD_BYTES)) return;
    const megabytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MB`;
    const raise = `raise ${option('memoryLimit')} to ${megabytes(2 * (bytes - FREE_BYTES))} or more, or `;
    const canRaise = bytes <= MAX_HELD_BYTES;
    const reason = `reading it takes ${megabytes(bytes)} at once: ${canRaise ? raise : ''}${this.remedy}`;
    throw new RanksumError('LIMIT_EXCEEDED', reason, canRaise ? { option: 'memoryLimit' } : {});
  }
}

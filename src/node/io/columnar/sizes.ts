// How rows are shared out. No boundary depends on the threads or on `memoryLimit`, so no result does.
import { option, RanksumError } from '../../../errors.js';

const MAX_BATCH_ROWS = 2 ** 20;
const BATCH_BYTES = 24 * 2 ** 20;
/** A batch that is long enough already takes less, so that it stays in the cache and its memory is reused. */
const LONG_BATCH = { rows: 2 ** 17, bytes: 6 * 2 ** 20 };
/** Every column of a batch has a cost of its own, which a very wide table should spread over this many rows. */
const MIN_BATCH_ROWS = 1024;
const MIN_GROUP_ROWS = 2 ** 16;

/**
 * Row groups or record batches are joined into a split until it has this many rows, or decoded bytes. With longer
 * splits, a file of wide rows has too few for the threads to end together.
 */
export const SPLIT_ROWS = 2 ** 19;
export const SPLIT_BYTES = 12 * 2 ** 20;
/** A longer one is cut, since what a split adds to the job's state is held whole. */
const MAX_SPLIT_ROWS = 3 * 2 ** 19;

function evenShare(rows: number, most: number): number {
  return Math.ceil(rows / Math.ceil(rows / most));
}

/** Each slice of a batch has a cost of its own, so a batch with slices is as long as it may be. */
export function chooseBatchRows(rows: number, decodedBytes: number, hasSlices: boolean): number {
  const rowsIn = (bytes: number): number => Math.floor((rows * bytes) / decodedBytes);
  const fitting = Math.max(
    rowsIn(LONG_BATCH.bytes),
    Math.min(hasSlices ? Infinity : LONG_BATCH.rows, rowsIn(BATCH_BYTES)),
  );
  const least = Math.max(1, Math.min(MIN_BATCH_ROWS, 4 * fitting));
  return Math.min(MAX_BATCH_ROWS, Math.max(least, fitting));
}

/**
 * Where a batch that may have `most` rows ends. Each of `groupStarts` begins a row group, with dictionaries of its own.
 * A batch that is long enough ends there, since joining two dictionaries takes several passes over its rows.
 */
export function batchEnd(start: number, most: number, groupStarts: readonly number[], rows: number): number {
  const end = groupStarts.find((row) => row >= start + MIN_GROUP_ROWS) ?? rows;
  return start + evenShare(end - start, most);
}

/** The rows of each split of a row group or a record batch. */
export function chooseSplitRows(rows: number): number {
  return rows > MAX_SPLIT_ROWS ? evenShare(rows, MAX_BATCH_ROWS) : rows;
}

/** Of the 200 MB by which a process may pass its limit, this much is for the pages that are open. */
const FREE_BYTES = 32 * 2 ** 20;
const MAX_HELD_BYTES = 2 ** 31 - 2 ** 16;

/** Refuses to hold more of a file at once than the job's limit has room for. */
export function checkHeld(bytes: number, memoryLimit = Infinity, remedy: string): void {
  const room = FREE_BYTES + memoryLimit / 2;
  if (bytes <= Math.min(room, MAX_HELD_BYTES)) return;
  const megabytes = (count: number) => `${Math.ceil(count / 2 ** 20)} MB`;
  const raise = `raise ${option('memoryLimit')} to ${megabytes(2 * (bytes - FREE_BYTES))} or more, or `;
  const canRaise = bytes <= MAX_HELD_BYTES;
  const reason = `reading it takes ${megabytes(bytes)} at once: ${canRaise ? raise : ''}${remedy}`;
  throw new RanksumError('LIMIT_EXCEEDED', reason, canRaise ? { option: 'memoryLimit' } : {});
}

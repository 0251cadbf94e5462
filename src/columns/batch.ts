import type { Place } from '../errors.js';
import { asPicks, pick, slice, type Vector } from './vector.js';

/** Rows of the parsed columns that a job asks for, in the order of its requests. Nothing changes them afterwards. */
export interface Batch {
  rows: number;
  columns: Vector[];
  /**
   * Where a row stands in its input or, given a column that was joined to it, in that column's input.
   * Only called to report an error, so it may be slow.
   */
  placeOf(row: number, column?: number): Place;
  /** Why a joined column has no value in a row, if that is for want of a partner. */
  whyMissing?(row: number, column: number): string | undefined;
}

/** A batch of some of another's rows, which still know their places. */
function derive(batch: Batch, rows: number, columns: Vector[], source: (row: number) => number): Batch {
  const { placeOf, whyMissing } = batch;
  return {
    rows,
    columns,
    placeOf: (row, column) => placeOf(source(row), column),
    whyMissing: whyMissing && ((row, column) => whyMissing(source(row), column)),
  };
}

/** The given rows, in any order and any number of times. */
export function takeBatch(batch: Batch, rows: Uint32Array): Batch {
  const columns = batch.columns.map((column) => pick(column, asPicks(rows)));
  return derive(batch, rows.length, columns, (row) => rows[row]);
}

export function sliceBatch(batch: Batch, from: number, to: number): Batch {
  if (from === 0 && to === batch.rows) return batch;
  const columns = batch.columns.map((column) => slice(column, from, to));
  return derive(batch, to - from, columns, (row) => from + row);
}

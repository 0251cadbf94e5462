import type { TypedArray } from '../arrays.js';
import type { Place } from '../errors.js';
import { gather } from '../kernel/passes.js';
import { pick, slice, type Vector } from './vector.js';

/** Rows of the parsed columns that a job asks for, in the order of its requests. Nothing changes them afterwards. */
export interface Batch {
  rows: number;
  /** It has holes where a step has no use for a column. */
  columns: Vector[];
  /**
   * Where a row stands in its input or, given a column that was joined to it, in that column's input.
   * Only called to report an error, so it may be slow.
   */
  placeOf(row: number, column?: number): Place;
  /** Why a joined column has no value in a row, if that is for want of a partner. */
  whyMissing?(row: number, column: number): string | undefined;
  /** What one row step tells later ones about each row. */
  tags?: {
    /** The row of an earlier batch that it came from. */
    sources?: Uint32Array;
    /** 1 where it only stands in for a row of empty lists, so that this is counted. */
    isEmpty?: Uint8Array;
    /** How many equal rows it stands for. */
    repeats?: Float64Array;
  };
}

/** A batch of some of another's rows, which keep their places and their tags. */
function derive(
  { placeOf, whyMissing, tags }: Batch,
  { rows, columns }: Pick<Batch, 'rows' | 'columns'>,
  source: (row: number) => number,
  take: (tag: TypedArray) => TypedArray,
): Batch {
  return {
    rows,
    columns,
    placeOf: (row, column) => placeOf(source(row), column),
    whyMissing: whyMissing && ((row, column) => whyMissing(source(row), column)),
    tags: tags && Object.fromEntries(Object.entries(tags).map(([name, tag]) => [name, tag && take(tag)])),
  };
}

/** The given rows, in any order and any number of times. */
export function takeBatch(batch: Batch, rows: Uint32Array): Batch {
  const columns = batch.columns.map((column) => pick(column, rows));
  const take = (tag: TypedArray): TypedArray => gather(tag, rows);
  return derive(batch, { rows: rows.length, columns }, (row) => rows[row], take);
}

export function sliceBatch(batch: Batch, from: number, to: number): Batch {
  if (from === 0 && to === batch.rows) return batch;
  const columns = batch.columns.map((column) => slice(column, from, to));
  const take = (tag: TypedArray): TypedArray => tag.subarray(from, to);
  return derive(batch, { rows: to - from, columns }, (row) => from + row, take);
}

export function withColumn(batch: Batch, index: number, column: Vector): Batch {
  const columns = batch.columns.slice();
  columns[index] = column;
  return { ...batch, columns };
}

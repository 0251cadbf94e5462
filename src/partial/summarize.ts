import type { FloatArray, TypedArray } from '../arrays.js';
import { type Batch, checkValues, type Rows, readBatch, type Vocabulary } from '../columns/batch.js';
import { startsOfCodes } from '../columns/codes.js';
import { chooseRows, completeRows, gather, place, rowsWhere } from '../columns/select.js';
import type { Slicing } from '../columns/slices.js';
import type { Columns } from '../columns/types.js';
import { RanksumError, relocate } from '../errors.js';
import type { Needs } from './needs.js';
import { emptyPartial, emptyTally, type Partial, type Tally } from './partial.js';
import { addSum } from './sums.js';
import { tallyRows } from './tally-rows.js';

export interface Handling {
  /** The partial that this one will be merged into. */
  into?: Vocabulary;
  /** Keep the caller's arrays instead of copies. A NaN score may then only show in the sort, without its row. */
  borrow?: boolean;
  /** The rows to keep, where the caller has already chosen which are missing. */
  complete?: Uint32Array;
}

function mapRows(rows: Rows, change: (column: TypedArray) => TypedArray): Rows {
  return Object.fromEntries(Object.entries(rows).map(([name, column]) => [name, change(column)]));
}

function reorder({ rows, count }: Batch, order: Uint32Array): Rows {
  return mapRows(rows, (column) => gather(column, order, column.length / count));
}

function tallyOf(batch: Batch, needs: Needs, borrow: boolean): Tally {
  const tally = emptyTally(needs);
  tally.rows = batch.count;
  if (!batch.hasZeroWeights) {
    tallyRows(tally, batch, needs, borrow);
    return tally;
  }
  const weights = batch.rows.weights as FloatArray;
  const kept = rowsWhere(batch.count, (row) => weights[row] > 0);
  addSum(tally.sums, 'zeroWeights', batch.count - kept.length);
  if (kept.length > 0) tallyRows(tally, { ...batch, rows: reorder(batch, kept), count: kept.length }, needs, true);
  return tally;
}

function addSlices(partial: Partial, batch: Batch, { ids, codes }: Slicing, needs: Needs): void {
  const starts = startsOfCodes([codes], ids.length);
  const next = starts.slice();
  const places = new Uint32Array(codes.length);
  for (let row = 0; row < codes.length; row++) places[row] = next[codes[row]]++;
  const sorted = mapRows(batch.rows, (column) => place(column, places));
  for (const [code, id] of ids.entries()) {
    const [from, to] = [starts[code], starts[code + 1]];
    const rows = mapRows(sorted, (column) => {
      const width = column.length / batch.count;
      return column.subarray(from * width, to * width);
    });
    partial.slices.set(id, tallyOf({ ...batch, rows, count: to - from }, needs, true));
  }
}

function fill(partial: Partial, columns: Columns, count: number, needs: Needs, borrow: boolean): void {
  const batch = readBatch(columns, count, needs, partial);
  // The sums find the range of what they read, and the sort finds a NaN, so a pass of its own is often needless.
  const summed = needs.sums.length > 0 || needs.threshold !== undefined;
  const sorted = borrow && needs.histograms === 'scores' && !needs.classes && !needs.groups;
  if (batch.hasZeroWeights || !(summed || sorted)) checkValues(batch.rows, count);
  partial.overall = tallyOf(batch, needs, borrow);
  const { scoreRange, targetRange } = partial.overall;
  const strayTarget = needs.regression && ![targetRange.lowest, targetRange.highest].every(Number.isFinite);
  if (Number.isNaN(scoreRange.lowest) || strayTarget) checkValues(batch.rows, count);
  for (const slicing of batch.slicings) addSlices(partial, batch, slicing, needs);
}

/** Runs a step, and gives the row of a fault in it as the caller counts rows. */
export function withRowsAs<Result>(rowOf: (row: number) => number, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof RanksumError && error.row !== undefined ? relocate(error, { row: rowOf(error.row) }) : error;
  }
}

/** The partial of measured columns with `count` rows. */
export function summarize(columns: Columns, count: number, needs: Needs, handling: Handling): Partial {
  const partial = emptyPartial(needs, handling.into);
  const { labels, scores, predicted, weights, groups } = columns;
  const complete = needs.dropMissing
    ? (handling.complete ?? completeRows([labels, scores, predicted, weights, groups], count))
    : undefined;
  if (!complete || complete.length === count) {
    fill(partial, columns, count, needs, handling.borrow === true);
    return partial;
  }
  partial.droppedRows = count - complete.length;
  if (complete.length === 0) return partial;
  const kept = chooseRows(columns, count, complete);
  withRowsAs(
    (row) => complete[row],
    () => fill(partial, kept, complete.length, needs, true),
  );
  return partial;
}

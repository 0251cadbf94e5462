// An update of the states costs something for each slice, however few rows it brings. So where a batch is short beside
// the number of slices, its validated rows wait for those of the next batches.
import { arrayLike, type TypedArray } from '../arrays.js';
import type { Rows } from '../state/state.js';

export interface Waiting {
  /** Its arrays have room for `capacity` rows. */
  rows: Rows;
  capacity: number;
  /** See `FillContext.shared`. */
  shared: boolean;
}

/** With this many rows for each slice and each sector, an update's cost for each of them is negligible. */
const [ROWS_PER_SLICE, ROWS_PER_SECTOR] = [48, 4];
/** With fewer rows than this, the fixed cost of an update matters. */
const LEAST_ROWS = 2 ** 15;
const MOST_BYTES = 2 ** 24;
/** The states take several times the rows' memory while they sort them by slice. */
const LIMIT_SHARE = 1 / 64;

type Change = <Values extends TypedArray>(column: Values) => Values;

/** The rows without their keys, and with each other column changed. */
function mapColumns(rows: Rows, count: number, change: Change): Rows {
  const map = <Values extends TypedArray | undefined>(column: Values): Values => (column && change(column)) as Values;
  return {
    ...rows,
    count,
    scores: rows.scores.map(map),
    weights: map(rows.weights),
    repeats: map(rows.repeats),
    positives: map(rows.positives),
    targets: map(rows.targets),
    truth: map(rows.truth),
    predicted: rows.predicted.map(map),
    groups: undefined,
    items: undefined,
    origins: undefined,
    folds: map(rows.folds),
    slicings: rows.slicings.map(map),
  };
}

function listColumns(rows: Rows): (TypedArray | undefined)[] {
  const { scores, weights, repeats, positives, targets, truth, predicted, folds, slicings } = rows;
  return [...scores, weights, repeats, positives, targets, truth, ...predicted, folds, ...slicings];
}

export function countBytes(rows: Rows): number {
  return listColumns(rows).reduce((bytes, column) => bytes + (column?.byteLength ?? 0), 0);
}

/** Allocates buffers for rows like these to wait in, unless the batch is long enough already. */
export function startWaiting(rows: Rows, folds: number, memoryLimit: number, shared: boolean): Waiting | undefined {
  const wanted = Math.max(LEAST_ROWS, rows.sliceCount * (ROWS_PER_SLICE + ROWS_PER_SECTOR * folds));
  const affordable = (Math.min(MOST_BYTES, memoryLimit * LIMIT_SHARE) * rows.count) / countBytes(rows);
  const capacity = Math.floor(Math.min(wanted, affordable));
  if (capacity < 2 * rows.count) return undefined;
  const room = mapColumns(rows, 0, (column) => arrayLike(column, (column.length / rows.count) * capacity));
  return { rows: room, capacity, shared };
}

/** Whether the rows fit, and are stored alike: a threshold is rounded as the scores were. */
export function canJoin({ rows: known, capacity }: Waiting, rows: Rows): boolean {
  const columns = listColumns(known);
  const isAlike = (column: TypedArray | undefined, at: number): boolean =>
    column?.BYTES_PER_ELEMENT === columns[at]?.BYTES_PER_ELEMENT;
  const isHalf = (model: number, { halfPrecision }: Rows): boolean => halfPrecision?.[model] === true;
  return (
    known.count + rows.count <= capacity &&
    rows.slicings.length === known.slicings.length &&
    listColumns(rows).every(isAlike) &&
    rows.scores.every((_, model) => isHalf(model, rows) === isHalf(model, known))
  );
}

export function join({ rows: known }: Waiting, rows: Rows): void {
  const columns = listColumns(known);
  for (const [at, column] of listColumns(rows).entries())
    if (column) columns[at]?.set(column as never, (column.length / rows.count) * known.count);
  known.count += rows.count;
}

/** Takes the waiting rows. A state may keep their arrays, so an array that is mostly unused is copied first. */
export function takeWaiting({ rows, capacity }: Waiting): Rows {
  const cut = 1.25 * rows.count < capacity ? 'slice' : 'subarray';
  const take: Change = (column) => column[cut](0, (column.length / capacity) * rows.count) as typeof column;
  return mapColumns(rows, rows.count, take);
}

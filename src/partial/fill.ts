import { type FloatArray, filled } from '../arrays.js';
import { checkFloats, toFloats, WEIGHTS } from '../columns/numbers.js';
import { chooseRows, completeRows, gather, rowsWhere, takeRows } from '../columns/select.js';
import { sliceRows } from '../columns/slices.js';
import { readTruth } from '../columns/truth.js';
import type { KeyColumn, TargetColumns } from '../columns/types.js';
import { option, RanksumError, relocate } from '../errors.js';
import { kindOf } from '../state/kinds.js';
import type { FillContext, Rows } from '../state/state.js';
import { checkValues, keepRows, readRows, scoreBytesOf } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { foldByRow, foldsByRow } from './row-folds.js';
import {
  checkRowCount,
  countBySlice,
  growCounts,
  narrowScoreBytes,
  rowsRead,
  settleTally,
  type Tally,
  updateStates,
  weighedRows,
} from './tally.js';
import { canJoin, join, startWaiting } from './waiting.js';
import { countWeights } from './weight-kind.js';

export interface Filling {
  /** The targets of one batch share one, so that their states can share work. */
  context: FillContext;
  /** The number of the tally's first row with weight. It decides the folds where each row is its own unit. */
  firstRow: number;
  /** Whether more batches may follow into this tally, so that a short one may wait for them. */
  expectsMore: boolean;
  /** Whether the caller still has the columns when they are sorted, to find the row of a NaN that only shows then. */
  checksLate: boolean;
  memoryLimit: number;
}

/** Runs a step, and gives the row of a fault in it as the caller counts rows. */
export function withRowsAs<Result>(rowOf: (row: number) => number, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof RanksumError && error.row !== undefined ? relocate(error, { row: rowOf(error.row) }) : error;
  }
}

/** A kernel only knows that some value is bad. This finds its row. */
export function locate(error: unknown, columns: TargetColumns, isRegression: boolean): unknown {
  const codes = isRegression ? ['INVALID_SCORE', 'INVALID_LABEL'] : ['INVALID_SCORE'];
  if (error instanceof RanksumError && codes.includes(error.code) && error.row === undefined)
    checkValues(columns, isRegression);
  return error;
}

/** The number of rows that are flagged, each as many times as it is repeated. */
function countRows({ count, repeats }: Pick<Rows, 'count' | 'repeats'>, flags?: Uint8Array): number {
  if (!flags && !repeats) return count;
  let total = 0;
  for (let row = 0; row < count; row++) total += (flags?.[row] ?? 1) * (repeats?.[row] ?? 1);
  return total;
}

function countFlagged(counts: Float64Array, rows: Rows, flags: Uint8Array): void {
  counts[0] += countRows(rows, flags);
  countBySlice(counts, rows, flags);
}

/** A compensated sum is held three times: in the kernel, in a worker's or a stage's tally, and in the job's. */
const SUM_BYTES = 3 * 16;

/** The sums of each fold and class of each slice are made before any footprint can be asked. */
function checkSectors({ sliceCount }: Rows, { folds, states }: Recipe, limit: number): void {
  let [sums, classes] = [0, 1];
  for (const spec of states) {
    if (spec.kind === 'classSums') classes = spec.width;
    if ('terms' in spec) sums += spec.terms.length * (spec.kind === 'classSums' ? classes : 1);
  }
  if (sliceCount * folds * sums * SUM_BYTES <= Math.max(limit, 2 ** 24)) return;
  const parts = [classes > 1 && `${classes} classes`, folds > 1 && `${folds} folds`].filter(Boolean).join(' and ');
  const remedy = `raise ${option('memoryLimit')}, ${folds > 1 ? `lower ${option('folds')}, ` : ''}or use fewer slices`;
  const reason = `${sliceCount - 1} slices${parts && ` of ${parts}`} are too many: ${remedy}`;
  throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
}

/** Counts the rows, and returns those that have weight, with the place of each if some have none. */
function countWeighed({ counts }: Tally, rows: Rows, hasZeroWeights: boolean): [Rows, kept?: Uint32Array] {
  counts.rows[0] += countRows(rows);
  if (!hasZeroWeights) return [rows];
  const weights = rows.weights as FloatArray;
  const isZero = filled(new Uint8Array(rows.count), (row) => Number(weights[row] === 0));
  countFlagged(counts.zeroWeights, rows, isZero);
  // The others reach their slices' counts with the states.
  countBySlice(counts.rows, rows, isZero);
  const kept = rowsWhere(rows.count, (row) => isZero[row] === 0);
  return [keepRows(rows, kept), kept];
}

/** `checkAll` looks for the faults that the states would find on their way, which is too late for rows that wait. */
function addRows(tally: Tally, rows: Rows, recipe: Recipe, filling: Filling, checkAll: () => void): void {
  const { context, expectsMore, memoryLimit } = filling;
  if (tally.waiting && !canJoin(tally.waiting, rows)) settleTally(tally, recipe);
  if (expectsMore) tally.waiting ??= startWaiting(rows, recipe.folds, memoryLimit, context.shared);
  if (tally.waiting) {
    checkAll();
    join(tally.waiting, rows);
  } else {
    updateStates(tally, rows, recipe, context);
  }
  for (const [index, spec] of recipe.states.entries())
    if (kindOf(spec).readsKeys) kindOf(spec).update(tally.states[index], rows, spec, context);
}

function addCompleteRows(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  const truth = readTruth(columns.labels, columns.count, recipe.labels, tally.labels);
  const all = readRows(columns, truth, recipe, tally.labels);
  const hasZeroWeights =
    columns.weights !== undefined && checkFloats(toFloats(columns.weights, WEIGHTS), WEIGHTS) === 0;
  const isFound = (finder: Recipe['findsNaN'][number], model: number): boolean =>
    !columns.scores[model] || finder === 'sums' || (finder === 'sort' && filling.checksLate);
  const isRegression = recipe.labels.meaning === 'value';
  const checksNow = hasZeroWeights || (isRegression && !recipe.sumsReadLabels) || !recipe.findsNaN.every(isFound);
  if (checksNow) checkValues(columns, isRegression);

  all.slicings = recipe.crosses.map((cross) =>
    sliceRows(
      tally.slices,
      cross,
      cross.map((name) => columns.by[name]),
    ),
  );
  all.sliceCount = tally.slices.count;
  checkSectors(all, recipe, filling.memoryLimit);
  growCounts(tally);
  narrowScoreBytes(tally, scoreBytesOf(all));
  const firstRow = filling.firstRow + weighedRows(tally);
  const [weighed, kept] = countWeighed(tally, all, hasZeroWeights);
  checkRowCount(rowsRead(tally));
  if (weighed.count === 0) return;
  for (const name of ['negativeGrades', 'otherLabels'] as const) {
    const flags = truth[name];
    if (flags) countFlagged(tally.counts[name], weighed, kept ? gather(flags, kept) : flags);
  }

  let rows = weighed;
  if (foldsByRow(recipe)) {
    if (columns.weights) countWeights(tally.facts, toFloats(columns.weights, WEIGHTS), recipe);
    const names = Object.keys(columns.by).sort();
    const by = (): KeyColumn[] => names.map((name) => (kept ? takeRows(columns.by[name], kept) : columns.by[name]));
    rows = foldByRow(weighed, by, firstRow, tally.census, recipe);
  }
  const checkAll = (): unknown => checksNow || checkValues(columns, isRegression);
  try {
    withRowsAs(
      (row) => kept?.[row] ?? row,
      () => addRows(tally, rows, recipe, filling, checkAll),
    );
  } catch (error) {
    throw locate(error, columns, isRegression);
  }
}

/** Adds a batch in place. If it throws, the tally is unfit for use. */
export function updateTally(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  const { count, labels, scores, predicted, weights, groups, units, items } = columns;
  if (count === 0) return;
  // Models are compared on the same rows, so a row that one of them lacks is dropped for all.
  const decided = recipe.labels.unknownPredictions === 'wrong' ? [] : predicted;
  const required = [labels, ...scores, ...decided, weights, groups, units, items];
  const complete = recipe.dropMissing ? completeRows(required, count) : undefined;
  const kept = complete ? chooseRows(columns, complete) : columns;
  if (complete) tally.droppedRows += countRows(columns) - countRows(kept);
  if (kept.count === 0) return;
  const own = complete ? { ...filling, checksLate: false } : filling;
  withRowsAs(
    (row) => complete?.[row] ?? row,
    () => addCompleteRows(tally, kept, recipe, own),
  );
}

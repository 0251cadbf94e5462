import { type FloatArray, filled } from '../arrays.js';
import { checkFloats, WEIGHTS } from '../columns/numbers.js';
import { sliceRows } from '../columns/slices.js';
import { readTruth } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import type { Vector } from '../columns/vector.js';
import { asCodes, pick, rowsWhere } from '../columns/vector.js';
import { option, RanksumError, relocate } from '../errors.js';
import { gather } from '../kernel/keys/arrays.js';
import { withScratch } from '../kernel/scratch.js';
import { stateKind } from '../state/kinds.js';
import type { FillContext, Rows } from '../state/state.js';
import { copyToSlices, hashLists, type Memberships, sliceLists } from './listed.js';
import { checkValues, keepRows, readRows, scoreBytesOf } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { drawsFolds, foldByGroup, foldByRow, foldsByRow } from './row-folds.js';
import {
  addNotes,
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
  /** Shared by all targets of a batch, so that their states can share work. */
  context: FillContext;
  /** The number of the tally's first row with weight. It decides the folds where each row is its own unit. */
  firstRow: number;
  /** Whether more batches may follow into this tally, so that a short one may wait for them. */
  expectsMore: boolean;
  /** Whether the columns outlive the sort, so that a NaN that the sort finds can be traced to its row. */
  checksLate: boolean;
  memoryLimit: number;
}

/** Runs a step. If it throws an error with a row, that row is translated to the caller's numbering. */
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

/** Counts flagged rows in each of their slices but slice 0. */
function countInSlices(counts: Float64Array, rows: Rows, listed: Memberships[], flags: Uint8Array): void {
  countBySlice(counts, rows, flags);
  for (const [copies, places] of copyToSlices(rows, listed)) countBySlice(counts, copies, gather(flags, places));
}

function countFlagged(counts: Float64Array, rows: Rows, listed: Memberships[], flags: Uint8Array): void {
  counts[0] += countRows(rows, flags);
  countInSlices(counts, rows, listed, flags);
}

/** A compensated sum is held three times: in the kernel, in a worker's or a transaction's tally, and in the job's. */
const SUM_BYTES = 3 * 16;

/**
 * Checks ahead that the sums of every slice, fold and class fit, since they are allocated before the memory is
 * next measured.
 */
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

/** Counts the rows, and returns those with a weight above 0. If any were left out, it also gives the places of the rest. */
function countWeighed(
  { counts }: Tally,
  rows: Rows,
  listed: Memberships[],
  hasZeroWeights: boolean,
): [Rows, kept?: Uint32Array] {
  counts.rows[0] += countRows(rows);
  if (!hasZeroWeights) return [rows];
  const weights = rows.weights as FloatArray;
  const isZero = filled(new Uint8Array(rows.count), (row) => Number(weights[row] === 0));
  countFlagged(counts.zeroWeights, rows, listed, isZero);
  // Rows with weight are counted in their slices later, when the states are updated.
  countInSlices(counts.rows, rows, listed, isZero);
  const kept = rowsWhere(rows.count, (row) => isZero[row] === 0);
  return [keepRows(rows, kept), kept];
}

function updateKeyedStates(tally: Tally, rows: Rows, { states }: Recipe, context: FillContext): void {
  for (const [index, spec] of states.entries())
    if (stateKind(spec).readsKeys) stateKind(spec).update(tally.states[index], rows, spec, context);
}

/** The states find some faults as they update, which is too late for rows that wait. `checkAll` finds those faults now. */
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
  updateKeyedStates(tally, rows, recipe, context);
}

/** Gives the rows their slices, and returns their slices in the crosses that have lists. */
function sliceBatch({ slices }: Tally, rows: Rows, columns: TargetColumns, { crosses }: Recipe): Memberships[] {
  const listed: Memberships[] = [];
  for (const cross of crosses) {
    if (cross.some((name) => columns.by[name].store.kind === 'lists')) listed.push(sliceLists(slices, cross, columns));
    else
      rows.slicings.push(
        sliceRows(
          slices,
          cross,
          cross.map((name) => columns.by[name]),
        ),
      );
  }
  rows.sliceCount = slices.count;
  if (listed.length > 0) rows.origins = new Uint32Array(rows.count).map((_, row) => row);
  return listed;
}

/** What tells rows apart by their slices, in the order of the columns' names. */
function listByColumns({ by }: TargetColumns): Vector[] {
  const names = Object.keys(by).sort();
  return names.map((name) => (by[name].store.kind === 'lists' ? hashLists(by[name]) : by[name]));
}

/** Adds rows that another tally has already validated. They have no slices. */
export function addSoundRows(tally: Tally, rows: Rows, recipe: Recipe): void {
  const context = { borrow: true, shared: false };
  tally.counts.rows[0] += countRows(rows);
  narrowScoreBytes(tally, scoreBytesOf(rows));
  updateStates(tally, rows, recipe, context);
  updateKeyedStates(tally, rows, recipe, context);
}

function addColumns(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  const truth = readTruth(columns.labels, recipe.labels, tally.labels);
  const all = readRows(columns, truth, recipe, tally.labels);
  const message = 'missing labels, each left out of its class: {count} in all';
  if (truth.unlabelled) addNotes(tally.notes, [{ code: 'MISSING_LABELS', message, count: truth.unlabelled }]);
  const hasZeroWeights = columns.weights !== undefined && checkFloats(columns.weights, WEIGHTS) === 0;
  const isFound = (finder: Recipe['findsNaN'][number], model: number): boolean =>
    !columns.scores[model] || finder === 'sums' || (finder === 'sort' && filling.checksLate);
  const isRegression = recipe.labels.meaning === 'value';
  const checksNow = hasZeroWeights || (isRegression && !recipe.sumsReadLabels) || !recipe.findsNaN.every(isFound);
  if (checksNow) checkValues(columns, isRegression);

  const listed = sliceBatch(tally, all, columns, recipe);
  checkSectors(all, recipe, filling.memoryLimit);
  growCounts(tally);
  narrowScoreBytes(tally, scoreBytesOf(all));
  const firstRow = filling.firstRow + weighedRows(tally);
  const [weighed, kept] = countWeighed(tally, all, listed, hasZeroWeights);
  checkRowCount(rowsRead(tally));
  if (weighed.count === 0) return;
  for (const name of ['negativeGrades', 'otherLabels'] as const) {
    const flags = truth[name];
    if (flags) countFlagged(tally.counts[name], weighed, listed, kept ? gather(flags, kept) : flags);
  }

  let rows = weighed;
  if (drawsFolds(recipe)) {
    if (columns.weights && foldsByRow(recipe)) countWeights(tally.facts, columns.weights, recipe);
    const by = (count: number): Vector[] => {
      const first = kept?.subarray(0, count) ?? rowsWhere(count, () => true);
      return listByColumns(columns).map((column) => pick(column, first));
    };
    const groups = foldsByRow(recipe) ? undefined : asCodes(columns.groups?.picks as Int32Array);
    rows = groups
      ? foldByGroup(weighed, kept ? gather(groups, kept) : groups, by, firstRow, tally.census, recipe)
      : foldByRow(weighed, by, firstRow, tally.census, recipe);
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
  for (const [copies] of copyToSlices(rows, listed))
    for (const update of [updateStates, updateKeyedStates]) update(tally, copies, recipe, filling.context);
}

/** Adds a batch in place. If it throws, the tally is unfit for use. */
export function updateTally(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  if (columns.count > 0) withScratch(() => addColumns(tally, columns, recipe, filling));
}

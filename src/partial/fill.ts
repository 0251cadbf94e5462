// Adds a batch of one target's columns to its tally.
import type { FloatArray } from '../arrays.js';
import { checkFloats, WEIGHTS } from '../columns/numbers.js';
import { sliceRows } from '../columns/slices.js';
import { readTruth, type Truth } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import { asCodes, countUp } from '../columns/vector.js';
import { option, RanksumError } from '../errors.js';
import { addByCode, compareAll, setRows } from '../kernel/codes.js';
import { withScratch } from '../kernel/scratch.js';
import { keepRows } from '../state/rows.js';
import type { FillContext, Rows } from '../state/state.js';
import { copyToSlices, isList, type Memberships, sliceLists } from './listed.js';
import { checkValues, readRows } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { drawFolds, drawsFolds, foldsByRow } from './row-folds.js';
import {
  addNotes,
  checkRowCount,
  growCounts,
  listStates,
  narrowScoreBytes,
  rowsRead,
  settleTally,
  type Tally,
  updateStates,
  weighedRows,
} from './tally.js';
import { canJoin, join, startWaiting } from './waiting.js';
import { countWeights } from './weight-kind.js';

const BORROWED = { borrow: true, shared: false };

export interface Filling {
  /** Shared by all targets of a batch, so that their states can share work. */
  context: FillContext;
  /** The number of the tally's first row with weight. It decides the folds where each row is its own unit. */
  firstRow: number;
  /**
   * Whether the columns outlive the sort, so that a NaN that the sort finds can be traced to its row. If they do not,
   * a short batch may wait for the next ones.
   */
  checksLate: boolean;
  memoryLimit: number;
}

/** A kernel only knows that some value is bad. This finds its row. */
export function locate(error: unknown, columns: TargetColumns, isRegression: boolean): unknown {
  const codes = isRegression ? ['INVALID_SCORE', 'INVALID_LABEL'] : ['INVALID_SCORE'];
  if (error instanceof RanksumError && codes.includes(error.code) && error.row === undefined)
    checkValues(columns, isRegression);
  return error;
}

/** Gives the rows their slices, and returns their slices in the crosses that have lists. */
function sliceBatch(tally: Tally, rows: Rows, { by }: TargetColumns, { crosses }: Recipe): Memberships[] {
  const listed: Memberships[] = [];
  for (const cross of crosses) {
    const columns = cross.map((name) => by[name]);
    if (columns.some(isList)) listed.push(sliceLists(tally.slices, cross, columns));
    else rows.slicings.push(sliceRows(tally.slices, cross, columns));
  }
  rows.sliceCount = tally.slices.count;
  growCounts(tally);
  return listed;
}

/** Adds each row to the count of every slice that it is in, once or so many `times`. */
function addCounts(counts: Float64Array, rows: Rows, listed: Memberships[], times?: Float64Array): void {
  if (times) addByCode(counts, undefined, times);
  else counts[0] += rows.count;
  for (const slices of rows.slicings) addByCode(counts, slices, times);
  for (const { starts, slices } of listed)
    for (let row = 0; row < rows.count; row++)
      for (let at = starts[row]; at < starts[row + 1]; at++) counts[slices[at]] += times ? times[row] : 1;
}

/** Takes the rows of weight 0 too. `zeroAt` are the weights, if any of them is 0. */
function countRows(tally: Tally, rows: Rows, listed: Memberships[], truth: Truth, zeroAt?: FloatArray): void {
  const countFlagged = (counts: Float64Array, flags: Uint8Array): void => {
    const times = rows.repeats?.map((repeats, row) => repeats * flags[row]) ?? new Float64Array(flags);
    addCounts(counts, rows, listed, times);
  };
  const zeros = zeroAt && compareAll(zeroAt, 0, [0, 1, 0]);
  addCounts(tally.counts.rows, rows, listed, rows.repeats);
  checkRowCount(rowsRead(tally));
  if (zeros) countFlagged(tally.counts.zeroWeights, zeros);
  for (const name of ['negativeGrades', 'otherLabels'] as const) {
    const flags = truth[name];
    if (flags) countFlagged(tally.counts[name], zeros ? flags.map((flag, row) => flag & ~zeros[row]) : flags);
  }
  const scoreBytes = rows.scores.map((own, model) => (rows.halfPrecision?.[model] ? 2 : (own?.BYTES_PER_ELEMENT ?? 8)));
  narrowScoreBytes(tally, scoreBytes);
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

/** Whether the states are sure to find every NaN score and bad regression target, which saves a pass of its own. */
function statesFindFaults({ scores }: TargetColumns, recipe: Recipe, { checksLate }: Filling): boolean {
  if (recipe.meaning === 'value' && !recipe.sumsReadLabels) return false;
  return recipe.findsNaN.every((by, model) => !scores[model] || by === 'sums' || (by === 'sort' && checksLate));
}

function addColumns(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  const { context, memoryLimit } = filling;
  const truth = readTruth(columns.labels, recipe.labels, tally.labels);
  let rows = readRows(columns, truth, recipe, tally.labels);
  const message = 'missing labels, each left out of its class: {count} in all';
  if (truth.unlabelled) addNotes(tally.notes, [{ code: 'MISSING_LABELS', message, count: truth.unlabelled }]);
  const zeroAt = columns.weights && checkFloats(columns.weights, WEIGHTS) === 0 ? rows.weights : undefined;
  const isRegression = recipe.meaning === 'value';
  const isChecked = zeroAt !== undefined || !statesFindFaults(columns, recipe, filling);
  if (isChecked) checkValues(columns, isRegression);

  const listed = sliceBatch(tally, rows, columns, recipe);
  checkSectors(rows, recipe, memoryLimit);
  const firstRow = filling.firstRow + weighedRows(tally);
  // An evaluator's update has a tally of its own, which seldom gets a second batch to wait for.
  const mayWait = !filling.checksLate && (context.borrow || weighedRows(tally) > 0);
  countRows(tally, rows, listed, truth, zeroAt);
  if (zeroAt || listed.length > 0) rows.origins = asCodes(countUp(rows.count));
  const weighed = zeroAt && setRows(compareAll(zeroAt, 0, [1, 0, 1]));
  if (weighed) rows = keepRows(rows, weighed);
  if (rows.count === 0) return;
  if (columns.weights && foldsByRow(recipe)) countWeights(tally.facts, columns.weights, recipe);
  if (drawsFolds(recipe)) rows = drawFolds(rows, columns, firstRow, tally.census, recipe);

  if (tally.waiting && !canJoin(tally.waiting, rows)) settleTally(tally, recipe);
  if (mayWait) tally.waiting ??= startWaiting(rows, recipe.folds, memoryLimit, context.shared);
  // By the time that waiting rows reach the states, their places in the input are lost.
  if (tally.waiting && !isChecked) checkValues(columns, isRegression);
  if (tally.waiting) join(tally.waiting, rows);
  try {
    updateStates(tally, rows, recipe, context, tally.waiting ? true : undefined);
  } catch (error) {
    throw locate(error, columns, isRegression);
  }
  for (const cross of listed)
    for (const copies of copyToSlices(rows, cross)) updateStates(tally, copies, recipe, context);
}

/** Adds a batch in place. If it throws, the tally is unfit for use. */
export function updateTally(tally: Tally, columns: TargetColumns, recipe: Recipe, filling: Filling): void {
  if (columns.count > 0) withScratch(() => addColumns(tally, columns, recipe, filling));
}

/** Adds rows that another tally has already validated. They have no slices. */
export function addSoundRows(tally: Tally, rows: Rows, recipe: Recipe): void {
  countRows(tally, rows, [], {});
  updateStates(tally, rows, recipe, BORROWED);
}

/** Adds relevant items that no list holds. Only the per-group metrics count them, and they are not counted as rows. */
export function addUnretrieved(tally: Tally, columns: TargetColumns, recipe: Recipe): void {
  const rows = readRows(columns, readTruth(columns.labels, recipe.labels, tally.labels), recipe, tally.labels);
  sliceBatch(tally, rows, columns, recipe);
  for (const [kind, data, spec] of listStates(tally, recipe))
    if (spec.kind === 'keyedRows') kind.update(data, rows, spec, BORROWED);
}

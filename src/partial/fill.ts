import { type FloatArray, filled } from '../arrays.js';
import type { SeenLabels } from '../columns/labels.js';
import { checkFloats, toFloats, WEIGHTS } from '../columns/numbers.js';
import { chooseRows, completeRows, gather, rowsWhere } from '../columns/select.js';
import { readSlices } from '../columns/slices.js';
import { readTruth } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import { option, RanksumError, relocate } from '../errors.js';
import { kindOf } from '../state/kinds.js';
import { groupingOf } from '../state/sectors.js';
import type { FillContext, Rows } from '../state/state.js';
import { checkValues, foldByRow, keepRows, readRows, scoreBytesOf } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { emptyTally, type Tally, tallyOf, zeroCounts } from './tally.js';

export interface Filling {
  /** The targets of one batch share one, so that their states can share work. */
  context: FillContext;
  /** The labels of earlier rows, so that a third one is found at its row. */
  seen: SeenLabels;
  /** The number of the first row with weight. It decides the folds where each row is its own unit. */
  firstRow: number;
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

/** Adds each row to the count of its slices: as many times as it is repeated, and only if it is flagged. */
function countRows(counts: number[], { count, repeats, slicings, sliceCount }: Rows, flags?: Uint8Array): void {
  if (!flags && !repeats) {
    counts[0] += count;
    for (const slices of slicings) {
      const { codes, starts } = groupingOf(slices, sliceCount);
      for (const [entry, slice] of codes.entries()) counts[slice] += starts[entry + 1] - starts[entry];
    }
    return;
  }
  for (let row = 0; row < count; row++) {
    const times = (flags ? flags[row] : 1) * (repeats ? repeats[row] : 1);
    counts[0] += times;
    for (let cross = 0; cross < slicings.length; cross++) counts[slicings[cross][row]] += times;
  }
}

/** A compensated sum is held three times: in the kernel, in the batch's tally and in the job's. */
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

function fillComplete(columns: TargetColumns, recipe: Recipe, filling: Filling): Tally {
  const seen = { ...filling.seen };
  const truth = readTruth(columns.labels, columns.count, recipe.labels, seen);
  let rows = readRows(columns, truth, recipe, seen);
  const hasZeroWeights = columns.weights && checkFloats(toFloats(columns.weights, WEIGHTS), WEIGHTS) === 0;
  const isFound = (finder: Recipe['findsNaN'][number], model: number): boolean =>
    !columns.scores[model] || finder === 'sums' || (finder === 'sort' && filling.checksLate);
  const isRegression = recipe.labels.meaning === 'value';
  if (hasZeroWeights || (isRegression && !recipe.sumsReadLabels) || !recipe.findsNaN.every(isFound))
    checkValues(columns, isRegression);

  const { ids, slicings } = readSlices(columns.by, recipe.crosses);
  rows.slicings = slicings;
  rows.sliceCount = ids.length;
  checkSectors(rows, recipe, filling.memoryLimit);
  const counts = zeroCounts(ids.length);
  countRows(counts.rows, rows);
  let kept: Uint32Array | undefined;
  if (hasZeroWeights) {
    const weights = rows.weights as FloatArray;
    const isZero = filled(new Uint8Array(rows.count), (row) => Number(weights[row] === 0));
    countRows(counts.zeroWeights, rows, isZero);
    kept = rowsWhere(rows.count, (row) => isZero[row] === 0);
    rows = keepRows(rows, kept);
  }
  for (const name of ['negativeGrades', 'otherLabels'] as const) {
    const flags = truth[name];
    if (flags) countRows(counts[name], rows, kept ? gather(flags, kept) : flags);
  }
  if (recipe.folds > 1 && recipe.unit === 'rows') rows = foldByRow(rows, filling.firstRow, recipe);

  const fillStates = (): unknown[] =>
    recipe.states.map((spec) => {
      const data = kindOf(spec).empty(spec);
      if (rows.count > 0) kindOf(spec).update(data, rows, spec, filling.context);
      return data;
    });
  try {
    const states = kept ? withRowsAs((row) => kept[row], fillStates) : fillStates();
    return { ...tallyOf(ids, counts, seen, states), scoreBytes: scoreBytesOf(rows) };
  } catch (error) {
    throw locate(error, columns, isRegression);
  }
}

/** The tally of one batch. */
export function fillTally(columns: TargetColumns, recipe: Recipe, filling: Filling): Tally {
  const { count, labels, scores, predicted, weights, repeats, groups, units, items } = columns;
  if (count === 0) return emptyTally(recipe);
  // Models are compared on the same rows, so a row that one of them lacks is dropped for all.
  const decided = recipe.labels.unknownPredictions === 'wrong' ? [] : predicted;
  const required = [labels, ...scores, ...decided, weights, groups, units, items];
  const complete = recipe.dropMissing ? completeRows(required, count) : undefined;
  if (!complete) return fillComplete(columns, recipe, filling);
  const kept = chooseRows(columns, complete);
  const fillKept = (): Tally => fillComplete(kept, recipe, { ...filling, checksLate: false });
  const tally = kept.count > 0 ? withRowsAs((row) => complete[row], fillKept) : emptyTally(recipe);
  tally.droppedRows = (repeats ? repeats.reduce((sum, times) => sum + times) : count) - tally.counts.rows[0];
  return tally;
}

// Validates a batch's columns, and gives them the forms that the states read.

import type { FloatArray } from '../arrays.js';
import { ClassCoder } from '../columns/classes.js';
import { keyAt, keyText, missingRows, plainKeys } from '../columns/keys.js';
import type { SeenLabels } from '../columns/labels.js';
import { checkFloats, SCORES, TARGETS, toFloats } from '../columns/numbers.js';
import { readLabelMatrix, type Truth } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import type { Vector } from '../columns/vector.js';
import { option, RanksumError, relocate } from '../errors.js';
import { unitFolds } from '../kernel/keys/folds.js';
import { highestColumns } from '../kernel/sums/classes.js';
import type { Rows } from '../state/state.js';
import type { Recipe } from './recipe.js';

function readScores(scores: FloatArray, scoreType?: Recipe['scoreType']): FloatArray {
  return scoreType === 'f32' && scores.BYTES_PER_ELEMENT === 8 ? new Float32Array(scores) : scores;
}

/** Throws at the first NaN score, or regression target that is not finite. */
export function checkValues({ count, labels, scores }: TargetColumns, isRegression: boolean): void {
  if (isRegression) checkFloats(toFloats(plainKeys(labels), TARGETS), TARGETS);
  for (const [model, column] of scores.entries())
    if (column) ofModel(model, () => checkFloats(column, SCORES, column.length / count));
}

/** The column that an error names for a model's scores or predictions: `scores` for the first, then `scores 1`. */
export function modelColumn(column: string, model: number): string {
  return model === 0 ? column : `${column} ${model}`;
}

function ofModel<Result>(model: number, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RanksumError) || error.column === undefined) throw error;
    throw relocate(error, { column: modelColumn(error.column, model) });
  }
}

export function checkPresent(keys: Vector | undefined, column: string): Vector | undefined {
  const row = keys && missingRows(keys)?.indexOf(1);
  if (keys && row !== undefined) keyText(keyAt(keys, row), { row, column });
  return keys;
}

/** Each row's weight times its repeats. A negative row's is also divided by the share of negatives that were sampled. */
function readWeights(
  columns: TargetColumns,
  positives: Uint8Array | undefined,
  rate: number | undefined,
): FloatArray | undefined {
  const { repeats, count } = columns;
  const given = columns.weights;
  if (rate === undefined && !(given && repeats)) return given ?? repeats;
  const weights = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    weights[row] = ((given?.[row] ?? 1) * (repeats?.[row] ?? 1)) / (positives?.[row] ? 1 : (rate ?? 1));
    if (weights[row] < Infinity || !Number.isFinite(given?.[row] ?? 1)) continue;
    const reason = `the weight overflows with ${option(rate === undefined ? 'trials' : 'evalSampleRate')}`;
    throw new RanksumError('INVALID_WEIGHT', reason, { row, column: 'weights' });
  }
  return weights;
}

/** The rows with their labels, scores and weights. Those of weight 0 are still among them. */
export function readNumbers(
  columns: TargetColumns,
  truth: Truth,
  recipe: Pick<Recipe, 'scoreType' | 'evalSampleRate'>,
): Rows {
  const { count, repeats, halfPrecision } = columns;
  return {
    count,
    scores: columns.scores.map((column) => (column && readScores(column, recipe.scoreType)) as FloatArray),
    halfPrecision,
    weights: readWeights(columns, truth.positives, recipe.evalSampleRate),
    repeats,
    positives: truth.positives,
    targets: truth.targets,
    truth: undefined,
    predicted: [],
    classes: [],
    groups: undefined,
    items: undefined,
    folds: undefined,
    slicings: [],
    sliceCount: 1,
  };
}

/** Gives the rows their true and predicted classes, where a state reads them. */
export function readClasses(
  rows: Rows,
  columns: TargetColumns,
  recipe: Pick<Recipe, 'labels' | 'truth' | 'predicted'>,
  seen: SeenLabels,
): void {
  const { meaning, classes = [] } = recipe.labels;
  if (meaning === 'multilabel') {
    for (const [model, given] of columns.predicted.entries()) {
      if (given && recipe.predicted[model])
        rows.predicted[model] = ofModel(model, () => readLabelMatrix(given, classes, 'predicted'));
    }
  } else if (recipe.truth) {
    const coder = new ClassCoder(recipe.labels, seen);
    rows.truth = coder.encode(columns.labels, 'labels');
    for (const [model, source] of recipe.predicted.entries()) {
      const given = columns.predicted[model] as Vector;
      if (source === 'given') rows.predicted[model] = ofModel(model, () => coder.encode(given, 'predicted'));
      if (source === 'highest') rows.predicted[model] = highestColumns(rows.scores[model], classes.length);
    }
    rows.classes = coder.names;
  }
}

/** The rows in all the forms that the recipe asks for, but without their slices. Folds by row are left for later too. */
export function readRows(columns: TargetColumns, truth: Truth, recipe: Recipe, seen: SeenLabels): Rows {
  const rows = readNumbers(columns, truth, recipe);
  readClasses(rows, columns, recipe, seen);
  if (columns.queries) rows.queries = columns.queries;
  if (columns.search) rows.search = columns.search;
  if (recipe.groups) {
    rows.groups = checkPresent(columns.groups, 'groups');
    rows.items = checkPresent(columns.items, 'items');
  }
  if (recipe.folds > 1 && recipe.unit !== 'rows') {
    const units = checkPresent(columns[recipe.unit], recipe.unit) as Vector;
    rows.folds = unitFolds(units, recipe.folds, recipe.seed);
  }
  return rows;
}

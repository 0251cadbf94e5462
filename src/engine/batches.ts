// From a batch of named columns to a tally for each target. This runs on any thread.
import { type FloatArray, isTypedArray } from '../arrays.js';
import { matrixOfColumns } from '../columns/label-matrix.js';
import type { SeenLabels } from '../columns/labels.js';
import { isCodedColumn, type KeyColumn, type NumberColumn, type TargetColumns } from '../columns/types.js';
import { type Place, RanksumError, relocate } from '../errors.js';
import { fillTally } from '../partial/fill.js';
import { modelColumn } from '../partial/read-rows.js';
import type { Recipe } from '../partial/recipe.js';
import type { Tally } from '../partial/tally.js';
import type { TargetWiring, Wiring } from './wiring.js';

/** Rows of the columns that a job's wiring asks for, in that order. Nothing changes them afterwards. */
export interface NamedBatch {
  rows: number;
  columns: KeyColumn[];
  /** For each column, whether its numbers were stored as float16. Absent where none was. */
  halfPrecision?: boolean[];
  /** Where a row of this batch stands in its input. Only called to report an error, so it may be slow. */
  placeOf(row: number): Place;
}

/** What came before a batch, by target. */
export interface Earlier {
  seen: SeenLabels;
  /** See `Filling.firstRow`. */
  firstRow: number;
}

/** Plain data. */
export interface BatchRules {
  wiring: Wiring;
  recipes: Recipe[];
  memoryLimit: number;
  /** See `FillContext.shared`. */
  shared: boolean;
}

/** How R, pandas and spreadsheets write a missing value. Where labels may be any text, these are labels. */
const NOT_AVAILABLE = new Set<unknown>(['NA', '<NA>', 'N/A', 'n/a', '#N/A', 'None']);

/** The labels with those marked as missing, where the job drops missing rows and only takes numbers for labels. */
function withMissingLabels(labels: KeyColumn, { dropMissing, labels: rules }: Recipe): KeyColumn {
  const takesNumbers = rules.meaning !== 'class' || (rules.twoClasses && rules.positive === undefined);
  if (!dropMissing || !takesNumbers || !isCodedColumn(labels)) return labels;
  return { ...labels, values: labels.values.map((label) => (NOT_AVAILABLE.has(label) ? null : label)) };
}

function matrixOf(columns: FloatArray[]): FloatArray | undefined {
  if (columns.length < 2) return columns[0];
  const narrow = columns.every((column) => column.BYTES_PER_ELEMENT === 4);
  const matrix = new (narrow ? Float32Array : Float64Array)(columns.length * columns[0].length);
  for (const [index, column] of columns.entries()) {
    for (let row = 0; row < column.length; row++) matrix[row * columns.length + index] = column[row];
  }
  return matrix;
}

/** A state may keep a column, and must not keep alive a larger buffer that the column is only a view of. */
function ownBuffer(column: KeyColumn): KeyColumn {
  return isTypedArray(column) && column.buffer.byteLength > 1.25 * column.byteLength ? column.slice() : column;
}

function columnsOf(
  { rows, columns, halfPrecision }: NamedBatch,
  wiring: TargetWiring,
  recipe: Recipe,
  { requests }: Wiring,
): TargetColumns {
  const [labels, ...predicted] = (wiring.perClass ?? []).map(
    (indexes) => indexes && matrixOfColumns(indexes.map((index) => [requests[index].name, columns[index]])),
  );
  const at = (index: number | undefined): KeyColumn | undefined => (index === undefined ? undefined : columns[index]);
  return {
    count: rows,
    labels: labels ?? withMissingLabels(columns[wiring.labels], recipe),
    scores: wiring.scores.map((indexes) => matrixOf(indexes.map((index) => columns[index] as FloatArray))),
    predicted: wiring.predicted.map((index, model) => predicted[model] ?? at(index)),
    halfPrecision: wiring.scores.map(([index]) => halfPrecision?.[index] === true),
    weights: at(wiring.weights) as NumberColumn | undefined,
    groups: at(wiring.groups),
    units: at(wiring.units),
    items: at(wiring.items),
    by: Object.fromEntries(wiring.by.map(([name, index]) => [name, columns[index]])),
  };
}

/** The error at the row's place in the input, with the input's name for the column. */
function placed(error: unknown, batch: NamedBatch, wiring: TargetWiring, { requests }: Wiring): unknown {
  if (!(error instanceof RanksumError) || error.row === undefined) return error;
  const { labels, weights, groups, units, items } = wiring;
  const indexes = new Map(Object.entries({ labels, weights, groups, units, items }));
  for (const [model, [index]] of wiring.scores.entries()) {
    indexes.set(modelColumn('scores', model), index);
    indexes.set(modelColumn('predicted', model), wiring.predicted[model]);
  }
  const column = requests[indexes.get(error.column ?? '') ?? -1]?.name ?? error.column;
  return relocate(error, { row: undefined, ...batch.placeOf(error.row), column });
}

export function talliesOf(given: NamedBatch, rules: BatchRules, earlier: readonly Earlier[]): Tally[] {
  const { wiring, recipes, memoryLimit, shared } = rules;
  const batch = { ...given, columns: given.columns.map(ownBuffer) };
  const context = { borrow: true, shared };
  return wiring.targets.map((own, index) => {
    try {
      const filling = { ...earlier[index], context, checksLate: false, memoryLimit };
      const tally = fillTally(columnsOf(batch, own, recipes[index], wiring), recipes[index], filling);
      tally.origins = [own.origin];
      return tally;
    } catch (error) {
      throw placed(error, batch, own, wiring);
    }
  });
}

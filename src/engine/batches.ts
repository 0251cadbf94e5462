// From a batch of named columns to a tally for each target. This runs on any thread.

import { type FloatArray, isTypedArray } from '../arrays.js';
import type { Batch } from '../columns/batch.js';
import { matrixOfColumns } from '../columns/label-matrix.js';
import type { SeenLabels } from '../columns/labels.js';
import { rowRange } from '../columns/select.js';
import type { KeyColumn, NumberColumn, TargetColumns } from '../columns/types.js';
import { floatPrecision, toKeyColumn } from '../columns/vector.js';
import { RanksumError, relocate } from '../errors.js';
import { interleave } from '../kernel/keys/interleave.js';
import { fillTally, withRowsAs } from '../partial/fill.js';
import { modelColumn } from '../partial/read-rows.js';
import type { Recipe } from '../partial/recipe.js';
import { addNotes, emptyTally, type Tally, weighedRows } from '../partial/tally.js';
import { type ChosenRows, RowChooser } from './rows/chosen-rows.js';
import { stepsOf } from './steps.js';
import type { TargetWiring, Wiring } from './wiring.js';

/** What came before a batch, by target. */
export interface Earlier {
  seen: SeenLabels;
  /** See `Filling.firstRow`. */
  firstRow: number;
}

/** `start` is the number of the tally's first row. */
export function earlierIn(tally: Tally | undefined, start: number): Earlier {
  return { seen: tally?.labels ?? { binary: [], booleans: false }, firstRow: start + (tally ? weighedRows(tally) : 0) };
}

/** Plain data. */
export interface BatchRules {
  wiring: Wiring;
  recipes: Recipe[];
  memoryLimit: number;
  /** See `FillContext.shared`. */
  shared: boolean;
}

/** A state may keep a column, and must not keep alive a larger buffer that the column is only a view of. */
function ownBuffer(column: KeyColumn): KeyColumn {
  const isView = isTypedArray(column) && column.buffer.byteLength > 1.25 * column.byteLength;
  return isView ? column.slice() : column;
}

export function columnsOf(
  { batch: { rows, columns }, labels: expanded, repeats }: ChosenRows,
  wiring: TargetWiring,
  { requests }: Wiring,
): TargetColumns {
  const [labels, ...predicted] = (wiring.perClass ?? []).map(
    (indexes) =>
      indexes && matrixOfColumns(indexes.map((index) => [requests[index].name, toKeyColumn(columns[index])])),
  );
  const at = (index: number | undefined): KeyColumn | undefined =>
    columns[index ?? -1] && ownBuffer(toKeyColumn(columns[index ?? -1]));
  return {
    count: rows,
    labels: expanded ?? labels ?? (at(wiring.labels) as KeyColumn),
    scores: wiring.scores.map((indexes) =>
      indexes.length > 1
        ? interleave(indexes.map((index) => toKeyColumn(columns[index]) as FloatArray))
        : (at(indexes[0]) as FloatArray | undefined),
    ),
    predicted: wiring.predicted.map((index, model) => predicted[model] ?? at(index)),
    halfPrecision: wiring.scores.map(([index]) => index !== undefined && floatPrecision(columns[index].store) === 2),
    weights: at(wiring.weights) as NumberColumn | undefined,
    repeats,
    groups: at(wiring.groups),
    units: at(wiring.units),
    items: at(wiring.items),
    by: Object.fromEntries(wiring.by.map(([name, index]) => [name, toKeyColumn(columns[index])])),
  };
}

/** The error at the row's place in the input, with the input's name for the column. */
export function placed(error: unknown, batch: Batch, wiring: TargetWiring, { requests }: Wiring): unknown {
  if (!(error instanceof RanksumError) || error.row === undefined) return error;
  const { labels, weights, groups, units, items } = wiring;
  const indexes = new Map(Object.entries({ labels, weights, groups, units, items }));
  for (const [model, [index]] of wiring.scores.entries()) {
    indexes.set(modelColumn('scores', model), index);
    indexes.set(modelColumn('predicted', model), wiring.predicted[model]);
  }
  const index = indexes.get(error.column ?? '');
  const column = requests[index ?? -1]?.name ?? error.column;
  return relocate(error, { row: undefined, ...batch.placeOf(error.row, index), column });
}

/** A row of counts may become a row in every fold, so only this many rows and folds are filled at once. */
const MOST_SHARES = 2 ** 21;

function* talliesOfStep(batch: Batch, rules: BatchRules, earlierOf: (target: number) => Earlier): Iterable<Tally[]> {
  const { wiring, recipes, memoryLimit, shared } = rules;
  const context = { borrow: true, shared };

  function* piecesOf(own: TargetWiring, index: number): Generator<Tally> {
    const recipe = recipes[index];
    const chosen = new RowChooser(batch, own, recipe, wiring.requests).choose();
    try {
      const columns = columnsOf(chosen, own, wiring);
      const isSpread = columns.repeats && recipe.unit === 'rows' && recipe.folds > 1;
      const step = isSpread ? Math.ceil(MOST_SHARES / recipe.folds) : Infinity;
      for (let from = 0; from === 0 || from < columns.count; from += step) {
        const filling = { ...earlierOf(index), context, checksLate: false, memoryLimit };
        const fill = (): Tally =>
          fillTally(rowRange(columns, from, Math.min(columns.count, from + step)), recipe, filling);
        const tally = withRowsAs((row) => from + row, fill);
        if (from === 0) {
          tally.origins = [own.origin];
          tally.droppedRows += chosen.droppedRows;
          tally.filteredRows = chosen.filteredRows;
          addNotes(tally.notes, chosen.notes);
        }
        yield tally;
      }
    } catch (error) {
      throw placed(error, chosen.batch, own, wiring);
    }
  }

  const pieces = wiring.targets.map(piecesOf);
  for (;;) {
    const tallies = pieces.map((own): Tally | undefined => own.next().value);
    if (!tallies.some(Boolean)) return;
    yield tallies.map((tally, index) => tally ?? emptyTally(recipes[index]));
  }
}

/**
 * A batch's tallies, by target. It may give several such lists, and each must have been added to what `earlierOf`
 * knows before the next is asked for.
 */
export function* talliesOf(batch: Batch, rules: BatchRules, earlierOf: (target: number) => Earlier): Iterable<Tally[]> {
  for (const step of stepsOf(batch, rules.recipes)) yield* talliesOfStep(step, rules, earlierOf);
}

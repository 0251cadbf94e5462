// From a batch of named columns into each target's tally. This runs on any thread.

import type { FloatArray, TypedArray } from '../../arrays.js';
import type { Batch } from '../../columns/batch.js';
import { matrixOfColumns } from '../../columns/label-matrix.js';
import { rowRange } from '../../columns/schema.js';
import type { TargetColumns } from '../../columns/types.js';
import type { Vector } from '../../columns/vector.js';
import { floatPrecision, rowNumbers, toVector } from '../../columns/vector.js';
import { RanksumError, relocate } from '../../errors.js';
import { gather } from '../../kernel/keys/arrays.js';
import { interleave } from '../../kernel/keys/interleave.js';
import { countClassRows } from '../../partial/class-rows.js';
import { addFact } from '../../partial/facts.js';
import { updateTally, withRowsAs } from '../../partial/fill.js';
import { RESPELLED_KEYS } from '../../partial/old-keys.js';
import { modelColumn } from '../../partial/read-rows.js';
import type { Recipe } from '../../partial/recipe.js';
import { foldsByRow } from '../../partial/row-folds.js';
import { addNotes, type Tally } from '../../partial/tally.js';
import type { Inputs, Plan, TargetInputs } from '../../plan/plan.js';
import { stateKind } from '../../state/kinds.js';
import type { Work } from '../../work.js';
import { type ChosenRows, RowChooser } from './chosen-rows.js';
import { type Exploded, explode } from './explode.js';
import { groupBySource, withQueries } from './row-groups.js';
import { cutBatch } from './steps.js';

/**
 * How long a caller's arrays stay as they are. Those of a job are borrowed, and can be read again to find the row of a
 * NaN that only the sort has met. Those of a call are copied where a state keeps them.
 */
export type Lifetime = 'job' | 'call';

/** Plain data. */
export interface BatchRules {
  /** Absent where the arrays are the job's own. */
  lifetime?: Lifetime;
  inputs: Inputs;
  recipes: Recipe[];
  memoryLimit: number;
  /** See `FillContext.shared`. */
  shared: boolean;
}

/** Whether a tally may still hold a batch's numbers once it has taken the batch. Only a state with rows can spill. */
export function keepsRows({ states, folds }: Recipe): boolean {
  return folds > 1 || states.some((spec) => stateKind(spec).spill !== undefined);
}

export function batchRules({ targets }: Plan, inputs: Inputs, memoryLimit: number): BatchRules {
  return { inputs, recipes: targets.map(({ recipe }) => recipe), memoryLimit, shared: false };
}

/** A state may keep a column, and must not keep alive a larger buffer that the column is only a view of. */
function ownBuffer<Values extends TypedArray>(values: Values): Values {
  return values.buffer.byteLength > 1.25 * values.byteLength ? (values.slice() as Values) : values;
}

function labelMatrix({ columns }: Batch, indexes: number[] | undefined, { requests }: Inputs): Vector | undefined {
  return indexes && matrixOfColumns(indexes.map((index) => [requests[index].name, columns[index]]));
}

function labelsOf(
  { batch, labels: expanded, repeats }: NonNullable<ChosenRows['dropped']>,
  inputs: TargetInputs,
  all: Inputs,
): Pick<TargetColumns, 'count' | 'labels' | 'repeats'> {
  const labels = expanded ?? labelMatrix(batch, inputs.perClass?.[0], all);
  return { count: batch.rows, labels: labels ?? batch.columns[inputs.labels], repeats };
}

export function selectColumns(chosen: ChosenRows, inputs: TargetInputs, all: Inputs, areKept = true): TargetColumns {
  const { columns } = chosen.batch;
  const at = (index: number | undefined): Vector | undefined => columns[index ?? -1];
  const floats = (vector: Vector | undefined): FloatArray | undefined =>
    vector && (areKept ? ownBuffer(rowNumbers<FloatArray>(vector)) : rowNumbers<FloatArray>(vector));
  const hold = (labels: Vector): Vector =>
    areKept && labels.store.kind === 'numbers'
      ? toVector({ ...labels.store, length: labels.length, values: ownBuffer(rowNumbers(labels)) })
      : labels;
  const labelled = labelsOf(chosen, inputs, all);
  // A spread with fields after it takes microseconds, which a short table would notice.
  const own = {
    labels: hold(labelled.labels),
    scores: inputs.scores.map((indexes) =>
      indexes.length > 1
        ? interleave(indexes.map((index) => rowNumbers<FloatArray>(columns[index])))
        : floats(at(indexes[0])),
    ),
    predicted: inputs.predicted.map(
      (index, model) => labelMatrix(chosen.batch, inputs.perClass?.[1 + model], all) ?? at(index),
    ),
    halfPrecision: inputs.scores.map(([index]) => index !== undefined && floatPrecision(columns[index].store) === 2),
    weights: floats(at(inputs.weights)),
    groups: at(inputs.groups),
    units: at(inputs.units),
    items: at(inputs.items),
    by: Object.fromEntries(inputs.by.map(([name, index]) => [name, columns[index]])),
    search: inputs.search?.map((index) => columns[index]),
  };
  return Object.assign({}, labelled, own);
}

/** `selectColumns`, with the groups that the input's own rows make. */
function groupedColumns(
  chosen: ChosenRows,
  own: TargetInputs,
  all: Inputs,
  areKept: boolean,
  exploded?: Exploded,
): TargetColumns {
  if (own.rowGroups === 'queries') {
    const { columns } = chosen.batch;
    const retrieved = own.scores.map(([index]) => columns[index]);
    return withQueries(selectColumns(chosen, { ...own, scores: [] }, all, areKept), retrieved, columns[own.labels]);
  }
  const columns = selectColumns(chosen, own, all, areKept);
  if (!exploded || !own.rowGroups) return columns;
  return groupBySource(columns, chosen.rows ? gather(exploded.sources, chosen.rows) : exploded.sources);
}

/** Moves an error to the row's place in the input, under the input's name for the column. */
export function placed(error: unknown, batch: Batch, inputs: TargetInputs, { requests }: Inputs): unknown {
  if (!(error instanceof RanksumError) || error.row === undefined) return error;
  const { labels, weights, groups, units, items } = inputs;
  const indexes = new Map(Object.entries({ labels, weights, groups, units, items }));
  for (const [model, [index]] of inputs.scores.entries()) {
    indexes.set(modelColumn('scores', model), index);
    indexes.set(modelColumn('predicted', model), inputs.predicted[model]);
  }
  const index = indexes.get(error.column ?? '');
  const column = requests[index ?? -1]?.name ?? error.column;
  return relocate(error, { row: undefined, ...batch.placeOf(error.row, index), column });
}

/** A row of counts may become a row in every fold, so only this many rows and folds are filled at once. */
const MOST_SHARES = 2 ** 21;
/**
 * Each target allocates ahead for rows to come. With more targets than this, they share the limit and pause to
 * check it.
 */
const FEW_TARGETS = 16;

function* addStep(tallies: Tally[], batch: Batch, rules: BatchRules, firstRows: readonly number[]): Work {
  const { inputs, recipes, shared, lifetime } = rules;
  const memoryLimit = rules.memoryLimit * Math.min(1, FEW_TARGETS / recipes.length);
  const targetsBetweenChecks = Math.max(FEW_TARGETS, Math.ceil(recipes.length / FEW_TARGETS));
  const context = { borrow: lifetime !== 'call', shared };
  const checksLate = lifetime === 'job';
  for (const [index, own] of inputs.targets.entries()) {
    if (index > 0 && index % targetsBetweenChecks === 0) yield 0;
    const [tally, recipe] = [tallies[index], recipes[index]];
    const exploded = own.exploded && explode(batch, own.exploded, inputs.requests);
    const chosen = new RowChooser(exploded?.batch ?? batch, own, recipe, inputs.requests).choose(exploded?.empty);
    if (!tally.origins.includes(own.origin)) tally.origins.push(own.origin);
    tally.droppedRows += chosen.droppedRows;
    if (chosen.filteredRows !== undefined) tally.filteredRows = (tally.filteredRows ?? 0) + chosen.filteredRows;
    addNotes(tally.notes, chosen.notes);
    for (const at of own.onceVerbatim)
      if (batch.columns[at].isRespelled)
        addFact(tally.facts, RESPELLED_KEYS, inputs.requests[at].name, Uint8Array.of(1));
    const filling = { firstRow: firstRows[index] ?? 0, context, checksLate, expectsMore: !checksLate, memoryLimit };
    try {
      const columns = groupedColumns(chosen, own, inputs, !lifetime && keepsRows(recipe), exploded);
      if (recipe.dropMissing && !columns.queries) countClassRows(tally.facts, 'kept', columns, recipe.labels);
      if (chosen.dropped) countClassRows(tally.facts, 'dropped', labelsOf(chosen.dropped, own, inputs), recipe.labels);
      const isSpread = (columns.repeats || recipe.weightsCount) && foldsByRow(recipe);
      const step = isSpread ? Math.ceil(MOST_SHARES / recipe.folds) : Infinity;
      for (let from = 0; from < columns.count; from += step) {
        if (from > 0) yield 0;
        const some = rowRange(columns, from, Math.min(columns.count, from + step));
        withRowsAs(
          (row) => from + row,
          () => updateTally(tally, some, recipe, filling),
        );
      }
    } catch (error) {
      throw placed(error, chosen.batch, own, inputs);
    }
  }
}

/**
 * Adds a batch to each target's tally, and yields wherever their memory should be checked. By target, `firstRows` has
 * `Filling.firstRow`. If it throws, the tallies are unfit for use.
 */
export function* updateTallies(
  tallies: Tally[],
  batch: Batch,
  rules: BatchRules,
  firstRows: readonly number[] = [],
): Work {
  for (const step of cutBatch(batch, rules.recipes)) {
    yield* addStep(tallies, step, rules, firstRows);
    yield 0;
  }
}

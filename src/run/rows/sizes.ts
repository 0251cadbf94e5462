// A batch is filled whole before any limit is checked, and its states may keep each row many times. So it is cut first.

import type { FloatArray } from '../../arrays.js';
import { type Batch, sliceBatch, takeBatch } from '../../columns/batch.js';
import { floatStore, type Numbers, rowNumbers, rowsWhere, type Vector } from '../../columns/vector.js';
import type { Recipe } from '../../partial/recipe.js';
import { foldsByRow } from '../../partial/row-folds.js';
import type { Plan, TargetInputs } from '../../plan/plan.js';
import { stateKind } from '../../state/kinds.js';

/** The values that one step may add. It does not depend on the limit or the threads, so neither does a sum's last bit. */
const STEP_VALUES = 2 ** 23;
/** A slice may have a single row of each class, whose entry in the index weighs more than its score. */
const SLICED_CLASS_VALUES = 4;
/** With more classes than a few, each row may start counts of its own in its slice or fold. */
const [FEW_CLASSES, CLASS_COUNT_VALUES] = [16, 32];

/** A row of counts may become a row in every fold, which takes about this many values. */
const SHARE_VALUES = 4;

/** Whether a tally may still hold a batch's numbers once it has taken the batch. Only a state with rows can spill. */
export function keepsRows({ states, folds }: Recipe): boolean {
  return folds > 1 || states.some((spec) => stateKind(spec).spill !== undefined);
}

/** What the states keep of one row at most, as a number of scores. */
function valuesKept({ states, crosses, labels }: Recipe): number {
  let values = 0;
  for (const spec of states) {
    if (spec.kind === 'keyedRows') values += spec.models + crosses.length;
    else if (spec.kind === 'classSums') values += spec.width;
    else if (spec.kind === 'classCounts' && !labels.twoClasses && (labels.classes?.length ?? Infinity) > FEW_CLASSES)
      values += CLASS_COUNT_VALUES * (crosses.length + Number(spec.folds > 1 || spec.confusion));
    else if (spec.kind === 'keptRows') values += spec.width * (spec.sliced ? 1 + crosses.length : 1);
    else if (spec.kind === 'histogram' || spec.kind === 'sketch')
      values += spec.classes * (1 + crosses.length * (spec.classes > 1 ? SLICED_CLASS_VALUES : 1));
  }
  return Math.max(1, values);
}

/**
 * A threshold is rounded as the scores were, so rows of one precision go together. They can only be mixed in a joined
 * column, whose files differed in it.
 */
function* byPrecision(batch: Batch): Generator<Batch> {
  const index = batch.columns.findIndex(({ store }) => store.kind === 'numbers' && store.precisions);
  if (index < 0) return yield batch;
  const { store, picks } = batch.columns[index] as Vector<Numbers>;
  for (const precision of [2, 4, 8]) {
    const rows = rowsWhere(batch.rows, (row) => store.precisions?.[picks ? picks[row] : row] === precision);
    if (rows.length === 0) continue;
    const part = takeBatch(batch, rows);
    const column = part.columns[index] as Vector<Numbers>;
    part.columns[index] = {
      ...column,
      store: floatStore(rowNumbers(column) as FloatArray, precision, store.width),
      picks: undefined,
    };
    yield* byPrecision(part);
  }
}

/** About how many rows or entries each row becomes: the mean length of the lists in its longest column. */
function meanListLength({ columns }: Batch): number {
  const measure = ({ store }: Vector): number => (store.kind === 'lists' ? store.items.length / store.length : 1);
  return columns.reduce((most, column) => Math.max(most, measure(column)), 1);
}

/** Cuts a batch into even pieces, if it would add too much to the states at once. */
export function* cutBatch(batch: Batch, recipes: Recipe[], targets: TargetInputs[]): Generator<Batch> {
  let [kept, spread] = [0, 0];
  for (const [index, recipe] of recipes.entries()) {
    const counts = targets[index].trials === undefined ? Number(recipe.weightsCount) : 2;
    kept += valuesKept(recipe);
    if (foldsByRow(recipe)) spread = Math.max(spread, counts * recipe.folds * SHARE_VALUES);
  }
  const steps = Math.ceil((batch.rows * meanListLength(batch) * Math.max(kept, spread)) / STEP_VALUES);
  const step = Math.ceil(batch.rows / steps);
  for (let from = 0; from < batch.rows; from += step)
    yield* byPrecision(sliceBatch(batch, from, Math.min(batch.rows, from + step)));
}

/** A table in memory is read at most this many rows and values at a time, so that temporary arrays stay small. */
const [BATCH_ROWS, BATCH_VALUES, FEWEST_BATCH_VALUES] = [2 ** 20, 2 ** 22, 2 ** 14];

/** The length assumed for lists that have not been read yet. */
const USUAL_LIST_LENGTH = 64;

/** The rows to read from memory at once. Under a low limit they are fewer, so that it is met promptly. */
export function batchRows({ inputs, targets }: Plan, memoryLimit: number): number {
  const read = inputs.requests.reduce(
    (sum, { listLength, classes, lists }) =>
      sum + (listLength ?? classes?.length ?? 1) * (lists ? USUAL_LIST_LENGTH : 1),
    0,
  );
  const kept = targets.reduce((sum, { recipe }) => sum + valuesKept(recipe), 0);
  const values = Math.max(FEWEST_BATCH_VALUES, Math.min(BATCH_VALUES, memoryLimit / 128));
  return Math.min(BATCH_ROWS, Math.ceil(values / Math.max(read, kept / 4)));
}

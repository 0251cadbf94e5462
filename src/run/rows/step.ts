// The shape of a row step, and what the steps of a target share.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { flawLevels } from '../../columns/flaws.js';
import type { ColumnRequest } from '../../columns/request.js';
import { rowNumbers, type Vector } from '../../columns/vector.js';
import { setRows } from '../../kernel/codes.js';
import type { Recipe } from '../../partial/recipe.js';
import { addNotes, type Tally } from '../../partial/tally.js';
import type { TargetInputs } from '../../plan/plan.js';

/** Turns a batch into another, and leaves the first as it is. What it has to report goes to the context. */
export type RowStep<Context> = (batch: Batch, context: Context) => Batch;

export function applySteps<Context>(batch: Batch, steps: readonly RowStep<Context>[], context: Context): Batch {
  return steps.reduce((rows, step) => step(rows, context), batch);
}

/** The context of a target's steps. */
export interface RowTarget {
  requests: readonly ColumnRequest[];
  inputs: TargetInputs;
  recipe: Recipe;
  /** It counts the rows that a step leaves out. */
  tally: Pick<Tally, 'filteredRows' | 'droppedRows' | 'notes' | 'facts'>;
}

export const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

/** By row: the level of its flaw, or 0. Undefined where no cell is bad, or all bad ones have been filled. */
export function badLevels({ flaws }: Vector): Uint8Array | undefined {
  return flaws?.list.some(({ level }) => level > 0) ? flawLevels(flaws) : undefined;
}

/** The rows whose flag is 1, and how many the others stand for: each its trials, or 1 where those are unknown. */
export function keepRows(batch: Batch, kept: Uint8Array, { inputs }: RowTarget): [Batch, leftOut: number] {
  if (!kept.includes(0)) return [batch, 0];
  const rest = takeBatch(batch, setRows(kept));
  if (inputs.trials === undefined) return [rest, batch.rows - rest.rows];
  const column = batch.columns[inputs.trials];
  const [trials, levels] = [rowNumbers<Float64Array>(column), badLevels(column)];
  let leftOut = 0;
  for (let row = 0; row < kept.length; row++)
    if (kept[row] === 0) leftOut += isCount(trials[row]) && !levels?.[row] ? trials[row] : 1;
  return [rest, leftOut];
}

export function addCount({ notes }: Pick<Tally, 'notes'>, code: string, what: string, count: number): void {
  if (count > 0) addNotes(notes, [{ code, message: `${what}: {count} in all`, count }]);
}

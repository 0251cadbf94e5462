// The shape of a row step, and what the steps of a target share.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { flawAt, INVALID, MISSING } from '../../columns/flaws.js';
import type { ColumnRequest } from '../../columns/request.js';
import { rowNumbers, type Vector } from '../../columns/vector.js';
import { compareAll, setRows } from '../../kernel/codes.js';
import { gather } from '../../kernel/passes.js';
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

const NO_ROWS = new Uint32Array(0);

export const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

/** The level of a cell's flaw, or 0. */
export function levelAt({ flaws }: Vector, row: number): number {
  return flawAt(flaws, row)?.level ?? 0;
}

/** The rows that have a flaw of a level from `least` to `most`. They are few, so a step visits only them. */
export function listFlawed({ flaws }: Vector, least = MISSING, most = INVALID): Uint32Array {
  const flags = [0, ...(flaws?.list ?? []).map(({ level }) => Number(level >= least && level <= most))];
  return flaws && flags.includes(1) ? setRows(gather(Uint8Array.from(flags), flaws.codes)) : NO_ROWS;
}

export function listLeftOut(kept: Uint8Array): Uint32Array {
  return setRows(compareAll(kept, 0, [0, 1, 0]));
}

/** The rows whose flag is 1, and how many the others stand for: each its trials, or 1 where those are unknown. */
export function keepRows(batch: Batch, kept: Uint8Array, { inputs }: RowTarget): [Batch, leftOut: number] {
  if (!kept.includes(0)) return [batch, 0];
  const rest = takeBatch(batch, setRows(kept));
  if (inputs.trials === undefined) return [rest, batch.rows - rest.rows];
  const column = batch.columns[inputs.trials];
  const trials = rowNumbers<Float64Array>(column);
  const countRows = (row: number): number => (isCount(trials[row]) && levelAt(column, row) === 0 ? trials[row] : 1);
  return [rest, listLeftOut(kept).reduce((rows, row) => rows + countRows(row), 0)];
}

export function addCount({ notes }: Pick<Tally, 'notes'>, code: string, what: string, count: number): void {
  if (count > 0) addNotes(notes, [{ code, message: `${what}: {count} in all`, count }]);
}

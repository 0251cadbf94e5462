// What jobs on tables and on files share.
import type { Batch } from '../columns/batch.js';
import { type ColumnRequest, WORD } from '../columns/request.js';
import { toKeyColumn } from '../columns/vector.js';
import type { Work } from '../work.js';
import type { BatchRules } from './batches.js';
import type { Evaluation } from './evaluation.js';
import type { ListLengths, WiredJob } from './wiring.js';

export function rulesOf({ wiring, layout }: WiredJob, evaluation: Evaluation): BatchRules {
  return {
    wiring,
    recipes: layout.agendas.map(({ recipe }) => recipe),
    memoryLimit: evaluation.storage.limit,
    shared: false,
  };
}

/** Adds a batch on this thread, for a job that ends at its first failure. See `updateTallies`. */
export function addBatch(evaluation: Evaluation, wired: WiredJob, batch: Batch, firstRows?: number[]): Work {
  return evaluation.inPlace(wired.layout).addBatch(batch, rulesOf(wired, evaluation), firstRows);
}

/** Asks a reader for the length of each cell's list. */
export function lengthRequests(names: readonly string[]): ColumnRequest[] {
  return names.map((name) => ({ name, role: 'score', lengthOnly: true }));
}

/** Adds what a batch of `lengthRequests` shows to the lengths so far. Returns whether each column has shown a list. */
export function noteLengths(lengths: Map<string, number>, names: readonly string[], { columns }: Batch): boolean {
  const hasLists = (name: string): boolean => (lengths.get(name) ?? 0) > 1;
  for (const [index, name] of names.entries()) {
    if (hasLists(name)) continue;
    const cells = toKeyColumn(columns[index]) as Float64Array;
    const single = [1, WORD].find((kind) => lengths.get(name) === kind || cells.includes(kind));
    lengths.set(name, cells.find((length) => length > 1) ?? single ?? 0);
  }
  return names.every(hasLists);
}

/** Each column's list length. It stops once it has seen a list in each, or the batches end. */
export async function lengthsOf(names: readonly string[], batches: AsyncIterable<Batch>): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for await (const batch of batches) if (noteLengths(lengths, names, batch)) break;
  return lengths;
}

// The one loop that takes batches through the row steps to a sink. Tables run it here, and files on any thread.
import type { Batch } from '../columns/batch.js';

/** Turns a batch into another, as a join does. Each target then fills, filters and expands its own rows: see ./rows. */
export interface RowStep {
  apply(batch: Batch): Batch;
}

/** Where rows end up. */
export interface Sink {
  add(batch: Batch): unknown;
}

export async function scan(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
  steps: readonly RowStep[],
  sink: Sink,
): Promise<void> {
  for await (const batch of batches)
    if (batch.rows > 0) await sink.add(steps.reduce((rows, step) => step.apply(rows), batch));
}

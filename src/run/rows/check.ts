// Decides about the bad cells that no filter has left out and no value has filled.
import { type Batch, takeBatch, withColumn } from '../../columns/batch.js';
import { INVALID, MISSING, UNREADABLE } from '../../columns/flaws.js';
import { rowsWhere } from '../../columns/vector.js';
import { countClassRows } from '../../partial/class-rows.js';
import { readLabels, withInputPlaces } from './columns.js';
import { withValue } from './fill.js';
import { badLevels, cellError, keepRows, type RowTarget } from './step.js';
import { expandTrials, hasCountsAt } from './trials.js';

/** Counts the dropped rows whose true class is known. */
function countDroppedClasses(batch: Batch, kept: Uint8Array, target: RowTarget): void {
  const { inputs, recipe, tally } = target;
  if (inputs.labels.length === 0 || inputs.rowGroups === 'queries') return;
  const flaws = [...inputs.labels, inputs.trials ?? []].flat().map((index) => badLevels(batch.columns[index]));
  const hasCounts = hasCountsAt(batch, target);
  const rows = rowsWhere(batch.rows, (row) => kept[row] === 0 && flaws.every((own) => !own?.[row]) && hasCounts(row));
  const dropped = expandTrials(takeBatch(batch, rows), target);
  withInputPlaces(dropped, target, () =>
    countClassRows(tally.facts, 'dropped', readLabels(dropped, target), recipe.labels),
  );
}

/** Throws for a column's first bad cell, or drops its row. */
export function checkCells(given: Batch, target: RowTarget): Batch {
  const { requests, inputs, recipe, tally } = target;
  let batch = given;
  let kept: Uint8Array | undefined;
  for (const index of inputs.uses) {
    const levels = badLevels(batch.columns[index]);
    if (!levels) continue;
    const request = requests[index];
    const mayLack = request.role === 'slice' || request.keepMissing;
    const allowed = recipe.dropMissing ? UNREADABLE : mayLack ? MISSING : 0;
    kept ??= new Uint8Array(batch.rows).fill(1);
    for (let row = 0; row < levels.length; row++) {
      if (levels[row] === 0 || kept[row] === 0) continue;
      if (levels[row] > allowed) throw cellError(batch, row, index, target);
      if (!mayLack) kept[row] = 0;
    }
    // A row without a partner holds another row's value.
    if (mayLack && batch.whyMissing)
      batch = withColumn(batch, index, withValue(batch.columns[index], request, INVALID, null));
  }
  if (!kept?.includes(0)) return batch;
  countDroppedClasses(batch, kept, target);
  const [rest, leftOut] = keepRows(batch, kept, target);
  tally.droppedRows += leftOut;
  return rest;
}

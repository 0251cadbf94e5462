import { sliceRows } from '../columns/slices.js';
import { readTruth } from '../columns/truth.js';
import type { TargetColumns } from '../columns/types.js';
import { stateKind } from '../state/kinds.js';
import { readRows } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { growCounts, type Tally } from './tally.js';

/** Adds relevant items that no list holds. Only the per-group metrics count them, and they are not counted as rows. */
export function addUnretrieved(tally: Tally, columns: TargetColumns, recipe: Recipe): void {
  const truth = readTruth(columns.labels, recipe.labels, tally.labels);
  const rows = readRows(columns, truth, recipe, tally.labels);
  const valuesIn = (cross: readonly string[]) => cross.map((name) => columns.by[name]);
  rows.slicings = recipe.crosses.map((cross) => sliceRows(tally.slices, cross, valuesIn(cross)));
  rows.sliceCount = tally.slices.count;
  growCounts(tally);
  for (const [index, spec] of recipe.states.entries())
    if (spec.kind === 'keyedRows')
      stateKind(spec).update(tally.states[index], rows, spec, { borrow: true, shared: false });
}

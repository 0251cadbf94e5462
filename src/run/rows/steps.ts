// The steps that make a target's rows of a batch, in their order. A step that does not apply gives its batch back.
import type { Batch } from '../../columns/batch.js';
import type { Vector } from '../../columns/vector.js';
import { checkCells } from './check.js';
import { dropEmptyLists, explode } from './explode.js';
import { countFilled, fill, markMissing } from './fill.js';
import { applySteps, type RowStep, type RowTarget } from './step.js';
import { expandTrials, skipZeroTrials } from './trials.js';
import { where } from './where.js';

/** Leaves out the columns that only other targets read. */
function selectColumns(batch: Batch, { inputs }: RowTarget): Batch {
  const columns: Vector[] = [];
  for (const index of inputs.exploded ? [...inputs.uses, ...inputs.exploded] : inputs.uses)
    columns[index] = batch.columns[index];
  for (const { column } of [...inputs.where, ...(inputs.otherSide ?? [])]) columns[column] = batch.columns[column];
  for (const [index] of inputs.fill) columns[index] = batch.columns[index];
  return { ...batch, columns };
}

const STEPS: RowStep<RowTarget>[] = [
  selectColumns,
  explode,
  markMissing,
  fill,
  where,
  skipZeroTrials,
  dropEmptyLists,
  checkCells,
  countFilled,
  expandTrials,
];

export function chooseRows(batch: Batch, target: RowTarget): Batch {
  return applySteps(batch, STEPS, target);
}

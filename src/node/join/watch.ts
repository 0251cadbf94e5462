// What a graded run's lists show: which judged items they hold, and what is true of their groups. This runs on any thread.
import type { Batch } from '../../columns/batch.js';
import { distinctKeys } from '../../columns/distinct.js';
import { asCodes, countUp, type Vector } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import type { TargetInputs } from '../../plan/plan.js';
import { fill, markMissing } from '../../run/rows/fill.js';
import { applySteps, type RowTarget } from '../../run/rows/step.js';
import { chooseRows, meetAll } from '../../run/rows/steps.js';

export interface WatchedTarget extends Omit<RowTarget, 'tally'> {
  /** The conditions that may choose groups. */
  choosing: TargetInputs['where'];
  /** The slices and units that are neither the group nor the item. */
  ofGroups: number[];
}

/** What one target has seen of a batch. */
export interface SeenRows {
  /** For each condition that may choose groups: 1 for each row that meets it. */
  met: Uint8Array[];
  /** The rows that the target kept, and their values of each column `ofGroups`. */
  kept: Uint32Array;
  values: ReturnType<typeof distinctKeys>[];
}

/** A context for steps whose counts are not those of the job's rows. */
export function withOwnCounts(target: Omit<RowTarget, 'tally'>): RowTarget {
  return { ...target, tally: { droppedRows: 0, notes: [], facts: new Map() } };
}

function readValues(column: Vector, name: string): SeenRows['values'][number] {
  if (column.store.kind !== 'lists') return distinctKeys(column, 'by');
  const reason = `with ${option('judgments')}, ${option('by')} needs one value for each group, not a list`;
  throw new RanksumError('INVALID_OPTION', reason, { column: name, option: 'by' });
}

export function seeRows(batch: Batch, watched: WatchedTarget): SeenRows {
  const target = withOwnCounts(watched);
  const filled = applySteps(batch, [markMissing, fill], target);
  const { columns, tags } = chooseRows({ ...batch, tags: { sources: asCodes(countUp(batch.rows)) } }, target);
  return {
    // The flags may be the column's own, whose memory the next batch reuses.
    met: watched.choosing.map((condition) => meetAll(filled, [condition]).slice()),
    kept: tags?.sources as Uint32Array,
    values: watched.ofGroups.map((index) => readValues(columns[index], target.requests[index].name)),
  };
}

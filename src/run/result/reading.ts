// Does all the long work of reading a job's tallies. What is left for a result is to make its objects.
import { RanksumError } from '../../errors.js';
import { rowsText } from '../../metrics/metric.js';
import { type Tally, weighedRows } from '../../partial/tally.js';
import { checkWeightKind } from '../../partial/weight-kind.js';
import type { TargetPlan } from '../../plan/plan.js';
import { FAMILIES } from '../../read/families/index.js';
import { checkLabels } from '../../read/label-checks.js';
import { withCount } from '../../read/notes.js';
import { pairedTasks } from '../../read/paired.js';
import { type ReadTask, runTasks } from '../../read/platform.js';
import { type NamedSlice, orderSlices } from '../../read/slice-order.js';
import { type Family, type Resources, TargetReading } from '../../read/view.js';
import type { AucTest } from '../../results.js';
import type { Work } from '../../work.js';

export interface ReadTarget {
  plan: TargetPlan;
  reading: TargetReading;
  /** The slices with weight, in the order of a report, without slice 0. */
  slices: NamedSlice[];
  /** By model: its paired test against the baseline, or why it has none. */
  tests: Map<number, AucTest | string>;
}

export function noRows(tally?: Tally): RanksumError {
  const { counts, droppedRows = 0, filteredRows = 0 } = tally ?? {};
  if (counts && counts.rows[0] > 0) return new RanksumError('EMPTY_INPUT', 'every row has a weight of zero');
  const causes = [];
  if (filteredRows > 0) causes.push(`the filter left out ${rowsText(filteredRows)}`);
  for (const { code, count } of tally?.notes ?? []) {
    if (code === 'SKIPPED_FILES')
      causes.push(`the filter left out the folders of ${count} file${count === 1 ? '' : 's'}`);
    if (code === 'EMPTY_LISTS') causes.push(`${rowsText(count ?? 0)} had empty lists`);
    if (code === 'ZERO_TRIALS') causes.push(`${rowsText(count ?? 0)} had 0 trials`);
  }
  const lone = tally?.notes.find(({ code }) => code === 'UNMATCHED_ROWS');
  const missing = droppedRows - (tally?.notes.find(({ code }) => code === 'EMPTY_LISTS')?.count ?? 0);
  if (missing > 0) causes.push(`${causes.length > 0 ? 'the other' : 'all'} ${missing} were dropped for missing values`);
  const join = lone ? `; ${withCount(lone)}` : '';
  return new RanksumError(
    'EMPTY_INPUT',
    `there are no rows${causes.length > 0 ? `: ${causes.join(', and ')}` : ''}${join}`,
  );
}

function openTarget(plan: TargetPlan, tally: Tally, resources: Resources): ReadTarget {
  if (weighedRows(tally) === 0) throw noRows(tally);
  if (plan.intervals) checkWeightKind(tally.facts, plan.models[0].settings, plan.recipe);
  // In the order in which they are stored, which is the order on disk.
  const numbers = [...tally.counts.rows.keys()].filter((slice) => weighedRows(tally, slice) > 0);
  const slices = orderSlices(tally, plan.crosses, plan.models[0].settings.cut);
  const reading = new TargetReading([tally, plan.recipe], plan, numbers, resources);
  if (reading.views[0].sums(0).totals().sum('weight') === Infinity)
    throw new RanksumError(
      'INVALID_WEIGHT',
      'the weights add up to more than a float can hold: divide them all by one number',
      { column: 'weights' },
    );
  return { plan, reading, slices, tests: new Map() };
}

function* tasksOf(targets: readonly ReadTarget[]): Iterable<ReadTask> {
  for (const { plan, reading, tests } of targets) {
    const { baseline } = plan;
    if (baseline !== undefined && !plan.untestable) yield* pairedTasks(reading, baseline, tests);
  }
  for (const family of Object.values<Family>(FAMILIES)) for (const { reading } of targets) yield* family.tasks(reading);
}

export function* readTargets(
  plans: readonly TargetPlan[],
  tallies: readonly Tally[],
  resources: Resources,
): Work<ReadTarget[]> {
  const targets = plans.map((plan, index) => openTarget(plan, tallies[index], resources));
  yield* runTasks(tasksOf(targets), resources.workers?.threads ?? 1);
  for (const { reading } of targets) reading.views.forEach(checkLabels);
  return targets;
}

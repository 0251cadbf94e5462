// Does all the long work of reading a job's tallies. What is left for a result is to make its objects.

import { option, RanksumError } from '../../errors.js';
import { rowsText } from '../../metrics/outcome.js';
import type { ReportOptions } from '../../options/types.js';
import { type Tally, weighedRows } from '../../partial/tally.js';
import { checkWeightKind } from '../../partial/weight-kind.js';
import type { Side } from '../../plan/job.js';
import type { TargetPlan } from '../../plan/plan.js';
import { checkSameQuestions } from '../../plan/questions.js';
import { readDecisions } from '../../read/families/decisions.js';
import { listGroupTasks } from '../../read/families/groups.js';
import { listOrderTasks } from '../../read/families/order.js';
import { readWholeRows } from '../../read/families/rows.js';
import { openCursor, readSums } from '../../read/families/sums.js';
import { checkLabels } from '../../read/labels.js';
import { listPairedTasks, type PairedResult } from '../../read/paired.js';
import { type ReadTask, runTasks } from '../../read/platform.js';
import { emptyEstimates, type ModelStates, type ModelView, type Resources } from '../../read/view.js';
import { type StateSpec, stateName } from '../../state/kinds.js';
import type { Work } from '../../work.js';
import { checkLabelsUsed } from '../unused-labels.js';
import { withCount } from './notes.js';

export interface ReadTarget {
  plan: TargetPlan;
  /** These two are by model. */
  views: ModelView[];
  tests: PairedResult[];
}

function explainNoRows(tally?: Tally): string {
  const { counts, droppedRows = 0, filteredRows = 0 } = tally ?? {};
  if (counts && counts.rows[0] > 0) return 'every row has a weight of zero';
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
  return `there are no rows${causes.length > 0 ? `: ${causes.join(', and ')}` : ''}${join}`;
}

export function noRows(tally?: Tally, side?: Side): RanksumError {
  const name = side && `${side.role}Where`;
  const where = name ? `on the side of ${option(name)}, ` : '';
  return new RanksumError('EMPTY_INPUT', where + explainNoRows(tally), { option: name });
}

/** Throws if a target's rows cannot give a result. */
export function checkTally(tally: Tally, plan: TargetPlan, questions: ReportOptions | undefined): void {
  const [{ settings }] = plan.models;
  checkSameQuestions(tally.facts, plan, questions);
  if (settings.unusedLabels !== 'ignore') checkLabelsUsed(tally.facts);
  if (weighedRows(tally) === 0) throw noRows(tally, plan.side);
  if (plan.intervals) checkWeightKind(tally.facts, settings, plan.recipe);
}

function openTarget(plan: TargetPlan, tally: Tally, resources: Resources): ReadTarget {
  const [{ recipe, intervals }, { labels }] = [plan, tally];
  const slices: number[] = [];
  for (let slice = 0; slice < tally.slices.count; slice++) if (weighedRows(tally, slice) > 0) slices.push(slice);
  const states = new Map(recipe.states.map((spec, at) => [stateName(spec), { spec, data: tally.states[at] }]));
  const find = ((wanted: StateSpec) => states.get(stateName(wanted))) as ModelStates['find'];
  const views = plan.models.map((model): ModelView => {
    const columns = model.requests.map((request) => ({ request, ...emptyEstimates(tally.slices.count) }));
    const sums = openCursor({ model, labels, find });
    return { model, labels, find, tally, recipe, slices, intervals, resources, sums, columns, sweeps: [] };
  });
  if (views[0].sums.sum('weight') < Infinity) return { plan, views, tests: [] };
  const reason = 'the weights add up to more than a float can hold: divide them all by one number';
  throw new RanksumError('INVALID_WEIGHT', reason, { column: 'weights' });
}

/** Those that other threads can take come first, so that this one works while they do. */
function* listTasks(targets: readonly ReadTarget[]): Iterable<ReadTask> {
  for (const { plan, views, tests } of targets)
    if (plan.baseline !== undefined && !plan.untestable) yield* listPairedTasks(views, plan.baseline, tests);
  for (const { views } of targets) yield* listGroupTasks(views);
  const all = targets.flatMap(({ views }) => views);
  for (const view of all) yield* listOrderTasks(view);
  for (const read of [readWholeRows, readSums, readDecisions])
    for (const view of all) yield { rows: 0, local: () => read(view) };
}

export function* readTargets(
  plans: readonly TargetPlan[],
  tallies: readonly Tally[],
  resources: Resources,
): Work<ReadTarget[]> {
  const targets = plans.map((plan, index) => openTarget(plan, tallies[index], resources));
  yield* runTasks(listTasks(targets), resources.workers?.threads ?? 1);
  for (const { views } of targets) views.forEach(checkLabels);
  return targets;
}

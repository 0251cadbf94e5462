// The means over groups. They are read in tasks, each of which holds whole groups and may run on another thread.

import type { GroupQuestion } from '../../kernel/groups.js';
import { type GroupTask, groupTasks, runGroupTask } from '../../metrics/group-tasks.js';
import { type GroupMean, GroupMeans } from '../../metrics/groups.js';
import type { GroupMetric, Request } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { runNow, type Work } from '../../work.js';
import type { ReadTask } from '../platform.js';
import { keyedRowsSpec, type ModelFacts } from '../specs.js';
import { getState, listColumns, type ModelStates, type ModelView, setOutcome } from '../view.js';

const TASKS_PER_THREAD = 4;

function groupQuestion({ metric, parameter, options }: Request, { schema }: ModelFacts): GroupQuestion {
  const { gain, groupWeight, relevantFrom, task } = options;
  const isRanking = schema.items || task === 'ranking';
  return { metric: metric.name as GroupQuestion['metric'], k: parameter, gain, groupWeight, relevantFrom, isRanking };
}

function finishGroups(mean: GroupMean, { skips }: GroupMetric, intervals: boolean): Outcome {
  const { value, groups, skipped: count, weights } = mean;
  const skipped = `skipped ${count} of ${groups} groups, which have ${skips}`;
  const message = count === groups ? `undefined: ${skipped}. It needs at least one group that can be scored` : skipped;
  const notes = count > 0 ? [{ code: 'GROUPS_SKIPPED', message, count }] : undefined;
  if (!intervals) return { value, notes };
  const basis = { weights, what: 'groups with a value', groups: groups - count };
  return { value, notes, replicates: mean.leaveOut(), basis };
}

/** The outcome of all rows, as a function gives it: on the calling thread, and with no memory limit. */
export function finishAllGroups(states: ModelStates, request: Request<GroupMetric>): Outcome {
  const { spec, data } = getState(states, keyedRowsSpec(states.model));
  const questions = [groupQuestion(request, states.model)];
  const means = new GroupMeans(spec, questions, 1);
  for (const task of groupTasks(data, spec, questions, { sliceCount: 1, tasks: 1, taskBytes: Infinity }))
    means.add(runNow(runGroupTask(task)));
  return means.mean(0, 0, 0);
}

function fillGroups(view: ModelView, means: GroupMeans): void {
  for (const [question, column] of listColumns<GroupMetric>(view, 'groups').entries()) {
    for (const slice of view.slices) {
      const mean = means.mean(view.model.index, question, slice);
      setOutcome(column, slice, finishGroups(mean, column.request.metric, view.intervals));
    }
  }
}

function* runHere(task: GroupTask, finish: (cells: Float64Array) => void): Work {
  finish(yield* runGroupTask(task));
}

/** `views` are one target's, whose models are all asked for the same metrics. */
export function* listGroupTasks(views: readonly ModelView[]): Iterable<ReadTask> {
  const [{ model, tally, resources, find }] = views;
  const found = find(keyedRowsSpec(model));
  const questions = listColumns(views[0], 'groups').map(({ request }) => groupQuestion(request, model));
  // With items, the groups are read even for no metric, since that finds an item that comes twice.
  if (!found || (questions.length === 0 && !found.spec.items)) return;
  const sliceCount = tally.slices.count;
  const means = new GroupMeans(found.spec, questions, sliceCount);
  // Counts the running tasks, plus the loop that starts them. Whichever finishes last has all the means.
  let unfinished = 1;
  const finish = (cells?: Float64Array): void => {
    if (cells) means.add(cells);
    if (--unfinished === 0) for (const view of views) fillGroups(view, means);
  };
  const workers = resources.workers?.repay(2 * tally.counts.rows[0]) ? resources.workers : undefined;
  const threads = workers?.threads ?? 1;
  const tasks = workers ? TASKS_PER_THREAD * threads : 1;
  const limits = { sliceCount, tasks, taskBytes: resources.limit / 4 / threads };
  for (const task of groupTasks(found.data, found.spec, questions, limits)) {
    unfinished++;
    yield {
      rows: task.rows,
      local: () => runHere(task, finish),
      remote: workers && (async () => finish((await workers.run('groups', task, task.transfer)) as Float64Array)),
      copiesNothing: task.transfer.length === 0,
    };
  }
  finish();
}

import {
  GroupMeans,
  type GroupQuestion,
  type GroupTotals,
  groupTasks,
  runGroupTask,
} from '../../metrics/groups/index.js';
import type { GroupMetric, Request } from '../../metrics/metric.js';
import type { KeyedRowsSpec } from '../../state/keyed-rows.js';
import { type Estimates, getReplicates, setOutcome } from '../estimates.js';
import type { ReadTask } from '../platform.js';
import { isWeighted, type ModelFacts } from '../specs.js';
import type { Family, ModelView, TargetReading } from '../view.js';

const TASKS_PER_THREAD = 4;

/** One state holds every model's scores, so that the rows are grouped once. */
export function keyedRowsSpec(model: ModelFacts): KeyedRowsSpec {
  const { schema, folds } = model;
  const weighted = isWeighted(model) || schema.repeats;
  const ofQueries = schema.rowGroups === 'queries' ? { ofQueries: true as const } : {};
  return { kind: 'keyedRows', models: schema.scores.length, weighted, items: schema.items, folds, ...ofQueries };
}

export function groupQuestion({ metric, parameter, options }: Request, { schema }: ModelFacts): GroupQuestion {
  const { gain, groupWeight, relevantFrom, task } = options;
  const isRanking = schema.items || task === 'ranking';
  return { metric: metric.name as GroupQuestion['metric'], k: parameter, gain, groupWeight, relevantFrom, isRanking };
}

function setEstimates(
  { reading, model: { index: modelIndex, folds } }: ModelView,
  means: GroupMeans,
  question: number,
  [{ metric }, estimates]: [Request<GroupMetric>, Estimates],
): void {
  for (const slice of reading.slices) {
    const { value, groups, skipped: count } = means.mean(modelIndex, question, slice);
    const skipped = `skipped ${count} of ${groups} groups, which have ${metric.skips}`;
    const message =
      count === groups ? `undefined: ${skipped}. It needs at least one group that can be scored` : skipped;
    setOutcome(
      estimates,
      slice,
      count > 0 ? { value, notes: [{ code: 'GROUPS_SKIPPED', message, count }] } : { value },
    );
    if (!reading.intervals) continue;
    const weights = means.foldWeights(modelIndex, question, slice);
    const replicates = getReplicates(estimates, slice, folds);
    for (let fold = 0; fold < folds; fold++)
      if (weights[fold] > 0) replicates[fold] = means.without(modelIndex, question, slice, fold);
    estimates.bases.set(slice, { weights, what: 'groups with a value', groups: groups - count });
  }
}

function* tasks(reading: TargetReading): Iterable<ReadTask> {
  const { tally, models, views, resources } = reading;
  const found = reading.find(keyedRowsSpec(models[0]));
  // Every model is asked for the same metrics.
  const questions = views[0].columns('groups').map(([request]) => groupQuestion(request, models[0]));
  // With items, the groups are read even for no metric, since that finds an item that comes twice.
  if (!found || (questions.length === 0 && !found.spec.items)) return;
  const sliceCount = tally.slices.count;
  const means = new GroupMeans(found.spec, questions, sliceCount);
  // Counts the running tasks, plus the loop that starts them. Whichever finishes last has all the means.
  let unfinished = 1;
  const finish = (totals?: GroupTotals): void => {
    if (totals) means.add(totals);
    if (--unfinished > 0) return;
    for (const view of views)
      for (const [question, column] of view.columns<GroupMetric>('groups').entries())
        setEstimates(view, means, question, column);
  };
  const workers = resources.workers?.repay(2 * tally.counts.rows[0]) ? resources.workers : undefined;
  const threads = workers?.threads ?? 1;
  const limits = {
    sliceCount,
    tasks: workers ? TASKS_PER_THREAD * threads : 1,
    taskBytes: resources.limit / 4 / threads,
  };
  for (const task of groupTasks(found.data, found.spec, questions, limits)) {
    unfinished++;
    yield {
      rows: task.rows,
      *local() {
        finish(yield* runGroupTask(task));
      },
      remote: workers && (async () => finish((await workers.run('groups', task, task.transfer)) as GroupTotals)),
      copiesNothing: task.transfer.length === 0,
    };
  }
  finish();
}

export const groupsFamily: Family<GroupMetric> = {
  needs: (_request, model) => [keyedRowsSpec(model)],
  tasks,
};

import {
  GroupMeans,
  type GroupQuestion,
  type GroupTotals,
  groupTasks,
  runGroupTask,
} from '../../metrics/groups/index.js';
import type { GroupMetric, Request } from '../../metrics/metric.js';
import type { KeyedRowsSpec } from '../../state/keyed-rows.js';
import { type HeadFacts, isWeighted, type Need } from '../needs.js';
import type { Task } from '../platform.js';
import type { Estimate, Family, Opened, SliceView, TargetReading } from '../view.js';

const TASKS_PER_THREAD = 4;

/** One state holds every model's scores, so that the rows are grouped once. */
export function groupsNeed(head: HeadFacts): Need<KeyedRowsSpec> {
  const { shape, folds } = head;
  const weighted = isWeighted(head) || shape.repeats;
  const state = { kind: 'keyedRows', models: shape.scores.length, weighted, items: shape.items, folds } as const;
  return { state, reads: ['groups', 'positives'] };
}

function questionOf({ metric, parameter, options: { gain, groupWeight, relevantFrom } }: Request): GroupQuestion {
  return { metric: metric.name as GroupQuestion['metric'], k: parameter, gain, groupWeight, relevantFrom };
}

class OpenedGroups implements Opened<GroupMetric> {
  readonly #reading: TargetReading;
  /** Every head is asked for the same metrics. */
  readonly #requests: Request[];
  #means!: GroupMeans;

  constructor(reading: TargetReading) {
    this.#reading = reading;
    this.#requests = reading.heads[0].requests.filter(({ metric }) => metric.family === 'groups');
  }

  *tasks(): Iterable<Task> {
    const { tally, heads, resources } = this.#reading;
    const found = this.#reading.find(groupsNeed(heads[0]).state);
    // With items, the groups are read even for no metric, since that finds an item that comes twice.
    if (!found || (this.#requests.length === 0 && !found.spec.items)) return;
    const isRanking = found.spec.items || heads[0].settings.task === 'ranking';
    const questions = this.#requests.map((request) => ({ ...questionOf(request), isRanking }));
    const sliceCount = tally.slices.count;
    const means = new GroupMeans(found.spec, questions, sliceCount);
    this.#means = means;
    const workers = resources.workers?.repay(2 * tally.counts.rows[0]) ? resources.workers : undefined;
    const threads = workers?.threads ?? 1;
    const limits = {
      sliceCount,
      tasks: workers ? TASKS_PER_THREAD * threads : 1,
      taskBytes: resources.limit / 4 / threads,
    };
    for (const task of groupTasks(found.data, found.spec, questions, limits)) {
      yield {
        rows: task.rows,
        *here() {
          means.add(yield* runGroupTask(task));
        },
        elsewhere:
          workers && (async () => means.add((await workers.run('groups', task, task.transfer)) as GroupTotals)),
        copiesNothing: task.transfer.length === 0,
      };
    }
  }

  estimate({ label, metric }: Request<GroupMetric>, { head: { model }, slice }: SliceView): Estimate {
    const question = this.#requests.findIndex((request) => request.label === label);
    const { value, groups, skipped: count } = this.#means.mean(model, question, slice);
    const skipped = `skipped ${count} of ${groups} groups, which have ${metric.skips}`;
    const message =
      count === groups ? `undefined: ${skipped}. It needs at least one group that can be scored` : skipped;
    return {
      value,
      notes: count > 0 ? [{ code: 'GROUPS_SKIPPED', message, count }] : [],
      without: (fold) => this.#means.without(model, question, slice, fold),
      basis: () => ({
        weights: this.#means.foldWeights(model, question, slice),
        what: 'groups with a value',
        groups: groups - count,
      }),
    };
  }
}

export const groupsFamily: Family<GroupMetric> = {
  needs: (_request, head) => [groupsNeed(head)],
  open: (reading) => new OpenedGroups(reading),
};

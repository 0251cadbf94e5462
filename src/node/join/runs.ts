// Two runs are compared as the first, with the second joined to it. Each gets the items that only the other retrieved.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { parseCondition } from '../../columns/conditions/condition.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { pick } from '../../columns/vector.js';
import { option, quote, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { Job, Model } from '../../plan/job.js';
import type { Plan } from '../../plan/plan.js';
import type { JoinedTable, JoinShape } from './joined-table.js';
import { type JoinSource, shapeJoin } from './sources.js';

/** The name under which a second run is joined to the first. */
const SECOND_RUN = 'candidate';

/** The options of two runs as that of the first, with the second joined to it by query and item. */
export function withSecondRun(job: Job, path: string): Job {
  const [target] = job.targets;
  const [baseline, candidate] = target.models;
  const { group, item, where = [], rank } = candidate.options;
  const on = [group, item] as string[];
  if (where.some((text) => !on.includes(parseCondition(text).name))) {
    const reason = `with two runs, ${option('where')} takes only the query and the item, since each run has its own other columns`;
    throw invalidOption(`${reason}: to shorten the lists, give the metrics a cut-off, as in ndcg@10`, 'where');
  }
  const side = ({ options, settings }: Model, name: string | undefined, prefix: string): Model => ({
    name,
    settings,
    options: {
      ...options,
      ...(rank === undefined ? { score: prefix + options.score } : { score: undefined, rank: prefix + rank }),
    },
  });
  const models = [side(baseline, job.shared.baselineRun, ''), side(candidate, path, `${SECOND_RUN}.`)];
  return { ...job, shared: { ...job.shared, join: { [SECOND_RUN]: path }, on }, targets: [{ ...target, models }] };
}

/** Two runs are padded with each other's items, which only the per-group metrics know to pass over. */
export function checkTwoRuns({ targets }: Plan): void {
  const pooled = targets[0].models[0].requests.find(({ metric }) => metric.family !== 'groups');
  if (!pooled) return;
  const reason = `two runs need not share their items, so ${quote(pooled.label)} cannot be taken on the same rows`;
  throw invalidOption(`${reason}: ask for per-group metrics, or evaluate each run alone`, 'metrics');
}

/** The value of a score or a rank that marks an item as not retrieved. */
function notRetrieved({ isRank }: ColumnRequest): number {
  return isRank ? Infinity : -Infinity;
}

/** It also holds the first run's `own` columns but for its scores, for the items that only it has. */
export function shapeSecondRun(plan: Plan, source: JoinSource, own: ColumnRequest[]): JoinShape {
  const extra: ColumnRequest[] = [];
  own.forEach(({ role }, index) => {
    if (role !== 'score') extra[index] = plan.inputs.requests[index];
  });
  const shape = shapeJoin(plan, source, extra);
  const remedy = 'a run may hold an item only once for each query, so remove one';
  return { ...shape, standIn: notRetrieved(shape.requests[shape.answers[0]]), remedy };
}

/** The items that only the second run retrieved, as rows that the first run lacks. */
export function takeSecondRunOnly(table: JoinedTable, own: ColumnRequest[]): Batch {
  if (table.firstKeyless)
    throw new RanksumError('INVALID_LABEL', 'the query or the item is missing', table.firstKeyless);
  const batch = takeBatch(table, table.unusedRows());
  own.forEach((request, index) => {
    batch.columns[index] ??= pick(parseValue(notRetrieved(request), request), new Int32Array(batch.rows));
  });
  return batch;
}

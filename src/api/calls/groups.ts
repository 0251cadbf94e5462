// The functions that are means over groups.

import { parseGroups } from '../../columns/parse/keys.js';
import type { Vector } from '../../columns/vector.js';
import { GroupMeans, groupTasks, runGroupTask } from '../../metrics/groups/index.js';
import type { GroupMetric, Request } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { checkPresent } from '../../partial/read-rows.js';
import { groupQuestion } from '../../read/families/groups.js';
import { formsRead, keyedRowsSpec, type ModelFacts } from '../../read/specs.js';
import { keyedRows } from '../../state/keyed-rows.js';
import { runNow } from '../../work.js';
import type { Run } from './call.js';
import { BORROWED, rowReader } from './rows.js';

/** A function runs on the calling thread, and has no memory limit. */
const LIMITS = { sliceCount: 1, tasks: 1, taskBytes: Infinity };

export function openGroups(request: Request<GroupMetric>, model: ModelFacts): Run<Outcome> {
  const state = keyedRowsSpec(model);
  const reads = formsRead(state, model);
  const questions = [groupQuestion(request, model)];
  const read = rowReader(request, model, {
    reads,
    readKeys(rows, { groups }) {
      rows.groups = checkPresent(parseGroups(groups as Vector), 'groups');
    },
  });
  return (columns) => {
    const data = keyedRows.empty(state);
    read(columns, (rows) => keyedRows.update(data, rows, state, BORROWED));
    const means = new GroupMeans(state, questions, 1);
    for (const task of groupTasks(data, state, questions, LIMITS)) means.add(runNow(runGroupTask(task)));
    return means.mean(0, 0, 0);
  };
}

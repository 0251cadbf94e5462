// A file of judgments, which is joined to a run by group and item.
import { listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { numberVector, slice } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import type { Plan } from '../../plan/plan.js';
import { type Opener, toReadOptions } from '../scan/input.js';
import { buildIndex, JoinedTable, type JoinShape, type Loading } from './joined-table.js';
import { keyRequest } from './keys.js';
import type { Join } from './look-up.js';
import { packKeys } from './pieces.js';
import { allLabels, sideOptions } from './sources.js';
import { Unretrieved } from './unretrieved.js';

export interface Judgments {
  table: JoinedTable;
  /** The first finds a row's judgment. The second finds its group's first judgment, which serves as the group's code. */
  joins: [Join, Join];
  /** By target. */
  unretrieved: Unretrieved[];
}

/** BEIR's names for the query, the item and the grade. */
const BEIR = ['query-id', 'corpus-id', 'score'];

/** A file without grades lists what is relevant. But any other column may be the grade, and must not be passed over. */
function checkUngraded(found: readonly string[], { shared, targets }: Plan): void {
  if (found.length <= 2 || targets.every(({ models }) => String(models[0].options.fill?.label) === '1')) return;
  const remedy = `name the grades with ${option('label')} or, if every row is relevant, set ${option('fill', 'label=1')}`;
  const place = { file: shared.judgments, column: 'label', option: 'label' };
  throw new RanksumError('INVALID_FILE', `no such column; found ${listed(found)}: ${remedy}`, place);
}

/** The judgments as a join by group and item, if the job has any and reads labels. */
export async function openJudgments(plan: Plan, open: Opener): Promise<JoinShape | undefined> {
  const { judgments: path } = plan.shared;
  const { requests, targets } = plan.inputs;
  const answers = allLabels(plan.inputs);
  if (path === undefined || answers.length === 0) return undefined;
  const keyColumns = [targets[0].groups, targets[0].items] as number[];
  const [group, item, value] = [...keyColumns, answers[0]].map((index) => requests[index].name);
  const sought = [...requests.filter(({ role }) => role !== 'score'), ...BEIR.map((name) => keyRequest(name))];
  const columns = sought.map((request) => ({ ...request, optional: true }));
  const options = sideOptions(toReadOptions(plan, plan.inputs), columns);
  const input = await open([path], { ...options, ranking: { holds: 'judgments', group, item, value } });

  // BEIR's names stand for those that the file lacks. A grade that the caller has named keeps its name.
  const names = new Map<string, string>();
  const isBeir = !(await input.lacks(BEIR[0])) && !(await input.lacks(BEIR[1]));
  for (const [at, name] of [group, item, value].entries())
    if (isBeir && (at < 2 || name === 'label') && (await input.lacks(name))) names.set(name, BEIR[at]);
  const lacks = (name: string) => input.lacks(names.get(name) ?? name);
  // Without its keys the file is refused for those, whatever its grades.
  const needsGrades = plan.targets.some(({ models }) => models[0].options.label !== undefined);
  const ungraded = needsGrades || (await lacks(group)) || (await lacks(item)) ? undefined : await lacks('label');
  if (ungraded) checkUngraded(ungraded, plan);

  const held: ColumnRequest[] = [];
  for (const [index, request] of requests.entries()) {
    const { name, role } = request;
    const isHeld = role !== 'score' && (name === group || name === item || (await input.lacks(name)) === undefined);
    if (answers.includes(index) ? !ungraded : isHeld) held[index] = request;
  }
  const keys = keyColumns.map((index) => keyRequest(requests[index].name, requests[index].timeZone));
  const read = [...keys, ...Object.values(held)].map((own) => ({ ...own, name: names.get(own.name) ?? own.name }));
  const remedy = 'an item needs one grade in its group, so remove one';
  const files = input.files(read);
  return { name: '', path, keys, keyColumns, requests: held, answers, standIn: 0, files, allowsRepeats: true, remedy };
}

export async function loadJudgments(shape: JoinShape, plan: Plan, loading: Loading): Promise<Judgments> {
  // Shards do not compare their judgments, so these need no digest.
  const table = await JoinedTable.load(shape, { ...loading, isShard: false });
  const { join, columns, rows } = table;
  // A file without grades lists what is relevant. The stand-in comes after its rows.
  for (const index of join.answers) columns[index] ??= numberVector(new Uint8Array(rows + 1).fill(1, 0, rows));
  const [keys, keyColumns] = [[join.keys[0]], [join.keyColumns[0]]];
  const { index } = await buildIndex(packKeys([slice(columns[keyColumns[0]], 0, rows)]), loading);
  const byGroup = { ...join, keys, keyColumns, index: index.shared, answers: [], columns: [] };
  const groups = index.firstRows();
  const unretrieved = plan.targets.map((_, target) => new Unretrieved(table, groups, plan, target));
  return { table, joins: [join, byGroup], unretrieved };
}

// Opens a file of judgments, and finds which of the job's columns it has, and under which names.
import { listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { option, RanksumError } from '../../errors.js';
import type { Job } from '../../plan/job.js';
import type { Plan } from '../../plan/plan.js';
import type { ReadOptions } from '../io/index.js';
import type { OpenInput } from '../open-input.js';
import type { Opener } from '../reader.js';
import { JoinedTable } from './joined-table.js';
import { keyRequest } from './keys.js';
import { sideOptions } from './sources.js';

export interface OpenJudgments {
  table: JoinedTable;
  /** The job's requests that the judgments answer: those of the labels. */
  labels: number[];
  /** Those that the table holds: the labels, and then any others that its file has. */
  held: number[];
  /** Whether the file has no grades, and so only lists what is relevant. */
  isImplicit: boolean;
}

/** BEIR's names for the query, the item and the grade. */
const BEIR = ['query-id', 'corpus-id', 'score'];

/** BEIR's name for each of the job's three that the file lacks. A grade that the caller has named keeps its name. */
async function findBeirNames(input: OpenInput, names: readonly string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  if ((await input.lacks(BEIR[0])) || (await input.lacks(BEIR[1]))) return found;
  for (const [at, name] of names.entries())
    if ((at < 2 || name === 'label') && (await input.lacks(name))) found.set(name, BEIR[at]);
  return found;
}

async function lacksGrades(input: OpenInput, grades: string, path: string, { targets }: Job): Promise<boolean> {
  const isNamed = targets.some(({ models }) => models[0].options.label !== undefined);
  const found = isNamed ? undefined : await input.lacks(grades);
  // Any other column may be the grade, and to pass over it would give another number.
  const isFilled = targets.every(({ models }) => String(models[0].options.fill?.label) === '1');
  if (!found || found.length <= 2 || isFilled) return Boolean(found);
  const remedy = `name the grades with ${option('label')} or, if every row is relevant, set ${option('fill', 'label=1')}`;
  const place = { file: path, column: 'label', option: 'label' };
  throw new RanksumError('INVALID_FILE', `no such column; found ${listed(found)}: ${remedy}`, place);
}

export async function openJudgments(
  job: Job,
  { inputs: { requests, targets } }: Plan,
  options: ReadOptions,
  open: Opener,
): Promise<OpenJudgments> {
  const path = job.shared.judgments as string;
  const [{ groups = 0, items = 0 }] = targets;
  const keys = [groups, items].map((index) => keyRequest(requests[index].name, requests[index].timeZone));
  const labels = [...new Set(targets.map((target) => target.labels))];
  const others = [...requests.keys()].filter((index) => !labels.includes(index) && requests[index].role !== 'score');
  const [group, item, value] = [groups, items, labels[0]].map((index) => requests[index].name);
  const planned = [...[...labels, ...others].map((index) => requests[index]), ...BEIR.map((name) => keyRequest(name))];
  const columns = planned.map((request) => ({ ...request, optional: true }));
  const ranking = { holds: 'judgments', group, item, value } as const;
  const input = await open([path], { ...sideOptions(options, columns), ranking });

  const beirNames = await findBeirNames(input, [group, item, value]);
  const nameInFile = (name: string): string => beirNames.get(name) ?? name;
  const inFile = (request: ColumnRequest): ColumnRequest => ({ ...request, name: nameInFile(request.name) });
  const held = [...labels];
  for (const index of others) {
    const { name } = requests[index];
    if (name === group || name === item || (await input.lacks(name)) === undefined) held.push(index);
  }
  // Without its keys the file is refused for those, whatever its grades.
  const hasKeys = !(await input.lacks(nameInFile(group))) && !(await input.lacks(nameInFile(item)));
  const isImplicit = hasKeys && (await lacksGrades(input, nameInFile('label'), path, job));
  const heldRequests = held.map((index) => requests[index]);
  const table = new JoinedTable({
    path,
    keys,
    requests: heldRequests,
    files: input.files([...keys, ...heldRequests.slice(Number(isImplicit))].map(inFile)),
    standIn: 0,
    allowsRepeats: true,
    remedy: 'an item needs one grade in its group, so remove one',
  });
  return { table, labels, held, isImplicit };
}

// Finds the input that each of a job's columns comes from.
import { folded, listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { SameColumn } from '../../plan/inputs.js';
import type { Job } from '../../plan/job.js';
import type { Inputs, Plan } from '../../plan/plan.js';
import type { ListLengths } from '../../plan/schema.js';
import type { ReadOptions } from '../io/index.js';
import { findSkips, type Opener, type OpenInput, toReadOptions } from '../scan/input.js';
import type { JoinShape } from './joined-table.js';
import { keyRequest } from './keys.js';
import { OWN } from './look-up.js';

export interface JoinSource {
  /** Absent for the job's own files. */
  name?: string;
  path: string;
  input: OpenInput;
  /** By the name that the job knows a column by: its name in this input. */
  columns: Map<string, string>;
  /** The labels that it has although an earlier input gives them. The two must agree. */
  twins: Set<string>;
}

/** The requests of every target's true labels. */
export function allLabels({ targets }: Inputs): number[] {
  return [...new Set(targets.flatMap(({ labels }) => labels))];
}

export function keyRequests({ shared, targets }: Job): ColumnRequest[] {
  return [...new Set([shared.on ?? []].flat())].map((name) => keyRequest(name, targets[0].models[0].settings.timeZone));
}

/** The column's own name, if it is written as one of this join's. */
function within(join: string, name: string): string | undefined {
  return name.startsWith(`${join}.`) ? name.slice(join.length + 1) : undefined;
}

/** Without `sources`, a plain name may be that of any join's column. */
export function sameColumns(joins: readonly string[], sources?: readonly JoinSource[]): SameColumn {
  const isOf = (join: string, name: string): boolean =>
    sources?.some((source) => source.name === join && source.columns.has(name)) ?? true;
  const isPlainOf = (plain: string, full: string, read: string): boolean =>
    joins.some((join) => folded(`${join}.${plain}`) === folded(full) && isOf(join, read));
  const isOwn = (name: string): boolean => sources?.[0].columns.has(name) === true;
  return (filled, read) => isPlainOf(read, filled, read) || (!isOwn(filled) && isPlainOf(filled, read, read));
}

const isNumbered = (name: string): boolean => /^\d+(\[|$)/.test(name);

/** How another input than the job's own is read. Its format is its own, and so is a header that names its columns. */
export function sideOptions(options: ReadOptions, columns: ColumnRequest[], isHeaderless?: boolean): ReadOptions {
  const header = !(isHeaderless ?? (!options.header && columns.some(({ name }) => isNumbered(name))));
  const format = options.format === 'trec' ? options.format : undefined;
  return { ...options, columns, header, format, mayDiffer: true };
}

/** The caller never named the columns that a run is taken to have, so an error about one says how to name others. */
async function nowhere(column: string, sources: readonly JoinSource[], isImplied: boolean): Promise<RanksumError> {
  let reason = `no such column; found ${listed((await sources[0].input.lacks(column)) ?? [])}`;
  for (const { path, input } of sources.slice(1))
    reason += `, and in ${printable(path)} ${listed((await input.lacks(column)) ?? [])}`;
  const place = { file: sources[0].path, column };
  if (!isImplied) return new RanksumError('INVALID_FILE', reason, place);
  const advice = `${option('judgments')} needs ${option('group')} and ${option('item')}, columns that both files have`;
  return new RanksumError('INVALID_OPTION', `${reason}; ${advice}`, { ...place, option: 'group' });
}

/** Most likely a column of the job's own files hides the one that was meant. */
function unread(name: string, { path, columns }: JoinSource): RanksumError {
  const [first = 'label'] = columns.keys();
  const cause = `no column of ${option('join')} ${quote(name)} is used, since a plain name is first sought in ${printable(path)}`;
  return invalidOption(`${cause}: name one as in ${quote(`${name}.${first}`)}`, 'join');
}

/** Gives a plain name that the job's own files lack to the one input that has it, if any has. Only a label may be in several. */
async function assign(name: string, sources: readonly JoinSource[], isLabel: boolean): Promise<boolean> {
  const lacks = await Promise.all(sources.map(({ input }) => input.lacks(name)));
  // An input without rows, such as the log of a day without clicks, may not show its columns.
  const [owner, ...others] = sources.filter((_, at) => lacks[at] === (lacks.includes(undefined) ? undefined : null));
  owner?.columns.set(name, name);
  if (others.length === 0 || lacks[0] === null || (isLabel && !isNumbered(name))) return owner !== undefined;
  const choices = [owner, ...others].map((source) => quote(`${source.name}.${name}`)).join(' or ');
  const reason = `more than one joined input has this column: write ${choices}`;
  throw new RanksumError('INVALID_OPTION', reason, { column: name, option: 'join' });
}

async function openOwn(paths: string[], job: Job & { inputs: Inputs }, options: ReadOptions, open: Opener) {
  const { join = {}, inOrder, judgments } = job.shared;
  const takesPrefix = Object.keys(join).length > 0 && !Object.hasOwn(join, OWN);
  const spell = (name: string): string[] => [(takesPrefix && within(OWN, name)) || [], name].flat();
  const columns = options.columns.flatMap((request) => spell(request.name).map((name) => ({ ...request, name })));
  // A position or a judgment would be misread if some files went unseen.
  const skips = inOrder || judgments !== undefined ? undefined : findSkips(job.inputs);
  const input = await open(paths, { ...options, columns: [...columns, ...keyRequests(job)] }, skips);
  const own: JoinSource = { path: paths[0] === '-' ? 'stdin' : paths[0], input, columns: new Map(), twins: new Set() };
  for (const { name } of options.columns)
    for (const column of spell(name)) if ((await input.lacks(column)) === undefined) own.columns.set(name, column);
  return own;
}

/**
 * Opens the job's own files, and then each join. A plain name is first sought in the job's own files. `impliesKeys` says
 * that the names of the group and the item are not the caller's.
 */
export async function openSources(
  paths: string[],
  job: Job & { inputs: Inputs },
  open: Opener,
  impliesKeys: boolean,
): Promise<JoinSource[]> {
  const { join = {}, headerless, judgments, candidateRun } = job.shared;
  const { group = '', item = '', rank = 'score' } = job.targets[0].models[0].options;
  const joins = Object.keys(join);
  const labels = allLabels(job.inputs).map((index) => job.inputs.requests[index]);
  const labelNames = judgments === undefined ? labels.map(({ name }) => name) : [];
  const isImplied = (name: string): boolean => impliesKeys && (name === group || name === item);
  const requests = job.inputs.requests
    .filter((request) => judgments === undefined || !labels.includes(request))
    .map((request) => ({ ...request, optional: joins.length > 0 || isImplied(request.name) }));
  const ranking = judgments === undefined ? undefined : ({ holds: 'run', group, item, value: rank } as const);
  const options = { ...toReadOptions(job, job.inputs), columns: requests, ranking };
  const own = await openOwn(paths, job, options, open);

  const sources = [own];
  const lacksPrefix = (name: string, prefixes = joins): boolean => prefixes.every((own) => !within(own, name));
  const left = requests.filter(({ name }) => !own.columns.has(name));
  const plain = left.filter(({ name }) => lacksPrefix(name));
  const unprefixed = requests.filter(({ name }) => lacksPrefix(name, [OWN, ...joins]));
  const twins = unprefixed.filter(({ name }) => labelNames.includes(name) && !isNumbered(name));
  // A second run has every column of the first.
  const shared = unprefixed.filter(({ role }) => candidateRun !== undefined && role !== 'score');
  for (const [name, path] of Object.entries(join)) {
    const named = left.filter((request) => within(name, request.name));
    const columns = new Map(named.map((request) => [request.name, within(name, request.name) as string]));
    const needed = [...named, ...shared].map((request) => ({
      ...request,
      name: columns.get(request.name) ?? request.name,
      optional: false,
    }));
    const sought = [...needed, ...plain, ...twins];
    // Where no metric reads labels, an input that gives no column was joined for those, and is left out.
    if (sought.length === 0 && labels.length === 0) continue;
    if (sought.length === 0) throw unread(name, own);
    const isHeaderless = headerless === undefined ? undefined : [headerless].flat().includes(name);
    const side = sideOptions(options, [...keyRequests(job), ...sought], isHeaderless);
    const input = await open([path], candidateRun ? side : { ...side, format: undefined, ranking: undefined });
    sources.push({ name, path, input, columns, twins: new Set() });
  }
  for (const name of new Set(plain.map((request) => request.name)))
    if (!(await assign(name, sources, labelNames.includes(name)))) throw await nowhere(name, sources, isImplied(name));
  for (const source of sources.slice(1))
    for (const { name } of twins)
      if (!source.columns.has(name) && (await source.input.lacks(name)) === undefined) source.twins.add(name);
  const idle = sources.slice(1).filter(({ columns, twins }) => columns.size + twins.size === 0);
  if (idle.length > 0 && labels.length > 0) throw unread(idle[0].name as string, own);
  return sources.filter((source) => !idle.includes(source));
}

export async function findLengths(sources: readonly JoinSource[], peeked: readonly string[]): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for (const { input, columns } of sources) {
    const own = [...columns].filter(([name]) => peeked.includes(name));
    const found = own.length > 0 ? await input.readLengths(own.map(([, column]) => column)) : undefined;
    for (const [name, column] of own) lengths.set(name, found?.get(column) ?? 0);
  }
  return lengths;
}

/** The requests that a source answers, by their indexes and under its own names. Only judgments give a run's labels. */
export function findAnswered({ inputs, shared }: Plan, { columns, twins }: JoinSource): ColumnRequest[] {
  const labels = allLabels(inputs);
  const answered: ColumnRequest[] = [];
  for (const [index, request] of inputs.requests.entries()) {
    const isLabel = labels.includes(index);
    const name = isLabel && twins.has(request.name) ? request.name : columns.get(request.name);
    if (name !== undefined && !(isLabel && shared.judgments !== undefined)) answered[index] = { ...request, name };
  }
  return answered;
}

/** The table holds the columns that it answers, and the `extra` ones. */
export function shapeJoin(plan: Plan, source: JoinSource, extra: ColumnRequest[] = []): JoinShape {
  const { name = '', path, input } = source;
  const keys = keyRequests(plan);
  const keyColumns = keys.map((_, at) => plan.inputs.requests.length + at);
  const requests = findAnswered(plan, source);
  const answers = Object.keys(requests).map(Number);
  Object.assign(requests, extra);
  const files = input.files([...keys, ...Object.values(requests)]);
  const remedy = `a joined input needs one row for each key, so remove one, or add a column to ${option('on')}`;
  return { name, path, keys, keyColumns, requests, answers, files, remedy };
}

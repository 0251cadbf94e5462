// Finds the input that each of a job's columns comes from.

import { folded, listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { SameColumn } from '../../plan/inputs.js';
import type { ReadOptions } from '../io/index.js';
import type { Skips } from '../io/plan.js';
import type { OpenInput } from '../open-input.js';
import type { Opener } from '../reader.js';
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

export interface Sought {
  paths: readonly string[];
  join: Readonly<Record<string, string>>;
  /** The key columns of the joins. */
  on: readonly string[];
  headerless: readonly string[] | undefined;
  /** The names of the labels. */
  labels: readonly string[];
  /** Set where no metric reads labels. An input that gives no column was then joined for those, and is left out. */
  isUnlabelled: boolean;
  /** Its columns are those to find. */
  options: ReadOptions;
  /** Whether the one join is a second run, which has every column of the first. */
  isSecondRun: boolean;
  skips?: Skips;
}

const isNumbered = (name: string): boolean => /^\d+(\[|$)/.test(name);

/** How another input than the job's own is read. Its format is its own, and so is a header that names its columns. */
export function sideOptions(options: ReadOptions, columns: ColumnRequest[], isHeaderless?: boolean): ReadOptions {
  const header = !(isHeaderless ?? (!options.header && columns.some(({ name }) => isNumbered(name))));
  const format = options.format === 'trec' ? options.format : undefined;
  return { ...options, columns, header, format, mayDiffer: true };
}

async function nowhere(name: string, sources: readonly JoinSource[]): Promise<RanksumError> {
  let reason = `no such column; found ${listed((await sources[0].input.lacks(name)) ?? [])}`;
  for (const { path, input } of sources.slice(1))
    reason += `, and in ${printable(path)} ${listed((await input.lacks(name)) ?? [])}`;
  return new RanksumError('INVALID_FILE', reason, { file: sources[0].path, column: name });
}

/** Opens the job's own files, and gives the requests that they leave to the joins. */
async function openOwn(
  { paths, join, on, options, skips }: Sought,
  open: Opener,
): Promise<[JoinSource, ColumnRequest[]]> {
  const requests = options.columns.map((request) => ({ ...request, optional: Object.keys(join).length > 0 }));
  const spellings = ({ name, optional }: ColumnRequest): string[] =>
    optional && !Object.hasOwn(join, OWN) ? [name, within(OWN, name) ?? []].flat() : [name];
  const planned = requests.flatMap((request) => spellings(request).map((name) => ({ ...request, name })));
  const input = await open(paths, { ...options, columns: [...planned, ...on.map((name) => keyRequest(name))] }, skips);
  const source: JoinSource = {
    path: paths[0] === '-' ? 'stdin' : paths[0],
    input,
    columns: new Map(),
    twins: new Set(),
  };
  for (const request of requests)
    for (const name of spellings(request).reverse())
      if ((await input.lacks(name)) === undefined) source.columns.set(request.name, name);
  return [source, requests.filter(({ name }) => !source.columns.has(name))];
}

/** Gives a plain name that the job's own files lack to the one input that has it. Only a label may be in several. */
async function assign(name: string, sources: readonly JoinSource[], isLabel: boolean): Promise<void> {
  const lacks = await Promise.all(sources.map(({ input }) => input.lacks(name)));
  // An input without rows, such as the log of a day without clicks, may not show its columns.
  const [owner, ...others] = sources.filter((_, at) => lacks[at] === (lacks.includes(undefined) ? undefined : null));
  if (!owner) throw await nowhere(name, sources);
  owner.columns.set(name, name);
  if (others.length === 0 || lacks[0] === null || (isLabel && !isNumbered(name))) return;
  const choices = [owner, ...others].map((source) => quote(`${source.name}.${name}`)).join(' or ');
  const reason = `more than one joined input has this column: write ${choices}`;
  throw new RanksumError('INVALID_OPTION', reason, { column: name, option: 'join' });
}

/** Opens the job's own files, and then each join. A plain name is first sought in the job's own files. */
export async function openSources(sought: Sought, open: Opener): Promise<JoinSource[]> {
  const { join, on, headerless, options, isSecondRun } = sought;
  const [own, left] = await openOwn(sought, open);
  const sources = [own];
  const isPlain = ({ name }: ColumnRequest): boolean =>
    [OWN, ...Object.keys(join)].every((prefix) => within(prefix, name) === undefined);
  const plain = left.filter(({ name }) => Object.keys(join).every((prefix) => within(prefix, name) === undefined));
  const labels = options.columns
    .filter((request) => sought.labels.includes(request.name) && isPlain(request) && !isNumbered(request.name))
    .map((request) => ({ ...request, optional: true }));
  for (const [name, path] of Object.entries(join)) {
    const columns = new Map<string, string>();
    const named = left.flatMap((request) => {
      const column = within(name, request.name);
      if (column === undefined) return [];
      columns.set(request.name, column);
      return { ...request, name: column, optional: false };
    });
    const shared = isSecondRun ? options.columns.filter((request) => isPlain(request) && request.role !== 'score') : [];
    const requests = [...on.map((key) => keyRequest(key)), ...named, ...plain, ...labels, ...shared];
    if (requests.length === on.length && sought.isUnlabelled) continue;
    if (requests.length === on.length) throw unread(name, own);
    const side = sideOptions(options, requests, headerless?.includes(name));
    const input = await open([path], isSecondRun ? side : { ...side, format: undefined, ranking: undefined });
    sources.push({ name, path, input, columns, twins: new Set() });
  }
  for (const name of new Set(plain.map((request) => request.name)))
    await assign(name, sources, sought.labels.includes(name));
  for (const { input, columns, twins } of sources.slice(1))
    for (const { name } of labels) if (!columns.has(name) && (await input.lacks(name)) === undefined) twins.add(name);
  const idle = sources.slice(1).filter(({ columns, twins }) => columns.size + twins.size === 0);
  if (idle.length > 0 && !sought.isUnlabelled) throw unread(idle[0].name as string, own);
  return sources.filter((source) => !idle.includes(source));
}

/** Most likely a column of the job's own files hides the one that was meant. */
function unread(name: string, { path, columns }: JoinSource): RanksumError {
  const [first] = columns.keys();
  const cause = `no column of ${option('join')} ${quote(name)} is used, since a plain name is first sought in ${printable(path)}`;
  return invalidOption(`${cause}: name one as in ${quote(`${name}.${first ?? 'label'}`)}`, 'join');
}

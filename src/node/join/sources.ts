// Finds the input that each of a job's columns comes from.

import { folded, listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { SameColumn } from '../../engine/rows/choice.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { ReadOptions } from '../io/index.js';
import type { Skips } from '../io/plan.js';
import type { OpenInput } from '../open-input.js';
import type { Opener } from '../reader.js';

export interface Source {
  /** Absent for the job's own files. */
  name?: string;
  path: string;
  input: OpenInput;
  /** By the name that the job knows a column by: its name in this input. */
  columns: Map<string, string>;
}

export function keyRequest(name: string, timeZone?: string): ColumnRequest {
  return { name, role: 'key', timeZone };
}

/** The column's own name, if it is written as one of this join's. */
function within(join: string, name: string): string | undefined {
  return name.startsWith(`${join}.`) ? name.slice(join.length + 1) : undefined;
}

/** Without `sources`, a plain name may be that of any join's column. */
export function sameColumns(joins: readonly string[], sources?: readonly Source[]): SameColumn {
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
  /** Its columns are those to find. */
  options: ReadOptions;
  skips?: Skips;
}

async function nowhere(name: string, sources: readonly Source[]): Promise<RanksumError> {
  let reason = `no such column; found ${listed((await sources[0].input.lacks(name)) ?? [])}`;
  for (const { path, input } of sources.slice(1))
    reason += `, and in ${printable(path)} ${listed((await input.lacks(name)) ?? [])}`;
  return new RanksumError('INVALID_FILE', reason, { file: sources[0].path, column: name });
}

/**
 * Opens the job's own files, and then each join. A name is first sought in the job's own files, since they have no
 * other way to be named. Undefined where those have no rows.
 */
export async function openSources(
  { paths, join, on, options, skips }: Sought,
  open: Opener,
): Promise<Source[] | undefined> {
  const names = Object.keys(join);
  const optional = options.columns.map((request) => ({ ...request, optional: names.length > 0 }));
  const main = await open(paths, { ...options, columns: [...optional, ...on.map((name) => keyRequest(name))] }, skips);
  const sources: Source[] = [{ path: paths[0] === '-' ? 'stdin' : paths[0], input: main, columns: new Map() }];
  const left: ColumnRequest[] = [];
  for (const request of optional) {
    const lacks = await main.lacks(request.name);
    if (lacks === null) return undefined;
    if (lacks) left.push(request);
    else sources[0].columns.set(request.name, request.name);
  }
  const plain = left.filter((request) => names.every((name) => within(name, request.name) === undefined));
  for (const [name, path] of Object.entries(join)) {
    const source = { name, path, columns: new Map<string, string>() };
    const named = left.flatMap((request) => {
      const column = within(name, request.name);
      if (column === undefined) return [];
      source.columns.set(request.name, column);
      return { ...request, name: column, optional: false };
    });
    const columns = [...on.map((name) => keyRequest(name)), ...named, ...plain];
    if (columns.length === on.length) throw unread(name, sources[0]);
    sources.push({ ...source, input: await open([path], { ...options, columns, format: undefined }) });
  }
  for (const name of new Set(plain.map((request) => request.name))) {
    const lacks = await Promise.all(sources.map(({ input }) => input.lacks(name)));
    // An input without rows, such as the log of a day without clicks, may not show its columns.
    const [owner, ...others] = sources.filter((_, at) => lacks[at] === (lacks.includes(undefined) ? undefined : null));
    if (!owner) throw await nowhere(name, sources);
    if (others.length > 0) {
      const choices = [owner, ...others].map((source) => quote(`${source.name}.${name}`)).join(' or ');
      throw new RanksumError('INVALID_OPTION', `more than one joined input has this column: write ${choices}`, {
        column: name,
        option: 'join',
      });
    }
    owner.columns.set(name, name);
  }
  const idle = sources.slice(1).find(({ columns }) => columns.size === 0);
  if (idle) throw unread(idle.name as string, sources[0]);
  return sources;
}

/** Most likely a column of the job's own files hides the one that was meant. */
function unread(name: string, { path, columns }: Source): RanksumError {
  const [first] = columns.keys();
  const cause = `no column of ${option('join')} ${quote(name)} is used, since a plain name is first sought in ${printable(path)}`;
  return invalidOption(`${cause}: name one as in ${quote(`${name}.${first ?? 'label'}`)}`, 'join');
}

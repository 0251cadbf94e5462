// What a job makes of the `column=value` folders that its files lie in.
import { dirname } from 'node:path';
import { folded } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { option, quote, RanksumError } from '../../errors.js';
import type { Note } from '../../results.js';
import type { Input } from './inputs.js';
import type { ReadOptions } from './types.js';

/** Whether a file in these folders holds no row that is wanted. */
export type Skips = (folders: Input['partition']) => boolean;

/**
 * Leaves out the files in folders that the job's filter excludes. A file's own column wins over a folder of that name, so
 * one file of each such folder is asked for its `ownColumns`. One job wrote them all, so it speaks for the others.
 */
export async function withoutSkipped(
  inputs: Input[],
  skips: Skips,
  ownColumns: (input: Input) => Promise<string[] | undefined>,
): Promise<Input[]> {
  // A folder that all the files lie in may only be where the data is kept, so it is not held against them.
  const common = [...inputs[0].partition]
    .filter(([name, value]) => inputs.every(({ partition }) => partition.get(name) === value))
    .map(([name]) => name);
  const isExcluded = ({ partition }: Input, own: string[] = []): boolean => {
    const ignored = [...common, ...own].map(folded);
    return skips(new Map([...partition].filter(([name]) => !ignored.includes(folded(name)))));
  };
  const ownByFolder = new Map<string, string[] | undefined>();
  const kept: Input[] = [];
  for (const input of inputs) {
    const folder = dirname(input.path);
    const maySkip = input.file !== undefined && isExcluded(input);
    if (maySkip && ownByFolder.get(folder) === undefined) ownByFolder.set(folder, await ownColumns(input));
    if (!maySkip || !isExcluded(input, ownByFolder.get(folder))) kept.push(input);
  }
  return kept;
}

/** Spark escapes the colons and not the space, unlike DuckDB and pyarrow, whose local times have no zone at all. */
const SPARK_TIME = /(?:^|[\\/])([^=\\/]+)=\d{4}-\d\d-\d\d \d\d%3A\d\d%3A\d\d(?:\.\d+)?(?=[\\/])/g;

/** Whether the cells' zone decides which rows count, and not only what their slices are called. */
function needsZone({ role, condition }: ColumnRequest): boolean {
  return role === 'key' || condition?.operands.some(({ time }) => time?.kind === 'instant') === true;
}

/** Spark names a timestamp's folders in its session's zone, and stores that zone nowhere. So the job may have to name it. */
export function checkFolderTimes(inputs: Input[], { columns, hasZone }: ReadOptions): Note[] {
  const names = new Set(inputs.flatMap(({ path }) => [...path.matchAll(SPARK_TIME)].map(([, name]) => folded(name))));
  const read = columns.filter(({ name }) => names.has(folded(name)));
  if (hasZone || read.length === 0) return [];
  const { name } = read.find(needsZone) ?? read[0];
  const cause = `the folders of ${quote(name)} are times in the zone of the Spark session that wrote them, which is not stored`;
  const remedy = `set ${option('timeZone')} to that zone`;
  if (read.some(needsZone))
    throw new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, { column: name, option: 'timeZone' });
  const message = `${cause}, so they are taken as written: to give other times in it too, ${remedy}`;
  return [{ code: 'FOLDER_TIMES', message }];
}

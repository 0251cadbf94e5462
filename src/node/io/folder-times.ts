// Spark names the folders of a timestamp in its session's zone, and writes that zone nowhere.
import { folded } from '../../columns/paths.js';
import { option, quote, RanksumError } from '../../errors.js';
import type { Note } from '../../results.js';
import type { Input } from './inputs.js';
import type { ColumnRequest, ReadOptions } from './types.js';

/** Spark escapes the colons and not the space, unlike DuckDB and pyarrow, whose local times have no zone at all. */
const SPARK_TIME = /(?:^|[\\/])([^=\\/]+)=\d{4}-\d\d-\d\d \d\d%3A\d\d%3A\d\d(?:\.\d+)?(?=[\\/])/g;

/** Whether the zone of the cells decides which rows count. Otherwise it only decides what their slices are called. */
function needsZone({ role, condition }: ColumnRequest): boolean {
  return role === 'key' || condition?.operands.some(({ time }) => time?.kind === 'instant') === true;
}

/** Unless the job names a zone: refuses to set such a folder against an instant, and otherwise says how it is read. */
export function checkFolderTimes(inputs: readonly Input[], { columns, hasZone }: ReadOptions): Note[] {
  if (hasZone) return [];
  const names = new Set(
    inputs.flatMap(({ path }) => Array.from(path.matchAll(SPARK_TIME), ([, name]) => folded(name))),
  );
  const read = columns.filter(({ name }) => names.has(folded(name)));
  if (read.length === 0) return [];
  const { name } = read.find(needsZone) ?? read[0];
  const cause = `the folders of ${quote(name)} are times in the zone of the Spark session that wrote them, which is not stored`;
  const remedy = `set ${option('timeZone')} to that zone`;
  if (read.some(needsZone))
    throw new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, { column: name, option: 'timeZone' });
  return [
    {
      code: 'FOLDER_TIMES',
      message: `${cause}, so they are taken as written: to give other times in it too, ${remedy}`,
    },
  ];
}

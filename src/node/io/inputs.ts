import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { printable, RanksumError } from '../../errors.js';
import { fileError } from './file-error.js';

export const STANDARD_INPUT = '-';

export interface Input {
  /** Absolute, or `-`. */
  path: string;
  /** What errors call it. */
  name: string;
  /** Undefined for a pipe. */
  size: number | undefined;
  /** One file of a job's output, where a partition without rows leaves a file without bytes. */
  isShard: boolean;
  /** The columns that `column=value` folders add. */
  partition: Map<string, string | null>;
}

/** The marks of tables whose folders keep replaced and deleted rows, which only their log tells from the live ones. */
const TABLE_LOGS = new Map([
  ['_delta_log', 'Delta Lake'],
  ['.hoodie', 'Hudi'],
]);

/** Spark's rule: _SUCCESS, _temporary and .crc files hold no rows, but a column's name may begin with _. */
function holdsRows(name: string): boolean {
  return !name.startsWith('.') && (!name.startsWith('_') || name.includes('='));
}

function partitionOf(file: string): Input['partition'] {
  const partition: Input['partition'] = new Map();
  for (const folder of dirname(file).split(/[\\/]/)) {
    const [, column, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
    if (column === undefined) continue;
    partition.set(percentDecode(column), value === '__HIVE_DEFAULT_PARTITION__' ? null : percentDecode(value));
  }
  return partition;
}

/** A file of its own that holds nothing is more likely a failed export than a table without rows. */
export function checkMayBeEmpty({ isShard }: Input): void {
  if (!isShard) throw new RanksumError('INVALID_FILE', 'the file is empty');
}

/** The files that the paths stand for, folders in the order of their names. */
export async function listInputs(paths: readonly string[]): Promise<Input[]> {
  const inputs: Input[] = [];
  const seen = new Map<string, string>();

  function claim(identity: string, name: string): void {
    const earlier = seen.get(identity);
    if (earlier !== undefined) {
      const alias = earlier === name ? '' : ` (also as ${printable(earlier)})`;
      throw new RanksumError('INVALID_FILE', `given twice${alias}, so its rows would count twice`, { file: name });
    }
    seen.set(identity, name);
  }

  async function addFolder(folder: string): Promise<void> {
    const names = (await readdir(folder)).sort();
    const table = names.map((name) => TABLE_LOGS.get(name)).find(Boolean);
    if (table !== undefined) {
      throw new RanksumError('INVALID_FILE', `a ${table} table keeps old rows beside the live ones: export it first`);
    }
    for (const name of names.filter(holdsRows)) await add(join(folder, name), true);
  }

  async function add(name: string, inFolder: boolean): Promise<void> {
    try {
      const stats = await stat(name);
      const path = resolve(name);
      claim(stats.isFile() || stats.isDirectory() ? await realpath(name) : path, name);
      if (stats.isDirectory()) return await addFolder(name);
      const isShard = inFolder || basename(name).startsWith('part-');
      inputs.push({ path, name, size: stats.isFile() ? stats.size : undefined, isShard, partition: partitionOf(name) });
    } catch (error) {
      throw fileError(error, name);
    }
  }

  if (paths.length === 0) throw new RanksumError('INVALID_OPTION', 'no files were given');
  for (const path of paths) {
    const before = inputs.length;
    if (path === STANDARD_INPUT) {
      claim(path, 'stdin');
      inputs.push({ path, name: 'stdin', size: undefined, isShard: false, partition: new Map() });
    } else {
      await add(path, false);
    }
    if (inputs.length === before)
      throw new RanksumError('INVALID_FILE', 'the folder has no data files', { file: path });
  }
  return inputs;
}

import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { printable, RanksumError } from '../../errors.js';
import type { Note } from '../../results.js';
import { type StoredFile, storedFile } from './extent.js';
import { fileError } from './file-error.js';
import { STREAMING_SINK, tableAt } from './tables.js';

export const STANDARD_INPUT = '-';

export interface Input {
  /** Absolute, or `-`. */
  path: string;
  /** What errors call it. */
  name: string;
  /** Undefined for a pipe. */
  size: number | undefined;
  file?: StoredFile;
  /** One file of a job's output, where a partition without rows leaves a file without bytes. */
  isShard: boolean;
  /** The columns that `column=value` folders add. */
  partition: Map<string, string | null>;
}

/** How Spark and Hive name the files of a job's output. */
const SHARD = /^(part-|\d{6}_\d+)/;
/** Hadoop gives a file this ending until it has been copied whole. */
const UNFINISHED = '._COPYING_';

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

/** The files that the paths stand for, folders in the order of their names. What is suspect is added to `notes`. */
export async function listInputs(paths: readonly string[], notes: Note[] = []): Promise<Input[]> {
  const inputs: Input[] = [];
  const seen = new Map<string, string>();
  const checkedFolders = new Set<string>();
  const unfinished: string[] = [];

  function claim(identity: string, name: string): void {
    const earlier = seen.get(identity);
    if (earlier !== undefined) {
      const alias = earlier === name ? '' : ` (also as ${printable(earlier)})`;
      throw new RanksumError('INVALID_FILE', `given twice${alias}, so its rows would count twice`, { file: name });
    }
    seen.set(identity, name);
  }

  /** Notes each table that a file lies in. */
  function checkFoldersAbove(realPath: string, name: string): void {
    for (let folder = dirname(realPath); !checkedFolders.has(folder); folder = dirname(folder)) {
      checkedFolders.add(folder);
      const table = tableAt(folder);
      if (table === undefined) continue;
      const message = `${printable(name)} lies in ${table}, whose files may hold replaced, deleted or unfinished rows. Every row was read: to leave those out, export the table first.`;
      notes.push({ code: 'TABLE_FILES', message });
    }
  }

  async function addFolder(folder: string): Promise<void> {
    const table = tableAt(folder);
    if (table !== undefined && table !== STREAMING_SINK) {
      throw new RanksumError('INVALID_FILE', `${table} keeps old rows beside the live ones: export it first`);
    }
    for (const name of (await readdir(folder)).sort().filter(holdsRows)) {
      if (name.endsWith(UNFINISHED)) unfinished.push(join(folder, name));
      else await add(join(folder, name), true);
    }
  }

  async function add(name: string, inFolder: boolean): Promise<void> {
    try {
      const stats = await stat(name);
      const path = resolve(name);
      const realPath = stats.isFile() || stats.isDirectory() ? await realpath(name) : path;
      claim(realPath, name);
      if (stats.isDirectory()) return await addFolder(name);
      const file = stats.isFile() ? storedFile(path, stats) : undefined;
      if (file) checkFoldersAbove(realPath, name);
      const isShard = inFolder || SHARD.test(basename(name));
      inputs.push({ path, name, size: file?.size, file, isShard, partition: partitionOf(name) });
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
  if (unfinished.length > 0) {
    const message = `Files that are still being copied, such as ${printable(unfinished[0])}, were skipped. For their rows, run again when the copy has finished.`;
    notes.push({ code: 'UNFINISHED_FILES', message, count: unfinished.length });
  }
  return inputs;
}

import { fstatSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { RanksumError } from '../../errors.js';
import { type StoredFile, storedFile } from './extent.js';
import { type ListedFile, listFiles, SHARD, STANDARD_INPUT } from './folders.js';

export interface Input {
  /** Absolute, or `-`. */
  path: string;
  /** What errors call it. */
  name: string;
  /** Undefined for a pipe. */
  size: number | undefined;
  file?: StoredFile;
  /** Its permissions, where it is stored. */
  mode?: number;
  /** The rows that planning has found to meet no filter, and has left out. */
  skippedRows?: number;
  /** The columns that `column=value` folders add. */
  partition: Map<string, string | null>;
}

export function parsePartition(file: string): Input['partition'] {
  const partition: Input['partition'] = new Map();
  for (const folder of dirname(file).split(/[\\/]/)) {
    const [, column, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
    if (column === undefined) continue;
    partition.set(percentDecode(column), value === '__HIVE_DEFAULT_PARTITION__' ? null : percentDecode(value));
  }
  return partition;
}

/** A job writes an empty shard for a task without rows. Any other empty file is more likely a failed export. */
export function checkMayBeEmpty({ name }: Input): void {
  if (SHARD.test(basename(name))) return;
  const remedy = 'export it again or, if it should have no rows, remove it or give it a header';
  throw new RanksumError('INVALID_FILE', `the file is empty: ${remedy}`);
}

/** A shell may have opened a file as standard input. */
function standardInputMode(): number | undefined {
  const stats = fstatSync(0);
  return stats.isFile() ? stats.mode : undefined;
}

function toInput({ name, stats }: ListedFile): Input {
  if (!stats)
    return { path: STANDARD_INPUT, name: 'stdin', size: undefined, mode: standardInputMode(), partition: new Map() };
  const path = resolve(name);
  const file = stats.isFile() ? storedFile(path, stats) : undefined;
  return { path, name, size: file?.size, file, mode: file && stats.mode, partition: parsePartition(name) };
}

export async function listInputs(paths: readonly string[]): Promise<Input[]> {
  if (paths.length === 0) throw new RanksumError('INVALID_OPTION', 'no files were given');
  return (await listFiles(paths)).map(toInput);
}

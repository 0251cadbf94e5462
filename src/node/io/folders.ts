// Lists the files that paths stand for, and refuses folders whose files are not exactly the live, finished rows.
import { existsSync, promises, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type ErrorCode, printable, RanksumError } from '../../errors.js';
import { fileError } from './file-error.js';

export const STANDARD_INPUT = '-';

export interface ListedFile {
  /** The path as it was given or found. */
  name: string;
  /** Undefined for standard input. */
  stats?: Stats;
}

/** How Spark, Hadoop, Hive, Beam, Dask and Redshift name the files of a job's output. */
export const SHARD = /^(part[-.]|\d{6}_\d+|\d+\.part$)|-[mr]-\d{5}|\d{5}-of-\d{5}|\d{4}_part_\d\d/;
/** The endings that Hadoop, gsutil, WinSCP, Chrome and Flink give a file until it is whole. */
const UNFINISHED = /(\._COPYING_|_\.gstmp|\.filepart|\.crdownload)$|\.inprogress(\.|$)/;
/** Where Spark and Hive keep a job's files until it commits them. */
const STAGING = /^(_temporary$|\.spark-staging-|\.hive-staging)/;
/** The ending of a draft of `writeWhole`. */
const DRAFT = /\.[0-9a-f]{8}\.tmp$/;

const byDuckDb = (scan: string): string =>
  `pipe in its live rows, as in duckdb -csv -c "FROM ${scan}('FOLDER')" | ranksum eval -`;
const BY_SPARK = 'have Spark read that whole folder, which gives its live rows, and score or export those';

/** Only a table's log tells its live rows from those that were replaced, deleted or never committed. */
const TABLES: [isRoot: (folder: string) => boolean, kind: string, remedy: string][] = [
  [(folder) => existsSync(join(folder, '_delta_log')), 'a Delta Lake table', byDuckDb('delta_scan')],
  [isIceberg, 'an Iceberg table', byDuckDb('iceberg_scan')],
  [(folder) => existsSync(join(folder, '.hoodie')), 'a Hudi table', BY_SPARK],
  [(folder) => existsSync(join(folder, '_spark_metadata')), 'a Spark streaming sink', BY_SPARK],
];

/** The names in a folder. There are none if it is absent, is a file or is not ours to read. */
function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

function isIceberg(folder: string): boolean {
  const metadata = join(folder, 'metadata');
  return existsSync(metadata) && namesIn(metadata).some((name) => /\.metadata\.json(\.gz)?$/.test(name));
}

function unfinished(sign: string): RanksumError {
  const remedy = 'run again once its writer has finished or, if that has failed, write it again';
  return new RanksumError('INVALID_FILE', `it is still being written, as ${printable(sign)} shows: ${remedy}`);
}

/** Spark's rule: _SUCCESS and .crc files hold no rows, but a column's name may begin with _. */
function holdsRows(name: string): boolean {
  return !name.startsWith('.') && (!name.startsWith('_') || name.includes('='));
}

/** Refuses a job's output folder, with these names in it, if the job may still add rows to its `partition`. */
function checkCommitted(folder: string, names: readonly string[], partition = ''): void {
  const isPending = (name: string): boolean => {
    // Databricks marks the start and the end of each write.
    if (name.startsWith('_started_')) return !names.includes(name.replace('_started_', '_committed_'));
    if (!STAGING.test(name)) return false;
    if (!names.includes('_SUCCESS')) return true;
    // An earlier job has finished here, and its rows are whole unless this one has files for the same place.
    const staged = namesIn(join(folder, name), true).filter((path) => path.includes(partition && partition + sep));
    return staged.some((path) => statSync(join(folder, name, path), { throwIfNoEntry: false })?.isFile());
  };
  const sign = names.find(isPending);
  if (sign !== undefined) throw unfinished(join(folder, sign));
}

/** The same for a folder that was named, and for those that it is a `column=value` partition of. */
function checkCommittedAbove(start: string): void {
  for (let folder = start; ; folder = dirname(folder)) {
    checkCommitted(folder, namesIn(folder), relative(folder, start));
    if (!basename(folder).includes('=')) return;
  }
}

class Walker {
  readonly files: ListedFile[] = [];
  /** By identity: the name under which a file or a folder was first reached. */
  readonly #seen = new Map<string, string>();
  readonly #outsideTables = new Set<string>();
  /** By folder: how many of its shards were named one by one. */
  readonly #namedShards = new Map<string, number>();

  constructor(readonly twice: ErrorCode) {}

  #claim(identity: string, name: string): void {
    const earlier = this.#seen.get(identity);
    if (earlier !== undefined) {
      const alias = earlier === name ? '' : ` (also as ${printable(earlier)})`;
      throw new RanksumError(this.twice, `given twice${alias}, so its rows would count twice`, { file: name });
    }
    this.#seen.set(identity, name);
  }

  #checkOutsideTables(start: string): void {
    for (let folder = start; !this.#outsideTables.has(folder); folder = dirname(folder)) {
      this.#outsideTables.add(folder);
      const [, kind, remedy] = TABLES.find(([isRoot]) => isRoot(folder)) ?? [];
      if (remedy === undefined) continue;
      const cause = `${printable(folder)} is ${kind}, whose files also hold replaced, deleted or uncommitted rows`;
      throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`);
    }
  }

  async #addFolder(folder: string, realFolder: string): Promise<void> {
    const entries = (await promises.readdir(folder, { withFileTypes: true })).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    const names = entries.map(({ name }) => name);
    checkCommitted(folder, names);
    for (const entry of entries) {
      const { name } = entry;
      // A writer that was killed leaves its draft, and the retry leaves the whole file beside it.
      if (DRAFT.test(name) && names.includes(name.replace(DRAFT, ''))) continue;
      if (UNFINISHED.test(name) || (holdsRows(name) && name.endsWith('.tmp'))) throw unfinished(join(folder, name));
      if (holdsRows(name))
        await this.#add(join(folder, name), entry.isSymbolicLink() ? undefined : join(realFolder, name));
    }
  }

  async #add(name: string, knownRealPath?: string): Promise<void> {
    try {
      const stats = statSync(name);
      const isStored = stats.isFile() || stats.isDirectory();
      const realPath = knownRealPath ?? (isStored ? realpathSync.native(name) : resolve(name));
      // Hard links share an inode. Its number may be too large for a double.
      const linked = stats.isFile() && stats.nlink > 1 ? statSync(name, { bigint: true }) : undefined;
      this.#claim(linked ? `${linked.dev}:${linked.ino}` : realPath, name);
      for (const path of isStored ? [resolve(name), realPath] : [])
        this.#checkOutsideTables(stats.isDirectory() ? path : dirname(path));
      if (stats.isDirectory()) await this.#addFolder(name, realPath);
      else this.files.push({ name, stats });
    } catch (error) {
      throw fileError(error, name);
    }
  }

  /** Several shards of one folder are most likely a shell's `part-*`, which stands for the whole folder. */
  #checkNamed(name: string): void {
    const path = resolve(name);
    if (UNFINISHED.test(basename(path)) || STAGING.test(basename(path))) throw unfinished(name);
    if (basename(path).includes('=')) checkCommittedAbove(path);
    if (!SHARD.test(basename(path))) return;
    const count = (this.#namedShards.get(dirname(path)) ?? 0) + 1;
    this.#namedShards.set(dirname(path), count);
    if (count === 2) checkCommittedAbove(dirname(path));
  }

  async addNamed(name: string): Promise<void> {
    if (name === STANDARD_INPUT) {
      this.#claim(name, 'stdin');
      this.files.push({ name });
      return;
    }
    const before = this.files.length;
    try {
      this.#checkNamed(name);
    } catch (error) {
      throw fileError(error, name);
    }
    await this.#add(name);
    if (this.files.length === before)
      throw new RanksumError('INVALID_FILE', 'the folder has no data files', { file: name });
  }
}

/** The files among the paths and below them, in the order of their names. `twice` is the code for a repeated one. */
export async function listFiles(paths: readonly string[], twice: ErrorCode = 'INVALID_FILE'): Promise<ListedFile[]> {
  const walker = new Walker(twice);
  for (const path of paths) await walker.addNamed(path);
  return walker.files;
}

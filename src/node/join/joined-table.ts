// An input that is held in memory, so that the rows of another can look up their partners in it.
import { createHash } from 'node:crypto';
import type { Batch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { pick, rowsWhere, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import { createIndex, indexBytes } from '../../kernel/keys/key-index.js';
import type { PackedKeys } from '../../kernel/keys/packed.js';
import { placeIn, shiftLines } from '../io/places.js';
import { Pool } from '../pool/pool.js';
import { threadCount } from '../pool/threads.js';
import type { Scan } from '../scan/evaluation.js';
import { type FileSink, scanFiles } from '../scan/index.js';
import type { OpenFiles } from '../scan/input.js';
import { describeKey, splitKey } from './keys.js';
import { differAt, type Join, type Partners } from './look-up.js';
import { type InsertTask, insertRuns, type KeyedBatch, type Pieces, toPiece } from './pieces.js';

/** A joined input before it is read. */
export interface JoinShape extends Omit<Join, 'rows' | 'columns' | 'index'> {
  /** Its batches have the keys, and then the requested columns. */
  files: OpenFiles;
  /** Whether a key may come again with the same values. */
  allowsRepeats?: boolean;
  /** What to do about a key that comes twice. */
  remedy: string;
}

/** What the tables of one job share while they are loaded. */
export type Loading = Scan & { takenBytes: number };

/** The rest of the memory limit is for the job's own rows. */
const TABLES_SHARE = 0.75;
/** A value in a dictionary, about. */
const ENTRY_BYTES = 48;
/** The windows of keys in one task, which makes a few megabytes. */
const TASK_RUNS = 24;

function columnBytes({ length, store, picks }: Vector): number {
  const coded = picks?.byteLength ?? 0;
  if (store.kind === 'numbers') return coded + store.values.byteLength;
  if (store.kind !== 'strings') return coded + ENTRY_BYTES * store.length;
  // Many batches may share one dictionary, so each counts no more of it than it has rows.
  return coded + Math.min(length, store.length) * (4 + store.bytes.length / Math.max(1, store.length));
}

function tooLarge({ keys, path, rows }: Join, limit: number): RanksumError {
  const size = `${Number((limit / 2 ** 20).toPrecision(3))} MB`;
  const cause = `a joined input is held in memory, and its first ${rows} rows are too much for the limit of ${size}`;
  const joined = keys.length > 0 ? "LEFT JOIN 'labels.csv' USING (id)" : "POSITIONAL JOIN 'labels.csv'";
  const pipe = `duckdb -csv -c "FROM 'scores.csv' ${joined}" | ranksum eval -`;
  const remedy = `raise ${option('memoryLimit')}, or let DuckDB join on disk and pipe its rows, as in ${pipe}`;
  return new RanksumError('LIMIT_EXCEEDED', `${cause}: ${remedy}`, { file: path, option: 'memoryLimit' });
}

export function describePlace({ file = '', line, row }: Place): string {
  return `${printable(file)}${line === undefined ? `, row ${row}` : `:${line}`}`;
}

/** A sink that takes an input's batches as pieces, which workers may decode. */
export function pieceSink(keys: ColumnRequest[], add: (piece: KeyedBatch) => unknown): FileSink<Pieces> {
  return {
    add: (batch) => add(toPiece(batch, keys)),
    delegate: (pool, task) => pool.run('pieces', { ...task, keys }),
    async merge({ pieces }, linesBefore) {
      for (const piece of pieces) await add({ ...piece, places: shiftLines(piece.places, linesBefore) });
      return true;
    },
  };
}

/** An index of the keys, which it takes away so that none is held twice for long. */
export async function buildIndex(keys: PackedKeys[], { evaluation, supervisor: { pacer } }: Scan) {
  const threads = threadCount(evaluation.run);
  const [index, runs] = createIndex(keys.splice(0), threads);
  const isShared = runs.length > TASK_RUNS && Pool.isRunning(threads);
  function* tasks(): Iterable<InsertTask> {
    while (runs.length > 0) yield { index: index.shared, runs: runs.splice(0, TASK_RUNS) };
  }
  function insert(task: InsertTask): Promise<number> {
    const transfer = task.runs.map(({ records }) => records.buffer as ArrayBuffer);
    return isShared ? Pool.of(threads).run('insert', task, { transfer }) : pacer.run(insertRuns(task));
  }
  let repeats = 0;
  for await (const count of inOrder(tasks(), isShared ? 2 * threads : 1, insert)) {
    repeats += count;
    await pacer.pause();
  }
  return { index, hasRepeats: repeats > 0 };
}

/** As a batch, it has the rows with a whole key. */
export class JoinedTable implements Batch {
  readonly join: Join;
  /** The other rows, which no row can find. */
  keyless = 0;
  firstKeyless: Place | undefined;
  /** The rows that only repeat an earlier one. */
  repeats: Uint32Array = new Uint32Array(0);
  /** Of the keys in their order, so that other shards can recognise the table. */
  digest = '';
  /** A bit for each row that has been a partner, the lowest first, in whole words. */
  used = new Uint8Array(0);
  /** How many rows have sought a partner, and how many of them in vain. */
  sought = 0;
  lone = 0;
  readonly #parts: (Pick<KeyedBatch, 'places' | 'kept'> & { start: number })[] = [];

  private constructor({ files: _files, ...shape }: JoinShape) {
    this.join = { ...shape, rows: 0, columns: [] };
  }

  static async load(shape: JoinShape, loading: Loading): Promise<JoinedTable> {
    const table = new JoinedTable(shape);
    const keys = await table.#read(shape.files, loading);
    if (shape.keys.length > 0) await table.#index(keys, shape, loading);
    return table;
  }

  get rows(): number {
    return this.join.rows;
  }

  get columns(): Vector[] {
    return this.join.columns;
  }

  readonly placeOf = (row: number): Place => {
    const { start, places, kept } = this.#parts[this.#parts.findLastIndex((part) => part.start <= row)];
    return placeIn(places, kept?.[row - start] ?? row - start);
  };

  /** Reads the columns, and gives the keys. */
  async #read(files: OpenFiles, loading: Loading): Promise<PackedKeys[]> {
    const { join } = this;
    const { run, storage } = loading.evaluation;
    const pieces: KeyedBatch[] = [];
    const sink = pieceSink(join.keys, (piece) => {
      const { rows, keys, columns, places, kept, keyless = [] } = piece;
      this.keyless += keyless.length;
      if (keyless.length > 0) this.firstKeyless ??= placeIn(places, keyless[0]);
      if (rows === 0) return;
      pieces.push(piece);
      this.#parts.push({ start: join.rows, places, kept });
      join.rows += rows;
      // The columns count twice, since they are copied into one piece at the end.
      for (const column of columns) loading.takenBytes += 2 * columnBytes(column);
      for (const window of keys) loading.takenBytes += indexBytes(window);
      if (loading.takenBytes > TABLES_SHARE * storage.limit) throw tooLarge(join, storage.limit);
    });
    await scanFiles(files, sink, run, () => loading.supervisor.pacer.pause());
    join.columns = join.requests.map((request) => {
      const runs = pieces.map(({ columns }) => columns.shift() as Vector);
      // A table without rows still needs one for a look-up to point to.
      if (join.standIn !== undefined || join.rows === 0) runs.push(parseValue(join.standIn ?? null, request));
      return concatenate(runs);
    });
    this.used = new Uint8Array(4 * Math.ceil(join.rows / 32));
    return pieces.splice(0).flatMap(({ keys }) => keys);
  }

  async #index(keys: PackedKeys[], { allowsRepeats, remedy }: JoinShape, scan: Scan): Promise<void> {
    if (scan.isShard)
      this.digest = keys.reduce((hash, { records }) => hash.update(records), createHash('sha256')).digest('hex');
    const { index, hasRepeats } = await buildIndex(keys, scan);
    this.join.index = index.shared;
    if (!hasRepeats) return;
    const firstRows = index.firstRows();
    this.repeats = rowsWhere(this.rows, (row) => firstRows[row] !== row);
    const originals = this.repeats.map((row) => firstRows[row]);
    const differences = allowsRepeats
      ? this.columns.map((column) => differAt(pick(column, this.repeats), pick(column, originals)))
      : [() => true];
    const row = this.repeats.find((_, at) => differences.some((differs) => differs(at)));
    if (row === undefined) return;
    const key = describeKey(this.join.keys, splitKey(index.keyAt(row)));
    const reason = `${key} comes twice, first at ${describePlace(this.placeOf(firstRows[row]))}: ${remedy}`;
    throw new RanksumError('INVALID_FILE', reason, this.placeOf(row));
  }

  record({ rows, lone }: Partners): void {
    const { used } = this;
    this.sought += rows.length;
    for (let row = 0; row < rows.length; row++) {
      if (lone !== undefined && lone[row] === 1) this.lone++;
      else used[rows[row] >>> 3] |= 1 << (rows[row] & 7);
    }
  }

  /** The rows that have never been a partner. */
  unusedRows(): Uint32Array {
    const { used, rows } = this;
    const gap = new Int32Array(used.buffer).findIndex((word) => word !== -1);
    const start = gap < 0 ? rows : 32 * gap;
    const isUnused = (row: number): boolean => (used[row >>> 3] & (1 << (row & 7))) === 0;
    return rowsWhere(rows - start, (row) => isUnused(start + row)).map((row) => start + row);
  }
}

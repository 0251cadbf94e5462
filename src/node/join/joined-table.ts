// An input that is held in memory, so that the rows of another can look up their partners in it.

import { createHash } from 'node:crypto';
import { arrayLike, isTypedArray } from '../../arrays.js';
import { concatenate } from '../../columns/concatenate.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Key } from '../../columns/types.js';
import { asPicks, type Objects, pick, rowsWhere, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, RanksumError } from '../../errors.js';
import { inOrder } from '../../in-order.js';
import { makeCopier } from '../../kernel/copy.js';
import { createIndex, indexBytes, type KeyIndex, type KeyRun, placeOfRun } from '../../kernel/keys/key-index.js';
import type { PackedKeys } from '../../kernel/keys/packed.js';
import type { RunOptions } from '../../options/types.js';
import type { Pacer } from '../../work.js';
import type { FileBatch } from '../io/index.js';
import { placeIn, shiftLines } from '../io/places.js';
import { startPool, threadCount } from '../pool/threads.js';
import { type FileSink, type OpenFiles, scanFiles } from '../scan/index.js';
import { describeKey, splitKey } from './keys.js';
import { differAt, type TableData } from './look-up.js';
import { noMatches, unusedRows } from './matches.js';
import { insertRuns, type KeyedPiece, toPiece } from './pieces.js';

export interface TableShape {
  path: string;
  /** None where rows are paired by position. */
  keys: ColumnRequest[];
  requests: ColumnRequest[];
  /** Its batches have the keys, and then the requested columns. */
  files: OpenFiles;
  /** What a row without a partner holds. By default its values are missing. */
  standIn?: Key;
  /** Whether a key may come again with the same values. */
  allowsRepeats?: boolean;
  /** What to do about a key that comes twice. */
  remedy: string;
}

/** What the tables of one job share while they are loaded. */
export interface Loading {
  run: RunOptions;
  pacer: Pacer;
  memoryLimit: number;
  /** What they have taken so far. */
  bytes: number;
  /** Whether other shards will have to recognise each table. */
  needsDigest: boolean;
}

/** The rest of the memory limit is for the job's own rows. */
const TABLES_SHARE = 0.75;
/** A value in a dictionary, about. */
const ENTRY_BYTES = 48;
/** The windows of keys in one task, which makes a few megabytes. */
const TASK_RUNS = 24;

function columnBytes({ length, store, picks }: Vector): number {
  const coded = picks?.byteLength ?? 0;
  if (store.kind === 'numbers') return coded + store.values.byteLength;
  if (store.kind !== 'strings') return coded + ENTRY_BYTES * (store as Objects).length;
  // Many batches may share one dictionary, so each counts no more of it than it has rows.
  return coded + Math.min(length, store.length) * (4 + store.bytes.length / Math.max(1, store.length));
}

/** The same data with its typed arrays in shared memory, so that a task takes them along without a copy. */
function share<Value>(value: Value): Value {
  if (isTypedArray(value)) {
    const bytes = new Uint8Array(new SharedArrayBuffer(value.byteLength));
    makeCopier(value, true)(0, value.length, bytes, 0);
    return new (arrayLike(value, 0).constructor as new (buffer: ArrayBufferLike) => Value)(bytes.buffer);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, share(part)])) as Value;
}

export function describePlace({ file = '', line, row }: Place): string {
  return `${printable(file)}${line === undefined ? `, row ${row}` : `:${line}`}`;
}

export class JoinedTable {
  /** The rows that have a whole key. */
  rows = 0;
  /** The others, which no row can find. */
  keyless = 0;
  firstKeyless: Place | undefined;
  /** The rows that only repeat an earlier one. */
  repeats: Uint32Array = new Uint32Array(0);
  matches = noMatches(0);
  /** Of the keys in their order. */
  digest = '';
  data!: TableData;
  index: KeyIndex | undefined;
  #shared: TableData | undefined;
  #keys: PackedKeys[] = [];
  #runs: Vector[][];
  readonly #parts: (Pick<KeyedPiece, 'places' | 'kept'> & { start: number })[] = [];

  constructor(readonly shape: TableShape) {
    this.#runs = shape.requests.map(() => []);
  }

  /** The data for workers. */
  get shared(): TableData {
    this.#shared ??= { ...this.data, columns: this.data.columns.map(share) };
    this.data.columns = this.#shared.columns;
    return this.#shared;
  }

  placeOf(row: number): Place {
    const { start, places, kept } = this.#parts[this.#parts.findLastIndex((part) => part.start <= row)];
    return placeIn(places, kept?.[row - start] ?? row - start);
  }

  #tooLarge(limit: number): RanksumError {
    const { keys, path } = this.shape;
    const size = `${Number((limit / 2 ** 20).toPrecision(3))} MB`;
    const cause = `a joined input is held in memory, and its first ${this.rows} rows are too much for the limit of ${size}`;
    const joined = keys.length > 0 ? "LEFT JOIN 'labels.csv' USING (id)" : "POSITIONAL JOIN 'labels.csv'";
    const pipe = `duckdb -csv -c "FROM 'scores.csv' ${joined}" | ranksum eval -`;
    const remedy = `raise ${option('memoryLimit')}, or let DuckDB join on disk and pipe its rows, as in ${pipe}`;
    return new RanksumError('LIMIT_EXCEEDED', `${cause}: ${remedy}`, { file: path, option: 'memoryLimit' });
  }

  #add({ rows, keyless, keys, columns, places, kept }: KeyedPiece, loading: Loading): void {
    this.keyless += keyless;
    if (kept && keyless > 0) {
      const gap = kept.findIndex((row, at) => row !== at);
      this.firstKeyless ??= placeIn(places, gap < 0 ? rows : gap);
    }
    if (rows === 0) return;
    this.#parts.push({ start: this.rows, places, kept });
    this.rows += rows;
    this.#keys.push(...keys);
    for (const [at, column] of columns.entries()) this.#runs[at].push(column);
    // The columns count twice, since they are copied into one piece at the end.
    for (const column of columns) loading.bytes += 2 * columnBytes(column);
    for (const window of keys) loading.bytes += indexBytes(window);
    if (loading.bytes > TABLES_SHARE * loading.memoryLimit) throw this.#tooLarge(loading.memoryLimit);
  }

  /** Gives how many keys came again. Each task takes its runs away, so that no key is held twice for long. */
  async #insert(index: KeyIndex, runs: KeyRun[], { run, pacer }: Loading, onPool: boolean): Promise<number> {
    function* tasks(): Iterable<KeyRun[]> {
      while (runs.length > 0) yield runs.splice(0, TASK_RUNS);
    }
    const insert = async (own: KeyRun[]): Promise<number> => {
      const task = { index: index.shared, runs: own };
      if (!onPool) return pacer.run(insertRuns(task));
      const transfer = own.map(({ records }) => records.buffer as ArrayBuffer);
      return (await startPool(run)).run('insert', task, { transfer });
    };
    let repeats = 0;
    for await (const count of inOrder(tasks(), onPool ? 2 * threadCount(run) : 1, insert)) {
      repeats += count;
      await pacer.pause();
    }
    return repeats;
  }

  async #buildIndex(loading: Loading, onPool: boolean): Promise<void> {
    const { keys, allowsRepeats, remedy } = this.shape;
    if (loading.needsDigest)
      this.digest = this.#keys.reduce((hash, { records }) => hash.update(records), createHash('sha256')).digest('hex');
    const [index, runs] = createIndex(this.#keys.splice(0), threadCount(loading.run));
    const places = runs.map(placeOfRun);
    this.index = index;
    this.data.index = index.shared;
    if ((await this.#insert(index, runs, loading, onPool)) === 0) return;

    const firstRows = index.firstRows(places);
    this.repeats = rowsWhere(this.rows, (row) => firstRows[row] !== row);
    const originals = this.repeats.map((row) => firstRows[row]);
    const differences = (allowsRepeats ? this.data.columns : []).map((column) =>
      differAt(pick(column, asPicks(this.repeats)), pick(column, asPicks(originals))),
    );
    const row = this.repeats.find((_, at) => !allowsRepeats || differences.some((differs) => differs(at)));
    if (row === undefined) return;
    const key = describeKey(keys, splitKey(index.keyAt(places, row)));
    const reason = `${key} comes twice, first at ${describePlace(this.placeOf(firstRows[row]))}: ${remedy}`;
    throw new RanksumError('INVALID_FILE', reason, this.placeOf(row));
  }

  /** `complete` may add columns that the files lack to a piece's. */
  async load(loading: Loading, complete = (piece: KeyedPiece): KeyedPiece => piece): Promise<void> {
    const { path, keys, requests, files, standIn } = this.shape;
    let onPool = false;
    const sink: FileSink<KeyedPiece[]> = {
      add: (batch: FileBatch) => this.#add(complete(toPiece(batch, keys)), loading),
      remote: () => ({ name: 'pieces', data: keys }),
      merge: (pieces, linesBefore) => {
        onPool = true;
        for (const piece of pieces)
          this.#add(complete({ ...piece, places: shiftLines(piece.places, linesBefore) }), loading);
      },
    };
    const lent = { ...files, options: { ...files.options, lendsNumbers: true } };
    await scanFiles({ files: lent, sink, run: loading.run, onSplit: () => loading.pacer.pause() });
    // A table without rows still needs one for a look-up to point to.
    const hasStandIn = standIn !== undefined || this.rows === 0;
    const columns = this.#runs
      .splice(0)
      .map((runs, at) => concatenate(hasStandIn ? [...runs, parseValue(standIn ?? null, requests[at])] : runs));
    this.data = {
      path,
      rows: this.rows,
      keys,
      requests,
      columns,
      standIn: standIn === undefined ? undefined : this.rows,
    };
    this.matches = noMatches(this.rows);
    if (keys.length > 0) await this.#buildIndex(loading, onPool);
  }

  /** The rows with a key that have never been a partner. */
  unusedRows(): Uint32Array {
    return unusedRows(this.matches, this.rows);
  }
}

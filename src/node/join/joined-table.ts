// An input that is held in memory, so that the rows of another can look up their partners in it.
import { takeBatch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, flawAt, flawLevels, INVALID, MISSING } from '../../columns/flaws.js';
import { parseValue } from '../../columns/parse/index.js';
import { type ColumnRequest, errorCode } from '../../columns/request.js';
import { rowsWhere } from '../../columns/select.js';
import type { Key } from '../../columns/types.js';
import { asPicks, type Objects, pick, toKeyColumn, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, quote, RanksumError } from '../../errors.js';
import { NOT_FOUND } from '../../kernel/keys/table.js';
import type { Work } from '../../work.js';
import type { FileBatch } from '../io/index.js';
import { type Places, placeIn } from '../io/places.js';
import { type Duplicate, KeyIndex } from './key-index.js';

/** For each of a batch's rows, its partner in a joined table. */
export interface Partners {
  /** A row without a partner has the table's stand-in. */
  rows: Uint32Array;
  /** 1 for each row without a partner. Absent where all have one. */
  lone?: Uint8Array;
}

export interface TableShape {
  path: string;
  /** None where rows are paired by position. */
  keys: ColumnRequest[];
  requests: ColumnRequest[];
  /** What a row without a partner holds. By default its values are missing. */
  standIn?: Key;
  /** What to do about a key that comes twice. */
  remedy: string;
}

/** A value in a dictionary, about. */
const ENTRY_BYTES = 48;

function bytesOf({ length, store, picks }: Vector): number {
  const coded = picks?.byteLength ?? 0;
  if (store.kind === 'numbers') return coded + store.values.byteLength;
  if (store.kind !== 'strings') return coded + ENTRY_BYTES * (store as Objects).length;
  // Many batches may share one dictionary, so each counts no more of it than it has rows.
  return coded + Math.min(length, store.length) * (4 + store.bytes.length / Math.max(1, store.length));
}

/** The rows with a whole key, unless that is all of them. A key that is bad, and not just missing, is an error. */
function keyedRows(
  keys: readonly Vector[],
  requests: readonly ColumnRequest[],
  placeOf: (row: number) => Place,
): Uint32Array | undefined {
  const gaps = requests.flatMap(({ name: column }, at) => {
    const levels = flawLevels(keys[at].flaws);
    const row = levels?.indexOf(INVALID) ?? -1;
    if (row < 0) return levels ? [levels] : [];
    const { code, reason, option: name } = flawAt(keys[at].flaws, row) as Flaw;
    throw new RanksumError(code, reason, { ...placeOf(row), column, option: name });
  });
  return gaps.length === 0 ? undefined : rowsWhere(keys[0].length, (row) => gaps.every((levels) => levels[row] === 0));
}

export function describePlace({ file = '', line, row }: Place): string {
  return `${printable(file)}${line === undefined ? `, row ${row}` : `:${line}`}`;
}

export function describeKey(keys: readonly ColumnRequest[], key: readonly unknown[]): string {
  return keys.map(({ name }, at) => `${printable(name)} ${quote(String(key[at]))}`).join(' and ');
}

export class JoinedTable {
  readonly shape: TableShape;
  readonly index: KeyIndex;
  /** The rows that have a whole key. */
  rows = 0;
  /** The others, which no row can find. */
  keyless = 0;
  /** By request. With a stand-in, it is one more row at the end. */
  columns: Vector[] = [];
  /** The rows that found no partner here. */
  lone = 0;
  firstLone: Place | undefined;
  /** 1 for each row that has been a partner. */
  #used = new Uint8Array(0);
  #runs: Vector[][];
  #columnBytes = 0;
  readonly #parts: { start: number; places: Places; rows?: Uint32Array }[] = [];

  constructor(shape: TableShape) {
    this.shape = shape;
    this.index = new KeyIndex(shape.keys.length);
    this.#runs = shape.requests.map(() => []);
  }

  /** The columns count twice, since they are copied into one piece at the end. */
  get bytes(): number {
    return this.index.bytes + 2 * this.#columnBytes + this.rows;
  }

  placeOf(row: number): Place {
    const { start, places, rows } = this.#parts[this.#parts.findLastIndex((part) => part.start <= row)];
    return placeIn(places, rows?.[row - start] ?? row - start);
  }

  /** The batch has the keys, and then the requested columns. */
  add(batch: FileBatch): void {
    const { keys } = this.shape;
    const rows = keyedRows(batch.columns, keys, batch.placeOf);
    const { columns } = rows ? takeBatch(batch, rows) : batch;
    const [start, count] = [this.rows, rows?.length ?? batch.rows];
    this.keyless += batch.rows - count;
    if (count === 0) return;
    this.#parts.push({ start, places: batch.places, rows });
    this.rows += count;
    for (const [at, column] of columns.slice(keys.length).entries()) {
      this.#runs[at].push(column);
      this.#columnBytes += bytesOf(column);
    }
    if (keys.length > 0) this.#refuse(this.index.add(columns.slice(0, keys.length).map(toKeyColumn)));
  }

  #refuse(duplicate: Duplicate | undefined): void {
    if (!duplicate) return;
    const { key, first, second } = duplicate;
    const reason = `${describeKey(this.shape.keys, key)} comes twice, first at ${describePlace(this.placeOf(first))}`;
    throw new RanksumError('INVALID_FILE', `${reason}: ${this.shape.remedy}`, this.placeOf(second));
  }

  *finish(): Work {
    this.#refuse(yield* this.index.finish());
    const { requests, standIn } = this.shape;
    const hasStandIn = standIn !== undefined || this.rows === 0;
    this.columns = this.#runs.map((runs, at) =>
      concatenate(hasStandIn ? [...runs, parseValue(standIn ?? null, requests[at])] : runs),
    );
    this.#runs = [];
    this.#used = new Uint8Array(this.rows);
  }

  find(keys: readonly Vector[], placeOf: (row: number) => Place): Partners {
    keyedRows(keys, this.shape.keys, placeOf);
    const rows = this.index.find(keys.map(toKeyColumn));
    // A flawed key holds some value all the same, which must not find a partner.
    for (const { flaws } of keys)
      for (let row = 0; flaws && row < rows.length; row++) if (flaws.codes[row] > 0) rows[row] = NOT_FOUND;
    const used = this.#used;
    const standIn = this.shape.standIn === undefined ? 0 : this.rows;
    let lone: Uint8Array | undefined;
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      if (rows[row] !== NOT_FOUND) {
        used[rows[row]] = 1;
        continue;
      }
      lone ??= new Uint8Array(rows.length);
      lone[row] = 1;
      rows[row] = standIn;
      count++;
    }
    this.lone += count;
    if (lone) this.firstLone ??= placeOf(lone.indexOf(1));
    return { rows, lone };
  }

  /** The partners by position of `count` rows, of which the first is row `start` of its input. */
  inOrder(start: number, count: number, placeOf: (row: number) => Place): Partners {
    if (start + count > this.rows) {
      const reason = `${printable(this.shape.path)} ends after ${this.rows} rows, so this one has no partner`;
      throw unequalCounts(reason, placeOf(this.rows - start));
    }
    this.#used.fill(1, start, start + count);
    const rows = new Uint32Array(count);
    for (let row = 0; row < count; row++) rows[row] = start + row;
    return { rows };
  }

  /** One of its columns, with a row for each partner. */
  columnAt(at: number, { rows, lone }: Partners): Vector {
    const { standIn, requests } = this.shape;
    const column = pick(this.columns[at], asPicks(rows));
    if (!lone || standIn !== undefined) return column;
    const { codes, list } = column.flaws ?? { codes: new Uint32Array(rows.length), list: [] };
    for (let row = 0; row < codes.length; row++) if (lone[row] === 1) codes[row] = list.length + 1;
    const flaw = { level: MISSING, code: errorCode(requests[at]), reason: 'the row has no partner' };
    return { ...column, flaws: { codes, list: [...list, flaw] } };
  }

  /** How many rows have never been a partner, and the place of the first with a key. */
  unused(): { count: number; first?: Place } {
    const first = this.#used.indexOf(0);
    let count = this.keyless;
    for (let row = first; row >= 0 && row < this.rows; row++) count += 1 - this.#used[row];
    return { count, first: first < 0 ? undefined : this.placeOf(first) };
  }
}

export function unequalCounts(reason: string, place: Place): RanksumError {
  const remedy = `with ${option('inOrder')} both inputs need the same rows; to pair them by a key, use ${option('on')}`;
  return new RanksumError('LENGTH_MISMATCH', `${reason}: ${remedy}`, { ...place, option: 'inOrder' });
}

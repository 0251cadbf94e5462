// One column that a job asks of a table: where it is, and a copy of its next cells.

import { isTypedArray, type TypedArray } from '../../arrays.js';
import { readArrowVector } from '../../columns/arrow.js';
import { type ArrowVector, isArrowVector } from '../../columns/arrow-types.js';
import { isColumn } from '../../columns/given.js';
import { listOf } from '../../columns/lists.js';
import { select } from '../../columns/nested.js';
import { FieldNames, follow, listed, type Step } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { Time } from '../../columns/time/time.js';
import type { Column } from '../../columns/types.js';
import { valuesOf } from '../../columns/values.js';
import {
  floatPrecision,
  floatStore,
  numbersOf,
  objectsOf,
  type Precision,
  type Vector,
  vectorOf,
} from '../../columns/vector.js';
import { RanksumError, relocate } from '../../errors.js';

export type Item = Record<string, unknown>;

/** A column of a table, and the steps that lead on from each of its cells. */
export interface Located {
  column: Column | ArrowVector;
  path: readonly Step[];
}

export function isAnyColumn(value: unknown): value is Column | ArrowVector {
  return isColumn(value) || isArrowVector(value);
}

/** Unlike a Buffer's own `slice`, this one always copies. */
function copyOf(values: TypedArray, from?: number, to?: number): TypedArray {
  return Uint8Array.prototype.slice.call(values, from, to);
}

/** The precision of a list's numbers. */
function listPrecision(list: unknown): Precision {
  if (isArrowVector(list)) return list.length === 0 ? 8 : floatPrecision(readArrowVector(list.slice(0, 1))[0].store);
  const kind: string = isTypedArray(list) ? list[Symbol.toStringTag] : '';
  return kind === 'Float32Array' ? 4 : kind === 'Float16Array' ? 2 : 8;
}

export class Field {
  readonly name: string;
  readonly request: ColumnRequest;
  /** The table's own name for the column, once it has been found, and the path into it. */
  key: string;
  path: readonly Step[] = [];
  #isBound = false;
  /** Whether the path has led to a value, and whether it has led nowhere from one. */
  #hasLed = false;
  #hasStrayed = false;
  /** The names among which it was last looked for. */
  #names: readonly string[] = [];
  /** The cells are in `#numbers` for as long as all are numbers, since an array of them would keep the collector busy. */
  #numbers = new Float64Array(256);
  #count = 0;
  #values: unknown[] | undefined;
  /** How many of the values come from lists of single precision, and of half precision. */
  #singles = 0;
  #halves = 0;

  constructor(request: ColumnRequest) {
    this.request = request;
    this.name = request.name;
    this.key = request.name;
  }

  /** Looks for the column among these names, as in a file. If it is not there, it stays where it was last found. */
  bind(names: readonly string[]): void {
    if (names.length === this.#names.length && names.every((name, index) => name === this.#names[index])) return;
    this.#names = names;
    try {
      const found = new FieldNames(names).findPath(this.name);
      if (found) [this.key, this.path, this.#isBound] = [names[found.field], found.path, true];
    } catch (error) {
      throw new RanksumError('INVALID_OPTION', (error as RanksumError).wording, { column: this.name });
    }
  }

  /** A row's value. The first row that has the column settles its key, so that a gap is never filled from another. */
  inRow(row: Item): unknown {
    return this.#isBound ? row[this.key] : this.search(row);
  }

  /** The value under the key that the column has in this item. */
  search(item: Item): unknown {
    // A class's getters are not among an instance's own keys.
    const start = this.name.split(/[.[]/)[0];
    const inherited = [this.name, start].filter((name) => name in item && !(name in {}) && !Object.hasOwn(item, name));
    this.bind([...Object.keys(item), ...new Set(inherited)]);
    return this.#isBound ? item[this.key] : undefined;
  }

  /** Where the path first meets a column, if it does. */
  locate(item: Item): Located | undefined {
    let value = this.search(item);
    let steps = 0;
    while (!isAnyColumn(value) && steps < this.path.length) value = follow(value, [this.path[steps++]]);
    return isAnyColumn(value) ? { column: value, path: this.path.slice(steps) } : undefined;
  }

  get isAbsent(): boolean {
    return !this.#isBound || (this.#hasStrayed && !this.#hasLed);
  }

  /** The error for a column that is not there. */
  absence(): RanksumError {
    const reason = `no such column; found ${listed(this.#names)}`;
    return new RanksumError('INVALID_OPTION', reason, { column: this.name });
  }

  /** Copies one cell, since its owner may change it for the next row. */
  add(root: unknown, path = this.path): void {
    const isPlain = (typeof root !== 'object' && path.length === 0) || root === null || root === undefined;
    const value = isPlain ? root : this.#copyAlong(root, path);
    if (typeof value !== 'number' || this.#values) {
      this.#values ??= Array.from(this.#numbers.subarray(0, this.#count));
      this.#values.push(value);
      return;
    }
    if (this.#count === this.#numbers.length) {
      const larger = new Float64Array(4 * this.#count);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#count++] = value;
  }

  #note(value: unknown): void {
    if (value === undefined) this.#hasStrayed = true;
    else this.#hasLed = true;
  }

  #copyAlong(root: unknown, path: readonly Step[]): unknown {
    const value = follow(root, path);
    this.#note(value);
    if (value === null || value === undefined) return null;
    const precision = listPrecision(typeof value === 'object' ? value : follow(root, path.slice(0, -1)));
    if (precision < 8) this.#singles++;
    if (precision === 2) this.#halves++;
    if (typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.slice();
    if (isTypedArray(value)) return copyOf(value);
    if (isArrowVector(value)) return readArrowVector(value).flatMap(valuesOf);
    if (typeof (value as Date).getTime === 'function') {
      const ms = (value as Date).getTime();
      return Number.isNaN(ms)
        ? null
        : new Time('instant', Math.floor(ms / 1000), 1e6 * (ms - 1000 * Math.floor(ms / 1000)));
    }
    const list = listOf(value);
    return list ? Array.from({ length: list.length }, (_, index) => list.at(index)) : value;
  }

  /** The cells that were added since the last call. */
  take(): Vector[] {
    const isPresent = (value: unknown): boolean => value !== null && value !== undefined;
    const present = this.#singles > 0 ? (this.#values?.filter(isPresent).length ?? this.#count) : -1;
    const precision = this.#halves === present ? 2 : this.#singles === present ? 4 : 8;
    const store = this.#values
      ? objectsOf(this.#values, precision)
      : floatStore(this.#numbers.slice(0, this.#count), precision);
    [this.#values, this.#count, this.#singles, this.#halves] = [undefined, 0, 0, 0];
    return [vectorOf(store)];
  }

  /** A copy of some rows of a column. */
  takeRange({ column, path }: Located, from: number, to: number): Vector[] {
    if (isArrowVector(column)) return this.#takeVector(column.slice(from, to), path);
    if (isTypedArray(column) && path.length === 0) {
      const values = copyOf(column, from, to);
      return [
        vectorOf(
          listPrecision(column) === 2 ? floatStore(new Float32Array(values as Float32Array), 2) : numbersOf(values),
        ),
      ];
    }
    for (let row = from; row < to; row++) this.add(column[row], path);
    return this.take();
  }

  #takeVector(vector: ArrowVector, path: readonly Step[]): Vector[] {
    try {
      const runs = readArrowVector(vector, path).map((chunk) => select(chunk, path));
      for (const run of path.length > 0 ? runs : []) {
        if (run.store.kind !== 'objects') this.#hasLed = true;
        else for (const value of valuesOf(run)) if (value !== null) this.#note(value);
      }
      return runs.map((run) =>
        run.store.kind === 'numbers' && !run.picks ? vectorOf({ ...run.store, values: copyOf(run.store.values) }) : run,
      );
    } catch (error) {
      throw error instanceof RanksumError ? relocate(error, { column: this.name }) : error;
    }
  }
}

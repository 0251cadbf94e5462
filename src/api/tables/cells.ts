// A caller's values as vectors.

import { arrayLike, filled, isBytes, isTypedArray, type TypedArray } from '../../arrays.js';
import { readArrowVector } from '../../columns/arrow.js';
import { isArrowVector } from '../../columns/arrow-types.js';
import { listPrecision, typedVector } from '../../columns/given.js';
import { toList } from '../../columns/lists.js';
import { DAY, Time } from '../../columns/time/time.js';
import { listValues } from '../../columns/values.js';
import type { Vector } from '../../columns/vector.js';
import { BOOLEANS, floatStore, nullsAtNaN, numberVector, objectVector, toVector } from '../../columns/vector.js';
import type { Column } from '../../kernel/keys/column.js';

function timestamps(times: readonly (Time | null | undefined)[]): Vector {
  const counts = filled(
    new Float64Array(times.length),
    (row) => 1000 * (times[row]?.seconds ?? NaN) + (times[row]?.nanoseconds ?? 0) / 1e6,
  );
  return nullsAtNaN(numberVector(counts, { as: 'timestamp', scale: 3 }));
}

function enlarged<Values extends TypedArray>(values: Values, needed: number): Values {
  const larger = arrayLike(values, 4 * needed);
  larger.set(values as never);
  return larger;
}

/** Gathers copies of one column's cells, since their owner may change them for the next row. */
export class CellList {
  /** The cells are in `#numbers` for as long as all are numbers, since an array of them would keep the collector busy. */
  #numbers = new Float64Array(0);
  #count = 0;
  #values: unknown[] | undefined;
  /** Cells that come in typed arrays keep their type. */
  #typed: TypedArray | undefined;
  /** How many of the cells are dates, are of single precision or less, and are of half precision. */
  #dates = 0;
  #singles = 0;
  #halves = 0;
  /** What all the dates so far have shown: see `hasLocalDates`. */
  #areMidnights = true;
  #areUtcMidnights = true;
  readonly #midnights = new Set<number>();

  /** Whether the dates are all midnights in the zone of this process, and not in UTC. A database's driver gives such for a date. */
  get hasLocalDates(): boolean {
    return this.#areMidnights && !this.#areUtcMidnights;
  }

  add(value: unknown): void {
    if (typeof value === 'number' && !this.#values) {
      if (this.#count === this.#numbers.length) this.#numbers = enlarged(this.#numbers, this.#count + 1);
      this.#numbers[this.#count++] = value;
    } else {
      this.#values ??= Array.from(this.#numbers.subarray(0, this.#count));
      this.#values.push(typeof value === 'object' && value !== null ? this.#copy(value) : value);
    }
  }

  /** Until the next `take`, a typed array may be followed only by others of its type. */
  addAll(values: Column): void {
    if (Array.isArray(values)) {
      for (let at = 0; at < values.length; at++) this.add(values[at]);
      return;
    }
    const end = this.#count + values.length;
    // A Buffer's own constructor is deprecated.
    this.#typed ??= isBytes(values) ? new Uint8Array(0) : arrayLike(values as TypedArray, 0);
    if (end > this.#typed.length) this.#typed = enlarged(this.#typed, end);
    this.#typed.set(values as never, this.#count);
    this.#count = end;
  }

  /** Some cells of a column. Where none is an object, as in most, they need not be copied one by one. */
  takeRange(values: Column, from: number, to: number): Vector {
    if (isTypedArray(values)) return typedVector(values.subarray(from, to));
    let row = from;
    if (typeof values[from] === 'number') {
      const numbers = new Float64Array(to - from);
      for (; row < to && typeof values[row] === 'number'; row++) numbers[row - from] = values[row] as number;
      if (row === to) return numberVector(numbers);
    }
    if (typeof values[from] === 'boolean') {
      const flags = new Uint8Array(to - from);
      for (; row < to && typeof values[row] === 'boolean'; row++) flags[row - from] = Number(values[row]);
      if (row === to) return numberVector(flags, BOOLEANS.meaning);
    }
    while (row < to && (typeof values[row] !== 'object' || values[row] === null)) row++;
    if (row === to) return objectVector(to - from === values.length ? values : values.slice(from, to));
    this.addAll(values.slice(from, to));
    return this.take();
  }

  /** Tells of the list that the last cell is, or was taken from. */
  notePrecision(list: unknown): void {
    const precision = listPrecision(list);
    if (precision < 8) this.#singles++;
    if (precision === 2) this.#halves++;
  }

  #copy(value: object): unknown {
    if (typeof (value as Date).getTime === 'function') return this.#copyDate((value as Date).getTime());
    this.notePrecision(value);
    if (Array.isArray(value)) return value.slice();
    // Unlike a Buffer's own `slice`, this one always copies.
    if (isTypedArray(value)) return Uint8Array.prototype.slice.call(value);
    if (isArrowVector(value)) return readArrowVector(value).flatMap(listValues);
    const list = toList(value);
    return list ? Array.from({ length: list.length }, (_, index) => list.at(index)) : value;
  }

  /** An invalid date is a missing value. */
  #copyDate(time: number): Time | null {
    if (Number.isNaN(time)) return null;
    this.#dates++;
    if (this.#areMidnights && !this.#midnights.has(time)) {
      this.#midnights.add(time);
      this.#areMidnights = new Date(time).setHours(0, 0, 0, 0) === time;
      this.#areUtcMidnights &&= time % (1000 * DAY) === 0;
    }
    const seconds = Math.floor(time / 1000);
    return new Time('instant', seconds, 1e6 * (time - 1000 * seconds));
  }

  /** The cells that were added since the last call. */
  take(): Vector {
    const [values, typed] = [this.#values, this.#typed?.subarray(0, this.#count)];
    const countPresent = (): number =>
      values?.filter((value) => value !== null && value !== undefined).length ?? this.#count;
    const present = this.#dates + this.#singles > 0 ? countPresent() : -1;
    const narrow = this.#halves === present ? 2 : 4;
    const precision = this.#singles === present ? narrow : 8;
    const [numbers, areDates] = [this.#numbers.subarray(0, this.#count), this.#dates === present];
    this.#values = this.#typed = undefined;
    this.#count = this.#dates = this.#singles = this.#halves = 0;
    if (typed) return typedVector(typed.slice());
    if (!values) return toVector(floatStore(precision < 8 ? numbers : numbers.slice(), precision));
    return areDates ? timestamps(values as Time[]) : objectVector(values, precision);
  }
}

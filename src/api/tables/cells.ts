// A caller's values as vectors.

import { isTypedArray, type TypedArray } from '../../arrays.js';
import { readArrowVector } from '../../columns/arrow.js';
import { isArrowVector } from '../../columns/arrow-types.js';
import { toList } from '../../columns/lists.js';
import { DAY, Time } from '../../columns/time/time.js';
import { listValues } from '../../columns/values.js';
import {
  BOOLEANS,
  countUp,
  floatPrecision,
  floatStore,
  NULL,
  numberStore,
  objectStore,
  type Precision,
  toVector,
  type Vector,
} from '../../columns/vector.js';

/** The precision of a list's numbers. */
function listPrecision(list: unknown): Precision {
  if (isArrowVector(list)) return list.length === 0 ? 8 : floatPrecision(readArrowVector(list.slice(0, 1))[0].store);
  const kind: string = isTypedArray(list) ? list[Symbol.toStringTag] : '';
  return kind === 'Float32Array' ? 4 : kind === 'Float16Array' ? 2 : 8;
}

/** A typed array as it is, with no copy unless it is of float16. */
export function typedVector(values: TypedArray): Vector {
  return toVector(
    listPrecision(values) === 2 ? floatStore(new Float32Array(values as Float32Array), 2) : numberStore(values),
  );
}

function toTime(date: Date): Time {
  const seconds = Math.floor(date.getTime() / 1000);
  return new Time('instant', seconds, 1e6 * (date.getTime() - 1000 * seconds));
}

function timestamps(dates: readonly (Date | null | undefined)[]): Vector {
  const [counts, picks] = [new Float64Array(dates.length), countUp(dates.length)];
  for (let row = 0; row < dates.length; row++) {
    counts[row] = dates[row]?.getTime() ?? 0;
    if (!dates[row]) picks[row] = NULL;
  }
  const vector = toVector(numberStore(counts, { as: 'timestamp', scale: 3 }));
  return picks.includes(NULL) ? { ...vector, picks, hasNulls: true } : vector;
}

/** Gathers copies of one column's cells, since their owner may change them for the next row. */
export class CellList {
  /** The cells are in `#numbers` for as long as all are numbers, since an array of them would keep the collector busy. */
  #numbers = new Float64Array(0);
  #count = 0;
  #values: unknown[] | undefined;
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
    if (typeof value !== 'number' || this.#values) {
      this.#values ??= Array.from(this.#numbers.subarray(0, this.#count));
      this.#values.push(typeof value === 'object' && value !== null ? this.#copy(value) : value);
      return;
    }
    if (this.#count === this.#numbers.length) {
      const larger = new Float64Array(Math.max(8, 4 * this.#count));
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#count++] = value;
  }

  /** Some cells of an array. Where none is an object, as in most, they need not be copied one by one. */
  takeRange(values: readonly unknown[], from: number, to: number): Vector {
    let row = from;
    if (typeof values[from] === 'number') {
      const numbers = new Float64Array(to - from);
      for (; row < to && typeof values[row] === 'number'; row++) numbers[row - from] = values[row] as number;
      if (row === to) return toVector(numberStore(numbers));
    }
    if (typeof values[from] === 'boolean') {
      const flags = new Uint8Array(to - from);
      for (; row < to && typeof values[row] === 'boolean'; row++) flags[row - from] = Number(values[row]);
      if (row === to) return toVector(numberStore(flags, BOOLEANS.meaning));
    }
    while (row < to && (typeof values[row] !== 'object' || values[row] === null)) row++;
    if (row === to) return toVector(objectStore(to - from === values.length ? values : values.slice(from, to)));
    for (row = from; row < to; row++) this.add(values[row]);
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
  #copyDate(time: number): Date | null {
    if (Number.isNaN(time)) return null;
    this.#dates++;
    if (this.#areMidnights && !this.#midnights.has(time)) {
      this.#midnights.add(time);
      this.#areMidnights = new Date(time).setHours(0, 0, 0, 0) === time;
      this.#areUtcMidnights &&= time % (1000 * DAY) === 0;
    }
    return new Date(time);
  }

  /** The cells that were added since the last call. */
  take(): Vector {
    const [values, count, dates, singles, halves] = [
      this.#values,
      this.#count,
      this.#dates,
      this.#singles,
      this.#halves,
    ];
    this.#values = undefined;
    this.#count = this.#dates = this.#singles = this.#halves = 0;
    const present =
      dates + singles > 0 ? (values?.filter((value) => value !== null && value !== undefined).length ?? count) : -1;
    const precision = halves === present ? 2 : singles === present ? 4 : 8;
    if (!values) return toVector(floatStore(this.#numbers.slice(0, count), precision));
    if (dates === present) return timestamps(values as Date[]);
    return toVector(
      objectStore(
        dates > 0 ? values.map((value) => (value instanceof Date ? toTime(value) : value)) : values,
        precision,
      ),
    );
  }
}

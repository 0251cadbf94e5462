// The one type of column. Every reader gives vectors, `parse` turns them into vectors of numbers or keys, and batches
// carry those to the states.

import { type FloatArray, filled, isBigIntArray, isFloatArray, type TypedArray } from '../arrays.js';
import type { Texts } from '../kernel/keys/column.js';
import { findRange, gather } from '../kernel/passes.js';
import type { Flaws } from './flaws.js';

/** What stored numbers or bytes stand for. A `scale` counts decimal places, which for a time are those of a second. */
export type Meaning =
  | { as: 'number' | 'float16' | 'boolean' | 'binary' | 'uuid' | 'json' | 'date' | 'int96' | 'raw' }
  | { as: 'text'; decimalComma?: boolean }
  | { as: 'decimal'; scale: number; littleEndian?: boolean; isUnsigned?: boolean }
  | { as: 'time'; scale: number }
  /** A local timestamp is a reading of a clock in no particular zone. Any other counts from 1970 in UTC. */
  | { as: 'timestamp'; scale: number; isLocal?: boolean }
  /** pandas' periods, such as months. */
  | { as: 'period'; frequency: string };

/** The bytes that a float was stored in. A threshold or a bound has to be rounded as the float was. */
export type Precision = 2 | 4 | 8;

interface Entries {
  length: number;
  meaning: Meaning;
  /** Many vectors point into it and it never changes, so what is made of it is worth keeping. */
  isDictionary?: boolean;
}

export interface Numbers extends Entries {
  kind: 'numbers';
  values: TypedArray;
  /** In a row-major matrix, the number of values in each entry. */
  width?: number;
  /** Each entry's precision, where floats of several have been put together. */
  precisions?: Uint8Array;
}

export interface Strings extends Entries, Texts {
  kind: 'strings';
}

/** Entry e is the items from `offsets[e]` to `offsets[e + 1]`. A map is a list of records of a key and a value. */
export interface Lists {
  kind: 'lists' | 'maps';
  length: number;
  offsets: Uint32Array;
  items: Vector;
}

export interface Records {
  kind: 'records';
  length: number;
  names: string[];
  fields: Vector[];
}

/** JavaScript's own values, with null or undefined for a missing one. */
export interface Objects {
  kind: 'objects';
  length: number;
  values: readonly unknown[];
  /** That of the numbers among them, or in their lists. */
  precision?: Precision;
  /** The paths into them at which all numbers are in single precision, each as its `pathKey`. */
  singlePaths?: string[];
}

export type FlatStore = Numbers | Strings;
export type Store = FlatStore | Lists | Records | Objects;

export const NULL = -1;

/** Rows of one column, as plain data. Row r is entry `picks[r]` of the store, or NULL. Without picks it is entry r. */
export interface Vector<Kind extends Store = Store> {
  length: number;
  store: Kind;
  picks?: Int32Array;
  /** Whether a pick may be NULL. */
  hasNulls?: boolean;
  /** The rows that `parse` could not read. What such a row holds in the store means nothing. */
  flaws?: Flaws;
  /** Whether `parse` gave some text another spelling as a key, such as 7 for 7.0. */
  isRespelled?: boolean;
}

export const NUMBER: Meaning = { as: 'number' };

export function toVector<Kind extends Store>(store: Kind): Vector<Kind> {
  return { length: store.length, store };
}

export function numberStore(values: TypedArray, meaning = NUMBER, width?: number): Numbers {
  return { kind: 'numbers', length: values.length / (width ?? 1), meaning, values, width };
}

export function stringStore({ bytes, offsets }: Texts, meaning: Meaning = { as: 'text' }): Strings {
  return { kind: 'strings', length: offsets.length - 1, meaning, bytes, offsets };
}

export function objectStore(values: readonly unknown[], precision?: Precision): Objects {
  return { kind: 'objects', length: values.length, values, precision };
}

export function numberVector(values: TypedArray, meaning?: Meaning, width?: number): Vector<Numbers> {
  return toVector(numberStore(values, meaning, width));
}

export function textVector(texts: Texts): Vector<Strings> {
  return toVector(stringStore(texts));
}

export function objectVector(values: readonly unknown[], precision?: Precision): Vector<Objects> {
  return toVector(objectStore(values, precision));
}

export const BOOLEANS: Numbers = { ...numberStore(Uint8Array.of(0, 1), { as: 'boolean' }), isDictionary: true };

export function nulls(length: number): Vector {
  return { length, store: BOOLEANS, picks: new Int32Array(length).fill(NULL), hasNulls: true };
}

export function repeated(value: unknown, length: number): Vector {
  return { length, store: objectStore([value]), picks: new Int32Array(length) };
}

export function isFlat(vector: Vector): vector is Vector<FlatStore> {
  return vector.store.kind === 'numbers' || vector.store.kind === 'strings';
}

/** Whether each entry is one number, which is the value itself. */
export function isPlainNumbers(store: Store): store is Numbers & { width?: undefined } {
  if (store.kind !== 'numbers' || store.width !== undefined) return false;
  const { meaning } = store;
  return meaning.as === 'number' || meaning.as === 'float16' || (meaning.as === 'decimal' && meaning.scale === 0);
}

/** The least precision of any float in a store, however deep. */
export function floatPrecision(store: Store): Precision {
  if (store.kind === 'objects') return store.precision ?? 8;
  if (store.kind === 'strings') return 8;
  if (store.kind === 'records')
    return Math.min(8, ...store.fields.map((field) => floatPrecision(field.store))) as Precision;
  if (store.kind !== 'numbers') return floatPrecision(store.items.store);
  if (store.meaning.as === 'float16') return 2;
  return isFloatArray(store.values) ? (store.values.BYTES_PER_ELEMENT as Precision) : 8;
}

/** Floats of a precision. Those of float16 are held in single precision. */
export function floatStore(values: FloatArray, precision: number, width?: number): Numbers {
  const held = precision < 8 && values.BYTES_PER_ELEMENT === 8 ? new Float32Array(values) : values;
  return numberStore(held, precision === 2 ? { as: 'float16' } : NUMBER, width);
}

export function asPicks({ buffer, byteOffset, length }: Int32Array | Uint32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}

export function asCodes({ buffer, byteOffset, length }: Int32Array | Uint32Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length);
}

export function countUp(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}

export function rowsWhere(rows: number, keep: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (keep(row)) kept[count++] = row;
  return kept.subarray(0, count);
}

/** The given rows of a vector, with null for each NULL among them. The store is not copied. */
export function pick<Kind extends Store>(
  vector: Vector<Kind>,
  rows: Int32Array | Uint32Array,
  hasNulls = false,
): Vector<Kind> {
  const { store, picks: inner, flaws } = vector;
  const picks = inner ? gather(inner, rows) : asPicks(rows);
  return {
    length: rows.length,
    store,
    picks,
    hasNulls: hasNulls || (vector.hasNulls && picks.includes(NULL)),
    flaws: flaws && { ...flaws, codes: gather(flaws.codes, rows) },
    isRespelled: vector.isRespelled,
  };
}

function sliceStore(store: Store, from: number, to: number): Store {
  const length = to - from;
  if (store.kind === 'objects') return { ...store, length, values: store.values.slice(from, to) };
  if (store.kind === 'records') return { ...store, length, fields: store.fields.map((own) => slice(own, from, to)) };
  if (store.kind !== 'numbers') return { ...store, length, offsets: store.offsets.subarray(from, to + 1) };
  const { values, width = 1, precisions } = store;
  return {
    ...store,
    length,
    values: values.subarray(from * width, to * width),
    precisions: precisions?.subarray(from, to),
  };
}

/** A range of rows, as a view. */
export function slice(vector: Vector, from: number, to: number): Vector {
  const { store, picks, flaws } = vector;
  if (from === 0 && to === vector.length) return vector;
  return {
    ...vector,
    length: to - from,
    store: picks ? store : sliceStore(store, from, to),
    picks: picks?.subarray(from, to),
    flaws: flaws && { ...flaws, codes: flaws.codes.subarray(from, to) },
  };
}

/** The rows of a vector of numbers, in one array. A null has all its bits set, which makes a float NaN. */
export function rowNumbers<Values extends TypedArray = TypedArray>({ store, picks }: Vector): Values {
  const { values, width } = store as Numbers;
  return (picks ? gather(values, picks, width) : values) as Values;
}

/** The number of values in each row: more than 1 only in a matrix. */
export function rowWidth({ store }: Vector): number {
  return (store as Numbers).width ?? 1;
}

/** Integers as doubles. A 64-bit one is the sum of its two exact halves, which rounds correctly and needs no BigInt. */
export function asFloats(values: TypedArray): FloatArray {
  if (isFloatArray(values)) return values;
  if (!isBigIntArray(values)) return new Float64Array(values);
  const Words = values[Symbol.toStringTag] === 'BigInt64Array' ? Int32Array : Uint32Array;
  const words = new Words(values.buffer as ArrayBuffer, values.byteOffset, 2 * values.length);
  return filled(new Float64Array(values.length), (row) => words[2 * row + 1] * 2 ** 32 + (words[2 * row] >>> 0));
}

/** Floats with a null in place of each NaN. */
export function nullsAtNaN(vector: Vector<Numbers>): Vector {
  const values = vector.store.values as FloatArray;
  if (!Number.isNaN(findRange(values).lowest)) return vector;
  const picks = countUp(values.length).map((row) => (Number.isNaN(values[row]) ? NULL : row));
  return { ...vector, picks, hasNulls: true };
}

/** Rows of which some are null. `readOthers` gives a store with an entry for each other row, if there is one. */
export function withNulls(length: number, isNull: (row: number) => boolean, readOthers: () => Store): Vector {
  const picks = new Int32Array(length);
  let entries = 0;
  for (let row = 0; row < length; row++) picks[row] = isNull(row) ? NULL : entries++;
  return { length, store: entries > 0 ? readOthers() : BOOLEANS, picks, hasNulls: true };
}

/** The offsets of lists that have these sizes. */
export function listOffsets(length: number, sizeAt: (list: number) => number): Uint32Array {
  const offsets = new Uint32Array(length + 1);
  for (let list = 0; list < length; list++) offsets[list + 1] = offsets[list] + sizeAt(list);
  return offsets;
}

/** Whether every list has `width` items. */
export function areEven({ offsets, length }: Lists, width: number): boolean {
  for (let list = 0; list < length; list++) if (offsets[list + 1] - offsets[list] !== width) return false;
  return true;
}

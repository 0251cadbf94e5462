// Parquet and Arrow are both decoded into vectors, so that paths, nulls and spelling are handled once.
// A vector is lent while its arrays are views of the decoders' memory, which hold only until the next decoding.
import type { TypedArray } from '../../../arrays.js';
import { halfValues } from '../../../columns/cells/stored-values.js';
import type { Texts } from '../../../kernel/parquet/cursor.js';
import { countUp } from '../../../kernel/parquet/picks.js';
import { blank, gather } from './arrays.js';

/** What stored numbers or bytes stand for. */
export type Meaning =
  | { as: 'number' | 'float16' | 'boolean' | 'text' | 'binary' | 'uuid' | 'json' | 'date' | 'int96' | 'raw' }
  /** `scale` counts the decimal places, which for a time are those of a second. */
  | { as: 'timestamp' | 'time' | 'decimal'; scale: number; littleEndian?: boolean };

interface Entries {
  length: number;
  meaning: Meaning;
  /** It is never lent, and many vectors point into it, so what is made of it is worth keeping. */
  isDictionary?: boolean;
}

export interface Numbers extends Entries {
  kind: 'numbers';
  values: TypedArray;
}

export interface Strings extends Entries, Texts {
  kind: 'strings';
}

/** A map is a list of records of a key and a value. The offsets start at 0, and end at the number of items. */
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

/** Values of rare types, already made one by one. */
export interface Objects {
  kind: 'objects';
  length: number;
  values: unknown[];
}

export type FlatStore = Numbers | Strings;
export type Store = FlatStore | Lists | Records | Objects;

export const NULL = -1;

/** Rows of one column. Row r is entry `picks[r]` of the store, or NULL; without picks it is entry r. */
export interface Vector<Kind extends Store = Store> {
  length: number;
  store: Kind;
  picks?: Int32Array;
  /** Whether a pick may be NULL. */
  hasNulls?: boolean;
}

export function vectorOf<Kind extends Store>(store: Kind): Vector<Kind> {
  return { length: store.length, store };
}

export function numbersOf(values: TypedArray, meaning: Meaning): Numbers {
  return { kind: 'numbers', length: values.length, meaning, values };
}

export function stringsOf({ bytes, offsets }: Texts, meaning: Meaning): Strings {
  return { kind: 'strings', length: offsets.length - 1, meaning, bytes, offsets };
}

export function objectsOf(values: unknown[]): Objects {
  return { kind: 'objects', length: values.length, values };
}

export const BOOLEANS: Numbers = { ...numbersOf(Uint8Array.of(0, 1), { as: 'boolean' }), isDictionary: true };

export function nulls(length: number): Vector {
  return { length, store: BOOLEANS, picks: new Int32Array(length).fill(NULL), hasNulls: true };
}

/** A flat vector that is lent, in arrays of its own. */
export function owned({ store, picks, ...rest }: Vector<FlatStore>): Vector<FlatStore> {
  const copy = () =>
    store.kind === 'numbers'
      ? { values: store.values.slice() }
      : { bytes: store.bytes.slice(), offsets: store.offsets.slice() };
  return { ...rest, store: store.isDictionary ? store : { ...store, ...copy() }, picks: picks?.slice() };
}

export function isFlat(vector: Vector): vector is Vector<FlatStore> {
  return vector.store.kind === 'numbers' || vector.store.kind === 'strings';
}

/** The given rows of a vector, with null for each NULL among them. */
export function pick<Kind extends Store>(vector: Vector<Kind>, rows: Int32Array, hasNulls = false): Vector<Kind> {
  const { store, picks: inner } = vector;
  if (inner === undefined) return { length: rows.length, store, picks: rows, hasNulls };
  const picks = gather(inner, rows);
  return { length: rows.length, store, picks, hasNulls: hasNulls || (vector.hasNulls && picks.includes(NULL)) };
}

export function evenOffsets(count: number, step: number): Uint32Array {
  return countUp(blank(Uint32Array, count + 1), 0, step);
}

export type NumberType = keyof typeof ARRAYS | 'Float16';

const ARRAYS = {
  Int8: Int8Array,
  Int16: Int16Array,
  Int32: Int32Array,
  Int64: BigInt64Array,
  Uint8: Uint8Array,
  Uint16: Uint16Array,
  Uint32: Uint32Array,
  Uint64: BigUint64Array,
  Float32: Float32Array,
  Float64: Float64Array,
};

export function isNumberType(name: string): name is NumberType {
  return name === 'Float16' || name in ARRAYS;
}

/** Aligned little-endian bytes as numbers. Only float16 is copied, since JavaScript has no array for it. */
export function numbersIn(bytes: Uint8Array, type: NumberType): TypedArray {
  const Typed = ARRAYS[type === 'Float16' ? 'Uint16' : type];
  const stored = new Typed(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / Typed.BYTES_PER_ELEMENT);
  if (type !== 'Float16') return stored;
  return gather(halfValues(), new Int32Array(stored as Uint16Array));
}

// Vectors as Parquet and Arrow are decoded into them. One is lent while its arrays are views of the decoders' memory,
// which hold only until the next decoding.
import type { TypedArray } from '../../../arrays.js';
import { halfValues } from '../../../columns/values.js';
import type { FlatStore, Vector } from '../../../columns/vector.js';
import { countUp } from '../../../kernel/parquet/picks.js';
import { blank, gather } from './arrays.js';

export * from '../../../columns/vector.js';

/** A flat vector that is lent, in arrays of its own. */
export function owned({ store, picks, ...rest }: Vector<FlatStore>): Vector<FlatStore> {
  const copy = () =>
    store.kind === 'numbers'
      ? { values: store.values.slice() }
      : { bytes: store.bytes.slice(), offsets: store.offsets.slice() };
  return { ...rest, store: store.isDictionary ? store : { ...store, ...copy() }, picks: picks?.slice() };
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

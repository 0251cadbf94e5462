import type { TypedArray } from '../../../arrays.js';
import { halfValues } from '../../../columns/values.js';
import type { FlatStore, Vector } from '../../../columns/vector.js';
import { countUp, lookUp } from '../../../kernel/parquet/picks.js';
import { blankBytes, type Scratch } from '../scratch.js';

type ArrayClass<Values> = { new (buffer: ArrayBuffer, at: number, length: number): Values; BYTES_PER_ELEMENT: number };

/** An array that the caller fills. */
export function blank<Values extends TypedArray>(Typed: ArrayClass<Values>, length: number, scratch?: Scratch): Values {
  const { buffer, byteOffset } = blankBytes(length * Typed.BYTES_PER_ELEMENT, scratch);
  return new Typed(buffer, byteOffset, length);
}

export function blankLike<Values extends TypedArray>(values: Values, length: number, scratch?: Scratch): Values {
  return blank(values.constructor as unknown as ArrayClass<Values>, length, scratch);
}

/** The array, or a longer one that begins with its first `used` values. */
export function withRoom<Values extends TypedArray>(
  values: Values,
  used: number,
  needed: number,
  scratch?: Scratch,
): Values {
  if (needed <= values.length) return values;
  const longer = blankLike(values, Math.max(needed, Math.ceil(1.5 * values.length)), scratch);
  if (used > 0) longer.set(values.subarray(0, used) as never);
  return longer;
}

/** A flat vector in arrays of its own. One that is lent is a view of the decoders' memory, until the next decoding. */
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
  return lookUp(halfValues(), new Int32Array(stored as Uint16Array), blank(Float32Array, stored.length));
}

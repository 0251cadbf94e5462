import type { TypedArray } from '../../../arrays.js';
import { lookUp } from '../../../kernel/parquet/picks.js';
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

/** The entries that the picks point to. For a null it gives NaN among floats, and NULL among picks. */
export function gather<Values extends TypedArray>(entries: Values, picks: Int32Array): Values {
  return lookUp(entries, picks, blankLike(entries, picks.length));
}

import type { TypedArray } from '../../../arrays.js';
import type { FlatStore, Vector } from '../../../columns/vector.js';
import { blankBytes, type Scratch } from '../scratch.js';

/** An array of the same kind, which the caller fills. */
export function blankLike<Values extends TypedArray>(values: Values, length: number, scratch?: Scratch): Values {
  const { buffer, byteOffset } = blankBytes(length * values.BYTES_PER_ELEMENT, scratch);
  return new (values.constructor as new (...place: [ArrayBuffer, number, number]) => Values)(
    buffer,
    byteOffset,
    length,
  );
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

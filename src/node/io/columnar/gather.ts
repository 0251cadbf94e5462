import { arrayLike, type FloatArray, isBigIntArray, type TypedArray } from '../../../arrays.js';
import { pick, wordsOf } from '../../../columns/cells/integers.js';
import { NULL } from './vector.js';

/** Picks of which none is NULL. */
export function asCodes({ buffer, byteOffset, length }: Int32Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length);
}

/** No pick may be NULL. */
export function gather(entries: TypedArray, picks: Int32Array, into?: TypedArray): TypedArray {
  return pick(entries, asCodes(picks), into);
}

/** With NaN for each NULL. */
export function gatherFloats(entries: FloatArray, picks: Int32Array): FloatArray {
  const into = arrayLike(entries, picks.length);
  for (let row = 0; row < picks.length; row++) into[row] = picks[row] === NULL ? NaN : entries[picks[row]];
  return into;
}

/** Integers as doubles, with no BigInt made. The two halves of a long one are exact, so their sum is rounded once. */
export function doublesOf(integers: TypedArray): Float64Array {
  if (!isBigIntArray(integers)) return new Float64Array(integers);
  const words = wordsOf(integers);
  const isSigned = integers instanceof BigInt64Array;
  const doubles = new Float64Array(integers.length);
  for (let row = 0; row < doubles.length; row++) {
    const high = words[2 * row + 1];
    doubles[row] = (isSigned ? high : high >>> 0) * 2 ** 32 + (words[2 * row] >>> 0);
  }
  return doubles;
}

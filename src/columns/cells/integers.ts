import type { TypedArray } from '../../arrays.js';
import { truncated } from '../../node/io/file-error.js';

function narrowestOfWords(words: Int32Array, stride: number, isSigned: boolean): Uint8Array | Int32Array | undefined {
  const count = words.length / stride;
  const bytes = new Uint8Array(count);
  let lowBits = 0;
  let strayHighBits = 0;
  for (let row = 0; row < count; row++) {
    const low = words[row * stride];
    bytes[row] = low;
    lowBits |= low;
    if (stride === 2) strayHighBits |= words[2 * row + 1] ^ (low >> 31);
  }
  if (strayHighBits !== 0 || (lowBits < 0 && !isSigned)) return undefined;
  if (lowBits >>> 8 === 0) return bytes;
  if (stride === 1) return words;
  const integers = new Int32Array(count);
  for (let row = 0; row < count; row++) integers[row] = words[2 * row];
  return integers;
}

/** A typed array of 32-bit or 64-bit integers as 8-bit or 32-bit ones, if they fit. It makes no BigInt. */
export function narrowest(values: ArrayLike<unknown>): Uint8Array | Int32Array | undefined {
  if (values instanceof Uint8Array) return values;
  if (values instanceof Int32Array) return narrowestOfWords(values, 1, true);
  if (!(values instanceof BigInt64Array || values instanceof BigUint64Array)) return undefined;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  return narrowestOfWords(words, 2, values instanceof BigInt64Array);
}

function gatherWords(entries: Int32Array, indices: Int32Array, stride: number): Int32Array {
  const words = new Int32Array(indices.length * stride);
  for (let row = 0; row < indices.length; row++) {
    words[row * stride] = entries[indices[row] * stride];
    if (stride === 2) words[2 * row + 1] = entries[2 * indices[row] + 1];
  }
  return words;
}

/** The entries of a dictionary that the indices point to. Each kind has its own loop, which keeps them all fast. */
export function gather(entries: ArrayLike<unknown>, indices: Int32Array): ArrayLike<unknown> {
  const { length } = entries;
  for (let row = 0; row < indices.length; row++) {
    if (indices[row] >>> 0 >= length) throw truncated('a value is not in its dictionary');
  }
  if (entries instanceof Uint8Array) {
    const bytes = new Uint8Array(indices.length);
    for (let row = 0; row < bytes.length; row++) bytes[row] = entries[indices[row]];
    return bytes;
  }
  if (Array.isArray(entries)) {
    const values = new Array<unknown>(indices.length);
    for (let row = 0; row < values.length; row++) values[row] = entries[indices[row]];
    return values;
  }
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: width } = entries as TypedArray;
  const words = gatherWords(new Int32Array(buffer, byteOffset, byteLength / 4), indices, width / 4);
  return new (entries.constructor as new (buffer: ArrayBufferLike) => TypedArray)(words.buffer);
}

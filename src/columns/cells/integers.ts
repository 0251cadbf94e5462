import { arrayLike, bytesIn, isBigIntArray, isBytes, isTypedArray, type TypedArray } from '../../arrays.js';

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
  if (isBytes(values)) return values;
  if (!isTypedArray(values)) return undefined;
  const kind = values[Symbol.toStringTag];
  if (kind === 'Int32Array') return narrowestOfWords(values as Int32Array, 1, true);
  return isBigIntArray(values) ? narrowestOfWords(wordsOf(values), 2, kind === 'BigInt64Array') : undefined;
}

export function wordsOf({ buffer, byteOffset, byteLength }: TypedArray): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

function pickBytes(entries: Uint8Array, indices: Uint32Array, out: Uint8Array): void {
  for (let row = 0; row < indices.length; row++) out[row] = entries[indices[row]];
}

function pickShorts(entries: Uint16Array, indices: Uint32Array, out: Uint16Array): void {
  for (let row = 0; row < indices.length; row++) out[row] = entries[indices[row]];
}

function pickWords(entries: Int32Array, indices: Uint32Array, out: Int32Array): void {
  for (let row = 0; row < indices.length; row++) out[row] = entries[indices[row]];
}

function pickPairs(entries: Int32Array, indices: Uint32Array, out: Int32Array): void {
  for (let row = 0; row < indices.length; row++) {
    out[2 * row] = entries[2 * indices[row]];
    out[2 * row + 1] = entries[2 * indices[row] + 1];
  }
}

/** The entries that the indices point to. It copies bits, with a loop for each width, so that each sees one type. */
export function pick<Values extends TypedArray>(
  entries: Values,
  indices: Uint32Array,
  out = arrayLike(entries, indices.length),
): Values {
  const width = entries.BYTES_PER_ELEMENT;
  const shortsOf = ({ buffer, byteOffset, length }: TypedArray) => new Uint16Array(buffer, byteOffset, length);
  if (width === 1) pickBytes(bytesIn(entries), indices, bytesIn(out));
  else if (width === 2) pickShorts(shortsOf(entries), indices, shortsOf(out));
  else (width === 4 ? pickWords : pickPairs)(wordsOf(entries), indices, wordsOf(out));
  return out;
}

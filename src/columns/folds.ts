// Partials store folds, so this hash is part of their format and must never change. In 64-bit arithmetic that wraps:
//
//   G = 0x9e3779b97f4a7c15, and mix is the finalizer of SplitMix64.
//   If the key's canonical text is the plain spelling of a whole number from −2^63 to 2^64 − 1, its one word is that
//   number, and its tag is −2 if it is negative, else −1. Otherwise its words are its UTF-8 bytes, eight at a time,
//   little-endian, the last filled up with zeros, and its tag is the number of bytes.
//   The empty string, and one with a lone surrogate, have the bytes that src/kernel/keys/text.ts gives them.
//   h starts as mix(seed + G) + tag × G, and for each word becomes mix(h xor word).
//   The fold is ((h >> 32) × folds) >> 32.
import { foldKeys } from '../kernel/keys/packed.js';
import { isTextColumn, type KeyColumn } from './types.js';

const ORDINALS_AT_ONCE = 4096;

/** Each row's fold, from its unit. A value that is no key is an error in the column `name`. */
export function foldsOfUnits(column: KeyColumn, name: string, folds: number, seed: number): Uint16Array {
  if (!isTextColumn(column) || !column.codes || column.offsets.length > 4 * column.length) {
    return foldKeys(column, name, folds, seed);
  }
  // Hashing a dictionary in order is quicker than fetching each row's entry, unless it is far longer than the batch.
  const { bytes, offsets, codes } = column;
  const ofEntries = foldKeys({ length: offsets.length - 1, bytes, offsets }, name, folds, seed);
  const result = new Uint16Array(column.length);
  for (let row = 0; row < result.length; row++) result[row] = ofEntries[codes[row]];
  return result;
}

/** Where each row is its own unit: the folds of the whole numbers from `first` on. */
export function foldsOfRows(first: number, count: number, folds: number, seed: number): Uint16Array {
  const result = new Uint16Array(count);
  const words = new Uint32Array(2 * Math.min(count, ORDINALS_AT_ONCE));
  let [low, high] = [first | 0, Math.floor(first / 2 ** 32)];
  for (let done = 0; done < count; done += ORDINALS_AT_ONCE) {
    const length = Math.min(ORDINALS_AT_ONCE, count - done);
    for (let row = 0; row < length; row++) {
      words[2 * row] = low;
      words[2 * row + 1] = high;
      low = (low + 1) | 0;
      if (low === 0) high++;
    }
    result.set(foldKeys(new BigUint64Array(words.buffer, 0, length), 'row', folds, seed), done);
  }
  return result;
}

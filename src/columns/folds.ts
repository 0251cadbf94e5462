// Partials store folds, so this hash is part of their format and must never change. In 64-bit arithmetic that wraps:
//
//   G = 0x9e3779b97f4a7c15, and mix is the finalizer of SplitMix64.
//   If the key's canonical text is the plain spelling of a whole number from −2^63 to 2^64 − 1, its one word is that
//   number, and its tag is −2 if it is negative, else −1. Otherwise its words are its UTF-8 bytes, eight at a time,
//   little-endian, the last filled up with zeros, and its tag is the number of bytes.
//   The empty string, and one with a lone surrogate, have the bytes that src/kernel/keys/text.ts gives them.
//   h starts as mix(seed + G) + tag × G, and for each word becomes mix(h xor word).
//   The fold is ((h >> 32) × folds) >> 32.
import { gather } from '../kernel/keys/arrays.js';
import { foldKeys, foldOrdinals } from '../kernel/keys/packed.js';
import { isTextColumn, type KeyColumn } from './types.js';

/** Each row's fold, from its unit. A value that is no key is an error in the column `name`. */
export function foldsOfUnits(column: KeyColumn, name: string, folds: number, seed: number): Uint16Array {
  if (!isTextColumn(column) || !column.codes || column.offsets.length > 4 * column.length) {
    return foldKeys(column, name, folds, seed);
  }
  // Hashing a dictionary in order is quicker than fetching each row's entry, unless it is far longer than the batch.
  const { bytes, offsets, codes } = column;
  return gather(
    foldKeys({ length: offsets.length - 1, bytes, offsets }, name, folds, seed),
    codes.subarray(0, column.length),
  );
}

/** The folds of the whole numbers from `first` on, for rows that go by their place. See partial/row-folds.ts. */
export function foldsOfRows(first: number, count: number, folds: number, seed: number): Uint16Array {
  return foldOrdinals(first, count, folds, seed);
}

// Partials store folds, so this hash is part of their format and must never change. In 64-bit arithmetic that wraps:
//
//   G = 0x9e3779b97f4a7c15, and mix is the finalizer of SplitMix64.
//   If the key's canonical text is the plain spelling of a whole number from −2^63 to 2^64 − 1, its one word is that
//   number, and its tag is −2 if it is negative, else −1. Otherwise its words are its UTF-8 bytes, eight at a time,
//   little-endian, the last filled up with zeros, and its tag is the number of bytes.
//   The empty string, and one with a lone surrogate, have the bytes that ./text.ts gives them.
//   h starts as mix(seed + G) + tag × G, and for each word becomes mix(h xor word).
//   The fold is ((h >> 32) × folds) >> 32.

import { gather } from '../passes.js';
import type { Keys } from './column.js';
import { eachPacked, keyKernel } from './packed.js';

/** Each row's fold, from its unit. */
export function unitFolds(units: Keys, folds: number, seed: number): Uint16Array {
  const { length, store, picks } = units;
  // Hashing a dictionary in order is quicker than fetching each row's entry, unless it is far longer than the batch.
  if (picks && store.bytes && store.length < 4 * length)
    return gather(unitFolds({ length: store.length, store }, folds, seed), picks);
  const result = new Uint16Array(length);
  eachPacked(units, (kernel, { start, count }, row) => {
    const out = kernel.allocate(2 * count);
    kernel.wasm.foldKeys(start, count, seed, folds, out);
    kernel.read(out, result.subarray(row, row + count));
  });
  return result;
}

/** The folds of the whole numbers from `first` on, for rows that go by their place. */
export function rowFolds(first: number, count: number, folds: number, seed: number): Uint16Array {
  return keyKernel.fill(new Uint16Array(count), (window, out) =>
    window.wasm.foldOrdinals(first + window.from, window.count, seed, folds, out),
  );
}

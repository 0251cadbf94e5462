// Partials store folds, so this hash is part of their format and must never change. In 64-bit arithmetic that wraps:
//
//   G = 0x9e3779b97f4a7c15, and mix is the finalizer of SplitMix64.
//   If the key's canonical text is the plain spelling of a whole number from −2^63 to 2^64 − 1, its one word is that
//   number, and its tag is −2 if it is negative, else −1. Otherwise its words are its UTF-8 bytes, eight at a time,
//   little-endian, the last filled up with zeros, and its tag is the number of bytes.
//   The empty string, and one with a lone surrogate, have the bytes that ./text.ts gives them.
//   h starts as mix(seed + G) + tag × G, and for each word becomes mix(h xor word).
//   The fold is ((h >> 32) × folds) >> 32.

import { gather } from './arrays.js';
import type { Keys } from './column.js';
import { after, FREE, withKernel } from './kernel.js';
import { eachPacked } from './packed.js';

const ROWS_AT_ONCE = 2 ** 14;

/** Each row's fold, from its unit. */
export function unitFolds(units: Keys, folds: number, seed: number): Uint16Array {
  const { length, store, picks } = units;
  // Hashing a dictionary in order is quicker than fetching each row's entry, unless it is far longer than the batch.
  if (picks && store.bytes && store.length < 4 * length)
    return gather(unitFolds({ length: store.length, store }, folds, seed), picks);
  const result = new Uint16Array(length);
  eachPacked(units, (kernel, { row, count }, end) => {
    // There is room for the folds, since the unpacked window lay here and was larger.
    const out = after(end, 0);
    kernel.wasm.foldKeys(FREE, count, seed, folds, out);
    kernel.read(out, result.subarray(row, row + count));
  });
  return result;
}

/** The folds of the whole numbers from `first` on, for rows that go by their place. */
export function rowFolds(first: number, count: number, folds: number, seed: number): Uint16Array {
  return withKernel((kernel) => {
    const result = new Uint16Array(count);
    kernel.reach(FREE + 2 * ROWS_AT_ONCE);
    for (let done = 0; done < count; done += ROWS_AT_ONCE) {
      const length = Math.min(ROWS_AT_ONCE, count - done);
      kernel.wasm.foldOrdinals(first + done, length, seed, folds, FREE);
      kernel.read(FREE, result.subarray(done, done + length));
    }
    return result;
  });
}

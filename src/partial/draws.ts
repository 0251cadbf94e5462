// Repeatable random numbers. Each is a hash of its own number, so a stream of them can start anywhere.
import type { FloatArray } from '../arrays.js';

/** The finalizer of MurmurHash3, on the low 32 bits. */
export function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** The number of a stream's first draw: 52 bits of two hashes, which leaves a float room to count on. */
export function toStream(low: number, high: number): number {
  return (low >>> 0) + (high >>> 12) * 2 ** 32;
}

/** Above 0 and below 1. */
export function drawUniform(number: number, seed: number): number {
  const high = mix((number / 2 ** 32) ^ mix(seed + 1));
  return ((mix(mix(number ^ high) + high) >>> 0) + 0.5) / 2 ** 32;
}

export interface Shares {
  /** The source row of each share. Each row's first share is at the row's own place. */
  rows: Uint32Array;
  folds: Uint16Array;
  repeats: Float64Array;
}

/** From 16 rows for each fold, the normal law stands in for the binomial one. That takes two draws for each fold. */
export function isMany(times: number, folds: number): boolean {
  return times >= 16 * folds;
}

/** A multinomial draw as one binomial after another, with normal numbers by Box and Muller (1958). */
function drawMany(counts: Float64Array, first: number, repeats: number, seed: number): void {
  const uniform = (index: number): number => drawUniform(first + index, seed);
  for (let fold = 0, left = repeats; fold < counts.length; left -= counts[fold++]) {
    const share = 1 / (counts.length - fold);
    const normal = Math.sqrt(-2 * Math.log(uniform(2 * fold))) * Math.cos(2 * Math.PI * uniform(2 * fold + 1));
    const drawn = Math.round(left * share + normal * Math.sqrt(left * share * (1 - share)));
    counts[fold] = Math.max(0, Math.min(left, drawn));
  }
}

/** Shares each row's repeats among the folds, as if they came one by one. `starts` numbers each row's first draw. */
export function spreadRepeats(given: FloatArray, starts: Float64Array, foldCount: number, seed: number): Shares {
  let most = 0;
  for (const times of given) most += Math.min(times, foldCount);
  const [rows, folds, repeats] = [new Uint32Array(most), new Uint16Array(most), new Float64Array(most)];
  const counts = new Float64Array(foldCount);
  /** The folds that the row at hand has a share in. */
  const drawn = new Uint16Array(foldCount);
  let end = given.length;
  for (let row = 0; row < given.length; row++) {
    let found = 0;
    if (isMany(given[row], foldCount)) {
      drawMany(counts, starts[row], given[row], seed);
      for (let fold = 0; fold < foldCount; fold++) if (counts[fold] > 0) drawn[found++] = fold;
    } else {
      for (let draw = 0; draw < given[row]; draw++) {
        const fold = Math.floor(drawUniform(starts[row] + draw, seed) * foldCount);
        if (counts[fold]++ === 0) drawn[found++] = fold;
      }
    }
    for (let at = 0; at < found; at++) {
      const share = at === 0 ? row : end++;
      rows[share] = row;
      folds[share] = drawn[at];
      repeats[share] = counts[drawn[at]];
      counts[drawn[at]] = 0;
    }
  }
  return { rows: rows.subarray(0, end), folds: folds.slice(0, end), repeats: repeats.slice(0, end) };
}

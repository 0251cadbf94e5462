// Where each row is its own unit, a row that stands for many is shared among the folds as if they came one by one.
import { foldsOfRows } from '../columns/folds.js';

/** From this many rows for each fold, the normal law stands in for the binomial one. */
const MANY = 16;
const WINDOW_ROWS = 2 ** 12;
/** The most folds that a hash can tell apart, which makes it a source of uniform numbers. */
const UNIFORM_STEPS = 2 ** 16;

export interface Shares {
  /** The row that each is a share of. They begin with one of each row, in order, so a fault is first found at its own row. */
  rows: Uint32Array;
  folds: Uint16Array;
  repeats: Float64Array;
}

/** A multinomial draw as one binomial after another, with normal numbers by Box and Muller (1958). */
function drawMany(counts: Float64Array, first: number, repeats: number, seed: number): void {
  const steps = foldsOfRows(first, 2 * counts.length, UNIFORM_STEPS, seed);
  const uniform = (index: number): number => (steps[index] + 0.5) / UNIFORM_STEPS;
  for (let fold = 0, left = repeats; fold < counts.length; left -= counts[fold++]) {
    const share = 1 / (counts.length - fold);
    const normal = Math.sqrt(-2 * Math.log(uniform(2 * fold))) * Math.cos(2 * Math.PI * uniform(2 * fold + 1));
    const drawn = Math.round(left * share + normal * Math.sqrt(left * share * (1 - share)));
    counts[fold] = Math.max(0, Math.min(left, drawn));
  }
}

/** `first` is the number of the first of the rows that these stand for. */
export function spreadRepeats(given: Float64Array, first: number, foldCount: number, seed: number): Shares {
  const most = given.reduce((sum, times) => sum + Math.min(times, foldCount), 0);
  const [rows, folds, repeats] = [new Uint32Array(most), new Uint16Array(most), new Float64Array(most)];
  const counts = new Float64Array(foldCount);
  const allFolds = Uint16Array.from(counts.keys());
  let window: Uint16Array = new Uint16Array(0);
  let [windowStart, end] = [first, given.length];
  for (let row = 0, number = first; row < given.length; number += given[row++]) {
    const times = given[row];
    let [drawn, from, to]: [Uint16Array, number, number] = [allFolds, 0, foldCount];
    if (times >= MANY * foldCount) {
      drawMany(counts, number, times, seed);
    } else {
      if (number + times > windowStart + window.length) {
        window = foldsOfRows(number, Math.max(times, WINDOW_ROWS), foldCount, seed);
        windowStart = number;
      }
      [drawn, from, to] = [window, number - windowStart, number - windowStart + times];
      for (let at = from; at < to; at++) counts[drawn[at]]++;
    }
    for (let at = from, isFirst = true; at < to; at++) {
      const fold = drawn[at];
      if (counts[fold] === 0) continue;
      const share = isFirst ? row : end++;
      rows[share] = row;
      folds[share] = fold;
      repeats[share] = counts[fold];
      counts[fold] = 0;
      isFirst = false;
    }
  }
  return { rows: rows.subarray(0, end), folds: folds.slice(0, end), repeats: repeats.slice(0, end) };
}

// Cuts numbers into ranges of about equal weight, at edges that read well.
import { shortestFloat32 } from '../columns/number-text.js';
import { DAY } from '../columns/time/time.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { joinSketches, NO_SKETCH, type Sketch, sketchOfRows } from '../state/sketch-bins.js';
import type { Work } from '../work.js';
import { bundle } from './blocks.js';

/** A sketch is the same in any order of the rows. With this many bins, it places a percentile closely. */
const SKETCH_BINS = 4096;
const SORTED_ROWS = 2 ** 20;
const MOST_RANGES = 100;

export interface Ranges {
  /** Range r starts at `edges[r - 1]`. */
  edges: number[];
  weights: number[];
  /** Set where each range holds one number. */
  values?: number[];
}

export function total(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** One sketch of all the pieces, which may be more than memory holds at once. */
export function* sketchAll(pieces: Iterable<ScoreRows>): Work<Sketch> {
  let sketch = NO_SKETCH;
  for (const some of bundle(pieces, SORTED_ROWS, ({ scores }) => scores.length))
    sketch = joinSketches(sketch, yield* sketchOfRows(some, SKETCH_BINS), SKETCH_BINS);
  return sketch;
}

/** The indexes of the ascending values that start each of up to `parts` shares of the weight. The first is 0. */
export function findQuantiles(weights: readonly number[], parts: number): number[] {
  const all = total(weights);
  const starts: number[] = [];
  let [before, lastPart] = [0, -1];
  for (const [index, weight] of weights.entries()) {
    // A value goes by the middle of its weight, so that a very common one has a share to itself.
    const part = Math.floor((parts * (before + weight / 2)) / all + 1e-9);
    if (part > lastPart) starts.push(index);
    [before, lastPart] = [before + weight, Math.max(part, lastPart)];
  }
  return starts;
}

/** The roundest number that is nearer to `value` than to its neighbours. */
function roundBetween(before: number, value: number, after: number, isTime: boolean): number {
  const [low, high] = [before, after].map((next) => (Number.isFinite(next) ? next / 2 + value / 2 : value));
  const timeSteps = [DAY, 3600, 600, 60, 1].map((step) => Math.round(value / step) * step);
  const decimals = Array.from({ length: 15 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return (isTime ? timeSteps : [0, ...decimals]).find((round) => round > low && round <= high) ?? value;
}

/** The sketch has its numbers as the scores of negative rows. `isSingle` says that they were in single precision. */
export function cutRanges({ scores, negatives, level }: Sketch, isSingle: boolean, isTime: boolean): Ranges {
  const values = Array.from(scores, (value) => (isSingle ? shortestFloat32(value) : value)).reverse();
  const weights = [...negatives].reverse();
  if (values.length <= MOST_RANGES && level === 0) return { edges: values.slice(1), weights, values };
  const starts = findQuantiles(weights, MOST_RANGES);
  const lowest = starts.map((start) => values[start]);
  return {
    edges: lowest.slice(1).map((value, at) => roundBetween(lowest[at], value, lowest[at + 2], isTime)),
    weights: starts.map((start, at) => total(weights.slice(start, starts[at + 1]))),
  };
}

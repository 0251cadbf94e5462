// Cuts numbers into ranges of about equal weight, at edges that read well.
import type { FloatArray } from '../arrays.js';
import { DAY } from '../columns/time/time.js';
import { joinSketches, NO_SKETCH, type Sketch, sketchOfRows } from '../state/sketch-bins.js';
import type { Work } from '../work.js';

/** A sketch is the same in any order of the rows. With this many bins, it places a percentile closely. */
const SKETCH_BINS = 4096;
const SORTED_ROWS = 2 ** 20;

export interface Weighted {
  scores: FloatArray;
  positives: Uint8Array;
  weights?: FloatArray;
}

/** One sketch of all the pieces, which may be more than memory holds at once. */
export function* sketchAll(pieces: Iterable<Weighted>): Work<Sketch> {
  let sketch = NO_SKETCH;
  let [waiting, rows]: [Weighted[], number] = [[], 0];
  function* settle(): Work {
    if (rows > 0) sketch = joinSketches(sketch, yield* sketchOfRows(waiting, SKETCH_BINS), SKETCH_BINS);
    [waiting, rows] = [[], 0];
  }
  for (const piece of pieces) {
    if (piece.scores.length > 0) waiting.push(piece);
    rows += piece.scores.length;
    if (rows >= SORTED_ROWS) yield* settle();
  }
  yield* settle();
  return sketch;
}

/** The indexes of the ascending values that start each of up to `parts` shares of the weight. The first is 0. */
export function findQuantiles(weights: readonly number[], parts: number): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const starts: number[] = [];
  let [before, lastPart] = [0, -1];
  for (const [index, weight] of weights.entries()) {
    // A value goes by the middle of its weight, so that a very common one has a share to itself.
    const part = Math.floor((parts * (before + weight / 2)) / total + 1e-9);
    if (part > lastPart) starts.push(index);
    [before, lastPart] = [before + weight, Math.max(part, lastPart)];
  }
  return starts;
}

/** The roundest number from `low` to `high`, and of those the nearest to `value`. */
function roundWithin(value: number, low: number, high: number, isTime: boolean): number {
  const timeSteps = [DAY, 3600, 600, 60, 1].map((step) => Math.round(value / step) * step);
  const decimals = Array.from({ length: 15 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return (isTime ? timeSteps : [0, ...decimals]).find((round) => round > low && round <= high) ?? value;
}

/** Edges at about the given ascending values but the first. Each stays nearer to its own value than to the next ones. */
export function roundEdges(starts: readonly number[], isTime: boolean): number[] {
  return starts.slice(1).map((start, index) => {
    const low = Number.isFinite(starts[index]) ? starts[index] / 2 + start / 2 : start;
    const high = Number.isFinite(starts[index + 2]) ? start / 2 + starts[index + 2] / 2 : start;
    return roundWithin(start, low, high, isTime);
  });
}

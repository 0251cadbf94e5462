import { countRows, type ScoreRows } from '../kernel/sort/layout.js';
import { momentsOf, NO_MOMENTS } from '../kernel/sums/moments.js';
import type { AucInterval, AucTest } from '../results.js';
import type { Points } from '../sweep/curves.js';
import { joinPlacements, type Placements, placement } from '../sweep/placements.js';
import type { Work } from '../work.js';
import { criticalValue, upperTail } from './normal.js';
import { SEARCH_LANES, StepSearch } from './step-search.js';

const DEFAULT_LEVEL = 0.95;
const BLOCK_ROWS = 65536;

function varianceOf(both: Placements): number {
  return both.reduce((sum, { squares, weight }) => sum + squares / (weight - 1) / weight, 0);
}

export function aucInterval(value: number, both: Placements, level = DEFAULT_LEVEL): AucInterval {
  const variance = Number.isNaN(value) ? Number.NaN : varianceOf(both);
  const margin = criticalValue(level) * Math.sqrt(variance);
  return { value, variance, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
}

/** Each row's placement, in row order, given all of the model's points. */
export function* placeRows(chunks: readonly ScoreRows[], [thresholds, fp, tp]: Points): Work<Float64Array> {
  const placed = new Float64Array(countRows(chunks));
  const steps = new StepSearch(thresholds);
  const others = [tp, fp];
  let at = 0;
  for (const { scores, positives } of chunks) {
    for (let row = 0; row < scores.length; row++) {
      if (row % SEARCH_LANES === 0) steps.search(scores.subarray(row, row + SEARCH_LANES));
      const step = steps.found[row % SEARCH_LANES];
      const other = others[positives[row]];
      placed[at++] = placement(step > 0 ? other[step - 1] : 0, other[step], other[other.length - 1]);
      if (at % BLOCK_ROWS === 0) yield 0;
    }
  }
  return placed;
}

/** The paired test. Its variance is that of the rows' changes in placement, so no covariance has to cancel. */
export function pairedTest(
  difference: number,
  chunks: readonly ScoreRows[],
  [baseline, candidate]: Float64Array[],
  level = DEFAULT_LEVEL,
): AucTest {
  let both: Placements = [NO_MOMENTS, NO_MOMENTS];
  let at = 0;
  for (const { positives } of chunks) {
    for (let from = 0; from < positives.length; from += BLOCK_ROWS) {
      const isPositive = new Float64Array(positives.subarray(from, from + BLOCK_ROWS));
      const changes = isPositive.map((_, row) => candidate[at + row] - baseline[at + row]);
      both = joinPlacements(both, [
        momentsOf(
          changes,
          isPositive.map((label) => 1 - label),
        ),
        momentsOf(changes, isPositive),
      ]);
      at += changes.length;
    }
  }
  if (difference === 0 && both.every(({ squares }) => squares === 0))
    return { difference, z: 0, pValue: 1, low: 0, high: 0 };
  const error = Math.sqrt(varianceOf(both));
  const z = difference / error;
  const margin = criticalValue(level) * error;
  return {
    difference,
    z,
    pValue: Number.isNaN(z) ? z : 2 * upperTail(Math.abs(z)),
    low: difference - margin,
    high: difference + margin,
  };
}

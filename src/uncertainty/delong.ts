// DeLong, DeLong and Clarke-Pearson (1988), "Comparing the areas under two or more correlated receiver operating
// characteristic curves: a nonparametric approach", Biometrics 44(3). The placements come from a sort, not from pairs.

import { measurePlaces, type PairedRows } from '../kernel/order/places.js';
import type { Moments } from '../kernel/sums/moments.js';
import type { AucInterval, AucTest } from '../results.js';
import type { Placements } from '../sweep/readers.js';
import type { Work } from '../work.js';
import { criticalValue, upperTail } from './normal.js';

const DEFAULT_LEVEL = 0.95;

/**
 * The paired test's peak working memory, besides its input. With `repeats`, a row takes 8 bytes for its place, a record
 * of 20 and, at worst, as much again to sort it. Without, it takes 28 at worst, and mostly 12 or 16.
 */
export const PAIRED_ROW_BYTES = 8 + 2 * 20;

function findVariance(both: Moments[]): number {
  return both.reduce((sum, { squares, weight }) => sum + squares / (weight - 1) / weight, 0);
}

/** A sample without variance does not show that there is none, so it has no ends. */
export function aucInterval(value: number, both: Placements, level = DEFAULT_LEVEL): AucInterval {
  const variance = Number.isNaN(value) ? Number.NaN : findVariance(both);
  const margin = criticalValue(level) * (Math.sqrt(variance) || Number.NaN);
  return { value, variance, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
}

/**
 * The paired test of candidate − baseline. Its variance is that of the rows' changes in placement, so no covariance
 * has to cancel. A difference with no variance has no test.
 */
export function* pairedTest(rows: PairedRows, level = DEFAULT_LEVEL): Work<AucTest> {
  const { twicePairs, changes } = yield* measurePlaces(rows);
  const allPairs = Number(2n * BigInt(changes[0].weight) * BigInt(changes[1].weight));
  const difference = Number(twicePairs[1]) / allPairs - Number(twicePairs[0]) / allPairs;
  if (difference === 0 && changes.every(({ squares }) => squares === 0))
    return { difference, z: 0, pValue: 1, low: Number.NaN, high: Number.NaN };
  // A placement is a place over twice the other class's rows.
  const both = changes.map((own, label) => ({ ...own, squares: own.squares / (2 * changes[1 - label].weight) ** 2 }));
  const error = Math.sqrt(findVariance(both)) || Number.NaN;
  const z = difference / error;
  const margin = criticalValue(level) * error;
  return {
    difference,
    z,
    pValue: 2 * upperTail(Math.abs(z)),
    low: difference - margin,
    high: difference + margin,
  };
}

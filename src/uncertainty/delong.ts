// DeLong, DeLong and Clarke-Pearson (1988), "Comparing the areas under two or more correlated receiver operating
// characteristic curves: a nonparametric approach", Biometrics 44(3). The placements come from a sort, not from pairs.

import { type PairedRows, visitPlaceChanges } from '../kernel/order/places.js';
import { computeMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import type { AucInterval, AucTest } from '../results.js';
import { joinPlacements, type Placements } from '../sweep/readers.js';
import { sweepRows } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { criticalValue, upperTail } from './normal.js';

const DEFAULT_LEVEL = 0.95;

/**
 * The paired test's peak working memory, besides its input. With `repeats`, a row takes 16 bytes to find an AUC, 8 for
 * its change, a record of 20 and, at worst, as much again to sort it. Without, it takes 40 at worst and mostly 28.
 */
export const PAIRED_ROW_BYTES = 16 + 8 + 2 * 20;

function findVariance(both: Moments[]): number {
  return both.reduce((sum, { squares, weight }) => sum + squares / (weight - 1) / weight, 0);
}

/** A sample without variance does not show that there is none, so it has no ends. */
export function aucInterval(value: number, both: Placements, level = DEFAULT_LEVEL): AucInterval {
  const variance = Number.isNaN(value) ? Number.NaN : findVariance(both);
  const margin = criticalValue(level) * (Math.sqrt(variance) || Number.NaN);
  return { value, variance, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
}

/** The moments of the changes in place of the negative rows and of the positive ones. */
function* measureChanges(rows: PairedRows): Work<Placements> {
  const { positives, repeats } = rows;
  let both: Placements = [NO_MOMENTS, NO_MOMENTS];
  let weights: Float64Array[] | undefined;
  yield* visitPlaceChanges(rows, (changes, first) => {
    // No block is longer than the first.
    weights ??= [new Float64Array(changes.length), new Float64Array(changes.length)];
    const [ofNegatives, ofPositives] = weights;
    for (let row = 0; row < changes.length; row++) {
      const weight = repeats ? repeats[first + row] : 1;
      ofPositives[row] = weight * positives[first + row];
      ofNegatives[row] = weight - ofPositives[row];
    }
    both = joinPlacements(both, [computeMoments(changes, ofNegatives), computeMoments(changes, ofPositives)]);
  });
  return both;
}

/**
 * The paired test of candidate − baseline. Its variance is that of the rows' changes in placement, so no covariance
 * has to cancel. A difference with no variance has no test.
 */
export function* pairedTest(rows: PairedRows, level = DEFAULT_LEVEL): Work<AucTest> {
  const aucs: number[] = [];
  for (const scores of [rows.baseline, rows.candidate]) {
    const chunks = [{ scores, positives: rows.positives, weights: rows.repeats }];
    aucs.push((yield* sweepRows(chunks, { queries: [], options: {}, weighted: false })).auc);
  }
  const difference = aucs[1] - aucs[0];
  const changes = yield* measureChanges(rows);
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

import type { ClassWeights } from '../kernel/sort/layout.js';
import type { OperatingPoint } from '../results.js';
import { fScore } from './f-score.js';
import { exceeds } from './limits.js';
import { fpAbove, type SweepReader, sumReader, tpAbove } from './reader.js';

export const precisionSum = sumReader((_steps, _parameter, { bins }) => bins.precisionSum());

/** The same for the negative class, whose rows are ranked from the lowest score up. */
export const negativePrecisionSum = sumReader((steps, _parameter, { totals }) => {
  let sum = 0;
  for (let step = 0; step < steps.count; step++) {
    const own = steps.negatives[step];
    const hits = Math.max(own, totals.negative - fpAbove(steps, step));
    if (own > 0) sum += own * (hits / (hits + Math.max(steps.positives[step], totals.positive - tpAbove(steps, step))));
  }
  return sum;
});

/** The area under the ROC curve up to a false positive rate. */
export const partialArea = sumReader((steps, maxFpr, { totals }) => {
  let area = 0;
  for (let step = 0; step < steps.count; step++) {
    const room = maxFpr - fpAbove(steps, step) / totals.negative;
    if (!(room > 0)) break;
    const width = steps.negatives[step] / totals.negative;
    const taken = Math.min(width, room);
    if (taken > 0)
      area += (taken * (tpAbove(steps, step) + (steps.positives[step] / 2) * (taken / width))) / totals.positive;
  }
  return area;
});

/** The mean number of a tie's `hits` that fall in the first k places, over all orders of its rows. */
function hitsWithin(k: number, rowsAbove: number, rows: number, hits: number): number {
  return (hits * Math.max(0, Math.min(rows, k - rowsAbove))) / rows;
}

export const topHits = sumReader((steps, k) => {
  let hits = 0;
  for (let step = 0; step < steps.count; step++) {
    const rowsAbove = fpAbove(steps, step) + tpAbove(steps, step);
    if (rowsAbove >= k) break;
    hits += hitsWithin(k, rowsAbove, steps.negatives[step] + steps.positives[step], steps.positives[step]);
  }
  return hits;
});

/** The best value of any threshold, and the highest threshold that reaches it. Flagging nothing scores 0. */
function bestPoint(
  valueAt: (fp: number, tp: number, totals: ClassWeights, parameter: number) => number,
): SweepReader<OperatingPoint> {
  return {
    read({ count, scores, fp, tp }, parameter, { totals }) {
      const best = { value: 0, threshold: Infinity };
      for (let step = 0; step < count; step++) {
        // Rounding can take a running sum of weights just past its total.
        const value = valueAt(
          Math.min(fp[step], totals.negative),
          Math.min(tp[step], totals.positive),
          totals,
          parameter,
        );
        if (exceeds(value, best.value)) {
          best.value = value;
          best.threshold = scores[step];
        }
      }
      return best;
    },
    join: (above, below) => (exceeds(below.value, above.value) ? below : above),
  };
}

export const widestGap = bestPoint((fp, tp, totals) => Math.abs(tp / totals.positive - fp / totals.negative));
export const recallAtFpr = bestPoint((fp, tp, totals, fpr) =>
  exceeds(fp / totals.negative, fpr) ? 0 : tp / totals.positive,
);
export const recallAtPrecision = bestPoint((fp, tp, totals, precision) =>
  exceeds(precision, tp / (tp + fp)) ? 0 : tp / totals.positive,
);
export const bestFBeta = bestPoint((fp, tp, totals, beta) => fScore(tp, fp, totals.positive - tp, beta));
export const precisionAtRecall = bestPoint((fp, tp, totals, recall) =>
  exceeds(recall, tp / totals.positive) ? 0 : tp / (tp + fp),
);

/** The highest threshold that reaches a recall above 0, which has the fewest false positives. */
export const fprAtRecall: SweepReader<OperatingPoint | undefined> = {
  read({ count, scores, fp, tp }, recall, { totals }) {
    const fallsShort = (step: number): boolean => exceeds(recall, tp[step] / totals.positive);
    if (fallsShort(count - 1)) return undefined;
    let step = 0;
    while (fallsShort(step)) step++;
    return { value: Math.min(1, fp[step] / totals.negative), threshold: scores[step] };
  },
  join: (above, below) => above ?? below,
};

/** A threshold, with what its false positives cost and what its true positives save, per unit of weight. */
export interface CostPoint {
  threshold: number;
  spent: number;
  saved: number;
}

const FLAG_NOTHING: CostPoint = { threshold: Infinity, spent: 0, saved: 0 };

/** The first, unless the second costs less. Nothing is subtracted, so rounding cannot part two equal costs. */
function cheaper(first: CostPoint, second: CostPoint): CostPoint {
  return exceeds(second.saved + first.spent, first.saved + second.spent) ? second : first;
}

export const cheapestPoint: SweepReader<CostPoint> = {
  read({ count, scores, positives, fp, tp }, _parameter, { totals, options }) {
    const { falsePositiveCost = 1, falseNegativeCost = 1 } = options;
    const total = totals.negative + totals.positive;
    let best = FLAG_NOTHING;
    for (let step = 0; step < count; step++) {
      if (positives[step] === 0) continue;
      const [spent, saved] = [falsePositiveCost * (fp[step] / total), falseNegativeCost * (tp[step] / total)];
      best = cheaper(best, { threshold: scores[step], spent, saved });
    }
    return best;
  },
  join: cheaper,
};

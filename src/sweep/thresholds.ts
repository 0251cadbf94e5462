// The readers that pick one threshold.
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { OperatingPoint } from '../results.js';
import { exceeds, type SweepReader, sumWeights } from './reader.js';

/** (1 + β²) TP / ((1 + β²) TP + β² FN + FP) */
export function fScore(tp: number, fp: number, fn: number, beta: number): number {
  const square = beta * beta;
  return ((1 + square) * tp) / ((1 + square) * tp + square * fn + fp);
}

type PointValue = (fp: number, tp: number, totals: ClassWeights, parameter: number) => number;

/** The best value of any threshold, and the highest threshold that reaches it. Flagging nothing scores 0. */
function bestPoint(valueAt: PointValue): SweepReader<OperatingPoint> {
  return {
    read({ count, scores, fp, tp }, { parameter, totals }) {
      const { negative, positive } = totals;
      let best = { value: 0, threshold: Infinity };
      for (let step = 0; step < count; step++) {
        // Rounding can take a running sum of weights just past its total.
        const value = valueAt(Math.min(fp[step], negative), Math.min(tp[step], positive), totals, parameter);
        if (exceeds(value, best.value)) best = { value, threshold: scores[step] };
      }
      return best;
    },
    join: (above, below) => (exceeds(below.value, above.value) ? below : above),
  };
}

/** The highest threshold that meets a condition which all lower ones meet too, with its false positive rate. */
function firstPoint(meets: (...point: Parameters<PointValue>) => boolean): SweepReader<OperatingPoint | undefined> {
  return {
    read({ count, scores, fp, tp }, { parameter, totals }) {
      if (!meets(fp[count - 1], tp[count - 1], totals, parameter)) return undefined;
      let step = 0;
      while (!meets(fp[step], tp[step], totals, parameter)) step++;
      return { value: Math.min(1, fp[step] / totals.negative), threshold: scores[step] };
    },
    join: (above, below) => above ?? below,
  };
}

/** A threshold, with what its false positives cost and what its true positives save, per unit of weight. */
export type CostPoint = Record<'threshold' | 'spent' | 'saved', number>;

/** The first, unless the second costs less. Nothing is subtracted, so rounding cannot part two equal costs. */
function cheaper(first: CostPoint, second: CostPoint): CostPoint {
  return exceeds(second.saved + first.spent, first.saved + second.spent) ? second : first;
}

const cheapestPoint: SweepReader<CostPoint> = {
  read({ count, scores, positives, fp, tp }, { totals, options: { falsePositiveCost = 1, falseNegativeCost = 1 } }) {
    const total = sumWeights(totals);
    let best = { threshold: Infinity, spent: 0, saved: 0 };
    for (let step = 0; step < count; step++) {
      if (positives[step] === 0) continue;
      const [spent, saved] = [falsePositiveCost * (fp[step] / total), falseNegativeCost * (tp[step] / total)];
      best = cheaper(best, { threshold: scores[step], spent, saved });
    }
    return best;
  },
  join: cheaper,
};

export const thresholdReaders = {
  widestGap: bestPoint((fp, tp, { negative, positive }) => Math.abs(tp / positive - fp / negative)),
  recallAtFpr: bestPoint((fp, tp, { negative, positive }, fpr) => (exceeds(fp / negative, fpr) ? 0 : tp / positive)),
  recallAtPrecision: bestPoint((fp, tp, { positive }, least) => (exceeds(least, tp / (tp + fp)) ? 0 : tp / positive)),
  precisionAtRecall: bestPoint((fp, tp, { positive }, least) => (exceeds(least, tp / positive) ? 0 : tp / (tp + fp))),
  bestFBeta: bestPoint((fp, tp, { positive }, beta) => fScore(tp, fp, positive - tp, beta)),
  fprAtRecall: firstPoint((_fp, tp, { positive }, least) => !exceeds(least, tp / positive)),
  // The median is the mean of these two: the first with half the weight at or above it, and the first with more.
  upperMiddle: firstPoint((fp, tp, totals) => !exceeds(sumWeights(totals) / 2, fp + tp)),
  lowerMiddle: firstPoint((fp, tp, totals) => exceeds(fp + tp, sumWeights(totals) / 2)),
  cheapestPoint,
};

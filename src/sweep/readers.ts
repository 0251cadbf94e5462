// What a reader of the sweep is, and those that add something up or pick one threshold.
import type { Bins } from '../kernel/sort/bins.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Steps } from '../kernel/sort/sorter.js';
import { computeMoments, joinMoments, type Moments } from '../kernel/sums/moments.js';
import type { MetricOptions } from '../options/types.js';
import type { OperatingPoint } from '../results.js';

export interface ReaderContext {
  /** These two are the query's. */
  parameter: number;
  edges: readonly number[];
  totals: ClassWeights;
  options: MetricOptions;
  bins: Bins;
}

/** Reads one thing off a sweep. Findings are plain data and can be joined, so workers can each sweep a range of scores. */
export interface SweepReader<Finding> {
  read(steps: Steps, context: ReaderContext): Finding;
  /** May reuse `above`. */
  join(above: Finding, below: Finding, parameter?: number): Finding;
}

const fpAbove = (steps: Steps, step: number): number => (step > 0 ? steps.fp[step - 1] : steps.fpBefore);
const tpAbove = (steps: Steps, step: number): number => (step > 0 ? steps.tp[step - 1] : steps.tpBefore);
export const sumWeights = ({ negative, positive }: ClassWeights): number => negative + positive;

// Scaling every weight changes how their sums are rounded, and must change no metric. So two rates this close are equal.
const TOLERANCE = 1e-12;

/** Whether a rate is above a limit by more than rounding. Neither is negative. */
export function exceeds(rate: number, limit: number): boolean {
  return rate > limit * (1 + TOLERANCE);
}

/** Which of some equal parts of 0 to 1 a share is in. An edge belongs to the part above it, and 1 to the last. */
export function findPart(share: number, parts: number): number {
  return Math.min(parts - 1, Math.floor((share + TOLERANCE) * parts));
}

/* @__NO_SIDE_EFFECTS__ */
function sumReader(read: SweepReader<number>['read']): SweepReader<number> {
  return { read, join: (above, below) => above + below };
}

/** Σ positive weight × the precision at its score. */
const precisionSum = sumReader((_steps, { bins }) => bins.precisionSum());

/** The same for the negative class, whose rows are ranked from the lowest score up. */
const negativePrecisionSum = sumReader((steps, { totals }) => {
  let sum = 0;
  for (let step = 0; step < steps.count; step++) {
    const own = steps.negatives[step];
    const hits = Math.max(own, totals.negative - fpAbove(steps, step));
    if (own > 0) sum += own * (hits / (hits + Math.max(steps.positives[step], totals.positive - tpAbove(steps, step))));
  }
  return sum;
});

/** The area under the ROC curve up to a false positive rate. */
export const partialArea = sumReader((steps, { parameter: maxFpr, totals }) => {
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

/** The positives in the first k places. A tie across the last place counts its mean over all orders of its rows. */
const topHits = sumReader((steps, { parameter: k }) => {
  let hits = 0;
  for (let step = 0; step < steps.count; step++) {
    const room = k - (fpAbove(steps, step) + tpAbove(steps, step));
    if (room <= 0) break;
    const rows = steps.negatives[step] + steps.positives[step];
    hits += (steps.positives[step] * Math.min(rows, room)) / rows;
  }
  return hits;
});

/** The positives within each of so many equal shares of the weight, by the share's number from 1. A tie is split. */
const gains: SweepReader<Map<number, number>> = {
  read(steps, { parameter: shares, totals }) {
    const { count, negatives, positives, fp, tp } = steps;
    const [total, before] = [sumWeights(totals), steps.fpBefore + steps.tpBefore];
    const found = new Map<number, number>();
    // An edge between two windows is taken by both, so that rounding cannot lose it.
    for (let number = Math.max(1, Math.floor((before / total) * shares)), step = 0; number < shares; number++) {
      const edge = total * (number / shares);
      if (exceeds(before, edge)) continue;
      if (exceeds(edge, fp[count - 1] + tp[count - 1])) break;
      while (step < count - 1 && exceeds(edge, fp[step] + tp[step])) step++;
      const taken = (edge - fpAbove(steps, step) - tpAbove(steps, step)) / (negatives[step] + positives[step]);
      found.set(number, tpAbove(steps, step) + positives[step] * Math.max(0, Math.min(1, taken)));
    }
    return found;
  },
  join: (above, below) => [...below].reduce((all, entry) => all.set(...entry), above),
};

/** The moments of each class's placements. A row's placement is the share of the other class above it, ties as half. */
export type Placements = [negative: Moments, positive: Moments];

export function joinPlacements(a: Placements, b: Placements): Placements {
  return [joinMoments(a[0], b[0]), joinMoments(a[1], b[1])];
}

const placements: SweepReader<Placements> = {
  read(steps, { totals }) {
    const { count, negatives, positives, fp, tp } = steps;
    const [ofNegatives, ofPositives] = [new Float64Array(count), new Float64Array(count)];
    for (let step = 0; step < count; step++) {
      ofNegatives[step] = (tpAbove(steps, step) + tp[step]) / (2 * totals.positive);
      ofPositives[step] = (fpAbove(steps, step) + fp[step]) / (2 * totals.negative);
    }
    return [
      computeMoments(ofNegatives, negatives.subarray(0, count)),
      computeMoments(ofPositives, positives.subarray(0, count)),
    ];
  },
  join: joinPlacements,
};

export const sumReaders = { precisionSum, negativePrecisionSum, partialArea, topHits, gains, placements };

/** (1 + β²) TP / ((1 + β²) TP + β² FN + FP) */
export function fScore(tp: number, fp: number, fn: number, beta: number): number {
  const square = beta * beta;
  return ((1 + square) * tp) / ((1 + square) * tp + square * fn + fp);
}

type PointValue = (fp: number, tp: number, totals: ClassWeights, parameter: number) => number;

/** The best value of any threshold, and the highest threshold that reaches it. Flagging nothing scores 0. */
/* @__NO_SIDE_EFFECTS__ */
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
/* @__NO_SIDE_EFFECTS__ */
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
type CostPoint = Record<'threshold' | 'spent' | 'saved', number>;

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

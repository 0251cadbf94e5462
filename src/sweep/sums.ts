// The readers that add something up over the scores.
import { computeMoments, joinMoments, type Moments } from '../kernel/sums/moments.js';
import { exceeds, fpAbove, type SweepReader, sumWeights, tpAbove } from './reader.js';

function sumReader(read: SweepReader<number>['read']): SweepReader<number> {
  return { read, join: (above, below) => above + below };
}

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
const partialArea = sumReader((steps, { parameter: maxFpr, totals }) => {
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

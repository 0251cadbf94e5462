// Readers of what lies at some share of the weight from the top.
import { sumWeights } from './bands.js';
import { exceeds } from './limits.js';
import { fpAbove, type SweepReader, tpAbove } from './reader.js';

/** The positives' weight within each of so many equal shares, by the share's number from 1. A tie across an edge is shared. */
export const gains: SweepReader<[number: number, positive: number][]> = {
  read(steps, shares, { totals }) {
    const { count, negatives, positives, fp, tp } = steps;
    const total = sumWeights(totals);
    const found: [number, number][] = [];
    // Both windows take an edge that lies between them, so that rounding cannot lose it.
    const first = Math.max(1, Math.floor(((steps.fpBefore + steps.tpBefore) / total) * shares));
    for (let number = first, step = 0; number < shares; number++) {
      const edge = total * (number / shares);
      if (exceeds(steps.fpBefore + steps.tpBefore, edge)) continue;
      if (exceeds(edge, fp[count - 1] + tp[count - 1])) break;
      while (step < count - 1 && exceeds(edge, fp[step] + tp[step])) step++;
      const taken = (edge - fpAbove(steps, step) - tpAbove(steps, step)) / (negatives[step] + positives[step]);
      found.push([number, tpAbove(steps, step) + positives[step] * Math.max(0, Math.min(1, taken))]);
    }
    return found;
  },
  join(above, below) {
    for (const entry of below) above.push(entry);
    return above;
  },
};

/** The highest score that has half the weight at or above it, and the highest that has more. Their mean is the median. */
export const middle: SweepReader<[upper?: number, lower?: number]> = {
  read({ count, scores, fp, tp }, _parameter, { totals }) {
    const half = sumWeights(totals) / 2;
    const firstWhere = (holds: (weight: number) => boolean): number | undefined => {
      if (!holds(fp[count - 1] + tp[count - 1])) return undefined;
      let step = 0;
      while (!holds(fp[step] + tp[step])) step++;
      return scores[step];
    };
    return [firstWhere((weight) => !exceeds(half, weight)), firstWhere((weight) => exceeds(weight, half))];
  },
  join: (above, below) => [above[0] ?? below[0], above[1] ?? below[1]],
};

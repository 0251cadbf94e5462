// The interval that a sketch's spread bins leave around a value. An exact sweep has none.
import type { Swept } from '../sweep/sweep.js';

/** Covers the rounding of this sum and of the exact route's. */
const ROUNDING = 2e-12;

function interval(low: number, high: number, rounding: number): [number, number] {
  return [Math.max(0, low * (1 - rounding)), Math.min(1, high * (1 + rounding))];
}

/** The value counts a spread bin's pairs as ties. In truth none or all of them may be in the right order. */
export function boundAuc({ auc, sketch, negative, positive }: Swept): [number, number] | undefined {
  if (!sketch) return undefined;
  const { negatives, positives, spread, weighted } = sketch;
  let slack = 0;
  for (let bin = 0; bin < spread.length; bin++)
    if (spread[bin]) slack += ((negatives[bin] / negative) * (positives[bin] / positive)) / 2;
  const margin = slack * (1 + ROUNDING);
  return interval(auc - margin, auc + margin, slack > 0 || weighted ? ROUNDING : 0);
}

/**
 * A spread bin adds most when its positives come first and tie, and least when they come last, each on its own.
 * The latter tends to the integral of precision over them.
 */
export function boundAveragePrecision(value: number, { sketch, positive: total }: Swept): [number, number] | undefined {
  if (!sketch) return undefined;
  const { negatives, positives, spread } = sketch;
  let [fp, tp, below, above] = [0, 0, 0, 0];
  for (let bin = 0; bin < spread.length; bin++) {
    const positive = positives[bin];
    const fpThrough = fp + negatives[bin];
    const tpThrough = tp + positive;
    if (spread[bin] && positive > 0 && fpThrough > 0) {
      const tied = positive * (tpThrough / (tpThrough + fpThrough));
      const least = Math.max(0, positive * (1 - ROUNDING) - fpThrough * Math.log1p(positive / (tp + fpThrough)));
      above += positive * (tpThrough / (tpThrough + fp)) - tied;
      below += Math.max(0, tied - least);
    }
    fp = fpThrough;
    tp = tpThrough;
  }
  return interval(value - (below / total) * (1 + ROUNDING), value + above / total, ROUNDING);
}

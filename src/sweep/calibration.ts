import { probabilitiesOf } from '../kernel/sums/scale.js';
import type { Range } from '../kernel/sums/windows.js';
import type { CalibrationCurve } from '../results.js';
import { partOf } from './limits.js';
import type { Reader } from './reader.js';

export interface CalibrationBin {
  index: number;
  weight: number;
  positive: number;
  /** Σ weight × probability. */
  predicted: number;
}

/** Bins from the highest down, or a range that holds the scores that are not probabilities. */
export type CalibrationFinding = CalibrationBin[] | Range;

/** The edges are the floats j / bins. The product can round across one, so the edge itself is asked. */
function uniformBin(probability: number, bins: number): number {
  const guess = Math.floor(probability * bins);
  return guess - Number(probability < guess / bins) + Number(probability >= (guess + 1) / bins);
}

export const calibration: Reader<CalibrationFinding> = {
  read({ count, scores, negatives, positives, fp, tp }, bins, { totals, options }) {
    if (!options.logits && (scores[0] > 1 || scores[count - 1] < 0))
      return { lowest: scores[count - 1], highest: scores[0] };
    const probabilities = probabilitiesOf(scores.subarray(0, count), options);
    const total = totals.negative + totals.positive;
    const uniform = options.binning === 'uniform';
    const found: CalibrationBin[] = [];
    let bin: CalibrationBin | undefined;
    for (let step = 0; step < count; step++) {
      const below = total - (fp[step] + tp[step]);
      const place = uniform ? uniformBin(probabilities[step], bins) : partOf(below / total, bins);
      const index = Math.max(0, Math.min(bins - 1, place));
      if (bin?.index !== index) {
        bin = { index, weight: 0, positive: 0, predicted: 0 };
        found.push(bin);
      }
      const weight = negatives[step] + positives[step];
      bin.weight += weight;
      bin.positive += positives[step];
      bin.predicted += weight * probabilities[step];
    }
    return found;
  },
  join(above, below) {
    if (!Array.isArray(above)) return Array.isArray(below) ? above : { lowest: below.lowest, highest: above.highest };
    if (!Array.isArray(below)) return below;
    for (const bin of below) {
      const last = above[above.length - 1];
      if (bin.index < last.index) above.push(bin);
      else for (const sum of ['weight', 'positive', 'predicted'] as const) last[sum] += bin[sum];
    }
    return above;
  },
};

export function calibrationCurveOf(found: CalibrationBin[]): CalibrationCurve {
  const bins = found.toReversed();
  return {
    predicted: Float64Array.from(bins, (bin) => bin.predicted / bin.weight),
    observed: Float64Array.from(bins, (bin) => bin.positive / bin.weight),
    weight: Float64Array.from(bins, (bin) => bin.weight),
  };
}

export function calibrationError(bins: CalibrationBin[]): number {
  const gaps = bins.reduce((sum, bin) => sum + Math.abs(bin.predicted - bin.positive), 0);
  return gaps / bins.reduce((sum, bin) => sum + bin.weight, 0);
}

// The tables and curves that are read from a sweep of two classes. Each has a query, and is built from its finding.
import { changesScores, roundLikeScores, type Scale, toProbabilities } from '../kernel/sums/scale.js';
import type { Settings } from '../options/settings.js';
import type { CalibrationCurve, GainsRow, ThresholdRow } from '../results.js';
import { allBands, type Bands } from '../sweep/bands.js';
import { sumWeights } from '../sweep/readers.js';
import { getFinding, type Query, type Swept } from '../sweep/sweep.js';
import { checkProbabilities, type Outcome } from './outcome.js';

/** A score on the scale of the option `threshold`. Infinity flags nothing on either scale. */
export function probabilityThreshold(threshold: number, scale: Scale): number {
  if (threshold === Infinity) return threshold;
  const isProbability = scale.logits || (threshold >= 0 && threshold <= 1);
  return isProbability && !Number.isNaN(threshold) ? toProbabilities(Float64Array.of(threshold), scale)[0] : Number.NaN;
}

/** The ROC curve adds its origin to the points that it is given. */
export const rocQuery = (maxPoints: number): Query<'points'> => ({ reader: 'points', parameter: maxPoints - 1 });
export const precisionRecallQuery = (maxPoints: number): Query<'points'> => ({
  reader: 'points',
  parameter: maxPoints,
});

export function calibrationQuery({ bins, binning }: Settings): Query<'quantileBands' | 'uniformBands'> {
  return { reader: binning === 'uniform' ? 'uniformBands' : 'quantileBands', parameter: bins };
}

export function buildCalibrationCurve({ bands }: Bands): CalibrationCurve {
  const ascending = bands.toReversed();
  return {
    predicted: Float64Array.from(ascending, (band) => band.predicted / sumWeights(band)),
    observed: Float64Array.from(ascending, (band) => band.positive / sumWeights(band)),
    weight: Float64Array.from(ascending, sumWeights),
  };
}

/**
 * Each threshold, rounded as scores of `storedBytes` were. One that would round up stays as it is: no such score lies
 * between the two, and wider scores among the rows need the exact one.
 */
export function roundThresholds(settings: Settings, storedBytes: number): number[] {
  const bytes = changesScores(settings) ? 8 : storedBytes;
  return (settings.thresholds ?? []).map((threshold) => Math.min(threshold, roundLikeScores(threshold, bytes)));
}

export function thresholdsQuery(cutoffs: number[]): Query<'probabilityBands'> & { edges: number[] } {
  return { reader: 'probabilityBands', edges: [...new Set(cutoffs)].sort((a, b) => a - b) };
}

function runningSums(values: readonly number[]): number[] {
  let sum = 0;
  return values.map((value) => (sum += value));
}

/** A row for each threshold, or the outcome that says why there are none. `cutoffs` are the thresholds, rounded. */
export function thresholdRows(swept: Swept, cutoffs: number[], settings: Settings): ThresholdRow[] | Outcome {
  const query = thresholdsQuery(cutoffs);
  const found = getFinding(swept, query);
  // The sampling correction is only defined for probabilities.
  const stray = changesScores(settings) && checkProbabilities(found, settings);
  if (stray) return stray;
  const bands = allBands(found, query.edges.length + 1);
  // Each count is summed from its own end, since taking it from the total could cancel.
  const [[tns, fps], [fns, tps]] = (['negative', 'positive'] as const).map((side) => {
    const weights = bands.map((band) => band[side]);
    return [runningSums(weights), runningSums(weights.toReversed()).reverse().slice(1)];
  });
  const places = new Map(query.edges.map((edge, at) => [edge, at]));
  const ratio = (part: number, rest: number): number =>
    part + rest > 0 ? part / (part + rest) : settings.zeroDivision;
  return (settings.thresholds ?? []).map((threshold, index) => {
    const [tp, fp, fn, tn] = [tps, fps, fns, tns].map((counts) => counts[places.get(cutoffs[index]) as number]);
    return { threshold, tp, fp, fn, tn, precision: ratio(tp, fp), recall: ratio(tp, fn), fpr: fp / (fp + tn) };
  });
}

export const gainsQuery = ({ bins }: Settings): Query<'gains'> => ({ reader: 'gains', parameter: bins });

export function gainsRows(swept: Swept, settings: Settings): GainsRow[] {
  const within = getFinding(swept, gainsQuery(settings)).set(settings.bins, swept.positive);
  return Array.from({ length: settings.bins }, (_, bin) => {
    const share = (bin + 1) / settings.bins;
    const gain = Math.min(1, (within.get(bin + 1) as number) / swept.positive);
    return { share, gain, lift: gain / share };
  });
}

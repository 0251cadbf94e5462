// The tables that are read from a sweep of two classes: the decisions at several thresholds, and the gains.
import { PROBABILITIES } from '../columns/numbers.js';
import { changesScores, roundLikeScores } from '../kernel/sums/scale.js';
import type { Settings } from '../options/settings.js';
import type { GainsRow, ThresholdRow } from '../results.js';
import { allBands } from '../sweep/bands.js';
import { areProbabilities } from '../sweep/calibration.js';
import type { Query, Swept } from '../sweep/sweep.js';
import { type Outcome, strays } from './metric.js';

/**
 * Each threshold, rounded as scores of `storedBytes` were. No narrow score lies between a threshold and its rounding,
 * so one that rounds up can stay, which is also right for any wider scores among the rows.
 */
export function roundThresholds(settings: Settings, storedBytes: number): number[] {
  const bytes = changesScores(settings) ? 8 : storedBytes;
  return (settings.thresholds ?? []).map((threshold) => Math.min(threshold, roundLikeScores(threshold, bytes)));
}

export function thresholdsQuery(cutoffs: number[]): Query<'probabilityBands'> & { edges: number[] } {
  return { reader: 'probabilityBands', parameter: 0, edges: [...new Set(cutoffs)].sort((a, b) => a - b) };
}

function runningSums(values: readonly number[]): number[] {
  let sum = 0;
  return values.map((value) => (sum += value));
}

/** A row for each threshold, or the outcome that says why there are none. `cutoffs` are the thresholds, rounded. */
export function thresholdRows(swept: Swept, cutoffs: number[], settings: Settings): ThresholdRow[] | Outcome {
  const query = thresholdsQuery(cutoffs);
  const found = swept.find(query);
  // The sampling correction is only defined for probabilities.
  const stray = changesScores(settings) && !areProbabilities(found, settings) && strays(found, PROBABILITIES);
  if (stray) return stray;
  const bands = allBands(found, query.edges.length + 1);
  // Each count is summed from its own end, since taking it from the total could cancel.
  const [[tn, fp], [fn, tp]] = (['negative', 'positive'] as const).map((side) => {
    const weights = bands.map((band) => band[side]);
    return [runningSums(weights), runningSums(weights.toReversed()).reverse().slice(1)];
  });
  const places = new Map(query.edges.map((edge, at) => [edge, at]));
  const ratio = (part: number, rest: number): number =>
    part + rest > 0 ? part / (part + rest) : settings.zeroDivision;
  const rowOf = (threshold: number, index: number): ThresholdRow => {
    const at = places.get(cutoffs[index]) as number;
    const rates = {
      precision: ratio(tp[at], fp[at]),
      recall: ratio(tp[at], fn[at]),
      fpr: fp[at] / (fp[at] + tn[at]),
    };
    return { threshold, tp: tp[at], fp: fp[at], fn: fn[at], tn: tn[at], ...rates };
  };
  return (settings.thresholds ?? []).map(rowOf);
}

export function gainsQuery({ bins }: Settings): Query<'gains'> {
  return { reader: 'gains', parameter: bins };
}

export function gainsRows(swept: Swept, settings: Settings): GainsRow[] {
  const { positive } = swept.totals;
  const within = new Map(swept.find(gainsQuery(settings))).set(settings.bins, positive);
  return Array.from({ length: settings.bins }, (_, bin) => {
    const share = (bin + 1) / settings.bins;
    const gain = Math.min(1, (within.get(bin + 1) as number) / positive);
    return { share, gain, lift: gain / share };
  });
}

// The tables and curves that are read from a sweep of two classes, for functions and reports alike.
import { changesScores, roundLikeScores, type Scale, toProbabilities } from '../kernel/sums/scale.js';
import type { Settings } from '../options/settings.js';
import type { CalibrationCurve, GainsRow, PrecisionRecallCurve, RocCurve, ThresholdRow } from '../results.js';
import { allBands, type Bands } from '../sweep/bands.js';
import { joinPoints } from '../sweep/curves.js';
import { sumWeights } from '../sweep/readers.js';
import { type Finding, getFinding, type Query, type ReaderName, type Swept } from '../sweep/sweep.js';
import { checkProbabilities, type Outcome } from './outcome.js';

export interface ScoreTable<Result> {
  query: Query;
  /** The outcome that says why these scores have no such table, if so. */
  check(swept: Swept): Outcome | undefined;
  read(swept: Swept): Result;
}

export function scoreTable<Name extends ReaderName, Result>(
  query: Query<Name>,
  read: (found: Finding<Name>, swept: Swept) => Result,
  check?: (found: Finding<Name>) => Outcome | undefined,
): ScoreTable<Result> {
  return {
    query,
    check: (swept) => check?.(getFinding(swept, query)),
    read: (swept) => read(getFinding(swept, query), swept),
  };
}

/** A score on the scale of the option `threshold`. Infinity flags nothing on either scale. */
export function probabilityThreshold(threshold: number, scale: Scale): number {
  if (threshold === Infinity) return threshold;
  const isProbability = scale.logits || (threshold >= 0 && threshold <= 1);
  return isProbability && !Number.isNaN(threshold) ? toProbabilities(Float64Array.of(threshold), scale)[0] : Number.NaN;
}

/** Dividing by the last value, not by a total summed in another order, ends the curve on exactly 1. */
function toShares(weights: Float64Array): Float64Array {
  const total = weights[weights.length - 1];
  for (let point = 0; point < weights.length; point++) weights[point] /= total;
  return weights;
}

export function rocPoints(maxPoints: number): ScoreTable<RocCurve> {
  // The origin is one of the points.
  return scoreTable({ reader: 'points', parameter: maxPoints - 1 }, (found) => {
    const [thresholds, fp, tp] = joinPoints(found, [[Infinity], [0], [0]]);
    return { thresholds, fpr: toShares(fp), tpr: toShares(tp) };
  });
}

export function precisionRecallPoints(maxPoints: number): ScoreTable<PrecisionRecallCurve> {
  return scoreTable({ reader: 'points', parameter: maxPoints }, (found) => {
    const [thresholds, precision, tp] = joinPoints(found);
    for (let point = 0; point < tp.length; point++) precision[point] = tp[point] / (tp[point] + precision[point]);
    return { thresholds, precision, recall: toShares(tp) };
  });
}

export function calibrationQuery({ bins, binning }: Settings): Query<'quantileBands' | 'uniformBands'> {
  return { reader: binning === 'uniform' ? 'uniformBands' : 'quantileBands', parameter: bins };
}

export function calibrationPoints(settings: Settings): ScoreTable<CalibrationCurve> {
  const read = ({ bands }: Bands): CalibrationCurve => ({
    predicted: Float64Array.from(bands, (band) => band.predicted / sumWeights(band)).reverse(),
    observed: Float64Array.from(bands, (band) => band.positive / sumWeights(band)).reverse(),
    weight: Float64Array.from(bands, sumWeights).reverse(),
  });
  return scoreTable(calibrationQuery(settings), read, (found) => checkProbabilities(found, settings));
}

function runningSums(values: readonly number[]): number[] {
  let sum = 0;
  return values.map((value) => (sum += value));
}

/** A row for each threshold, which is rounded as scores of `storedBytes` were. */
export function thresholdRows(settings: Settings, storedBytes: number): ScoreTable<ThresholdRow[]> {
  const { thresholds = [], zeroDivision } = settings;
  const bytes = changesScores(settings) ? 8 : storedBytes;
  // One that would round up stays as it is: no such score lies between the two, and wider scores need the exact one.
  const cutoffs = thresholds.map((threshold) => Math.min(threshold, roundLikeScores(threshold, bytes)));
  const edges = [...new Set(cutoffs)].sort((a, b) => a - b);
  const places = new Map(edges.map((edge, at) => [edge, at]));
  const ratio = (part: number, rest: number): number => (part + rest > 0 ? part / (part + rest) : zeroDivision);

  function read(found: Bands): ThresholdRow[] {
    const bands = allBands(found, edges.length + 1);
    // Each count is summed from its own end, since taking it from the total could cancel.
    const [[tns, fps], [fns, tps]] = (['negative', 'positive'] as const).map((side) => {
      const weights = bands.map((band) => band[side]);
      return [runningSums(weights), runningSums(weights.toReversed()).reverse().slice(1)];
    });
    return thresholds.map((threshold, index) => {
      const [tp, fp, fn, tn] = [tps, fps, fns, tns].map((counts) => counts[places.get(cutoffs[index]) as number]);
      return { threshold, tp, fp, fn, tn, precision: ratio(tp, fp), recall: ratio(tp, fn), fpr: fp / (fp + tn) };
    });
  }

  // The sampling correction is only defined for probabilities.
  const check = (found: Bands) => (changesScores(settings) ? checkProbabilities(found, settings) : undefined);
  return scoreTable({ reader: 'probabilityBands', edges }, read, check);
}

export function gainsRows({ bins }: Settings): ScoreTable<GainsRow[]> {
  return scoreTable({ reader: 'gains', parameter: bins }, (within, { positive }) =>
    Array.from({ length: bins }, (_, bin) => {
      const share = (bin + 1) / bins;
      const gain = Math.min(1, (within.get(bin + 1) ?? positive) / positive);
      return { share, gain, lift: gain / share };
    }),
  );
}

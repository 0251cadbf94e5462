import { writeLabel } from '../columns/labels.js';
import { lacksFiniteScores } from '../metrics/regression.js';
import type { Tally } from '../partial/partial.js';
import type { Curves } from '../results.js';
import { calibrationCurveOf, DEFAULT_BINS } from '../sweep/calibration.js';
import { precisionRecallCurveOf, rocCurveOf } from '../sweep/curves.js';
import type { Query, Sweep } from '../sweep/sweep.js';
import type { ReadContext } from './reading.js';

const REPORT_POINTS = 500;

/** The ROC curve adds its origin to the points that it is given. */
export function pointsQuery(maxPoints: number): Query<'points'> {
  return { reader: 'points', parameter: maxPoints - 1 };
}

export function precisionRecallQuery(maxPoints: number): Query<'points'> {
  return { reader: 'points', parameter: maxPoints };
}

export function calibrationQuery(bins = DEFAULT_BINS): Query<'calibration'> {
  return { reader: 'calibration', parameter: bins };
}

export function curveQueries({ settings, needs }: ReadContext): Query[] {
  const { maxPoints = REPORT_POINTS } = settings;
  const points = [pointsQuery(maxPoints), precisionRecallQuery(maxPoints)];
  // A sketch's bins have no exact mean probability.
  return needs.classes || needs.sketchBins !== undefined ? points : [...points, calibrationQuery(settings.bins)];
}

function plain<Name extends string>(curve: Record<Name, Float64Array>): Record<Name, number[]> {
  return Object.fromEntries(Object.entries<Float64Array>(curve).map(([name, values]) => [name, [...values]])) as Record<
    Name,
    number[]
  >;
}

/** A report's curves, from sweeps that were given `curveQueries`. */
export function curvesOf(tally: Tally, sweeps: Sweep[], { settings, needs, labels }: ReadContext): Curves {
  const { maxPoints = REPORT_POINTS } = settings;
  const both = sweeps.map((sweep) => ({
    roc: plain(rocCurveOf(sweep.find(pointsQuery(maxPoints)))),
    precisionRecall: plain(precisionRecallCurveOf(sweep.find(precisionRecallQuery(maxPoints)))),
  }));
  if (needs.classes)
    return { byClass: needs.classes.map((name, index) => ({ class: writeLabel(name, labels), ...both[index] })) };
  if (needs.regression) {
    // Residuals are kept as negative rows.
    const { thresholds, fpr } = both[0].roc;
    return lacksFiniteScores(tally) ? {} : { residuals: { residuals: thresholds.slice(1), share: fpr.slice(1) } };
  }
  const bins = sweeps[0].find(calibrationQuery(settings.bins));
  return bins ? { ...both[0], calibration: plain(calibrationCurveOf(bins)) } : both[0];
}

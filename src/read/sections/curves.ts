import { writeLabel } from '../../columns/labels.js';
import { lacksFiniteScores } from '../../metrics/regression.js';
import type { Curves } from '../../results.js';
import { areProbabilities, buildCalibrationCurve, calibrationQuery } from '../../sweep/calibration.js';
import { buildPrecisionRecallCurve, buildRocCurve } from '../../sweep/curves.js';
import type { Query, Swept } from '../../sweep/sweep.js';
import { classWidth, type ModelFacts, orderSpec } from '../specs.js';
import type { ModelView } from '../view.js';
import { hasOnlyGrades, type Section } from './section.js';

const REPORT_POINTS = 500;
/** With more classes than this leaves room for, each curve has fewer points. */
const ALL_CLASSES_POINTS = 500_000;

/** The ROC curve adds its origin to the points that it is given. */
export function rocQuery(maxPoints: number): Query<'points'> {
  return { reader: 'points', parameter: maxPoints - 1 };
}

export function precisionRecallQuery(maxPoints: number): Query<'points'> {
  return { reader: 'points', parameter: maxPoints };
}

/** A multiclass page shows each class's calibration, unless a softmax makes its probability depend on the others. */
function isCalibrated({ meaning, settings: { mode, task, logits, includeIfPossible } }: ModelFacts): boolean {
  // A sketch's bins have no exact mean probability.
  if (meaning === 'value' || mode !== 'exact') return false;
  return task !== 'multiclass' || (!logits && includeIfPossible?.includes('curves') === true);
}

function calibrationOf(swept: Swept, model: ModelFacts): Pick<Curves, 'calibration'> {
  const found = isCalibrated(model) && swept.find(calibrationQuery(model.settings));
  return found && areProbabilities(found, model.settings) ? { calibration: plain(buildCalibrationCurve(found)) } : {};
}

function pointsOf(model: ModelFacts): number {
  return model.settings.maxPoints ?? Math.min(REPORT_POINTS, Math.ceil(ALL_CLASSES_POINTS / classWidth(model)));
}

function plain<Name extends string>(curve: Record<Name, Float64Array>): Record<Name, number[]> {
  const entries = Object.entries<Float64Array>(curve).map(([name, values]) => [name, [...values]]);
  return Object.fromEntries(entries);
}

function curvesOf(view: ModelView): Curves {
  const { model, reading } = view;
  const sweeps = view.swept(0);
  const both = sweeps.map((swept) => ({
    roc: plain(buildRocCurve(swept.find(rocQuery(pointsOf(model))))),
    precisionRecall: plain(buildPrecisionRecallCurve(swept.find(precisionRecallQuery(pointsOf(model))))),
    ...calibrationOf(swept, model),
  }));
  const { classes } = model.settings;
  if (classes)
    return {
      byClass: classes.map((name, index) => ({ class: writeLabel(name, reading.tally.labels), ...both[index] })),
    };
  if (model.meaning === 'value') {
    // Residuals are kept as negative rows.
    const { thresholds, fpr } = both[0].roc;
    const residuals = { residuals: thresholds.slice(1), share: fpr.slice(1) };
    return lacksFiniteScores(view.sums(0).totals()) ? {} : { residuals };
  }
  return both[0];
}

export const curves: Section = {
  readsClasses: true,

  needs(model, requests) {
    const { schema, index: modelIndex, meaning } = model;
    if (!schema.scores[modelIndex] || (schema.labelMatrix && meaning === 'soft') || hasOnlyGrades(model, requests))
      return undefined;
    return [orderSpec(model, meaning === 'value' ? 'residuals' : 'scores')];
  },

  queries(model, { slice }) {
    if (slice > 0) return [];
    const points = [rocQuery(pointsOf(model)), precisionRecallQuery(pointsOf(model))];
    return isCalibrated(model) ? [...points, calibrationQuery(model.settings)] : points;
  },

  fields: (view, slice) => (slice === 0 ? { curves: curvesOf(view) } : {}),
};

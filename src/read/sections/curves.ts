// The section of curves, which only all rows have.

import { writeLabel } from '../../columns/labels.js';
import { checkProbabilities } from '../../metrics/outcome.js';
import { checkFinite } from '../../metrics/regression.js';
import { buildCalibrationCurve, calibrationQuery, precisionRecallQuery, rocQuery } from '../../metrics/score-tables.js';
import type { Curves } from '../../results.js';
import { buildPrecisionRecallCurve, buildRocCurve } from '../../sweep/curves.js';
import { getFinding } from '../../sweep/sweep.js';
import type { ModelFacts } from '../specs.js';
import { classWidth, orderSpec } from '../specs.js';
import type { ModelView, Section } from '../view.js';
import { hasOnlyGrades } from './shared.js';

const REPORT_POINTS = 500;
/** With more classes than this leaves room for, each curve has fewer points. */
const ALL_CLASSES_POINTS = 500_000;

function askCurves(model: ModelFacts) {
  const { maxPoints, mode, task, logits, includeIfPossible } = model.settings;
  const points = maxPoints ?? Math.min(REPORT_POINTS, Math.ceil(ALL_CLASSES_POINTS / classWidth(model)));
  // A page shows each class's calibration, unless a softmax makes its probability depend on the others.
  const isShown = task !== 'multiclass' || (!logits && includeIfPossible?.includes('curves'));
  // A sketch's bins have no exact mean probability.
  const bands = isShown && model.meaning !== 'value' && mode === 'exact' ? calibrationQuery(model.settings) : undefined;
  return { roc: rocQuery(points), precisionRecall: precisionRecallQuery(points), bands };
}

function toLists<Name extends string>(curve: Record<Name, Float64Array>): Record<Name, number[]> {
  const entries = Object.entries<Float64Array>(curve).map(([name, values]) => [name, [...values]]);
  return Object.fromEntries(entries);
}

function buildCurves({ model, sweeps, labels, sums }: ModelView): Curves {
  const { roc, precisionRecall, bands } = askCurves(model);
  const byClass = sweeps[0].map((swept) => {
    const found = bands && getFinding(swept, bands);
    return {
      roc: toLists(buildRocCurve(getFinding(swept, roc))),
      precisionRecall: toLists(buildPrecisionRecallCurve(getFinding(swept, precisionRecall))),
      ...(found &&
        !checkProbabilities(found, model.settings) && { calibration: toLists(buildCalibrationCurve(found)) }),
    };
  });
  const { classes } = model.settings;
  if (classes) return { byClass: classes.map((name, own) => ({ class: writeLabel(name, labels), ...byClass[own] })) };
  if (model.meaning !== 'value') return byClass[0];
  // Residuals are kept as negative rows.
  const { thresholds, fpr } = byClass[0].roc;
  return checkFinite(sums.moveTo(0).range('scores'))
    ? {}
    : { residuals: { residuals: thresholds.slice(1), share: fpr.slice(1) } };
}

export const curves: Section = {
  needs(model, requests) {
    const { schema, index, meaning } = model;
    if (!schema.scores[index] || (schema.labelMatrix && meaning === 'soft') || hasOnlyGrades(model, requests))
      return undefined;
    return [orderSpec(model, meaning === 'value' ? 'residuals' : 'scores')];
  },
  queries: ({ model }, ofSlices) =>
    ofSlices ? [] : Object.values(askCurves(model)).filter((query) => query !== undefined),
  open: (view) => (slice) => (slice === 0 ? { curves: buildCurves(view) } : {}),
};

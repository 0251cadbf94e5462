// The functions whose result is a curve or a table of the sorted scores.
import type { NumberColumn } from '../../columns/types.js';
import { option } from '../../errors.js';
import {
  calibrationPoints,
  gainsRows,
  precisionRecallPoints,
  rocPoints,
  thresholdRows,
} from '../../metrics/score-tables.js';
import { invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import type { CalibrationCurve, GainsRow, PrecisionRecallCurve, RocCurve, ThresholdRow } from '../../results.js';
import { defineTable } from '../calls/order.js';
import type { MetricFunction, OfLabels, OfScale } from './define.js';

type Curve<Own extends keyof FunctionOptions, Result> = MetricFunction<OfLabels | Own, NumberColumn, Result>;

/**
 * The false and true positive rates with each distinct score as the threshold, from (0, 0) on.
 * @example rocCurve([1, 0, 1], [0.9, 0.6, 0.5]).tpr; // → [0, 0.5, 0.5, 1]
 */
export const rocCurve: Curve<'maxPoints', RocCurve> = defineTable('rocCurve', ({ maxPoints = Infinity }) =>
  rocPoints(maxPoints),
);

/**
 * The precision and recall with each distinct score as the threshold, from the highest down.
 * @example precisionRecallCurve([1, 0, 1], [0.9, 0.6, 0.5]).precision; // → [1, 0.5, 0.6667]
 */
export const precisionRecallCurve: Curve<'maxPoints', PrecisionRecallCurve> = defineTable(
  'precisionRecallCurve',
  ({ maxPoints = Infinity }) => precisionRecallPoints(maxPoints),
);

/**
 * Each bin's mean probability, positive rate and weight, from the lowest bin up.
 * @example calibrationCurve([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }).predicted; // → [0.4, 0.75]
 */
export const calibrationCurve: Curve<OfScale | 'bins' | 'binning', CalibrationCurve> = defineTable(
  'calibrationCurve',
  calibrationPoints,
);

/**
 * The decisions at each of `thresholds`, which are on the scale of the option `threshold`.
 * @example thresholdTable([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { thresholds: [0.6] }); // → [{ threshold: 0.6, tp: 1, fp: 1, fn: 1, tn: 1, precision: 0.5, recall: 0.5, fpr: 0.5 }]
 */
export const thresholdTable: Curve<OfScale | 'thresholds' | 'zeroDivision', ThresholdRow[]> = defineTable(
  'thresholdTable',
  (settings, scoreBytes) => {
    if (settings.thresholds) return thresholdRows(settings, scoreBytes);
    throw invalidOption(`thresholdTable needs the option ${option('thresholds')}`, 'thresholds');
  },
);

/**
 * For each of `bins` growing shares of the weight from the top: the share of the positives in it, and that gain over
 * the share. A tie across an edge is shared.
 * @example gainsTable([1, 1, 0, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }); // → [{ share: 0.5, gain: 1, lift: 2 }, { share: 1, gain: 1, lift: 1 }]
 */
export const gainsTable: Curve<'bins', GainsRow[]> = defineTable('gainsTable', gainsRows);

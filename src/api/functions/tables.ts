// The functions whose result is a row for each class, threshold or share.

import { writeLabel } from '../../columns/labels.js';
import type { Column, NumberColumn } from '../../columns/types.js';
import { option } from '../../errors.js';
import { buildClassReport } from '../../metrics/class-table.js';
import { decisionMetrics } from '../../metrics/decisions.js';
import type { DecisionMetric } from '../../metrics/metric.js';
import { gainsQuery, gainsRows, roundThresholds, thresholdRows, thresholdsQuery } from '../../metrics/score-tables.js';
import { invalidOption } from '../../options/rules.js';
import type { ClassReportRow, GainsRow, ThresholdRow } from '../../results.js';
import { checkOutcome, defineCall } from '../calls/call.js';
import { openTable } from '../calls/sums.js';
import { defineSwept } from './curves.js';
import type { OfDecisions } from './decisions.js';
import type { MetricFunction, OfLabels, OfScale, Predictions } from './define.js';

/**
 * Each class against the rest: its weight in the labels, precision, recall and F1. The rows are in the order of
 * `classes`, or else ascending. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example classReport(['a', 'a', 'b'], ['a', 'b', 'b'])[0]; // → { class: 'a', support: 2, precision: 1, recall: 0.5, f1: 0.6667 }
 */
export const classReport: MetricFunction<OfDecisions | 'zeroDivision', Predictions, ClassReportRow[]> = defineCall<
  DecisionMetric,
  ClassReportRow[]
>('classReport', decisionMetrics.accuracy, (request, model) => {
  const read = openTable(request, model);
  return (columns) => {
    const [table, labels] = read(columns);
    return buildClassReport(table, model.settings).map((row) => ({ ...row, class: writeLabel(row.class, labels) }));
  };
});

/**
 * The decisions at each of `thresholds`, which are on the scale of the option `threshold`.
 * @example thresholdTable([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { thresholds: [0.6] }); // → [{ threshold: 0.6, tp: 1, fp: 1, fn: 1, tn: 1, precision: 0.5, recall: 0.5, fpr: 0.5 }]
 */
export const thresholdTable: MetricFunction<
  OfLabels | OfScale | 'thresholds' | 'zeroDivision',
  NumberColumn,
  ThresholdRow[],
  Column
> = defineSwept(
  'thresholdTable',
  (settings, scoreBytes) => {
    if (settings.thresholds) return thresholdsQuery(roundThresholds(settings, scoreBytes));
    throw invalidOption(`thresholdTable needs the option ${option('thresholds')}`, 'thresholds');
  },
  (_bands, { swept, settings, columns, scoreBytes }) => {
    const rows = thresholdRows(swept, roundThresholds(settings, scoreBytes), settings);
    if (!Array.isArray(rows)) checkOutcome(rows, columns);
    return rows as ThresholdRow[];
  },
);

/**
 * For each of `bins` growing shares of the weight from the top: the share of the positives in it, and that gain over
 * the share. A tie across an edge is shared.
 * @example gainsTable([1, 1, 0, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }); // → [{ share: 0.5, gain: 1, lift: 2 }, { share: 1, gain: 1, lift: 1 }]
 */
export const gainsTable: MetricFunction<OfLabels | 'bins', NumberColumn, GainsRow[], Column> = defineSwept(
  'gainsTable',
  gainsQuery,
  (_gains, { swept, settings }) => gainsRows(swept, settings),
);

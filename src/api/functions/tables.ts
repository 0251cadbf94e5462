// The functions whose result is a row for each class, threshold or share.
import type { Column, NumberColumn } from '../../columns/types.js';
import { SECTIONS } from '../../engine/sections/index.js';
import { option } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { ClassReportRow, GainsRow, ThresholdRow } from '../../results.js';
import { call } from '../call.js';
import { refuseOptions } from './curves.js';
import type { OfDecisions } from './decisions.js';
import type { MetricFunction, OfLabels, OfScale, Predictions } from './define.js';

/**
 * Each class against the rest: its weight in the labels, precision, recall and F1. The rows are in the order of
 * `classes`, or else ascending. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example classReport(['a', 'a', 'b'], ['a', 'b', 'b'])[0]; // → { class: 'a', support: 2, precision: 1, recall: 0.5, f1: 0.6667 }
 */
export const classReport: MetricFunction<OfDecisions | 'zeroDivision', Predictions, ClassReportRow[]> = (
  labels,
  predicted,
  options = {},
) => {
  const { view } = call('accuracy', labels, predicted, options, { name: 'classReport' });
  return SECTIONS.classes.fields(view, 0, false).classes as ClassReportRow[];
};

/**
 * The decisions at each of `thresholds`, which are on the scale of the option `threshold`.
 * @example thresholdTable([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { thresholds: [0.6] }); // → [{ threshold: 0.6, tp: 1, fp: 1, fn: 1, tn: 1, precision: 0.5, recall: 0.5, fpr: 0.5 }]
 */
export const thresholdTable: MetricFunction<
  OfLabels | OfScale | 'thresholds' | 'zeroDivision',
  NumberColumn,
  ThresholdRow[],
  Column
> = (labels, scores, options = {}) => {
  refuseOptions('thresholdTable', options, ['classes']);
  if (options.thresholds === undefined)
    throw invalidOption(`thresholdTable needs the option ${option('thresholds')}`, 'thresholds');
  // The sampling correction needs probabilities, and `pcoc` refuses any other score at its row.
  const metric = options.trainSampleRate === undefined || options.trainSampleRate === 1 ? 'rocAuc' : 'pcoc';
  const extra = { name: 'thresholdTable', sections: { thresholds: options.thresholds } };
  const { view } = call(metric, labels, scores, options, extra);
  return SECTIONS.thresholdTable.fields(view, 0, false).thresholdTable as ThresholdRow[];
};

/**
 * For each of `bins` growing shares of the weight from the top: the share of the positives in it, and that gain over
 * the share. A tie across an edge is shared.
 * @example gainsTable([1, 1, 0, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }); // → [{ share: 0.5, gain: 1, lift: 2 }, { share: 1, gain: 1, lift: 1 }]
 */
export const gainsTable: MetricFunction<OfLabels | 'bins', NumberColumn, GainsRow[], Column> = (
  labels,
  scores,
  options = {},
) => {
  refuseOptions('gainsTable', options, ['classes']);
  const { view } = call('rocAuc', labels, scores, options, { name: 'gainsTable', sections: { include: ['gains'] } });
  return SECTIONS.gains.fields(view, 0, false).gains as GainsRow[];
};

// The functions whose result is a curve or a table.
import type { GivenKeys, GivenNumbers, NumberColumn } from '../../columns/types.js';
import { confusion } from '../../engine/sections/confusion.js';
import { precisionRecallQuery, rocQuery } from '../../engine/sections/curves.js';
import { option } from '../../errors.js';
import { checkIsOptions, invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import type { CalibrationCurve, ConfusionMatrix, PrecisionRecallCurve, RocCurve } from '../../results.js';
import { calibrationCurveOf, calibrationQuery } from '../../sweep/calibration.js';
import { precisionRecallCurveOf, rocCurveOf } from '../../sweep/curves.js';
import type { FindingOf, Query, ReaderName } from '../../sweep/sweep.js';
import { call } from '../call.js';
import type { OfDecisions } from './decisions.js';
import type { MetricFunction, OfLabels, OfScale, Predictions } from './define.js';

export function refuseOptions(name: string, options: FunctionOptions, refused: (keyof FunctionOptions)[]): void {
  checkIsOptions(options);
  const given = refused.find((key) => options[key] !== undefined);
  if (given) throw invalidOption(`${name} does not take ${option(given)}`, given);
}

/** A binary metric's value, and one more finding of its sweep. */
export function sweepOnce<Name extends ReaderName>(
  [name, metric]: [name: string, metric: string],
  labels: GivenKeys,
  scores: GivenNumbers,
  options: FunctionOptions,
  queryOf: () => Query<Name>,
): { value: number; finding: FindingOf<Name> } {
  refuseOptions(name, options, ['classes']);
  const query = queryOf();
  const { outcome, view } = call(metric, labels, scores, options, { name, queries: [query] });
  return { value: outcome.value, finding: view.swept(0)[0].find(query) };
}

/**
 * The false and true positive rates with each distinct score as the threshold, from (0, 0) on.
 * @example rocCurve([1, 0, 1], [0.9, 0.6, 0.5]).tpr; // → [0, 0.5, 0.5, 1]
 */
export const rocCurve: MetricFunction<OfLabels | 'maxPoints', NumberColumn, RocCurve> = (
  labels,
  scores,
  options = {},
) => {
  const query = (): Query<'points'> => rocQuery(options.maxPoints ?? Infinity);
  return rocCurveOf(sweepOnce(['rocCurve', 'rocAuc'], labels, scores, options, query).finding);
};

/**
 * The precision and recall with each distinct score as the threshold, from the highest down.
 * @example precisionRecallCurve([1, 0, 1], [0.9, 0.6, 0.5]).precision; // → [1, 0.5, 0.6667]
 */
export const precisionRecallCurve: MetricFunction<OfLabels | 'maxPoints', NumberColumn, PrecisionRecallCurve> = (
  labels,
  scores,
  options = {},
) => {
  const query = (): Query<'points'> => precisionRecallQuery(options.maxPoints ?? Infinity);
  return precisionRecallCurveOf(sweepOnce(['precisionRecallCurve', 'rocAuc'], labels, scores, options, query).finding);
};

/**
 * Each bin's mean probability, positive rate and weight, from the lowest bin up.
 * @example calibrationCurve([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }).predicted; // → [0.4, 0.75]
 */
export const calibrationCurve: MetricFunction<
  OfLabels | OfScale | 'bins' | 'binning',
  NumberColumn,
  CalibrationCurve
> = (labels, scores, options = {}) => {
  const query = () => calibrationQuery(options);
  const { finding } = sweepOnce(['calibrationCurve', 'expectedCalibrationError'], labels, scores, options, query);
  return calibrationCurveOf(finding);
};

/**
 * `counts[truth][predicted]`. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example confusionMatrix([1, 0, 1], [1, 1, 1]); // → { classes: ['0', '1'], counts: [[0, 1], [0, 2]] }
 */
export const confusionMatrix: MetricFunction<OfDecisions, Predictions, ConfusionMatrix> = (
  labels,
  predicted,
  options = {},
) => {
  if (options?.task === 'multilabel')
    throw invalidOption('the multilabel task has no confusion matrix: use classReport', 'task');
  const { view } = call('accuracy', labels, predicted, options, {
    name: 'confusionMatrix',
    sections: { include: ['confusion'] },
  });
  return confusion.fields(view, 0, false).confusion as ConfusionMatrix;
};

// The functions whose result is a curve or a table.

import { checkClassCount } from '../../columns/classes.js';
import type { NumberColumn, TargetColumns } from '../../columns/types.js';
import { buildConfusion } from '../../metrics/class-table.js';
import { decisionMetrics } from '../../metrics/decisions.js';
import { BINARY, type DecisionMetric, type OrderMetric } from '../../metrics/metric.js';
import { orderMetrics } from '../../metrics/ordering.js';
import { checkProbabilities } from '../../metrics/outcome.js';
import { buildCalibrationCurve, calibrationQuery, precisionRecallQuery, rocQuery } from '../../metrics/score-tables.js';
import { invalidOption } from '../../options/rules.js';
import type { Settings } from '../../options/settings.js';
import type { FunctionOptions } from '../../options/types.js';
import { isWeighted } from '../../read/specs.js';
import type { CalibrationCurve, ConfusionMatrix, PrecisionRecallCurve, RocCurve } from '../../results.js';
import { buildPrecisionRecallCurve, buildRocCurve } from '../../sweep/curves.js';
import type { Finding, Query, ReaderName, Swept } from '../../sweep/sweep.js';
import { getFinding, sweepRows } from '../../sweep/sweep.js';
import { checkOutcome, defineCall, refuseOptions } from '../calls/call.js';
import { openScores, runSweeps } from '../calls/order.js';
import { openTable } from '../calls/sums.js';
import type { OfDecisions } from './decisions.js';
import type { MetricFunction, OfLabels, OfScale, Predictions } from './define.js';

/** What a function of one sweep of two classes takes. */
export const OF_TWO_CLASSES: OrderMetric = { ...orderMetrics.ks, tasks: BINARY };

/** A function whose result is made from one finding of the sweep. */
export function defineSwept<Name extends ReaderName, Result>(
  name: string,
  ask: (settings: Settings, scoreBytes: number) => Query<Name>,
  finish: (
    finding: Finding<Name>,
    context: { swept: Swept; settings: Settings; columns: TargetColumns; scoreBytes: number },
  ) => Result,
): (labels: unknown, scores: unknown, options?: FunctionOptions) => Result {
  const call = defineCall(name, OF_TWO_CLASSES, (request, model) => {
    const [read, { settings }] = [openScores(request, model), model];
    return (columns) => {
      const [chunks] = read(columns);
      const scoreBytes = columns.halfPrecision?.[0] ? 2 : chunks[0].scores.BYTES_PER_ELEMENT;
      const query = ask(settings, scoreBytes);
      const swept = runSweeps(
        sweepRows(chunks, { queries: [query], options: settings, weighted: isWeighted(model) }),
        columns,
      );
      return finish(getFinding(swept, query), { swept, settings, columns, scoreBytes });
    };
  });
  return (labels, scores, options = {}) => {
    refuseOptions(name, options, ['classes']);
    return call(labels, scores, options);
  };
}

/**
 * The false and true positive rates with each distinct score as the threshold, from (0, 0) on.
 * @example rocCurve([1, 0, 1], [0.9, 0.6, 0.5]).tpr; // → [0, 0.5, 0.5, 1]
 */
export const rocCurve: MetricFunction<OfLabels | 'maxPoints', NumberColumn, RocCurve> = defineSwept(
  'rocCurve',
  ({ maxPoints = Infinity }) => rocQuery(maxPoints),
  (points) => buildRocCurve(points),
);

/**
 * The precision and recall with each distinct score as the threshold, from the highest down.
 * @example precisionRecallCurve([1, 0, 1], [0.9, 0.6, 0.5]).precision; // → [1, 0.5, 0.6667]
 */
export const precisionRecallCurve: MetricFunction<OfLabels | 'maxPoints', NumberColumn, PrecisionRecallCurve> =
  defineSwept(
    'precisionRecallCurve',
    ({ maxPoints = Infinity }) => precisionRecallQuery(maxPoints),
    (points) => buildPrecisionRecallCurve(points),
  );

/**
 * Each bin's mean probability, positive rate and weight, from the lowest bin up.
 * @example calibrationCurve([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }).predicted; // → [0.4, 0.75]
 */
export const calibrationCurve: MetricFunction<OfLabels | OfScale | 'bins' | 'binning', NumberColumn, CalibrationCurve> =
  defineSwept('calibrationCurve', calibrationQuery, (bands, { settings, columns }) => {
    const stray = checkProbabilities(bands, settings);
    if (stray) checkOutcome(stray, columns);
    return buildCalibrationCurve(bands);
  });

/**
 * `counts[truth][predicted]`. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example confusionMatrix([1, 0, 1], [1, 1, 1]); // → { classes: ['0', '1'], counts: [[0, 1], [0, 2]] }
 */
export const confusionMatrix: MetricFunction<OfDecisions, Predictions, ConfusionMatrix> = defineCall<
  DecisionMetric,
  ConfusionMatrix
>('confusionMatrix', { ...decisionMetrics.accuracy, readsMistakes: true }, (request, model) => {
  if (model.settings.task === 'multilabel')
    throw invalidOption('the multilabel task has no confusion matrix: use classReport', 'task');
  checkClassCount(model.settings.classes?.length ?? 0, true);
  const read = openTable(request, model);
  return (columns) => {
    const [table, labels] = read(columns);
    checkClassCount(table.classes.length, true);
    return buildConfusion(table, labels);
  };
});

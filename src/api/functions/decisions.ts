// The second column is predicted labels, or scores with `threshold` or `classes`.
import { checkClassCount } from '../../columns/classes.js';
import type { GivenLabels, TargetColumns } from '../../columns/types.js';
import { buildClassReport, buildConfusion, type ClassTable } from '../../metrics/class-table.js';
import { decisionMetrics } from '../../metrics/decisions.js';
import type { DecisionMetric, Request, SumMetric } from '../../metrics/metric.js';
import { invalidOption } from '../../options/rules.js';
import type { FunctionOptions } from '../../options/types.js';
import { readClasses } from '../../partial/read-rows.js';
import { checkCommonClass, finishDecisions, openTables } from '../../read/families/decisions.js';
import { finishAllSums } from '../../read/families/sums.js';
import type { ModelStates } from '../../read/view.js';
import type { ClassReportRow, ConfusionMatrix } from '../../results.js';
import { classCounts } from '../../state/class-counts.js';
import { classSums } from '../../state/class-sums.js';
import { sums } from '../../state/sums.js';
import { checkOutcome, defineCall } from '../calls/call.js';
import { fillStates } from '../calls/rows.js';
import { defineScalars, type MetricFunction, type OfClasses, type OfLabels, type OfScale } from './define.js';

type OfDecisions = 'threshold' | 'scoreThreshold' | 'classes' | 'unknownPredictions' | 'missingLabels' | 'task';
type OfRatios = OfClasses | 'zeroDivision';
type Decision<Own extends keyof FunctionOptions, Result = number> = MetricFunction<
  OfLabels | OfScale | OfDecisions | Own,
  GivenLabels,
  Result
>;

const fill = fillStates({ sums, classSums, classCounts }, readClasses);

const scalar = defineScalars(decisionMetrics, fill, (states, request: Request<DecisionMetric | SumMetric>) => {
  if (request.metric.family === 'sums') return finishAllSums(states, request as Request<SumMetric>);
  const table = openTables(states)(0);
  return checkCommonClass(table, states.model) ?? finishDecisions(table, request as Request<DecisionMetric>);
});
const decision: <Own extends keyof FunctionOptions = never>(name: keyof typeof decisionMetrics) => Decision<Own> =
  scalar;

function readTable(states: ModelStates, columns: TargetColumns): ClassTable {
  const table = openTables(states)(0);
  checkOutcome(table.lack, columns);
  return table;
}

/**
 * The share of the rows whose class is predicted rightly or, in a multilabel task, whose classes all are.
 * @example accuracy([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.75
 */
export const accuracy = decision('accuracy');

/**
 * The mean recall of the classes that the labels hold.
 * @example balancedAccuracy([1, 0, 0, 0], [1, 1, 0, 0]); // → 0.8333
 */
export const balancedAccuracy = decision<OfClasses>('balancedAccuracy');

/**
 * TP / (TP + FP).
 * @example precision([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { threshold: 0.5 }); // → 0.6667
 */
export const precision = decision<OfRatios>('precision');

/**
 * TP / (TP + FN).
 * @example recall([1, 0, 1, 0], [1, 1, 0, 0]); // → 0.5
 */
export const recall = decision<OfRatios>('recall');

/**
 * FP / (FP + TN).
 * @example falsePositiveRate([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.5
 */
export const falsePositiveRate = decision<OfClasses>('falsePositiveRate');

/**
 * 2 TP / (2 TP + FN + FP).
 * @example f1([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.8
 */
export const f1 = decision<OfRatios>('f1');

/**
 * (1 + β²) TP / ((1 + β²) TP + β² FN + FP).
 * @example fBeta([1, 0, 1, 0], [1, 1, 1, 0], { beta: 2 }); // → 0.9091
 */
export const fBeta = decision<OfRatios | 'beta'>('fBeta');

/**
 * Matthews' correlation: (TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)), or its form for more classes.
 * @example mcc([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.5774
 */
export const mcc = decision<OfClasses>('mcc');

/**
 * The share of the rows whose true class is among their `k` highest scores, as its mean over all orders of tied classes.
 * @example topKAccuracy([2, 0], [[0.5, 0.2, 0.3], [0.1, 0.3, 0.6]], { classes: 3, k: 2 }); // → 0.5
 */
export const topKAccuracy = scalar<'classes' | 'k' | 'weights'>('topKAccuracy');

/**
 * The share of the labels that are wrong: of the cells in a multilabel task, and else of the rows.
 * @example hammingLoss([[1, 0], [1, 1]], [[1, 0], [0, 1]], { task: 'multilabel', classes: 2 }); // → 0.25
 */
export const hammingLoss = decision('hammingLoss');

/**
 * TN / (TN + FP).
 * @example specificity([1, 0, 0, 0], [1, 1, 0, 0]); // → 0.6667
 */
export const specificity = decision<OfClasses>('specificity');

/**
 * The share of the rows that are flagged.
 * @example selectionRate([1, 0, 0, 0], [1, 1, 0, 0]); // → 0.5
 */
export const selectionRate = decision<OfClasses>('selectionRate');

/**
 * TP / (TP + FP + FN).
 * @example jaccard([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.6667
 */
export const jaccard = decision<OfRatios>('jaccard');

/**
 * 1 − the disagreement found / the disagreement that chance would give. With `kappaWeights`, a disagreement counts by
 * the distance between its two classes, or by its square, in the order of `classes` or else ascending.
 * @example cohenKappa([0, 1, 2, 2], [0, 2, 2, 1], { kappaWeights: 'quadratic' }); // → 0.6364
 */
export const cohenKappa = decision<OfClasses | 'kappaWeights'>('cohenKappa');

/**
 * `counts[truth][predicted]`. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example confusionMatrix([1, 0, 1], [1, 1, 1]); // → { classes: ['0', '1'], counts: [[0, 1], [0, 2]] }
 */
export const confusionMatrix: Decision<never, ConfusionMatrix> = defineCall(
  'confusionMatrix',
  { ...decisionMetrics.accuracy, readsMistakes: true },
  (request, model) => {
    if (model.settings.task === 'multilabel')
      throw invalidOption('the multilabel task has no confusion matrix: use classReport', 'task');
    checkClassCount(model.settings.classes?.length ?? 0, true);
    return fill(request, model);
  },
  (states, _request, columns) => {
    const table = readTable(states, columns);
    checkClassCount(table.classes.length, true);
    return buildConfusion(table, states.labels);
  },
);

/**
 * Each class against the rest: its weight in the labels, precision, recall and F1. The rows are in the order of
 * `classes`, or else ascending. The second column is predicted labels, or scores with `threshold` or `classes`.
 * @example classReport(['a', 'a', 'b'], ['a', 'b', 'b'])[0]; // → { class: 'a', support: 2, precision: 1, recall: 0.5, f1: 0.6667 }
 */
export const classReport: Decision<'zeroDivision', ClassReportRow[]> = defineCall(
  'classReport',
  decisionMetrics.accuracy,
  fill,
  (states, { options }, columns) => buildClassReport(readTable(states, columns), options, states.labels),
);

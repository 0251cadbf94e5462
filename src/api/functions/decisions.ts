// The second column is predicted labels, or scores with `threshold` or `classes`.

import { decisionMetrics } from '../../metrics/decisions.js';
import type { DecisionMetric, Request, SumMetric } from '../../metrics/metric.js';
import type { FunctionOptions } from '../../options/types.js';
import { openDecisions, openSums } from '../calls/sums.js';
import {
  defineScalars,
  type MetricFunction,
  type OfClasses,
  type OfLabels,
  type OfScale,
  type Predictions,
} from './define.js';

type Name = keyof typeof decisionMetrics;

const scalar = defineScalars<Name, DecisionMetric | SumMetric>(decisionMetrics, (request, model) =>
  request.metric.family === 'sums'
    ? openSums(request as Request<SumMetric>, model)
    : openDecisions(request as Request<DecisionMetric>, model),
);

export type OfDecisions =
  OfLabels | OfScale | 'threshold' | 'scoreThreshold' | 'classes' | 'unknownPredictions' | 'missingLabels' | 'task';
type OfRatios = OfClasses | 'zeroDivision';

function decision<Own extends keyof FunctionOptions = never>(
  name: Name,
): MetricFunction<OfDecisions | Own, Predictions> {
  return scalar<OfDecisions | Own, Predictions>(name);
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

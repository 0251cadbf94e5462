// The second column is predicted labels, or scores with `threshold` or `classes`.

import type { BareMetricName } from '../../metrics/registry.js';
import type { FunctionOptions } from '../../options/types.js';
import {
  type MetricFunction,
  type OfClasses,
  type OfLabels,
  type OfScale,
  type Predictions,
  scalar,
} from './define.js';

export type OfDecisions =
  OfLabels | OfScale | 'threshold' | 'scoreThreshold' | 'classes' | 'unknownPredictions' | 'task';
type OfRatios = OfClasses | 'zeroDivision';

function decision<Own extends keyof FunctionOptions = never>(
  name: BareMetricName,
): MetricFunction<OfDecisions | Own, Predictions> {
  return scalar<OfDecisions | Own, Predictions>(name);
}

/**
 * The share of the rows whose class is predicted rightly.
 * @example accuracy([1, 0, 1, 0], [1, 1, 1, 0]); // → 0.75
 */
export const accuracy = decision('accuracy');

/**
 * The mean recall of the classes that the labels hold.
 * @example balancedAccuracy([1, 0, 0, 0], [1, 1, 0, 0]); // → 0.8333
 */
export const balancedAccuracy = decision('balancedAccuracy');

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
export const mcc = decision('mcc');

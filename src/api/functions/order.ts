import type { NumberColumn } from '../../columns/types.js';
import { changesScores } from '../../kernel/sums/scale.js';
import type { OrderMetric } from '../../metrics/metric.js';
import { orderMetrics } from '../../metrics/ordering.js';
import { probabilityThreshold } from '../../metrics/score-tables.js';
import type { FunctionOptions } from '../../options/types.js';
import type { OperatingPoint } from '../../results.js';
import { defineCall } from '../calls/call.js';
import { openOrder } from '../calls/order.js';
import { defineScalars, type MetricFunction, type OfClasses, type OfLabels, type OfScale } from './define.js';

type Name = keyof typeof orderMetrics;

const scalar = defineScalars<Name, OrderMetric>(orderMetrics, openOrder);

function operatingPoint<Own extends keyof FunctionOptions>(
  name: Name,
): MetricFunction<Own | OfLabels | OfScale, NumberColumn, OperatingPoint> {
  return defineCall<OrderMetric, OperatingPoint>(name, orderMetrics[name], (request, model) => {
    const run = openOrder(request, model);
    return (columns) => {
      const { value, threshold = Number.NaN } = run(columns);
      if (!changesScores(model.settings)) return { value, threshold };
      return { value, threshold, probabilityThreshold: probabilityThreshold(threshold, model.settings) };
    };
  });
}

/**
 * The area under the ROC curve: P(a positive outscores a negative) + ½ P(they tie).
 * With `maxFpr`, it is the standardised area up to that false positive rate.
 * With `multiClass: 'ovo'`, it is Hand and Till's mean over the pairs of classes.
 * @example rocAuc([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]); // → 0.75
 */
export const rocAuc = scalar<OfLabels | OfClasses | 'maxFpr' | 'multiClass'>('rocAuc');

/**
 * 2 × AUC − 1, which is 0 for chance and 1 for a perfect order.
 * @example gini([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]); // → 0.5
 */
export const gini = scalar<OfLabels | OfClasses | 'multiClass'>('gini');

/**
 * Σ (recall gained × precision) over the distinct scores, from the highest down.
 * @example averagePrecision([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]); // → 0.8333
 */
export const averagePrecision = scalar<OfLabels | OfClasses>('averagePrecision');

/**
 * The Kolmogorov–Smirnov statistic: the highest |TPR − FPR| of any threshold.
 * @example ks([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]); // → 0.5
 */
export const ks = scalar<OfLabels | OfClasses>('ks');

/**
 * The highest recall of any threshold whose false positive rate is at most `fpr`, with that threshold.
 * @example recallAtFpr([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { fpr: 0.1 }); // → { value: 0.5, threshold: 0.9 }
 */
export const recallAtFpr = operatingPoint<'fpr'>('recallAtFpr');

/**
 * The highest recall of any threshold whose precision is at least `precision`, with that threshold.
 * @example recallAtPrecision([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { precision: 0.6 }); // → { value: 1, threshold: 0.5 }
 */
export const recallAtPrecision = operatingPoint<'precision'>('recallAtPrecision');

/**
 * The highest (1 + β²) TP / ((1 + β²) TP + β² FN + FP) of any threshold, with that threshold.
 * @example bestFBeta([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3]); // → { value: 0.8, threshold: 0.5 }
 */
export const bestFBeta = operatingPoint<'beta'>('bestFBeta');

/**
 * The highest precision of any threshold whose recall is at least `recall`, with that threshold.
 * @example precisionAtRecall([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { recall: 0.8 }); // → { value: 0.6667, threshold: 0.5 }
 */
export const precisionAtRecall = operatingPoint<'recall'>('precisionAtRecall');

/**
 * The lowest false positive rate of any threshold whose recall is at least `recall`, with that threshold.
 * @example fprAtRecall([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { recall: 0.8 }); // → { value: 0.5, threshold: 0.5 }
 */
export const fprAtRecall = operatingPoint<'recall'>('fprAtRecall');

/**
 * The lowest (`falsePositiveCost` × FP + `falseNegativeCost` × FN) / Σ weight of any threshold, with that threshold.
 * Where it is cheapest to flag nothing, the threshold is Infinity.
 * @example minimumCost([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { falseNegativeCost: 5 }); // → { value: 0.25, threshold: 0.5 }
 */
export const minimumCost = operatingPoint<'falsePositiveCost' | 'falseNegativeCost'>('minimumCost');

/**
 * The positives among the `k` highest scores of all rows, over k. For each user's or query's list, see `groupPrecision`.
 * @example precisionAtK([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { k: 2 }); // → 0.5
 */
export const precisionAtK = scalar<'k' | 'positive' | 'relevantFrom', NumberColumn>('precisionAtK');

/**
 * The positives among the `k` highest scores of all rows, over all positives. For each list, see `groupRecall`.
 * @example recallAtK([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { k: 3 }); // → 1
 */
export const recallAtK = scalar<'k' | 'positive' | 'relevantFrom', NumberColumn>('recallAtK');

/**
 * Σ over bins of (the bin's share of the weight) × |mean probability − positive rate|.
 * @example expectedCalibrationError([1, 0, 1, 0], [0.9, 0.6, 0.5, 0.3], { bins: 2 }); // → 0.175
 */
export const expectedCalibrationError = scalar<OfLabels | OfScale | 'bins' | 'binning', NumberColumn>(
  'expectedCalibrationError',
);

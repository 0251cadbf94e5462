import type { NumberColumn } from '../../columns/types.js';
import { changesScores } from '../../kernel/sums/scale.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { orderMetrics } from '../../metrics/ordering.js';
import { probabilityThreshold } from '../../metrics/score-tables.js';
import type { FunctionOptions } from '../../options/types.js';
import type { OperatingPoint } from '../../results.js';
import { READERS } from '../../sweep/sweep.js';
import { defineCall } from '../calls/call.js';
import { finishOrder, keepScores } from '../calls/order.js';
import { defineScalars, type MetricFunction, type OfClasses, type OfLabels, type OfScale } from './define.js';

const scalar = defineScalars(orderMetrics, keepScores, (steps, request: Request<OrderMetric>) =>
  finishOrder(steps, request, READERS),
);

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

/** The best value of any threshold, with that threshold. */
function operatingPoint<Own extends keyof FunctionOptions>(
  name: keyof typeof orderMetrics,
): MetricFunction<Own | OfLabels | OfScale, NumberColumn, OperatingPoint> {
  return defineCall(name, orderMetrics[name], keepScores, (steps, request: Request<OrderMetric>) => {
    const { value, threshold = Number.NaN } = finishOrder(steps, request, READERS);
    if (!changesScores(request.options)) return { value, threshold };
    return { value, threshold, probabilityThreshold: probabilityThreshold(threshold, request.options) };
  });
}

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

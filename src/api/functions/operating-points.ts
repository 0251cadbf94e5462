// The functions that give the best value of any threshold, with that threshold.
import type { NumberColumn } from '../../columns/types.js';
import { changesScores } from '../../kernel/sums/scale.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { orderMetrics } from '../../metrics/ordering.js';
import { probabilityThreshold } from '../../metrics/score-tables.js';
import type { FunctionOptions } from '../../options/types.js';
import type { OperatingPoint } from '../../results.js';
import { defineCall } from '../calls/call.js';
import { finishOrder, keepScores } from '../calls/order.js';
import type { MetricFunction, OfLabels, OfScale } from './define.js';

function operatingPoint<Own extends keyof FunctionOptions>(
  name: keyof typeof orderMetrics,
): MetricFunction<Own | OfLabels | OfScale, NumberColumn, OperatingPoint> {
  return defineCall(name, orderMetrics[name], keepScores, (steps, request: Request<OrderMetric>) => {
    const { value, threshold = Number.NaN } = finishOrder(steps, request);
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

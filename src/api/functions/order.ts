import type { NumberColumn } from '../../columns/types.js';
import { orderMetrics } from '../../metrics/ordering.js';
import { finishOrder, keepScores } from '../calls/order.js';
import { defineScalars, type OfClasses, type OfLabels, type OfScale } from './define.js';

const scalar = defineScalars(orderMetrics, keepScores, finishOrder);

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

// These stand apart from the other functions of order, so that their bundle holds no other metric or reader.

import { aucMetrics } from '../../metrics/auc.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { partialArea } from '../../sweep/readers.js';
import { finishOrder, keepScores } from '../calls/order.js';
import { defineScalars, type OfClasses, type OfLabels } from './define.js';

const scalar = defineScalars(aucMetrics, keepScores, (steps, request: Request<OrderMetric>) =>
  finishOrder(steps, request, { partialArea }),
);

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

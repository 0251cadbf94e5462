import type { Task } from '../results.js';
import { decisionMetrics } from './decisions.js';
import type { Metric } from './metric.js';
import { orderMetrics } from './ordering.js';
import { groupMetrics } from './per-group.js';
import { lossMetrics } from './probabilities.js';
import { errorMetrics } from './regression.js';

/** Every metric that has a name. The functions, reports, the command and the law tests all read this. */
export const registry: readonly Metric[] = [
  ...orderMetrics,
  ...decisionMetrics,
  ...lossMetrics,
  ...groupMetrics,
  ...errorMetrics,
];

/** Stored partials say only "default", so a change here needs a new format version. */
export const DEFAULT_METRICS: Record<Task, readonly string[]> = {
  multilabel: [],
  binary: [
    'rocAuc',
    'averagePrecision',
    'logLoss',
    'normalizedEntropy',
    'pcoc',
    'accuracy',
    'precision',
    'recall',
    'f1',
    'groupAuc',
  ],
  multiclass: ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1', 'logLoss'],
  regression: ['mae', 'rmse', 'mape', 'rmsle', 'r2'],
  ranking: ['ndcg@10', 'meanAveragePrecision', 'mrr', 'groupRecall@10'],
};

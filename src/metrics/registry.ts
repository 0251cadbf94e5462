import type { Task } from '../results.js';
import { aucMetrics } from './auc.js';
import { decisionMetrics } from './decisions.js';
import { listMetrics } from './groups.js';
import type { Metric } from './metric.js';
import { orderMetrics } from './ordering.js';
import { levelMetrics, probabilityMetrics } from './probabilities.js';
import { regressionMetrics } from './regression.js';
import { regressionRowMetrics } from './regression-rows.js';

const DEFINITIONS = {
  ...aucMetrics,
  ...orderMetrics,
  ...decisionMetrics,
  ...probabilityMetrics,
  ...listMetrics,
  ...regressionMetrics,
  ...regressionRowMetrics,
  ...levelMetrics,
};

export type BareMetricName = keyof typeof DEFINITIONS;

/** Every metric that has a name. The functions, reports, the command and the law tests all read this. */
export const registry: readonly Metric[] = Object.entries(DEFINITIONS).map(([name, metric]) => ({ name, ...metric }));

export const DEFAULT_METRICS: Record<Task, readonly string[]> = {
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
  multilabel: ['rocAuc', 'averagePrecision', 'logLoss', 'accuracy', 'hammingLoss', 'precision', 'recall', 'f1'],
  regression: ['mae', 'rmse', 'mape', 'rmsle', 'r2'],
  ranking: ['ndcg@10', 'meanAveragePrecision', 'mrr', 'groupRecall@10'],
};

import { BINARY, type GroupMetric, UNIT_RANGE } from './metric.js';

const OF_GROUPS = { family: 'groups', tasks: BINARY, direction: 'higher', range: UNIT_RANGE, sketch: false } as const;

const TOP_K: GroupMetric = {
  ...OF_GROUPS,
  weighted: false,
  binary: false,
  parameter: { option: 'k', required: false },
  skips: 'nothing relevant',
};

export const listMetrics = {
  groupAuc: { ...OF_GROUPS, weighted: true, binary: true, skips: 'only one class' },
  groupPrecision: TOP_K,
  groupRecall: TOP_K,
  ndcg: TOP_K,
  meanAveragePrecision: TOP_K,
  mrr: TOP_K,
  hitRate: TOP_K,
} satisfies Record<string, GroupMetric>;

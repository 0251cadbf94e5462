// The regression metrics that sort whole rows. They stand apart, so that the sums of errors bundle without a sort.
import { concordance, concordanceWithout } from '../kernel/order/concordance.js';
import { medianError } from './median-error.js';
import { FROM_ZERO, type RowsMetric, UNIT_RANGE } from './metric.js';
import { CONSTANT_TARGET, lacksFiniteScores } from './regression.js';

const OF_ROWS = { family: 'rows', tasks: ['regression'], weighted: true, sketch: false } as const;

const ofConcordance: RowsMetric['measure'] = function* (rows) {
  const { targets, scores, weights, folds } = rows.all();
  const found = folds
    ? yield* concordanceWithout(targets, scores, weights, folds, rows.folds as number)
    : { value: yield* concordance(targets, scores, weights) };
  return Number.isNaN(found.value) ? CONSTANT_TARGET : found;
};

export const regressionRowMetrics = {
  medianAbsoluteError: {
    ...OF_ROWS,
    direction: 'lower',
    range: FROM_ZERO,
    checks: { terms: ['absolute'], lack: lacksFiniteScores },
    measure: medianError,
  },
  concordance: { ...OF_ROWS, direction: 'higher', range: UNIT_RANGE, measure: ofConcordance },
} satisfies Record<string, RowsMetric>;

// The regression metrics that sort whole rows. They stand apart, so that the sums of errors bundle without a sort.
import { concordance, concordanceWithout } from '../kernel/order/concordance.js';
import type { Work } from '../work.js';
import { medianError } from './median-error.js';
import { FROM_ZERO, type RowsMetric, UNIT_RANGE, type WholeRows } from './metric.js';
import type { Outcome } from './outcome.js';
import { CONSTANT_TARGET, checkFinite } from './regression.js';

const OF_ROWS = { family: 'rows', tasks: ['regression'], weighted: true, sketch: false } as const;

function* finishConcordance({ all, resampling }: WholeRows): Work<Outcome> {
  const { targets, scores, weights, folds } = all();
  const { value, without } = resampling
    ? yield* concordanceWithout(targets, scores, weights, folds as Uint16Array, resampling.folds)
    : { value: yield* concordance(targets, scores, weights), without: undefined };
  return Number.isNaN(value) ? CONSTANT_TARGET : { value, replicates: without };
}

export const regressionRowMetrics = {
  medianAbsoluteError: {
    ...OF_ROWS,
    direction: 'lower',
    range: FROM_ZERO,
    checkScores: checkFinite,
    finish: medianError,
  },
  concordance: { ...OF_ROWS, direction: 'higher', range: UNIT_RANGE, finish: finishConcordance },
} satisfies Record<string, RowsMetric>;

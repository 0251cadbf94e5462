// Metrics that describe the rows and the scores. They are neither better nor worse, but gates and slices need them.
import type { TermName } from '../state/terms.js';
import { ANY_CLASSES, BINARY, FROM_ZERO, type SumMetric } from './metric.js';
import { lacksProbabilities } from './probabilities.js';
import { lacksFiniteScores } from './regression.js';

function level<Name extends TermName>(terms: readonly Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
  return {
    family: 'sums',
    tasks: [...BINARY, 'regression'],
    direction: 'none',
    range: [-Infinity, Infinity],
    weighted: true,
    sketch: true,
    soft: true,
    ofLabels: terms.every((term) => term === 'positive'),
    terms,
    finish,
  };
}

const meanScore = level(['probability'], (totals, { options }) => {
  // The sampling correction is only defined for probabilities.
  const lack = options.trainSampleRate === undefined ? undefined : lacksProbabilities(totals, options);
  return lack ?? (options.logits ? undefined : lacksFiniteScores(totals)) ?? { value: totals.mean('probability') };
});

export const levelMetrics = {
  positives: {
    ...level(['positive'], (totals) => ({ value: totals.sum('positive') })),
    tasks: BINARY,
    range: FROM_ZERO,
  },
  meanLabel: level(['positive'], (totals) => ({ value: totals.mean('positive') })),
  meanScore,
  totalWeight: {
    ...level([], (totals) => ({ value: totals.sum('weight') })),
    tasks: [...ANY_CLASSES, 'regression'],
    range: FROM_ZERO,
  },
} satisfies Record<string, SumMetric>;

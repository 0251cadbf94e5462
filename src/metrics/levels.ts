// Metrics that describe the rows and the scores. They are neither better nor worse, but gates and slices need them.
import { emptyRange, type Range } from '../kernel/sums/windows.js';
import type { Settings } from '../options/settings.js';
import type { TermName } from '../state/terms.js';
import { ANY_CLASSES, BINARY, FROM_ZERO, type Outcome, type SumMetric, UNIT_RANGE } from './metric.js';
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
    ofPredictions: !terms.some((term) => term === 'positive'),
    terms,
    finish,
  };
}

/** A mean of labels, probabilities or marks from 0 to 1 is a rate. */
function mean(value: number, { lowest, highest }: Range, { task }: Settings): Outcome {
  return task !== 'regression' && lowest >= 0 && highest <= 1 ? { value, range: UNIT_RANGE } : { value };
}

const meanScore = level(['probability'], (totals, { options }) => {
  // The sampling correction is only defined for probabilities.
  const lack = options.trainSampleRate === undefined ? undefined : lacksProbabilities(totals, options);
  const found = mean(totals.mean('probability'), options.logits ? emptyRange() : totals.scoreRange, options);
  return lack ?? (options.logits ? undefined : lacksFiniteScores(totals)) ?? found;
});

export const levelMetrics = {
  positives: {
    ...level(['positive'], (totals) => ({ value: totals.sum('positive') })),
    tasks: BINARY,
    isTotal: true,
    range: FROM_ZERO,
  },
  meanLabel: level(['positive'], (totals, { options }) => mean(totals.mean('positive'), totals.labelRange, options)),
  meanScore,
  totalWeight: {
    ...level([], (totals) => ({ value: totals.sum('weight') })),
    tasks: [...ANY_CLASSES, 'regression'],
    isTotal: true,
    range: FROM_ZERO,
  },
} satisfies Record<string, SumMetric>;

// Metrics that describe the rows and the scores. They are neither better nor worse, but gates and slices need them.
import type { Range } from '../kernel/sums/windows.js';
import type { Settings } from '../options/settings.js';
import type { TermName } from '../state/terms.js';
import { ANY_CLASSES, BINARY, FROM_ZERO, type SumMetric, UNIT_RANGE } from './metric.js';
import { checkProbabilities, type Outcome } from './outcome.js';
import { checkFinite } from './regression.js';
import { mean } from './totals.js';

function level<Name extends TermName>(terms: Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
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
function asRate(value: number, { lowest, highest }: Range, { task }: Settings): Outcome {
  return task !== 'regression' && lowest >= 0 && highest <= 1 ? { value, range: UNIT_RANGE } : { value };
}

const meanScore = level(['probability'], (totals, { options }) => {
  const scores = options.logits ? { lowest: 0, highest: 1 } : totals.range('scores');
  // The sampling correction is only defined for probabilities.
  const lack = options.trainSampleRate === undefined ? checkFinite(scores) : checkProbabilities(scores, options);
  return lack ?? asRate(mean(totals, 'probability'), scores, options);
});

const TOTAL = { isTotal: true, range: FROM_ZERO };

export const levelMetrics = {
  positives: { ...level(['positive'], (totals) => ({ value: totals.sum('positive') })), ...TOTAL, tasks: BINARY },
  meanLabel: level(['positive'], (totals, { options }) =>
    asRate(mean(totals, 'positive'), totals.range('labels'), options),
  ),
  meanScore,
  totalWeight: {
    ...level([], (totals) => ({ value: totals.sum('weight') })),
    ...TOTAL,
    tasks: [...ANY_CLASSES, 'regression'],
  },
} satisfies Record<string, SumMetric>;

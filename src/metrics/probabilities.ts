// The metrics that take scores as probabilities.
import { option } from '../errors.js';
import type { TermName } from '../state/terms.js';
import { ANY_CLASSES, BINARY, CLASSIFICATION, FROM_ZERO, type SumMetric, UNIT_RANGE } from './metric.js';
import { checkProbabilities, NO_POSITIVES, ONE_CLASS, type Outcome, refusedBy, rowsText } from './outcome.js';
import { regressionPcoc } from './regression.js';
import { mean, type Totals } from './totals.js';

/** A metric that is undefined for other scores than probabilities. */
function ofProbabilities<Name extends TermName>(terms: Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
  return {
    family: 'sums',
    tasks: [...BINARY, 'multilabel'],
    direction: 'lower',
    range: FROM_ZERO,
    weighted: true,
    sketch: true,
    soft: true,
    terms,
    finish: (totals, asked) => checkProbabilities(totals.range('scores'), asked.options) ?? finish(totals, asked),
  };
}

const LOSS_TERMS = ['logLoss', 'clipped', 'unnormalized'] as const;

function finishLoss(totals: Totals<(typeof LOSS_TERMS)[number]>): Outcome {
  const unnormalized = totals.sum('unnormalized');
  if (unnormalized > 0) {
    const advice = `divide each row by its sum or, for logits, set ${option('logits')}`;
    const reason = `the class probabilities of ${rowsText(unnormalized)} do not add up to 1: ${advice}`;
    return refusedBy('NOT_NORMALIZED', reason, { code: 'INVALID_SCORE', column: 'scores' });
  }
  const value = mean(totals, 'logLoss');
  const count = totals.sum('clipped');
  if (count === 0) return { value };
  const message = `${count} ${count === 1 ? 'probability was' : 'probabilities were'} clipped to [2^-52, 1 - 2^-52]`;
  return { value, notes: [{ code: 'CLIPPED', message, count }] };
}

/** A model whose mean loss is small gives the wrong class about that small a probability. */
const missCost = (loss: number): number => 1 - Math.log(Math.max(Number.EPSILON, Math.min(1, loss)));

const logLoss = { ...ofProbabilities([...LOSS_TERMS], finishLoss), missCost };

/** He et al. (2014), "Practical lessons from predicting clicks on ads at Facebook". */
const normalizedEntropy = ofProbabilities([...LOSS_TERMS, 'negative', 'positive'], (totals, { options }) => {
  // Entropy is symmetric, and the rarer class's share has more digits than 1 minus the other's.
  const rate = options.baseRate ?? Math.min(mean(totals, 'negative'), mean(totals, 'positive'));
  if (rate === 0) return ONE_CLASS;
  const loss = finishLoss(totals);
  return { ...loss, value: loss.value / -(rate * Math.log(rate) + (1 - rate) * Math.log1p(-rate)) };
});

const pcoc = ofProbabilities(['probability', 'positive'], (totals) =>
  totals.sum('positive') > 0 ? { value: totals.sum('probability') / totals.sum('positive') } : NO_POSITIVES,
);

export const probabilityMetrics = {
  logLoss: { ...logLoss, tasks: ANY_CLASSES },
  crossEntropy: { ...logLoss, tasks: CLASSIFICATION },
  normalizedEntropy: { ...normalizedEntropy, restsOn: 'bothClasses', missCost },
  brierScore: { ...ofProbabilities(['brier'], (totals) => ({ value: mean(totals, 'brier') })), range: UNIT_RANGE },
  pcoc: {
    ...pcoc,
    tasks: [...pcoc.tasks, 'regression'],
    direction: 'one',
    restsOn: 'positives',
    variant: ({ options }) => (options.task === 'regression' ? regressionPcoc : undefined),
  },
} satisfies Record<string, SumMetric>;

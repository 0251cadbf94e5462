// The metrics that take scores as probabilities, and the levels of the labels and scores that those compare.
import { option } from '../errors.js';
import type { Range } from '../kernel/passes.js';
import type { Settings } from '../options/settings.js';
import type { TermName } from '../state/terms.js';
import { ANY_CLASSES, BINARY, CLASSIFICATION, FROM_ZERO, LOSS, type SumMetric, UNIT_RANGE } from './metric.js';
import { checkProbabilities, NO_POSITIVES, ONE_CLASS, type Outcome, refusedBy, rowsText } from './outcome.js';
import { checkFinite, regressionPcoc } from './regression.js';
import { mean, type Totals } from './totals.js';

/** A metric that is undefined for other scores than probabilities. */
function ofProbabilities<Name extends TermName>(terms: Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
  const checked: typeof finish = (totals, asked) =>
    checkProbabilities(totals.range('scores'), asked.options) ?? finish(totals, asked);
  return { ...LOSS, tasks: [...BINARY, 'multilabel'], soft: true, terms, finish: checked };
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

/** A level is neither better nor worse, but gates and slices need it. */
function level<Name extends TermName>(terms: Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
  const ofLabels = terms.every((term) => term === 'positive');
  const ofPredictions = !terms.some((term) => term === 'positive');
  const traits = { ...LOSS, direction: 'none', range: [-Infinity, Infinity], soft: true } as const;
  return { ...traits, tasks: [...BINARY, 'regression'], ofLabels, ofPredictions, terms, finish };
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

import { type Domain, PROBABILITIES } from '../columns/numbers.js';
import { option } from '../errors.js';
import type { MetricOptions } from '../options/types.js';
import type { TermName } from '../state/terms.js';
import {
  ANY_CLASSES,
  BINARY,
  CLASSIFICATION,
  FROM_ZERO,
  NO_POSITIVES,
  ONE_CLASS,
  type Outcome,
  refusedBy,
  rowsText,
  type SumMetric,
  strays,
  UNIT_RANGE,
} from './metric.js';
import { regressionPcoc } from './regression.js';
import type { Totals } from './totals.js';

export function lacksProbabilities({ scoreRange }: Totals<never>, { logits }: MetricOptions): Outcome | undefined {
  return logits ? undefined : strays(scoreRange, PROBABILITIES);
}

/** What the default threshold suits. A score that rounding took just past 0 or 1 is still on its side of it. */
const NEAR_PROBABILITIES: Domain = {
  ...PROBABILITIES,
  expected: 'a probability for the default threshold',
  accepts: (value) => value > -0.01 && value < 1.01,
  advise: () => `set ${option('threshold')} or, for logits, ${option('logits')}`,
};

/** Why scores give no decisions, if they do not: the default threshold and the sampling correction are for probabilities. */
export function lacksThreshold(totals: Totals<never>, options: MetricOptions): Outcome | undefined {
  if (options.trainSampleRate !== undefined && options.scoreThreshold === undefined)
    return lacksProbabilities(totals, options);
  const isGiven = options.threshold !== undefined || options.scoreThreshold !== undefined || options.logits;
  return isGiven ? undefined : strays(totals.scoreRange, NEAR_PROBABILITIES);
}

/** A metric of probabilities, which is undefined for other scores. */
function ofProbabilities<Name extends TermName>(
  terms: readonly Name[],
  finish: (totals: Totals<Name>, options: MetricOptions) => Outcome,
): SumMetric<Name> {
  return {
    family: 'sums',
    tasks: [...BINARY, 'multilabel'],
    direction: 'lower',
    range: FROM_ZERO,
    weighted: true,
    sketch: true,
    soft: true,
    terms,
    finish: (totals, { options }) => lacksProbabilities(totals, options) ?? finish(totals, options),
  };
}

const LOSS_TERMS = ['logLoss', 'clipped', 'unnormalized'] as const;

function logLoss(totals: Totals<(typeof LOSS_TERMS)[number]>): Outcome {
  const unnormalized = totals.sum('unnormalized');
  if (unnormalized > 0) {
    const advice = `divide each row by its sum or, for logits, set ${option('logits')}`;
    const reason = `the class probabilities of ${rowsText(unnormalized)} do not add up to 1: ${advice}`;
    return refusedBy('NOT_NORMALIZED', reason, { code: 'INVALID_SCORE', column: 'scores' });
  }
  const value = totals.mean('logLoss');
  const clipped = totals.sum('clipped');
  if (clipped === 0) return { value };
  const message = `${clipped} ${clipped === 1 ? 'probability was' : 'probabilities were'} clipped to [2^-52, 1 - 2^-52]`;
  return { value, notes: [{ code: 'CLIPPED', message, count: clipped }] };
}

/** A model whose mean loss is small gives the wrong class about that small a probability. */
const missCost = (loss: number): number => 1 - Math.log(Math.max(Number.EPSILON, Math.min(1, loss)));

/** He et al. (2014), "Practical lessons from predicting clicks on ads at Facebook". */
const normalizedEntropy = ofProbabilities([...LOSS_TERMS, 'negative', 'positive'], (totals, { baseRate }) => {
  // Entropy is symmetric, and the rarer class's share has more digits than 1 minus the other's.
  const rate = baseRate ?? Math.min(totals.mean('negative'), totals.mean('positive'));
  if (rate === 0) return ONE_CLASS;
  const loss = logLoss(totals);
  return { ...loss, value: loss.value / -(rate * Math.log(rate) + (1 - rate) * Math.log1p(-rate)) };
});

const pcoc = ofProbabilities(['probability', 'positive'], (totals) =>
  totals.sum('positive') > 0 ? { value: totals.sum('probability') / totals.sum('positive') } : NO_POSITIVES,
);

export const probabilityMetrics = {
  logLoss: { ...ofProbabilities(LOSS_TERMS, logLoss), tasks: ANY_CLASSES, missCost },
  crossEntropy: { ...ofProbabilities(LOSS_TERMS, logLoss), tasks: CLASSIFICATION, missCost },
  normalizedEntropy: { ...normalizedEntropy, restsOn: 'bothClasses', missCost },
  brierScore: { ...ofProbabilities(['brier'], (totals) => ({ value: totals.mean('brier') })), range: UNIT_RANGE },
  pcoc: {
    ...pcoc,
    tasks: [...pcoc.tasks, 'regression'],
    direction: 'one',
    restsOn: 'positives',
    variant: ({ options }) => (options.task === 'regression' ? regressionPcoc : undefined),
  },
} satisfies Record<string, SumMetric>;

import { PROBABILITIES } from '../columns/numbers.js';
import type { MetricOptions } from '../options/types.js';
import type { Tally } from '../partial/partial.js';
import { sumOf } from '../partial/sums.js';
import { BINARY, CLASSIFICATION, NO_POSITIVES, ONE_CLASS, type Outcome, outside, type SumMetric } from './metric.js';

export function lacksProbabilities({ scoreRange }: Tally, { logits }: MetricOptions): Outcome | undefined {
  const fits = logits || (PROBABILITIES.accepts(scoreRange.lowest) && PROBABILITIES.accepts(scoreRange.highest));
  return fits ? undefined : outside(PROBABILITIES);
}

export function meanOf({ sums }: Tally, name: string): number {
  return sumOf(sums, name) / sumOf(sums, 'weight');
}

function logLoss(tally: Tally): Outcome {
  const value = meanOf(tally, 'logLoss');
  const count = sumOf(tally.sums, 'clipped');
  const message = `${count} ${count === 1 ? 'probability was' : 'probabilities were'} clipped to [2^-52, 1 - 2^-52]`;
  return count === 0 ? { value } : { value, note: { code: 'CLIPPED', message, count } };
}

function normalizedEntropy(tally: Tally, { baseRate }: MetricOptions): Outcome {
  const [negative, positive] = [meanOf(tally, 'negative'), meanOf(tally, 'positive')];
  // Entropy is symmetric, and the rarer class's share has more digits than 1 minus the other's.
  const rate = baseRate ?? Math.min(negative, positive);
  if (rate === 0) return ONE_CLASS;
  const loss = logLoss(tally);
  return { ...loss, value: loss.value / -(rate * Math.log(rate) + (1 - rate) * Math.log1p(-rate)) };
}

function pcoc({ sums }: Tally): Outcome {
  const positive = sumOf(sums, 'positive');
  return positive > 0 ? { value: sumOf(sums, 'probability') / positive } : NO_POSITIVES;
}

function loss(name: string, sums: string[], finish: (tally: Tally, options: MetricOptions) => Outcome): SumMetric {
  return {
    name,
    needs: 'losses',
    tasks: BINARY,
    direction: 'lower',
    weighted: true,
    sketch: true,
    sums,
    finish: (tally, { options }) => lacksProbabilities(tally, options) ?? finish(tally, options),
  };
}

export const lossMetrics: SumMetric[] = [
  { ...loss('logLoss', ['logLoss'], logLoss), tasks: CLASSIFICATION },
  { ...loss('crossEntropy', ['logLoss'], logLoss), tasks: CLASSIFICATION },
  loss('normalizedEntropy', ['logLoss', 'positive'], normalizedEntropy),
  loss('brierScore', ['brier'], (tally) => ({ value: meanOf(tally, 'brier') })),
  { ...loss('pcoc', ['probability', 'positive'], pcoc), direction: 'one' },
];

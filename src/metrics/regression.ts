import { type Domain, SCORES, TARGETS } from '../columns/numbers.js';
import type { Range } from '../kernel/sums/windows.js';
import type { MetricOptions } from '../options/types.js';
import type { Tally } from '../partial/partial.js';
import { sumOf } from '../partial/sums.js';
import { type Outcome, outside, type SumMetric, undefinedBy } from './metric.js';
import { meanOf } from './probabilities.js';

const FINITE_SCORES: Domain = { ...SCORES, expected: TARGETS.expected, accepts: TARGETS.accepts };
const ABOVE_MINUS_ONE = { expected: 'a number above -1', accepts: (value: number): boolean => value > -1 };

function strays({ lowest, highest }: Range, domain: Domain): Outcome | undefined {
  return domain.accepts(lowest) && domain.accepts(highest) ? undefined : outside(domain);
}

export function lacksFiniteScores({ scoreRange }: Tally): Outcome | undefined {
  return strays(scoreRange, FINITE_SCORES);
}

function mape({ sums }: Tally, { zeroTargets }: MetricOptions): Outcome {
  const count = sumOf(sums, 'zeroTargets');
  const value = (100 * sumOf(sums, 'relative')) / sumOf(sums, 'relativeWeight');
  if (count === 0) return { value };
  const rows = `${count} ${count === 1 ? 'row' : 'rows'} with a target of zero`;
  const message = zeroTargets
    ? `skipped ${rows}`
    : `undefined: there ${count === 1 ? 'is' : 'are'} ${rows} (see zeroTargets)`;
  return { value: zeroTargets ? value : Number.NaN, note: { code: 'ZERO_TARGET', message, count } };
}

function rmsle(tally: Tally): Outcome {
  return (
    strays(tally.targetRange, { ...TARGETS, ...ABOVE_MINUS_ONE }) ??
    strays(tally.scoreRange, { ...SCORES, ...ABOVE_MINUS_ONE }) ?? { value: Math.sqrt(meanOf(tally, 'logSquared')) }
  );
}

function r2({ sums, moments }: Tally): Outcome {
  if (moments.squares === 0) return undefinedBy('CONSTANT_TARGET', 'undefined: all targets are equal');
  return { value: 1 - sumOf(sums, 'squared') / moments.squares };
}

function error(name: string, sums: string[], finish: (tally: Tally, options: MetricOptions) => Outcome): SumMetric {
  return {
    name,
    needs: 'errors',
    tasks: ['regression'],
    direction: 'lower',
    weighted: true,
    sketch: true,
    sums,
    finish: (tally, { options }) => lacksFiniteScores(tally) ?? finish(tally, options),
  };
}

export const errorMetrics: SumMetric[] = [
  error('mae', ['absolute'], (tally) => ({ value: meanOf(tally, 'absolute') })),
  error('mape', ['relative'], mape),
  error('mse', ['squared'], (tally) => ({ value: meanOf(tally, 'squared') })),
  error('rmse', ['squared'], (tally) => ({ value: Math.sqrt(meanOf(tally, 'squared')) })),
  error('rmsle', ['logSquared'], rmsle),
  { ...error('r2', ['squared', 'moments'], r2), direction: 'higher' },
];

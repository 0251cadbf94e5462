import { type Domain, SCORES, TARGETS } from '../columns/numbers.js';
import { option } from '../errors.js';
import type { MetricOptions } from '../options/types.js';
import type { TermName } from '../state/terms.js';
import { FROM_ZERO, type Outcome, rowsText, type SumMetric, strays, undefinedBy } from './metric.js';
import type { Totals } from './totals.js';

const FINITE_SCORES: Domain = { ...SCORES, expected: TARGETS.expected, accepts: TARGETS.accepts };
const ABOVE_MINUS_ONE = { expected: 'a number above -1', accepts: (value: number): boolean => value > -1 };

export function lacksFiniteScores({ scoreRange }: Totals<never>): Outcome | undefined {
  return strays(scoreRange, FINITE_SCORES);
}

/** A metric of the errors, which is undefined where a prediction is infinite. */
function ofErrors<Name extends TermName>(
  terms: readonly Name[],
  finish: (totals: Totals<Name>, options: MetricOptions) => Outcome,
): SumMetric<Name> {
  return {
    family: 'sums',
    tasks: ['regression'],
    direction: 'lower',
    range: FROM_ZERO,
    weighted: true,
    sketch: true,
    terms,
    finish: (totals, { options }) => lacksFiniteScores(totals) ?? finish(totals, options),
  };
}

const mape = ofErrors(['relative', 'relativeWeight', 'zeroTargets'], (totals, { zeroTargets }) => {
  const count = totals.sum('zeroTargets');
  const value = (100 * totals.sum('relative')) / totals.sum('relativeWeight');
  if (count === 0) return { value };
  const rows = `${rowsText(count)} with a target of zero`;
  const message = zeroTargets
    ? `skipped ${rows}`
    : `undefined: there ${count === 1 ? 'is' : 'are'} ${rows}; to leave them out, set ${option('zeroTargets', 'skip')}`;
  return { value: zeroTargets ? value : Number.NaN, notes: [{ code: 'ZERO_TARGET', message, count }] };
});

const rmsle = ofErrors(
  ['logSquared'],
  (totals) =>
    strays(totals.labelRange, { ...TARGETS, ...ABOVE_MINUS_ONE }) ??
    strays(totals.scoreRange, { ...SCORES, ...ABOVE_MINUS_ONE }) ?? { value: Math.sqrt(totals.mean('logSquared')) },
);

const r2 = ofErrors(['squared'], (totals) => {
  const { squares } = totals.moments();
  if (squares === 0) return undefinedBy('CONSTANT_TARGET', 'undefined: all targets are equal, so use mae or rmse');
  return { value: 1 - totals.sum('squared') / squares };
});

export const regressionMetrics = {
  mae: ofErrors(['absolute'], (totals) => ({ value: totals.mean('absolute') })),
  mape,
  mse: ofErrors(['squared'], (totals) => ({ value: totals.mean('squared') })),
  rmse: ofErrors(['squared'], (totals) => ({ value: Math.sqrt(totals.mean('squared')) })),
  rmsle,
  r2: { ...r2, moments: true, direction: 'higher', range: [-Infinity, 1] },
} satisfies Record<string, SumMetric>;

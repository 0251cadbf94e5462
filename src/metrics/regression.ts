// The metrics that sum the errors of predicted numbers.
import { type Domain, SCORES, TARGETS } from '../columns/numbers.js';
import { option } from '../errors.js';
import type { Range } from '../kernel/passes.js';
import type { TermName } from '../state/terms.js';
import { LOSS, type SumMetric } from './metric.js';
import { type Outcome, rowsText, strays, undefinedBy } from './outcome.js';
import { mean } from './totals.js';

const FINITE_SCORES: Domain = { ...SCORES, expected: TARGETS.expected, accepts: TARGETS.accepts };
const ABOVE_MINUS_ONE = { expected: 'a number above -1', accepts: (value: number): boolean => value > -1 };
const ABOVE_ZERO = { expected: 'a number above 0', accepts: (value: number): boolean => value > 0 };
const NOT_NEGATIVE = { expected: 'a number of 0 or more', accepts: (value: number): boolean => value >= 0 };
export const CONSTANT_TARGET = undefinedBy('CONSTANT_TARGET', 'all targets are equal, so use mae or rmse');

export const checkFinite = (scores: Range): Outcome | undefined => strays(scores, FINITE_SCORES);

/** A metric that is undefined where a prediction is infinite. */
function ofErrors<Name extends TermName>(terms: Name[], finish: SumMetric<Name>['finish']): SumMetric<Name> {
  const checked: typeof finish = (totals, asked) => checkFinite(totals.range('scores')) ?? finish(totals, asked);
  return { ...LOSS, tasks: ['regression'], errorPower: 1, terms, finish: checked };
}

const mape = ofErrors(['relative', 'relativeWeight', 'zeroTargets'], (totals, { options }) => {
  const count = totals.sum('zeroTargets');
  const value = (100 * totals.sum('relative')) / totals.sum('relativeWeight');
  if (count === 0) return { value };
  const rows = `${rowsText(count)} with a target of zero`;
  if (options.zeroTargets) return { value, notes: [{ code: 'ZERO_TARGET', message: `skipped ${rows}`, count }] };
  const remedy = `to leave them out, set ${option('zeroTargets', 'skip')}`;
  return undefinedBy('ZERO_TARGET', `there ${count === 1 ? 'is' : 'are'} ${rows}; ${remedy}`, count);
});

const rmsle = ofErrors(['logSquared'], (totals) => {
  const stray = strays(totals.range('labels'), { ...TARGETS, ...ABOVE_MINUS_ONE });
  const value = Math.sqrt(mean(totals, 'logSquared'));
  return stray ?? strays(totals.range('scores'), { ...SCORES, ...ABOVE_MINUS_ONE }) ?? { value };
});

const r2 = ofErrors(['squared'], (totals) => {
  const squares = totals.squares();
  return squares === 0 ? CONSTANT_TARGET : { value: 1 - totals.sum('squared') / squares };
});

const mse = ofErrors(['squared'], (totals) => ({ value: mean(totals, 'squared') }));

const wape = ofErrors(['absolute', 'magnitude'], (totals) =>
  totals.sum('magnitude') > 0
    ? { value: 100 * (totals.sum('absolute') / totals.sum('magnitude')) }
    : undefinedBy('ZERO_TARGET', 'all targets are zero, so use mae'),
);

/** The two sums serve every quantile. */
const pinballLoss = ofErrors(['tooHigh', 'tooLow'], (totals, { parameter: quantile = 0 }) => ({
  value: quantile * mean(totals, 'tooLow') + (1 - quantile) * mean(totals, 'tooHigh'),
}));

const deviance = ofErrors(['deviance'], (totals, { parameter: power = 0 }) => {
  const advise = (): string => `the Tweedie deviance of power ${power} is not defined there`;
  const targets = { ...TARGETS, ...(power < 2 ? NOT_NEGATIVE : ABOVE_ZERO), advise };
  const stray = power >= 1 ? strays(totals.range('labels'), targets) : undefined;
  const value = mean(totals, 'deviance', power);
  return stray ?? strays(totals.range('scores'), { ...SCORES, ...ABOVE_ZERO, advise }) ?? { value };
});

export const regressionPcoc: SumMetric = {
  ...ofErrors(['probability', 'positive'], (totals) =>
    totals.sum('positive') === 0
      ? undefinedBy('ZERO_TARGET', 'the targets add up to zero, so use meanScore')
      : { value: totals.sum('probability') / totals.sum('positive') },
  ),
  direction: 'one',
  range: [-Infinity, Infinity],
};

export const regressionMetrics = {
  mae: ofErrors(['absolute'], (totals) => ({ value: mean(totals, 'absolute') })),
  mape,
  mse,
  rmse: { ...ofErrors(['squared'], (totals) => ({ value: Math.sqrt(mean(totals, 'squared')) })), errorPower: 2 },
  rmsle: { ...rmsle, errorPower: 2 },
  r2: { ...r2, moments: true, direction: 'higher', range: [-Infinity, 1] },
  wape,
  pinballLoss: { ...pinballLoss, parameter: { option: 'quantile', required: false, fallback: 0.5 } },
  tweedieDeviance: {
    ...deviance,
    parameter: { option: 'power', required: false, fallback: 0 },
    variant: ({ parameter }) => (parameter === 0 ? mse : undefined),
  },
} satisfies Record<string, SumMetric>;

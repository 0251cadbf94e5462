import { type Domain, SCORES, TARGETS } from '../columns/numbers.js';
import { option } from '../errors.js';
import type { TermName } from '../state/terms.js';
import { type Asked, FROM_ZERO, type Outcome, rowsText, type SumMetric, strays, undefinedBy } from './metric.js';
import type { Totals } from './totals.js';

const FINITE_SCORES: Domain = { ...SCORES, expected: TARGETS.expected, accepts: TARGETS.accepts };
const ABOVE_MINUS_ONE = { expected: 'a number above -1', accepts: (value: number): boolean => value > -1 };
const ABOVE_ZERO = { expected: 'a number above 0', accepts: (value: number): boolean => value > 0 };
const NOT_NEGATIVE = { expected: 'a number of 0 or more', accepts: (value: number): boolean => value >= 0 };
export const CONSTANT_TARGET = undefinedBy('CONSTANT_TARGET', 'undefined: all targets are equal, so use mae or rmse');

export function lacksFiniteScores({ scoreRange }: Pick<Totals<never>, 'scoreRange'>): Outcome | undefined {
  return strays(scoreRange, FINITE_SCORES);
}

/** A metric of the errors, which is undefined where a prediction is infinite. */
function ofErrors<Name extends TermName>(
  terms: readonly Name[],
  finish: (totals: Totals<Name>, asked: Asked) => Outcome,
): SumMetric<Name> {
  return {
    family: 'sums',
    tasks: ['regression'],
    direction: 'lower',
    range: FROM_ZERO,
    weighted: true,
    sketch: true,
    errorPower: 1,
    terms,
    finish: (totals, asked) => lacksFiniteScores(totals) ?? finish(totals, asked),
  };
}

const mape = ofErrors(['relative', 'relativeWeight', 'zeroTargets'], (totals, { options: { zeroTargets } }) => {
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
  if (squares === 0) return CONSTANT_TARGET;
  return { value: 1 - totals.sum('squared') / squares };
});

const mse = ofErrors(['squared'], (totals) => ({ value: totals.mean('squared') }));

const wape = ofErrors(['absolute', 'magnitude'], (totals) =>
  totals.sum('magnitude') > 0
    ? { value: 100 * (totals.sum('absolute') / totals.sum('magnitude')) }
    : undefinedBy('ZERO_TARGET', 'undefined: all targets are zero, so use mae'),
);

/** The two sums serve every quantile. */
const pinballLoss = ofErrors(['tooHigh', 'tooLow'], (totals, { parameter }) => {
  const quantile = parameter as number;
  return { value: quantile * totals.mean('tooLow') + (1 - quantile) * totals.mean('tooHigh') };
});

const deviance = ofErrors(['deviance'], (totals, { parameter }) => {
  const power = parameter as number;
  const advise = (): string => `the Tweedie deviance of power ${power} is not defined there`;
  const ofTargets = power >= 1 && { ...TARGETS, ...(power < 2 ? NOT_NEGATIVE : ABOVE_ZERO), advise };
  const stray = ofTargets ? strays(totals.labelRange, ofTargets) : undefined;
  return stray ?? strays(totals.scoreRange, { ...SCORES, ...ABOVE_ZERO, advise }) ?? { value: totals.mean('deviance') };
});

export const regressionPcoc: SumMetric = {
  ...ofErrors(['probability', 'positive'], (totals) =>
    totals.sum('positive') === 0
      ? undefinedBy('ZERO_TARGET', 'undefined: the targets add up to zero, so use meanScore')
      : { value: totals.sum('probability') / totals.sum('positive') },
  ),
  direction: 'one',
  range: [-Infinity, Infinity],
};

export const regressionMetrics = {
  mae: ofErrors(['absolute'], (totals) => ({ value: totals.mean('absolute') })),
  mape,
  mse,
  rmse: { ...ofErrors(['squared'], (totals) => ({ value: Math.sqrt(totals.mean('squared')) })), errorPower: 2 },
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

// From a metric's replicates to the few numbers that its interval is made from, at any level.
// The jackknife is Kott's (2001), "The delete-a-group jackknife". The half-samples are McCarthy's (1969),
// "Pseudo-replication: half samples".
import type { IntervalKind } from '../results.js';
import type { Support } from './support.js';

/** What an interval needs to know of a metric. */
export interface Traits {
  /** The values that it can take. */
  range: readonly [number, number];
  /** Set where noise alone moves it, as it does a maximum: its bias is at most this times what halving the rows adds. */
  drift?: number;
  /** About what a row adds to a loss where the model is badly wrong, which a sample may not have seen. */
  missCost?: number;
  /** Set where errors have no bound, and so may have a heavy tail: the value to this power is their mean. */
  errorPower?: number;
  /** Whether it grows with the rows, so that a replicate must be scaled up for the fold that it lacks. */
  isTotal?: boolean;
}

/** One metric on one set of rows. */
export interface Sample extends Traits {
  value: number;
  /** Its value without each fold or, with `inHalves`, on each half-sample. NaN where that has none. */
  replicates: ArrayLike<number>;
  inHalves: boolean;
  /** Set for a mean over classes. Each class has the bias of a small sample, and the mean does not shrink it. */
  isOverClasses?: boolean;
  /** By fold. The jackknife skips a fold without weight. */
  weights: ArrayLike<number>;
  support: Support;
}

export interface Spread {
  method: IntervalKind;
  isDifference: boolean;
  value: number;
  range: readonly [number, number];
  standardError: number;
  degrees: number;
  units: number;
  /** How fast the variance grows as the true value moves up: Σ d³ / Σ d² of the folds' effects d. */
  skew: number;
  /** How far below and above the value its bias may put the truth. */
  slack: readonly [number, number];
  /** How far one row or unit that is unlike those seen would move the value down, and up. */
  step: readonly [number, number];
}

/** The jackknife's estimate of a bias falls short where classes are rare. */
const CLASS_BIAS_FACTOR = 2;
/** A spread below this share of the value is rounding. */
const ROUNDING = 2e-15;
/** With a larger share of half-samples undefined, the others are no fair sample of them. */
const MOST_UNDEFINED_HALVES = 0.1;

// Skewness here is that of the value itself, which is 1 where one fold makes up all its variance. That of unbounded
// errors is doubled where it is great, and raised at most by so much. These were chosen by bench/suites/coverage.mjs.
const GREAT_SKEWNESS = 0.3;
const UNDERSTATED = 2.5;
/** A relative error. With a smaller one, the sample is large enough for its own skewness to be trusted. */
const LARGE_ERROR = 0.08;
/** Once it has been raised. */
const MOST_SKEWNESS = 2;

interface Variation {
  standardError: number;
  skew: number;
  /** The number of equal effects that would make up the variance as these do: (Σ d²)² / Σ d⁴. */
  effects: number;
  /** The mean replicate less the value. */
  shift: number;
  /** Of the replicates. */
  count: number;
}

const NO_VARIATION: Variation = { standardError: 0, skew: 0, effects: 0, shift: 0, count: 0 };

/** `gaps` are the replicates less the value, and `size` is that of the values behind them. */
function measureVariation(gaps: number[], { inHalves, drift, support }: Sample, size: number): Variation {
  const { length } = gaps;
  let [sum, largest] = [0, 0];
  for (const gap of gaps) sum += gap;
  const shift = sum / length;
  // Half-samples vary about the value itself, which keeps their bias in the error unless it is allowed for apart.
  const centre = inHalves && !drift ? 0 : shift;
  for (const gap of gaps) largest = Math.max(largest, Math.abs(gap - centre));
  if (largest <= ROUNDING * size) return NO_VARIATION;
  // In units of the largest, so that no power overflows.
  let [squares, cubes, fourths] = [0, 0, 0];
  for (const gap of gaps) {
    const effect = (centre - gap) / largest;
    squares += effect * effect;
    cubes += effect * effect * effect;
    fourths += effect * effect * effect * effect;
  }
  const effects = (squares * squares) / fourths;
  if (!inHalves) {
    const standardError = largest * Math.sqrt((squares * (length - 1)) / length);
    return { standardError, skew: (largest * cubes) / squares, effects, shift, count: length };
  }
  // Halves hide the single folds. Normal effects count as a third of their number.
  return {
    standardError: largest * Math.sqrt(squares / length),
    skew: 0,
    effects: support.degrees / 3,
    shift,
    count: length,
  };
}

/** The variation of a value, or of its difference from a baseline. Undefined where replicates are lacking. */
function findVariation(sample: Sample, baseline?: Sample): Variation | undefined {
  const { value, replicates, weights, inHalves, isTotal } = sample;
  const scale = isTotal ? replicates.length / (replicates.length - 1) : 1;
  const gaps: number[] = [];
  for (let at = 0; at < replicates.length; at++) {
    // That a fold is empty is part of a total's variation, and says nothing of a mean's.
    if (!inHalves && !isTotal && weights[at] === 0 && !baseline?.weights[at]) continue;
    const gap = scale * (replicates[at] - value - (baseline ? baseline.replicates[at] - baseline.value : 0));
    if (Number.isFinite(gap)) gaps.push(gap);
    else if (!inHalves) return undefined;
  }
  if (inHalves && gaps.length < (1 - MOST_UNDEFINED_HALVES) * replicates.length) return undefined;
  return measureVariation(gaps, sample, Math.max(Math.abs(value), Math.abs(baseline?.value ?? 0)));
}

function countDegrees({ support, inHalves, replicates }: Sample): number {
  return inHalves ? Math.min(support.degrees, replicates.length / 2) : support.degrees;
}

/** How far below and above the value its bias may put the truth. */
function findSlack({ drift, inHalves, isOverClasses }: Sample, { shift, count }: Variation): [number, number] {
  // The jackknife's own estimate is (K − 1) × shift, and half-samples' is the shift.
  const ofClasses = isOverClasses ? CLASS_BIAS_FACTOR * (inHalves ? 1 : count - 1) * shift : 0;
  const bias = drift ? Math.sign(drift) * Math.max(0, drift * shift) : ofClasses;
  return [Math.max(0, bias), Math.max(0, -bias)];
}

/** One row may always be unlike the rest. A whole unit is allowed for where the folds show next to no variation. */
function findStep(ofRow: number, ofUnit: number, { rows, units }: Support, { effects }: Variation): number {
  return Math.max(ofRow / rows, ofUnit / units / (1 + effects * effects));
}

/** The skewness that the value would have if its errors were lognormal, while its relative error is still large. */
function findLognormalSkewness({ errorPower = 0, value, range, support }: Sample, standardError: number): number {
  const error = (errorPower * standardError) / (value - range[0]);
  // The rows of one unit are somewhere between all alike and independent.
  return error > LARGE_ERROR ? Math.sqrt(support.units * support.rows) * error ** 3 : 0;
}

/** A sample understates the skew of errors that have no bound, most of all where it has missed the largest. */
function findSkewOfErrors(sample: Sample, { skew, standardError }: Variation): number {
  const raised = skew * Math.min(UNDERSTATED, 1 + (Math.abs(skew) / standardError || 0) / GREAT_SKEWNESS);
  const lognormal = findLognormalSkewness(sample, standardError) * standardError;
  return lognormal > 0 ? Math.max(raised, 1.5 * lognormal) : raised;
}

/** The spread, or the reason why no interval from these replicates would cover. */
export function valueSpread(sample: Sample): Spread | string {
  const variation = findVariation(sample);
  if (!variation) {
    const part = sample.inHalves ? 'on some halves of the units' : 'without one of the folds';
    return `${part} it has no finite value, so it needs the rows of more units`;
  }
  const { value, range, inHalves, support, missCost, errorPower } = sample;
  const { standardError } = variation;
  const isRate = range[1] - range[0] < Infinity;
  const stepBy = (room: number): number => {
    const ofUnit = isRate ? room : standardError === 0 ? Math.abs(value) : 0;
    return findStep(missCost ?? (isRate ? room : 0), ofUnit, support, variation);
  };
  const step = [stepBy(value - range[0]), stepBy(range[1] - value)] as const;
  if (standardError === 0 && step[0] === 0 && step[1] === 0)
    return 'it is 0 for every unit, so nothing shows how large another unit could make it';
  const skew = errorPower ? findSkewOfErrors(sample, variation) : variation.skew;
  if (errorPower && Math.abs(skew) > MOST_SKEWNESS * standardError) {
    const remedy = 'use more units, or a metric that large errors sway less, such as medianAbsoluteError or rmsle';
    return `its errors have a heavy tail, so the largest are likely still unseen: ${remedy}`;
  }
  return {
    method: inHalves ? 'half-samples' : isRate ? 'wilson' : 'jackknife',
    isDifference: false,
    value,
    range,
    standardError,
    degrees: countDegrees(sample),
    units: support.units,
    skew,
    slack: findSlack(sample, variation),
    step,
  };
}

/** Whether the two have the same value on all rows, and on every replicate. */
export function agree(baseline: Sample, candidate: Sample): boolean {
  const tolerance = ROUNDING * Math.abs(baseline.value);
  const isSame = (first: number, second: number): boolean =>
    Object.is(first, second) || Math.abs(first - second) <= tolerance;
  for (let at = 0; at < baseline.replicates.length; at++)
    if (!isSame(baseline.replicates[at], candidate.replicates[at])) return false;
  return isSame(baseline.value, candidate.value);
}

/**
 * Candidate − baseline, from replicates of the same folds, so the noise that they share cancels. The two may be of
 * different rows. Undefined where too many replicates have no finite value, unless the two agree.
 */
export function differenceSpread(baseline: Sample, candidate: Sample): Spread | undefined {
  const ofAgreeing = agree(baseline, candidate) ? NO_VARIATION : undefined;
  const [before, after] = [findVariation(baseline) ?? ofAgreeing, findVariation(candidate) ?? ofAgreeing];
  const variation = ofAgreeing ?? findVariation(candidate, baseline);
  if (!before || !after || !variation) return undefined;
  const { inHalves, missCost } = candidate;
  const { standardError, skew, effects } = variation;
  const width = Math.max(...[baseline, candidate].map(({ range }) => range[1] - range[0]));
  const { support } = baseline.support.units < candidate.support.units ? baseline : candidate;

  // A unit on which the models part moves a rate all the way, and any other value by two standard deviations.
  const deviation = Math.max(before.standardError, after.standardError) * Math.sqrt(support.units);
  const size = 2 * deviation || Math.max(Math.abs(baseline.value), Math.abs(candidate.value)) || 1;
  const [ofRow, ofUnit] = width < Infinity ? [width, width] : [missCost ? 1 : 0, size];
  const seen = inHalves || effects === 0 ? 0 : Math.min(ofUnit / support.units, standardError / Math.sqrt(effects));
  const step = Math.max(seen, findStep(ofRow, ofUnit, support, variation));

  // A drift is too noisy to be subtracted from another, so each model's is allowed for in full.
  const [below, above] = findSlack(candidate, candidate.drift ? after : variation);
  const [baselineBelow, baselineAbove] = baseline.drift ? findSlack(baseline, before) : [0, 0];
  return {
    method: inHalves ? 'half-samples' : 'bonett-price',
    isDifference: true,
    value: candidate.value - baseline.value,
    range: [-width, width],
    standardError,
    degrees: Math.min(countDegrees(baseline), countDegrees(candidate)),
    units: support.units,
    skew,
    slack: [Math.max(below, baselineAbove), Math.max(above, baselineBelow)],
    step: [step, step],
  };
}

// From a metric's replicates to the few numbers that its interval is made from, at any level.
// The jackknife is Kott's (2001), "The delete-a-group jackknife". The half-samples are McCarthy's (1969),
// "Pseudo-replication: half samples".
import type { IntervalKind } from '../results.js';
import type { Support } from './support.js';

/** What an interval needs to know of a metric. */
export interface Traits {
  /** The values that it can take. */
  range: readonly [number, number];
  /** Set where it is the best of many thresholds, or a sum of gaps: the direction in which noise alone moves it. */
  drift?: 1 | -1;
  /** For a loss without an upper bound: about what a row costs that the model gets wrong. */
  missCost?(value: number): number;
  /** Whether it grows with the rows, so that a replicate must be scaled up for the fold that it lacks. */
  isTotal?: boolean;
}

/** One metric on one set of rows. */
export interface Sample extends Traits {
  value: number;
  /** Its value without each fold or, with `inHalves`, on each half-sample. NaN where that has none. */
  replicates: ArrayLike<number>;
  inHalves: boolean;
  /** By fold. The jackknife skips a fold without weight. */
  weights: ArrayLike<number>;
  rows: number;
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
  /** How far one row or unit of a kind that the sample lacks would move the value. Unset for a rate. */
  step?: number;
}

/** The bias of a maximum shrinks as 1/√n at the slowest, so it is at most 1/(√2 − 1) times what halving adds. */
const DRIFT_FACTOR = 2.5;
/** A spread below this share of the value is rounding. */
const ROUNDING = 2e-15;
/** With a larger share of half-samples undefined, the others are no fair sample of them. */
const MOST_UNDEFINED_HALVES = 0.1;

/** Of the value's own distribution. It is 1 where a single fold makes up all the variance. */
const MOST_SKEW = 0.6;

interface Variation {
  standardError: number;
  skew: number;
  /** The size of the effects that make up the variance: √(Σ d⁴ / Σ d²). */
  typicalEffect: number;
  /** The mean replicate less the value. */
  shift: number;
}

/** `gaps` are the replicates less the value, and `size` is that of the values behind them. */
function measureVariation(gaps: number[], inHalves: boolean, size: number): Variation {
  const { length } = gaps;
  let [sum, largest] = [0, 0];
  for (const gap of gaps) sum += gap;
  const shift = sum / length;
  // Half-samples vary about the value itself, which keeps their bias in the error.
  const centre = inHalves ? 0 : shift;
  for (const gap of gaps) largest = Math.max(largest, Math.abs(gap - centre));
  if (largest <= ROUNDING * size) return { standardError: 0, skew: 0, typicalEffect: 0, shift: 0 };
  // In units of the largest, so that no power overflows.
  let [squares, cubes, fourths] = [0, 0, 0];
  for (const gap of gaps) {
    const effect = (centre - gap) / largest;
    squares += effect * effect;
    cubes += effect * effect * effect;
    fourths += effect * effect * effect * effect;
  }
  if (inHalves) return { standardError: largest * Math.sqrt(squares / length), skew: 0, typicalEffect: 0, shift };
  return {
    standardError: largest * Math.sqrt((squares * (length - 1)) / length),
    skew: (largest * cubes) / squares,
    typicalEffect: largest * Math.sqrt(fourths / squares),
    shift,
  };
}

/** The variation of a value, or of its difference from a baseline. Undefined where replicates are lacking. */
function variationOf(sample: Sample, baseline?: Sample): Variation | undefined {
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
  return measureVariation(gaps, inHalves, Math.max(Math.abs(value), Math.abs(baseline?.value ?? 0)));
}

function degreesOf({ support, inHalves, replicates }: Sample): number {
  return inHalves ? Math.min(support.degrees, replicates.length / 2) : support.degrees;
}

function slackOf({ drift }: Traits, { shift }: Variation): [number, number] {
  const bias = drift ? DRIFT_FACTOR * Math.max(0, drift * shift) : 0;
  return drift === 1 ? [bias, 0] : [0, bias];
}

/** Whether the largest units that were seen so outweigh the rest that the interval would depend on unseen ones. */
export function hasHeavyTail({ skew, standardError }: Spread): boolean {
  return Math.abs(skew) > MOST_SKEW * standardError;
}

/** Undefined where too many replicates have no finite value. */
export function valueSpread(sample: Sample): Spread | undefined {
  const variation = variationOf(sample);
  if (!variation) return undefined;
  const { value, range, inHalves, rows, support, missCost } = sample;
  const { standardError, skew } = variation;
  const { units } = support;
  const isRate = range[1] - range[0] < Infinity;
  const uniformStep = standardError === 0 ? Math.abs(value) / units : 0;
  return {
    method: inHalves ? 'half-samples' : isRate ? 'wilson' : 'jackknife',
    isDifference: false,
    value,
    range,
    standardError,
    degrees: degreesOf(sample),
    units,
    skew,
    slack: slackOf(sample, variation),
    step: isRate ? undefined : Math.max(uniformStep, (missCost?.(value) ?? 0) / rows),
  };
}

/**
 * Candidate − baseline, from replicates of the same folds, so the noise that they share cancels. The two may be of
 * different rows. Undefined where too many replicates have no finite value.
 */
export function differenceSpread(baseline: Sample, candidate: Sample): Spread | undefined {
  const [before, after] = [variationOf(baseline), variationOf(candidate)];
  const variation = variationOf(candidate, baseline);
  if (!before || !after || !variation) return undefined;
  const { inHalves, missCost } = candidate;
  const { standardError, skew, typicalEffect } = variation;
  const width = Math.max(...[baseline, candidate].map(({ range }) => range[1] - range[0]));
  const isRate = width < Infinity;
  const units = Math.min(baseline.support.units, candidate.support.units);
  const rows = Math.min(baseline.rows, candidate.rows);

  // A unit on which the models part moves the difference as far as those that were seen, or by two standard
  // deviations of the units. Where none was seen, it may move a rate all the way.
  const deviation = Math.max(before.standardError, after.standardError) * Math.sqrt(units);
  const fallback = isRate ? width : 2 * deviation || Math.max(Math.abs(baseline.value), Math.abs(candidate.value)) || 1;
  const ofUnit = standardError === 0 ? fallback : Math.min(width, Math.max(2 * deviation, typicalEffect * units));
  const ofRow = isRate ? width : Number(missCost !== undefined);

  const [below, above] = slackOf(candidate, after);
  const [baselineBelow, baselineAbove] = slackOf(baseline, before);
  return {
    method: inHalves ? 'half-samples' : 'bonett-price',
    isDifference: true,
    value: candidate.value - baseline.value,
    range: [-width, width],
    standardError,
    degrees: Math.min(degreesOf(baseline), degreesOf(candidate)),
    units,
    skew,
    slack: [Math.max(below, baselineAbove), Math.max(above, baselineBelow)],
    step: Math.max(ofUnit / units, ofRow / rows),
  };
}

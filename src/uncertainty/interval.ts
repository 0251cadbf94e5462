// The ends of an interval, and the p-value of a difference. docs/decisions.md describes each method.
import type { Interval } from '../results.js';
import type { Spread } from './spread.js';
import { studentCritical, studentTail } from './student.js';

/** Towards the low end or the high end. */
type Tail = -1 | 1;

/** The m for which m = t √(variance + m × growth): a score interval, whose variance is that at its end. */
function scoreMargin(t: number, variance: number, growth: number): number {
  const half = (t * t * Math.max(0, growth)) / 2;
  return half + Math.sqrt(half * half + t * t * variance);
}

/** Wilson's (1927) upper end for a share of `size` trials. */
function wilsonHigh(share: number, size: number, t: number): number {
  const pull = (t * t) / size;
  return (share + pull / 2 + Math.sqrt(pull * share * (1 - share) + (pull * pull) / 4)) / (1 + pull);
}

/** Korn and Graubard (1998): Wilson's interval, with a continuity correction, for as many trials as would vary alike. */
function rateMargin({ value, range, standardError, units }: Spread, t: number, side: Tail): number {
  const width = range[1] - range[0];
  const room = Math.max(0, Math.min(1, (side > 0 ? range[1] - value : value - range[0]) / width));
  const share = 1 - room;
  const size = (share * room) / (standardError / width) ** 2;
  const trials = size > 0 && size < Infinity ? size : units;
  return width * (wilsonHigh(Math.min(1, share + 0.5 / trials), trials, t) - share);
}

/** Away from its one bound, as an error is from 0, a value is taken on the log scale. */
function meanMargin({ value, range, standardError }: Spread, t: number, side: Tail): number {
  const distance = side > 0 ? value - range[0] : range[1] - value;
  const margin = t * standardError;
  return distance > 0 && distance < Infinity ? distance * Math.expm1(Math.min(2, margin / distance)) : margin;
}

function valueMargin(spread: Spread, t: number, side: Tail): number {
  const { standardError, skew, step, range, units } = spread;
  const plain = range[1] - range[0] < Infinity ? rateMargin(spread, t, side) : meanMargin(spread, t, side);
  // Wilson's interval is short towards the nearer bound, where a value that noise has lifted may truly lie.
  const isBiased = spread.slack[Number(side > 0)] > 0;
  const skewed = side * skew > 0 || isBiased ? scoreMargin(t, standardError ** 2, side * skew) : 0;
  // As in Wilson's interval, a sample may well have missed t² rows or units of another kind.
  const unseen = t * t * step[Number(side > 0)] * (units / (units + t * t));
  return Math.max(plain, skewed, unseen);
}

/** Bonett and Price (2012) add one unit on which each model wins. That pulls the difference towards 0, and adds variance. */
function adjusted({ value, standardError, step: [step], units, range }: Spread): { centre: number; variance: number } {
  const shrink = range[1] < Infinity ? units / (units + 2) : 1;
  return { centre: value * shrink, variance: standardError ** 2 + 2 * (step * shrink) ** 2 };
}

function endAt(spread: Spread, t: number, side: Tail): number {
  const slack = spread.slack[Number(side > 0)];
  if (!spread.isDifference) {
    const end = spread.value + side * (valueMargin(spread, t, side) + slack);
    // The bias is greatest where the truth is at the bound, as ks is 0 for a useless model.
    const bound = spread.range[Number(side > 0)];
    return slack > 0 && side * (bound - end) < spread.standardError / 2 ? bound : end;
  }
  const { centre, variance } = adjusted(spread);
  const end = centre + side * (scoreMargin(t, variance, side * spread.skew) + slack);
  return side > 0 ? Math.max(spread.value, end) : Math.min(spread.value, end);
}

/** The two-sided chance of a difference this large: 1 less the level at which its interval reaches 0. */
function findPValue(spread: Spread): number {
  const { centre, variance } = adjusted(spread);
  const side = centre > 0 ? -1 : 1;
  const margin = Math.max(0, Math.abs(centre) - spread.slack[Number(side > 0)]);
  const t = margin / Math.sqrt(variance + margin * Math.max(0, side * spread.skew));
  return Math.min(1, 2 * studentTail(t, spread.degrees));
}

export function intervalAt(spread: Spread, level: number): Interval {
  const { range, standardError, method } = spread;
  const t = studentCritical(level, spread.degrees);
  const [low, high] = [Math.max(range[0], endAt(spread, t, -1)), Math.min(range[1], endAt(spread, t, 1))];
  const interval = { low, high, standardError, method };
  return spread.isDifference ? { ...interval, pValue: findPValue(spread) } : interval;
}

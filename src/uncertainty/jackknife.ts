// The delete-a-group jackknife: Kott (2001), "The delete-a-group jackknife", Journal of Official Statistics 17(4).
import type { Interval } from '../results.js';
import { studentCritical, studentTail } from './student.js';

/** A value with what its interval is made from. */
export interface Spread {
  value: number;
  standardError: number;
  /** The folds that hold rows. */
  folds: number;
  /** The values that it can take. */
  range: readonly [number, number];
}

/** With fewer folds than five, the standard error says next to nothing. A caller who asks for fewer needs them all. */
export function leastFolds(folds: number): number {
  return Math.min(5, folds);
}

/** √((K − 1)/K Σ (θₖ − mean θ)²), where θₖ is the value without the kth of K folds. */
export function standardErrorOf(leaveOuts: readonly number[]): number {
  const count = leaveOuts.length;
  // Gaps from one of the values make equal values give exactly no spread.
  const gaps = leaveOuts.map((value) => value - leaveOuts[0]);
  const mean = gaps.reduce((sum, gap) => sum + gap, 0) / count;
  return Math.sqrt(((count - 1) / count) * gaps.reduce((sum, gap) => sum + (gap - mean) ** 2, 0));
}

export function intervalOf({ value, standardError, folds, range }: Spread, level: number): Interval {
  const margin = studentCritical(level, folds - 1) * standardError;
  return { low: Math.max(range[0], value - margin), high: Math.min(range[1], value + margin), standardError };
}

/** The two-sided chance of a difference this large. It is undefined for one that no fold changes. */
export function pValueOf({ value, standardError, folds }: Spread): number {
  if (standardError === 0) return value === 0 ? 1 : Number.NaN;
  return Math.min(1, 2 * studentTail(Math.abs(value) / standardError, folds - 1));
}

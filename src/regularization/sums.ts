import type { FloatArray } from '../arrays.js';
import { eachWindow, type WindowStep } from '../kernel/regularization.js';

/** A sum over the values, each divided by `unit`: a power of two that keeps the sum in range. */
export interface ScaledSum {
  sum: number;
  unit: number;
}

/** Adds up the windows' terms, none negative, carrying each addition's rounding error along. */
export function total(values: FloatArray, term: WindowStep<number>): number {
  let sum = 0;
  let lost = 0;
  eachWindow(values, (kernels, window, start) => {
    const part = term(kernels, window, start);
    const next = sum + part;
    lost += Math.max(sum, part) - next + Math.min(sum, part);
    sum = next;
  });
  return sum === Infinity ? sum : sum + lost;
}

// Scaled by this, the squares of the largest and of the smallest f64 are normal numbers.
const RESCUE_UNIT = 2 ** 600;
// Below this, squares that underflowed could have mattered.
const SMALLEST_TRUSTED_SUM = 2 ** -900;

/** The sum is infinite only if a value is. */
export function scaledSum(values: FloatArray, kernel: 'sumMagnitudes' | 'sumSquares'): ScaledSum {
  const inUnits = (unit: number) => ({
    sum: total(values, (kernels, window) => kernels[kernel](...window, 1 / unit)),
    unit,
  });
  const plain = inUnits(1);
  if (!(plain.sum < Infinity)) return inUnits(RESCUE_UNIT);
  return plain.sum < SMALLEST_TRUSTED_SUM ? inUnits(1 / RESCUE_UNIT) : plain;
}

// The two ways over an array: a sum of its values, and a new value for each.
import { type FloatArray, isFloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { eachWindow, type WindowStep } from '../kernel/regularization.js';
import { invalidOption } from './options.js';

/** An array of the same float width. */
export type Like<Values extends FloatArray> = Values extends Float32Array ? Float32Array : Float64Array;

export interface Destination<Values extends FloatArray> {
  /** Receives the result in place of a new array. It may be the input itself, and an error leaves it unchanged. */
  out?: Like<Values>;
}

// Scaled by this, the squares of the largest and of the smallest f64 are normal numbers.
const RESCUE_UNIT = 2 ** 600;
// Below this, squares that underflowed could have mattered.
const SMALLEST_TRUSTED_SUM = 2 ** -900;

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

/** A sum over the values, each divided by `unit`: a power of two that keeps the sum finite unless a value is not. */
export function scaledSum(values: FloatArray, kernel: 'sumMagnitudes' | 'sumSquares'): { sum: number; unit: number } {
  const sumIn = (unit: number) => total(values, (kernels, window) => kernels[kernel](...window, 1 / unit));
  const sum = sumIn(1);
  if (sum >= SMALLEST_TRUSTED_SUM && sum < Infinity) return { sum, unit: 1 };
  const unit = sum < SMALLEST_TRUSTED_SUM ? 1 / RESCUE_UNIT : RESCUE_UNIT;
  return { sum: sumIn(unit), unit };
}

export const unchanged: WindowStep = () => {};

/** The values after `step`. `scanned` says that they are already known to hold no NaN. */
export function transform<Values extends FloatArray>(
  values: Values,
  { out }: Destination<Values>,
  step: WindowStep,
  scanned = false,
): Like<Values> {
  if (out === undefined) {
    const result = new (values.BYTES_PER_ELEMENT === 8 ? Float64Array : Float32Array)(values.length);
    eachWindow(values, step, result);
    return result as Like<Values>;
  }
  if (!isFloatArray(out) || out.BYTES_PER_ELEMENT !== values.BYTES_PER_ELEMENT)
    throw invalidOption(`Option out must be a ${values[Symbol.toStringTag]}, as the input is`);
  if (out.length !== values.length)
    throw new RanksumError('LENGTH_MISMATCH', `Option out has ${out.length} values, and the input ${values.length}`);
  // A NaN must be found before the first write: `out` may be the only copy of a model's weights.
  if (!scanned) eachWindow(values, unchanged);
  const lead = out.byteOffset - values.byteOffset;
  const overwritesUnread = out.buffer === values.buffer && lead > 0 && lead < values.byteLength;
  eachWindow(overwritesUnread ? values.slice() : values, step, out);
  return out;
}

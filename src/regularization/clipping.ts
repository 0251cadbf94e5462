import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import type { WindowStep } from '../kernel/regularization.js';
import { checkArguments, numberOption } from './arguments.js';
import { scaledSum } from './sums.js';
import { type Destination, type Like, transform, unchanged } from './transform.js';

/** Scales the gradient down to the Euclidean norm `maxNorm` where it is longer, keeping its direction. */
export function clipByNorm<Values extends FloatArray>(
  gradient: Values,
  options: { maxNorm: number } & Destination<Values>,
): Like<Values> {
  checkArguments(gradient, options);
  const maxNorm = numberOption(options, 'maxNorm');
  const { sum, unit } = scaledSum(gradient, 'sumSquares');
  if (sum === Infinity) {
    const row = gradient.findIndex((value) => !Number.isFinite(value));
    throw new RanksumError('INVALID_SCORE', 'A gradient with an infinite value has no direction to keep', { row });
  }
  const norm = Math.sqrt(sum);
  const shorten: WindowStep = (kernels, window) => kernels.setNorm(...window, 1 / unit, norm, maxNorm);
  return transform(gradient, options, norm > maxNorm / unit ? shorten : unchanged, true);
}

/** Brings each value into [−limit, limit]. */
export function clipByValue<Values extends FloatArray>(
  gradient: Values,
  options: { limit: number } & Destination<Values>,
): Like<Values> {
  checkArguments(gradient, options);
  const limit = numberOption(options, 'limit');
  return transform(gradient, options, (kernels, window) => kernels.clamp(...window, limit));
}

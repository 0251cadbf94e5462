import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { checkArguments, numberOption } from './arguments.js';
import { type Destination, type Like, transform } from './transform.js';

/** The L1 proximal step: sign(w) max(|w| − amount, 0). In gradient descent, `amount` is learningRate × strength. */
export function softThreshold<Values extends FloatArray>(
  weights: Values,
  options: { amount: number } & Destination<Values>,
): Like<Values> {
  checkArguments(weights, options);
  const amount = numberOption(options, 'amount');
  return transform(weights, options, (kernels, window) => kernels.shrink(...window, amount));
}

/** The L2 step: w (1 − 2 × learningRate × strength). `strength` is 1 by default. */
export function weightDecay<Values extends FloatArray>(
  weights: Values,
  options: { strength?: number; learningRate: number } & Destination<Values>,
): Like<Values> {
  checkArguments(weights, options);
  const factor = 1 - 2 * (numberOption(options, 'strength', 1) * numberOption(options, 'learningRate'));
  if (factor === -Infinity) throw new RanksumError('INVALID_OPTION', '2 × learningRate × strength must be finite');
  // Multiplying would turn an infinite weight into NaN.
  if (factor === 0) return transform(weights, options, (kernels, window) => kernels.clamp(...window, 0));
  return transform(weights, options, (kernels, window) => kernels.multiply(...window, factor));
}

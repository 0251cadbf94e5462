// The steps of training that give each value a new one.
import type { FloatArray } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';
import type { WindowStep } from '../kernel/regularization.js';
import { invalidOption, readOptions } from './options.js';
import { type Destination, type Like, scaledSum, transform, unchanged } from './passes.js';

type Step<Options> = <Values extends FloatArray>(
  values: Values,
  options: Options & Destination<Values>,
) => Like<Values>;

/** The L1 proximal step: sign(w) max(|w| − amount, 0). In gradient descent, `amount` is learningRate × strength. */
export const softThreshold: Step<{ amount: number }> = (weights, options) => {
  const [amount] = readOptions(weights, options, 'amount');
  return transform(weights, options, (kernels, window) => kernels.shrink(...window, amount));
};

/** The L2 step: w (1 − 2 × learningRate × strength). `strength` is 1 by default. */
export const weightDecay: Step<{ strength?: number; learningRate: number }> = (weights, options) => {
  const [strength, learningRate] = readOptions(weights, options, 'strength', 'learningRate');
  const factor = 1 - 2 * (strength * learningRate);
  if (factor === -Infinity) throw invalidOption('2 × learningRate × strength must be finite');
  // Multiplying would turn an infinite weight into NaN.
  if (factor === 0) return transform(weights, options, (kernels, window) => kernels.clamp(...window, 0));
  return transform(weights, options, (kernels, window) => kernels.multiply(...window, factor));
};

/** Scales the gradient down to the Euclidean norm `maxNorm` where it is longer, keeping its direction. */
export const clipByNorm: Step<{ maxNorm: number }> = (gradient, options) => {
  const [maxNorm] = readOptions(gradient, options, 'maxNorm');
  const { sum, unit } = scaledSum(gradient, 'sumSquares');
  if (sum === Infinity) {
    const row = gradient.findIndex((value) => !Number.isFinite(value));
    throw new RanksumError('INVALID_SCORE', 'A gradient with an infinite value has no direction to keep', { row });
  }
  const norm = Math.sqrt(sum);
  const shorten: WindowStep = (kernels, window) => kernels.setNorm(...window, 1 / unit, norm, maxNorm);
  return transform(gradient, options, norm > maxNorm / unit ? shorten : unchanged, true);
};

/** Brings each value into [−limit, limit]. */
export const clipByValue: Step<{ limit: number }> = (gradient, options) => {
  const [limit] = readOptions(gradient, options, 'limit');
  return transform(gradient, options, (kernels, window) => kernels.clamp(...window, limit));
};

interface DropoutOptions {
  rate: number;
  /** An integer. The same seed drops the same positions; without one, each call draws its own. */
  seed?: number;
  /** True by default. Where it is false, the values come back unchanged. */
  training?: boolean;
}

/** Inverted dropout: each value becomes zero with probability `rate`, and otherwise h / (1 − rate). */
export const dropout: Step<DropoutOptions> = (activations, options) => {
  const [rate, seed] = readOptions(activations, options, 'rate', 'seed');
  const { training = true } = options;
  if (typeof training !== 'boolean')
    throw invalidOption(`Option training must be true or false, got ${quote(training)}`);
  const drop: WindowStep = (kernels, window, start) => kernels.drop(...window, start, seed, rate);
  return transform(activations, options, training ? drop : unchanged);
};

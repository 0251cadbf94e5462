import type { FloatArray } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';
import { checkArguments, numberOption } from './arguments.js';
import { type Destination, type Like, transform, unchanged } from './transform.js';

interface DropoutOptions {
  rate: number;
  /** An integer. The same seed drops the same positions; without one, each call draws its own. */
  seed?: number;
  /** True by default. Where it is false, the values come back unchanged. */
  training?: boolean;
}

/** Inverted dropout: each value becomes zero with probability `rate`, and otherwise h / (1 − rate). */
export function dropout<Values extends FloatArray>(
  activations: Values,
  options: DropoutOptions & Destination<Values>,
): Like<Values> {
  checkArguments(activations, options);
  const rate = numberOption(options, 'rate');
  const seed = numberOption(options, 'seed', Math.floor(Math.random() * Number.MAX_SAFE_INTEGER));
  const { training = true } = options;
  if (typeof training !== 'boolean') {
    throw new RanksumError('INVALID_OPTION', `Option training must be true or false, got ${quote(training)}`);
  }
  if (!training) return transform(activations, options, unchanged);
  return transform(activations, options, (kernels, window, start) => kernels.drop(...window, start, seed, rate));
}

import { isFloatArray } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';

interface Range {
  description: string;
  holds(value: number): boolean;
}

const AMOUNT: Range = { description: 'a finite number, 0 or more', holds: (value) => value >= 0 && value < Infinity };
const SPREAD: Range = { description: 'a finite number above 0', holds: (value) => value > 0 && value < Infinity };
const BOUND: Range = { description: 'a number, 0 or more', holds: (value) => value >= 0 };

const RANGES = {
  strength: AMOUNT,
  learningRate: AMOUNT,
  amount: AMOUNT,
  scale: SPREAD,
  sigma: SPREAD,
  tolerance: BOUND,
  maxNorm: BOUND,
  limit: BOUND,
  rate: { description: 'at least 0 and below 1', holds: (value) => value >= 0 && value < 1 },
  seed: { description: 'a safe integer', holds: Number.isSafeInteger },
} satisfies Record<string, Range>;

type NumberName = keyof typeof RANGES;

const OPTION_NAMES = [...Object.keys(RANGES), 'training', 'out'];

/** An option of another function here is let through, so that one object can serve a whole training step. */
export function checkArguments(values: unknown, options: unknown = {}): void {
  if (!isFloatArray(values)) {
    throw new RanksumError('INVALID_SCORE', `Expected a Float32Array or a Float64Array, got ${quote(values)}`);
  }
  if (typeof options !== 'object' || options === null) {
    throw new RanksumError('INVALID_OPTION', `The options must be an object, got ${quote(options)}`);
  }
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new RanksumError('INVALID_OPTION', `Unknown option ${quote(unknown)}; known are ${OPTION_NAMES.join(', ')}`);
  }
}

/** Without a fallback the option is required. */
export function numberOption<Name extends NumberName>(
  options: { [Key in Name]?: number } | undefined,
  name: Name,
  fallback?: number,
): number {
  const given: unknown = options?.[name];
  const value = given === undefined ? fallback : given;
  const { description, holds } = RANGES[name];
  if (typeof value === 'number' && holds(value)) return value;
  const found = value === undefined ? 'but is missing' : `got ${quote(value)}`;
  throw new RanksumError('INVALID_OPTION', `Option ${name} must be ${description}, ${found}`);
}

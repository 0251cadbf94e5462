import { isFloatArray } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';

interface Range {
  expected: string;
  holds(value: number): boolean;
  /** Without one, the option is required. */
  fallback?(): number;
}

const AMOUNT: Range = { expected: 'a finite number, 0 or more', holds: (value) => value >= 0 && value < Infinity };
const SPREAD: Range = { expected: 'a finite number above 0', holds: (value) => value > 0 && value < Infinity };
const BOUND: Range = { expected: 'a number, 0 or more', holds: (value) => value >= 0 };

const RANGES = {
  strength: { ...AMOUNT, fallback: () => 1 },
  learningRate: AMOUNT,
  amount: AMOUNT,
  scale: { ...SPREAD, fallback: () => 1 },
  sigma: { ...SPREAD, fallback: () => 1 },
  tolerance: { ...BOUND, fallback: () => 0 },
  maxNorm: BOUND,
  limit: BOUND,
  rate: { expected: 'at least 0 and below 1', holds: (value) => value >= 0 && value < 1 },
  seed: {
    expected: 'a safe integer',
    holds: Number.isSafeInteger,
    fallback: () => Math.floor(Math.random() * 2 ** 53),
  },
} satisfies Record<string, Range>;

const KNOWN = [...Object.keys(RANGES), 'training', 'out'];

export const invalidOption = (reason: string) => new RanksumError('INVALID_OPTION', reason);

/**
 * Checks a function's arguments, and gives the named options. An option of another function here is let through, so
 * that one object can serve a whole training step.
 */
export function readOptions(values: unknown, options: unknown = {}, ...names: (keyof typeof RANGES)[]): number[] {
  if (!isFloatArray(values))
    throw new RanksumError('INVALID_SCORE', `Expected a Float32Array or a Float64Array, got ${quote(values)}`);
  if (typeof options !== 'object' || options === null)
    throw invalidOption(`The options must be an object, got ${quote(options)}`);
  const unknown = Object.keys(options).find((name) => !KNOWN.includes(name));
  if (unknown !== undefined) throw invalidOption(`Unknown option ${quote(unknown)}; known are ${KNOWN.join(', ')}`);

  return names.map((name) => {
    const { expected, holds, fallback }: Range = RANGES[name];
    const { [name]: value = fallback?.() } = options as Record<string, unknown>;
    if (typeof value === 'number' && holds(value)) return value;
    const found = value === undefined ? 'but is missing' : `got ${quote(value)}`;
    throw invalidOption(`Option ${name} must be ${expected}, ${found}`);
  });
}

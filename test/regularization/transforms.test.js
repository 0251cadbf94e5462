import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { clipByNorm, clipByValue, softThreshold, weightDecay } from '../../dist/regularization/index.js';
import { firstDifference, LENGTHS, relativeError, sumOf, WIDTHS, wave } from './arrays.js';

const DEFINITIONS = [
  [softThreshold, { amount: 0.7 }, (w) => Math.sign(w) * Math.max(Math.abs(w) - 0.7, 0)],
  [weightDecay, { strength: 0.3, learningRate: 0.1 }, (w) => w * (1 - 2 * 0.1 * 0.3)],
  [weightDecay, { learningRate: 0.1 }, (w) => w * (1 - 2 * 0.1)],
  [clipByValue, { limit: 0.7 }, (g) => Math.min(Math.max(g, -0.7), 0.7)],
];

describe.each(WIDTHS)('%o', (Width) => {
  test.each(DEFINITIONS)('%o with %o is its definition, rounded once', (step, options, definition) => {
    const extremes = Width.of(Infinity, -Infinity, 3e38, 1e-44, -0);
    for (const values of [extremes, ...LENGTHS.map((length) => wave(Width, length))]) {
      expect(firstDifference(step(values, options), values.map(definition))).toBe(-1);
    }
  });

  test('L1 leaves a weight at zero just when the gradient there is no larger than the strength', () => {
    const [strength, learningRate] = [0.5, 0.1];
    const gradient = Width.of(0.49, -0.49, 0.001, 0.5, 0.51, -0.51);
    const stepped = gradient.map((g) => 0 - learningRate * g);
    const afterL1 = softThreshold(stepped, { amount: learningRate * strength });
    expect(Array.from(afterL1, Math.sign)).toEqual([0, 0, 0, 0, -1, 1]);
    expect(weightDecay(stepped, { strength, learningRate }).includes(0)).toBe(false);
  });

  test('full decay gives zeros, never NaN', () => {
    expect(weightDecay(Width.of(Infinity, -2), { learningRate: 0.5 }).map(Math.abs)).toEqual(Width.of(0, 0));
  });

  test('clipByNorm shortens a long gradient and leaves a short one', () => {
    for (const length of LENGTHS) {
      const gradient = wave(Width, length);
      const norm = Math.sqrt(sumOf(gradient, (g) => g * g));
      const clipped = clipByNorm(gradient, { maxNorm: norm / 4 });
      expect(clipped.every((value, i) => relativeError(value, gradient[i] / 4) < 1e-13)).toBe(true);
      expect(firstDifference(clipByNorm(gradient, { maxNorm: norm * 1.001 }), gradient)).toBe(-1);
    }
    expect(clipByNorm(Width.of(0, 0), { maxNorm: 0 })).toEqual(Width.of(0, 0));
    expect(clipByNorm(Width.of(3, 4), { maxNorm: 0 })).toEqual(Width.of(0, 0));
    expect(clipByNorm(Width.of(3, 4), { maxNorm: Infinity })).toEqual(Width.of(3, 4));
  });
});

test('clipByNorm is right at every magnitude, also where the squares overflow or vanish', () => {
  const exponent = fc.integer({ min: -1070, max: 1021 });
  const property = fc.property(exponent, exponent, (from, to) => {
    const clipped = clipByNorm(Float64Array.of(3 * 2 ** from, -4 * 2 ** from), { maxNorm: 5 * 2 ** to });
    const unit = 2 ** Math.min(from, to);
    expect(relativeError(clipped[0], 3 * unit) + relativeError(clipped[1], -4 * unit)).toBeLessThan(1e-15);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(clipByNorm(new Float64Array(4).fill(Number.MAX_VALUE), { maxNorm: 2 })).toEqual(new Float64Array(4).fill(1));
  expect(clipByNorm(Float32Array.of(3 * 2 ** 125, 2 ** 127), { maxNorm: 1 })).toEqual(Float32Array.of(0.6, 0.8));
});

import { describe, expect, test } from 'vitest';
import { gaussianLogPrior, l1Penalty, l2Penalty, laplaceLogPrior, sparsity } from '../../dist/regularization/index.js';
import { LENGTHS, relativeError, sumOf, WIDTHS, wave } from './arrays.js';

const DEFINITIONS = [
  [l1Penalty, undefined, Math.abs],
  [l1Penalty, { strength: 0.3 }, (w) => 0.3 * Math.abs(w)],
  [l2Penalty, undefined, (w) => w * w],
  [l2Penalty, { strength: 0.3 }, (w) => 0.3 * w * w],
  [laplaceLogPrior, undefined, (w) => Math.log(Math.exp(-Math.abs(w)) / 2)],
  [laplaceLogPrior, { scale: 0.7 }, (w) => Math.log(Math.exp(-Math.abs(w) / 0.7) / 1.4)],
  [gaussianLogPrior, undefined, (w) => Math.log(Math.exp(-(w * w) / 2) / Math.sqrt(2 * Math.PI))],
  [gaussianLogPrior, { sigma: 2 }, (w) => Math.log(Math.exp(-(w * w) / 8) / Math.sqrt(8 * Math.PI))],
];

describe.each(WIDTHS)('%o', (Width) => {
  test.each(DEFINITIONS)('%o with %o follows its definition', (measure, options, term) => {
    for (const length of LENGTHS) {
      const weights = wave(Width, length);
      expect(relativeError(measure(weights, options), sumOf(weights, term))).toBeLessThan(1e-12);
    }
    expect(measure(new Width(0), options)).toBe(0);
  });

  test('sparsity counts the weights within the tolerance', () => {
    for (const length of LENGTHS) {
      const weights = wave(Width, length);
      expect(sparsity(weights)).toBe(sumOf(weights, (w) => w === 0) / length);
      expect(sparsity(weights, { tolerance: 1.5 })).toBe(sumOf(weights, (w) => Math.abs(w) <= 1.5) / length);
    }
    expect(sparsity(Width.of(0, -0, 1e-44, Infinity))).toBe(0.5);
    expect(sparsity(Width.of(0.1, -0.1, 0.11, 1), { tolerance: 0.1 })).toBe(0.5);
  });

  test("each prior's negative log is its penalty plus a constant", () => {
    for (const size of [0, 0.01, 1, 40]) {
      const weights = wave(Width, 50).map((w) => w * size);
      const laplace = -laplaceLogPrior(weights, { scale: 0.25 }) - l1Penalty(weights, { strength: 4 });
      const gaussian = -gaussianLogPrior(weights, { sigma: 0.25 }) - l2Penalty(weights, { strength: 8 });
      expect(laplace).toBeCloseTo(50 * Math.log(0.5), 8);
      expect(gaussian).toBeCloseTo(50 * Math.log(0.25 * Math.sqrt(2 * Math.PI)), 8);
    }
  });

  test('millions of equal terms do not drift', () => {
    const weights = new Width(2 ** 22).fill(0.1);
    expect(relativeError(l1Penalty(weights), 2 ** 22 * weights[0])).toBeLessThan(1e-13);
    expect(relativeError(l2Penalty(weights), 2 ** 22 * weights[0] ** 2)).toBeLessThan(1e-13);
  });

  test('an infinite weight has an infinite penalty, except at strength 0', () => {
    const weights = wave(Width, 9000).fill(-Infinity, 5, 6);
    for (const penalty of [l1Penalty, l2Penalty]) {
      expect(penalty(weights)).toBe(Infinity);
      expect(penalty(weights, { strength: 0 })).toBe(0);
    }
    for (const prior of [laplaceLogPrior, gaussianLogPrior]) expect(prior(weights)).toBe(-Infinity);
  });
});

test('windows too small to change the running sum still count', () => {
  const weights = new Float64Array(2 ** 20).fill(2 ** -66, 4096).fill(1, 0, 1);
  expect(l1Penalty(weights)).toBe(1 + (2 ** 20 - 4096) * 2 ** -66);
});

test('a result in range is right where the bare sum is not', () => {
  const cases = [
    [l1Penalty(Float64Array.of(1e308, -1e308), { strength: 0.25 }), 5e307],
    [l2Penalty(Float64Array.of(3e200, 4e200), { strength: 1e-300 }), 25e100],
    [l2Penalty(Float64Array.of(3e-200, 4e-200), { strength: 1e300 }), 25e-100],
    [l2Penalty(Float32Array.of(2 ** 100)), 2 ** 200],
    [laplaceLogPrior(Float64Array.of(1e308, 1e308), { scale: 1e308 }), -2 - 2 * (Math.LN2 + Math.log(1e308))],
    ...[1e200, 1e-200].map((sigma) => [
      gaussianLogPrior(Float64Array.of(2 * sigma), { sigma }),
      -2 - Math.log(sigma * Math.sqrt(2 * Math.PI)),
    ]),
  ];
  for (const [actual, expected] of cases) expect(relativeError(actual, expected)).toBeLessThan(1e-14);
});

import { expect, test } from 'vitest';
import { WINDOW_ROWS } from '../../dist/kernel/kernel.js';
import { computeMomentsByCode } from '../../dist/kernel/sums/moments.js';

const present = Uint32Array.of(0, 3, 900);

test.each([Float32Array, Float64Array])('the moments of each code keep their digits far from zero (%o)', (Floats) => {
  // Each code has the four values 2^23 + code + 0, 1, 2 and 3, equally often, over more than two windows.
  const rows = 12 * Math.ceil(WINDOW_ROWS / 5);
  const codes = new Uint32Array(rows).map((_, row) => present[row % 3]);
  const values = Floats.from(codes, (code, row) => 2 ** 23 + code + (row % 4));
  for (const weight of [undefined, 0.1]) {
    const weights = weight && new Float64Array(rows).fill(weight);
    const total = ((weight ?? 1) * rows) / 3;
    for (const [at, moments] of computeMomentsByCode(values, weights, codes, present).entries()) {
      expect(moments.weight / total).toBeCloseTo(1, 14);
      expect(moments.pivot - 2 ** 23 - present[at] + moments.offset).toBeCloseTo(1.5, 14);
      expect(moments.squares / total).toBeCloseTo(1.25, 14);
    }
  }
});

test('equal values have no spread, whatever the rows without weight hold', () => {
  const values = Float64Array.of(1e300, 0.1, 0.1, 0.1, 7, -2);
  const weights = Float64Array.of(0, 0.3, 0.7, 1.1, 0, 2);
  const [equal, weightless, single] = computeMomentsByCode(
    values,
    weights,
    Uint32Array.of(0, 0, 0, 0, 3, 900),
    present,
  );
  expect(equal).toMatchObject({ pivot: 0.1, offset: 0, squares: 0 });
  expect(weightless).toEqual({ weight: 0, pivot: 0, offset: 0, squares: 0 });
  expect(single).toEqual({ weight: 2, pivot: -2, offset: 0, squares: 0 });
});

test('a first value far from the others costs no digits', () => {
  const values = Float64Array.from({ length: 1001 }, (_, row) => (row === 0 ? 1e9 : row % 2));
  const weights = Float64Array.from(values, (_, row) => (row === 0 ? 1e-18 : 1));
  const [{ squares }] = computeMomentsByCode(values, weights, new Uint32Array(1001), Uint32Array.of(0));
  expect(squares).toBeCloseTo(250 + 1e-18 * (1e9 - 0.5) ** 2, 12);
});

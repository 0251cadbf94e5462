import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildHistogram } from '../../dist/render/html/histogram.js';
import { range } from './reports.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

test('a thinned uniform distribution comes out flat, on a linear axis', () => {
  const { isLog, shares } = buildHistogram(
    range(500, (index) => 1 - (index + 1) / 500),
    [range(500, (index) => (index + 1) / 500)],
  );
  expect(isLog).toBe(false);
  for (const share of shares[0].slice(1, -1)) expect(share).toBeCloseTo(1 / 40, 3);
});

test('tiny scores get a log axis, over which they spread', () => {
  const values = [...range(499, (index) => 10 ** (-2 - index / 125)), 0];
  const { isLog, edges, shares } = buildHistogram(values, [range(500, (index) => (index + 1) / 500)]);
  expect(isLog).toBe(true);
  expect(edges[0]).toBeGreaterThan(1e-6);
  expect(Math.max(...shares[0])).toBeLessThan(0.04);
});

test('tied scores stay at their own value', () => {
  const { edges, shares } = buildHistogram(
    [Infinity, 5, 1],
    [
      [0, 0.25, 1],
      [0, 0.9, 1],
    ],
  );
  expect([edges[0], edges[40]]).toEqual([1, 5]);
  expect(shares[0][0]).toBeCloseTo(0.75, 2);
  expect(shares[1][39]).toBeCloseTo(0.9, 2);
});

test('any scores give finite, ordered edges and lose no share', () => {
  const scores = fc.uniqueArray(fc.double({ noNaN: true }), { minLength: 1, comparator: 'IsStrictlyEqual' });
  const property = fc.property(scores, (values) => {
    values.sort((a, b) => b - a);
    const { edges, shares } = buildHistogram(values, [values.map((_, index) => (index + 1) / values.length)]);
    expect(edges.every((edge, index) => Number.isFinite(edge) && edge >= (edges[index - 1] ?? edge))).toBe(true);
    expect(Math.min(...shares[0])).toBeGreaterThanOrEqual(0);
    expect(sum(shares[0])).toBeCloseTo(1, 12);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

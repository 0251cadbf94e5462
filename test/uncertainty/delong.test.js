import { describe, expect, test } from 'vitest';
import { compareRocAuc, rocAuc, rocAucInterval } from '../../dist/index.js';
import { pairedTest } from '../../dist/uncertainty/delong.js';
import { runNow } from '../../dist/work.js';
import { filled } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import * as naive from '../naive/delong.js';
import { seeded } from '../naive/random.js';
import { shapedRows, shapes } from '../naive/shapes.js';

describe.each([Float32Array, Float64Array])('DeLong in a %o equals the sums over pairs', (Type) => {
  test.each(Object.keys(shapes))('%s', (shape) => {
    for (const [rows, level] of [[17], [64, 0.8], [257, 0.99]]) {
      const { labels, scores } = shapedRows(shape, rows, Type, false);
      const random = seeded(rows);
      const rival = filled(Float64Array, rows, (row) => random.below(8) + labels[row]);
      expectClose(rocAucInterval(labels, scores, { level }), naive.rocAucInterval(labels, scores, { level }));
      const expected = naive.compareRocAuc(labels, rival, scores, { level });
      expectClose(compareRocAuc(labels, rival, scores, { level }), expected);
    }
  });
});

test('the variance is right where the pairs pass 2^32', () => {
  // In either class half of the rows have a placement of 1 and half of 1/2.
  const perClass = 140_000;
  const labels = filled(Uint8Array, 2 * perClass, (row) => row % 2);
  const scores = filled(Float32Array, 2 * perClass, (row) => row % 4);
  const variance = (2 * 0.25 ** 2) / (perClass - 1);
  expectClose(rocAucInterval(labels, scores).variance / variance, 1);
  expectClose(compareRocAuc(labels, new Float32Array(2 * perClass), scores).z, 0.25 / Math.sqrt(variance));
});

const { labels, scores } = shapedRows('three decimals', 400, Float64Array, false);

test('the interval is centred on the very AUC', () => {
  expect(rocAucInterval(labels, scores).value).toBe(rocAuc(labels, scores));
});

test('a tiny p-value keeps its digits', () => {
  const better = scores.map((score, row) => score + labels[row] / 3);
  const expected = naive.compareRocAuc(labels, scores, better).pValue;
  expect(expected).toBeLessThan(1e-20);
  expectClose(compareRocAuc(labels, scores, better).pValue / expected, 1, 'ratio', 1e-10);
});

test('two models that rank alike give z = 0 and p = 1, and no ends', () => {
  const rescaled = scores.map((score) => 3 * score - 7);
  expectClose(compareRocAuc(labels, scores, rescaled), { difference: 0, z: 0, pValue: 1, low: NaN, high: NaN });
});

test('the interval stays within 0 and 1', () => {
  expect(rocAucInterval([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).high).toBe(1);
  expect(rocAucInterval([1, 1, 0, 1, 0, 0], [1, 2, 3, 4, 5, 6]).low).toBe(0);
});

test('an AUC of 1 has no variance, and so no ends', () => {
  expectClose(rocAucInterval([0, 0, 1, 1], [1, 2, 3, 4]), { value: 1, variance: 0, low: NaN, high: NaN });
});

test('groups are refused, since their rows are not independent', () => {
  const options = { groups: labels.map((_, row) => row % 9) };
  expect(() => rocAucInterval(labels, scores, options)).toThrow(/does not take groups.*intervals/);
  expect(() => compareRocAuc(labels, scores, scores, options)).toThrow(/does not take groups.*intervals/);
});

test('a single positive has an AUC and no variance', () => {
  expectClose(rocAucInterval([0, 1, 0], [1, 2, 3]), { value: 0.5, variance: NaN, low: NaN, high: NaN });
});

test('one class leaves everything undefined', () => {
  expectClose(rocAucInterval([1, 1], [1, 2]), { value: NaN, variance: NaN, low: NaN, high: NaN });
  expectClose(compareRocAuc([1, 1], [1, 2], [2, 1]), { difference: NaN, z: NaN, pValue: NaN, low: NaN, high: NaN });
});

test('a difference with no variance has no test', () => {
  const found = compareRocAuc([0, 0, 0, 1, 1, 1], [1, 1, 1, 1, 1, 1], [1, 2, 3, 4, 5, 6]);
  expectClose(found, { difference: 0.5, z: NaN, pValue: NaN, low: NaN, high: NaN });
});

test.each([5, 300, 20_000])('%d rows with repeats are tested as the repeated rows', (rows) => {
  const { labels: positives, scores: baseline } = shapedRows('three decimals', rows, Float32Array, false);
  const random = seeded(rows);
  const candidate = filled(Float64Array, rows, (row) => baseline[row] + random.uniform());
  const repeats = filled(Float64Array, rows, () => 2 + random.below(5));
  const repeated = [positives, baseline, candidate].map((column) =>
    [...column].flatMap((value, row) => Array(repeats[row]).fill(value)),
  );
  const found = runNow(pairedTest({ positives, baseline, candidate, repeats }));
  expectClose(found, compareRocAuc(...repeated));
  expect(found.difference).toBe(rocAuc(repeated[0], repeated[2]) - rocAuc(repeated[0], repeated[1]));
});

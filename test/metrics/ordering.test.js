import { describe, expect, test } from 'vitest';
import { expectClose } from '../naive/assertions.js';
import { modelScores } from '../naive/datasets.js';
import { exported } from '../naive/exported.js';
import { aucByPairs, ordering } from '../naive/order.js';
import { largerSizes, shapedRows, shapes, smallSizes, variants } from '../naive/shapes.js';

const areas = [['rocAuc'], ['averagePrecision']];
const everything = [
  ...areas,
  ['ks'],
  ['rocCurve'],
  ['precisionRecallCurve'],
  ['rocAuc', { maxFpr: 0.25 }],
  ['recallAtFpr', { fpr: 0.25 }],
  ['recallAtPrecision', { precision: 0.5 }],
  ['bestFBeta', { beta: 2 }],
];

function expectDefinitions({ labels, scores, weights }, calls) {
  const naive = ordering(labels, scores, weights);
  for (const [name, options] of calls) {
    const actual = exported[name](labels, scores, { ...options, weights });
    const expected = naive[name](options);
    const title = `${labels.length} rows: ${name}`;
    expectClose(actual, expected, title);
    // Neighbouring and subnormal scores are closer than any tolerance.
    const [cuts, trueCuts] = [actual, expected].map((result) => result.thresholds ?? [result.threshold]);
    expect(
      cuts.findIndex((cut, at) => cut !== trueCuts[at]),
      `${title}, first wrong threshold`,
    ).toBe(-1);
  }
}

describe.each(Object.keys(shapes).map((shape, turn) => [shape, turn]))('scores: %s', (shape, turn) => {
  test.each(variants)('%s AUC equals the count of pairs', (_, Type, weighted) => {
    for (const rows of smallSizes) {
      const { labels, scores, weights } = shapedRows(shape, rows, Type, weighted);
      const [actual, expected] = [exported.rocAuc, aucByPairs].map((auc) => auc(labels, scores, { weights }));
      if (weighted) expectClose(actual, expected, `${rows} rows: rocAuc`);
      else expect(actual, `${rows} rows`).toBe(expected);
    }
  });

  test.each(variants)('%s metrics equal their definitions', (_, Type, weighted) => {
    const sizes = [...smallSizes, ...largerSizes(turn + 2 * weighted + Number(Type === Float64Array))];
    for (const rows of sizes) {
      expectDefinitions(shapedRows(shape, rows, Type, weighted), rows < 2 ** 13 ? everything : areas);
    }
  });
});

test.each([
  ['uniform', 2 ** 20 + 1, Float32Array, false],
  ['outliers around a cluster', 2 ** 19 - 1, Float64Array, false],
  ['three decimals', 2 ** 20 - 1, Float32Array, true],
  ['saturated', 2 ** 19 + 1, Float64Array, true],
])('%s scores in %i rows, over several blocks', (shape, rows, Type, weighted) => {
  expectDefinitions(shapedRows(shape, rows, Type, weighted), [...areas, ['ks'], ['rocAuc', { maxFpr: 0.25 }]]);
});

test('rare positives among tiny scores, with whole curves', () => {
  expectDefinitions(modelScores(2 ** 17 + 1, -6, 1, Float32Array), everything);
});

test.each([
  ['recallAtFpr', { fpr: 0 }],
  ['recallAtFpr', { fpr: 1 }],
  ['recallAtPrecision', { precision: 0 }],
  ['recallAtPrecision', { precision: 1 }],
  ['bestFBeta', {}],
  ['bestFBeta', { beta: 0.5 }],
  ['rocAuc', { maxFpr: 1 }],
  ['rocAuc', { maxFpr: 0.01 }],
])('%s at %o', (...call) => {
  for (const rows of smallSizes) expectDefinitions(shapedRows('heavy ties', rows, Float64Array, false), [call]);
});

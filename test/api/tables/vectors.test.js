import { Bool, Field, Float16, Float32, Float64, Int32, Int64, List, Utf8, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import * as ranksum from '../../../dist/index.js';
import { chunked } from './forms.js';

const { accuracy, compareRocAuc, crossEntropy, Evaluator, evaluate, groupAuc, recall, rocAuc, rocCurve } = ranksum;

const plain = {
  labels: [true, false, true, false, true],
  scores: [0.9, 0.6, 0.5, 0.3, 0.2],
  weights: [1, 2, 3, 1, 2],
  groups: [7n, 7n, 8n, 8n, 8n],
};
const TYPES = { labels: new Bool(), scores: new Float64(), weights: new Int32(), groups: new Int64() };
const vectorsOf = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, chunked(values, TYPES[name], 2)]));

test('the functions take vectors for every column', () => {
  const results = [plain, vectorsOf(plain)].map(({ labels, scores, weights, groups }) => [
    groupAuc(labels, scores, { weights, groups }),
    rocCurve(labels, scores),
    accuracy(labels, labels),
    ranksum.populationStability(scores, scores, { bins: 2 }),
    compareRocAuc(labels, scores, weights),
  ]);
  expect(results[1]).toEqual(results[0]);
});

test.each(Object.keys(plain))('a null among the %s is a missing value', async (name) => {
  const columns = { ...plain, [name]: plain[name].with(3, null) };
  await expect(evaluate(vectorsOf(columns))).rejects.toMatchObject({ column: name, row: 3 });
  const countries = ['DE', null, 'FR', 'DE', 'DE'];
  const expected = await evaluate({ ...columns, by: { countries } }, { missing: 'drop' });
  const given = { ...vectorsOf(columns), by: { countries: chunked(countries, new Utf8(), 3) } };
  expect(expected.droppedRows).toBe(1);
  expect(await evaluate(given, { missing: 'drop' })).toEqual(expected);
  expect(new Evaluator({ missing: 'drop' }).update(given).compute()).toEqual(expected);
});

test('a threshold is rounded as the scores were', async () => {
  expect(recall([1], vectorFromArray([0.1], new Float16()), { threshold: 0.1 })).toBe(1);
  const columns = { labels: [1, 1], scores: vectorFromArray([0.7, null], new Float32()) };
  expect((await evaluate(columns, { threshold: 0.7, missing: 'drop', metrics: ['recall'] })).metrics.recall).toBe(1);
});

test('a vector of lists is a matrix', () => {
  const matrix = [
    [0.5, 0.25, 0.25],
    [0.125, 0.125, 0.75],
    [0.25, 0.5, 0.25],
  ];
  const listsOf = (lists) => chunked(lists, new List(new Field('item', new Float32(), true)), 2);
  const options = { classes: 3 };
  expect(accuracy([0, 1, 1], listsOf(matrix), options)).toBe(2 / 3);
  expect(rocAuc([0, 1, 2], listsOf(matrix), options)).toBe(rocAuc([0, 1, 2], matrix, options));
  expect(crossEntropy(listsOf(matrix), listsOf(matrix), options)).toBeCloseTo(
    crossEntropy(matrix, matrix, options),
    12,
  );
  for (const faulty of [null, [0.5, null, 0.5], [1]])
    expect(() => rocAuc([0, 1, 2], listsOf(matrix.with(1, faulty)), options)).toThrow(/row 1/);
});

// A function keeps the options of its last calls, and reads a state of its own. Neither may show.
import { expect, test } from 'vitest';
import { accuracy, evaluate, precision } from '../../dist/index.js';
import { range } from '../naive/arithmetic.js';
import { modelScores } from '../naive/datasets.js';
import { exported } from '../naive/exported.js';

test('each threshold has its own result, for more of them than are kept', () => {
  const scores = range(300);
  const labels = scores.map(() => 1);
  for (const threshold of [...scores, ...scores])
    expect(accuracy(labels, scores, { threshold })).toBe((300 - threshold) / 300);
});

test('an option of the wrong type is refused after the same value of the right one', () => {
  expect(accuracy([1, 0], [2, 0], { threshold: 1 })).toBe(1);
  expect(() => accuracy([1, 0], [2, 0], { threshold: '1' })).toThrow(/threshold/);
});

test('a list of classes that is changed between calls is read again', () => {
  const classes = ['a', 'b'];
  const ofScores = () => precision(['a', 'b'], [0.9, 0.1, 0.2, 0.8], { classes, average: 'micro' });
  expect(ofScores()).toBe(1);
  classes.reverse();
  expect(ofScores()).toBe(0);
});

test.each([50, 2 ** 20 + 1])('a call on %i rows has the bits of the report', async (rows) => {
  const { labels, scores } = modelScores(rows, 0, 1, Float32Array);
  const names = ['rocAuc', 'gini', 'averagePrecision', 'ks', 'expectedCalibrationError'];
  const { metrics } = await evaluate({ labels, scores }, { metrics: names });
  expect(Object.fromEntries(names.map((name) => [name, exported[name](labels, scores)]))).toEqual(metrics);
});

test('options that are changed between two calls of evaluate are read again', async () => {
  const columns = { labels: [1, 0, 1, 0], scores: [0.9, 0.6, 0.5, 0.3] };
  const options = { metrics: ['rocAuc'], cut: { age: [30] } };
  const slice = async () => (await evaluate({ ...columns, by: { age: [20, 20, 40, 40] } }, options)).slices[0].by;
  expect(await slice()).toEqual({ age: '<30' });
  options.cut.age[0] = 25;
  expect(await slice()).toEqual({ age: '<25' });
  delete options.cut;
  expect((await evaluate(columns, options)).metrics).toEqual({ rocAuc: 0.75 });
  expect((await evaluate({ ...columns, weights: [1, 0, 1, 1] }, options)).metrics).toEqual({ rocAuc: 1 });
  options.metrics[0] = 'gini';
  expect((await evaluate(columns, options)).metrics).toEqual({ gini: 0.5 });
});

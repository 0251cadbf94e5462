import { describe, expect, test } from 'vitest';
import * as r from '../../dist/index.js';
import { filled, range } from '../naive/arithmetic.js';
import { expectRefusal } from '../naive/assertions.js';
import { exported } from '../naive/exported.js';

const labels = [0, 1, 1, 0];
const scores = [0.1, 0.8, 0.4, 0.5];
const groups = [...'aabb'];
const ones = [1, 1, 1, 1];
const matrix = { labels: [0, 1], scores: [0.6, 0.4, 0.3, 0.7] };
const multiclass = { task: 'multiclass', classes: 2 };
const regression = { task: 'regression' };
const ranking = { task: 'ranking' };

/** The ways to ask for one metric. Each must refuse the same input with the same code and row. */
const routes = {
  function: (metric, { labels, scores, predicted, ...columns }, { task, ...options }) =>
    exported[metric](labels, scores ?? predicted, { ...columns, ...options }),
  evaluate: (metric, columns, options) => r.evaluate(columns, { ...options, metrics: [metric] }),
  Evaluator(metric, columns, options) {
    const evaluator = new r.Evaluator({ ...options, metrics: [metric] });
    evaluator.update(columns);
    evaluator.compute();
  },
};

/** By code: [title, metric, the columns that differ from the good ones, row, options]. */
const faults = {
  LENGTH_MISMATCH: [
    ['short scores', 'rocAuc', { scores: scores.slice(1) }],
    ['long scores', 'logLoss', { scores: [...scores, 0.5] }],
    ['short weights', 'mae', { weights: [1] }, undefined, regression],
    ['short groups', 'groupAuc', { groups: ['a'] }],
    ['short predictions', 'accuracy', { scores: undefined, predicted: [1] }],
    ['a ragged matrix', 'logLoss', { ...matrix, scores: [0.6, 0.4, 1] }, undefined, multiclass],
  ],
  EMPTY_INPUT: [
    ['no rows', 'rocAuc', { labels: [], scores: [] }],
    ['no typed rows', 'mse', { labels: new Float32Array(0), scores: new Float32Array(0) }, undefined, regression],
    ['no weight', 'logLoss', { weights: [0, 0, 0, 0] }],
  ],
  INVALID_LABEL: [
    ['a third value', 'rocAuc', { labels: [0, 1, 2, 0] }, 2],
    ['a third value beside a named positive', 'rocAuc', { labels: [...'abac'] }, 3, { positive: 'a' }],
    ['a third value of weight 0', 'rocAuc', { labels: [0, 1, 0, 7], weights: [1, 1, 1, 0] }, 3],
    ['both 0 and -1', 'logLoss', { labels: [0, 1, -1, 0] }, 2],
    ['a value that is 1 in its low byte', 'rocAuc', { labels: Int32Array.of(0, 1, 257, 0) }, 2],
    ['a fraction', 'rocAuc', { labels: Float32Array.of(0, 1, 0.5, 0) }, 2],
    ['1 and 2 without a positive', 'rocAuc', { labels: [1, 2, 2, 1] }],
    ['text without a positive', 'pcoc', { labels: [...'nyyn'] }],
    ['a positive that is neither label', 'rocAuc', { labels: [...'nyyn'] }, undefined, { positive: 'Y' }],
    ...[null, undefined, NaN, {}].map((bad) => [`a label of ${bad}`, 'rocAuc', { labels: [0, bad, 1, 0] }, 1]),
    ['a third predicted value', 'f1', { scores: undefined, predicted: [0, 1, 1, 2] }, 3],
    ['a fractional prediction', 'accuracy', { scores: undefined, predicted: [0, 1, 0.4, 0] }, 2],
    ['a null prediction', 'accuracy', { scores: undefined, predicted: [0, null, 1, 0] }, 1],
    ['a label outside the classes', 'logLoss', { ...matrix, labels: [0, 2] }, 1, multiclass],
    ['text in place of a column', 'rocAuc', { labels: '0110' }],
    ['a null group', 'groupAuc', { groups: ['a', 'a', null, 'b'] }, 2],
    ['an infinite grade', 'ndcg', { labels: [0, 2, 1, Infinity], groups }, 3, ranking],
    ...[NaN, Infinity, null].map((bad) => [`a target of ${bad}`, 'mae', { labels: [0, bad, 1, 0] }, 1, regression]),
  ],
  INVALID_SCORE: [
    ...[NaN, null, undefined, 'half', '', 2n ** 53n + 1n].map((bad) => [
      `a ${typeof bad} score of "${bad}"`,
      'rocAuc',
      { scores: [0.1, 0.8, bad, 0.5] },
      2,
    ]),
    ['a 64-bit score past 2^53', 'rocAuc', { scores: BigInt64Array.of(1n, -(2n ** 60n) - 1n, 2n, 3n) }, 1],
    ['text in place of a column', 'rocAuc', { scores: '0110' }],
    ['NaN of weight 0', 'rocAuc', { scores: [NaN, 0.8, 0.4, 0.5], weights: [0, 1, 1, 1] }, 0],
    ['the first of two NaNs', 'logLoss', { scores: Float32Array.of(0.1, NaN, 0.4, NaN) }, 1],
    ['NaN under a threshold', 'recall', { scores: [0.1, 0.8, 0.4, NaN] }, 3, { threshold: 0.5 }],
    ['NaN in a matrix', 'accuracy', { ...matrix, scores: [0.6, 0.4, 0.3, NaN] }, 1, multiclass],
    ['NaN in a group', 'mrr', { scores: [0.1, 0.8, NaN, 0.5], groups }, 2, ranking],
    ['a NaN prediction', 'rmse', { scores: [0.1, 0.8, NaN, 0.5] }, 2, regression],
  ],
  INVALID_WEIGHT: [-1, -Number.MIN_VALUE, NaN, Infinity, null].flatMap((bad) => [
    [`a weight of ${bad} in a sort`, 'rocAuc', { weights: [1, 1, bad, 1] }, 2],
    [`a weight of ${bad} in a sum`, 'mae', { weights: [1, 1, 1, bad] }, 3, regression],
  ]),
  INVALID_OPTION: [
    ['weights for a top-k metric', 'precisionAtK', { weights: ones }, undefined, { k: 2 }],
    ['weights for a list metric', 'ndcg', { weights: ones, groups }, undefined, ranking],
    ['no groups', 'groupAuc', {}],
    ...[
      ['recallAtK', { k: 2, evalSampleRate: 0.5 }],
      ...[undefined, 0, -1, 1.5, NaN, '3'].map((k) => ['precisionAtK', { k }]),
      ...[0, 1.1, NaN].map((maxFpr) => ['rocAuc', { maxFpr }]),
      ...[undefined, -0.1, 2].map((fpr) => ['recallAtFpr', { fpr }]),
      ...[undefined, 90].map((precision) => ['recallAtPrecision', { precision }]),
      ...[0, 1.5].flatMap((rate) => [
        ['pcoc', { trainSampleRate: rate }],
        ['pcoc', { evalSampleRate: rate }],
      ]),
      ...[0, 1].map((baseRate) => ['normalizedEntropy', { baseRate }]),
      ...[0, 2.5].map((bins) => ['expectedCalibrationError', { bins }]),
      ['expectedCalibrationError', { binning: 'equal' }],
      ['fBeta', { threshold: 0.5, beta: -1 }],
      ['f1', { threshold: NaN }],
      ['f1', { threshold: 0.5, average: 'mean' }],
      ['logLoss', { logits: 'yes' }],
      ['rocAuc', { postive: 0 }],
      ['mape', { ...regression, zeroTargets: 'drop' }],
    ].map(([metric, options]) => [`${metric} with ${JSON.stringify(options)}`, metric, {}, undefined, options]),
    ['an unknown group weight', 'groupAuc', { groups }, undefined, { groupWeight: 'size' }],
    ['an unknown gain', 'ndcg', { groups }, undefined, { ...ranking, gain: 'square' }],
    ['a class named twice', 'logLoss', matrix, undefined, { ...multiclass, classes: [1, '1'] }],
  ],
};

describe.each(Object.entries(routes))('from %s', (_, route) => {
  describe.each(Object.entries(faults))('%s', (code, cases) => {
    for (const [title, metric, columns, row, options = {}] of cases) {
      test(title, () => expectRefusal(() => route(metric, { labels, scores, ...columns }, options), code, row));
    }
  });

  test.each([
    ['labels', Uint8Array, 2, 'INVALID_LABEL'],
    ['labels', Float64Array, 0.5, 'INVALID_LABEL'],
    ['scores', Float32Array, NaN, 'INVALID_SCORE'],
    ['scores', Float64Array, NaN, 'INVALID_SCORE'],
    ['weights', Float32Array, -1, 'INVALID_WEIGHT'],
  ])('bad %s in a %o are found in every lane, in the tail and in a later block', async (name, Type, bad, code) => {
    for (const [rows, row] of [...range(33).map((at) => [35, at + 2]), [2 ** 20 + 3, 2 ** 20 + 1]]) {
      const good = filled(Uint8Array, rows, (at) => at % 2);
      const columns = { labels: good, scores: good, [name]: new Type(good).fill(bad, row, row + 1) };
      for (const metric of ['rocAuc', 'logLoss']) await expectRefusal(() => route(metric, columns, {}), code, row);
    }
    expect(r.rocAuc(labels, scores)).toBe(3 / 4);
  });
});

describe('a value outside the domain of one metric', () => {
  test.each([
    ...['logLoss', 'normalizedEntropy', 'pcoc', 'brierScore', 'expectedCalibrationError'].flatMap((metric) => [
      [metric, 1 + 2 ** -52, 'binary', 'rocAuc'],
      [metric, -0.1, 'binary', 'rocAuc'],
    ]),
    ['rmsle', -1, 'regression', 'mae'],
  ])('throws from %s at %d, and is a note in a report', async (metric, bad, task, unharmed) => {
    const columns = { labels, scores: scores.with(2, bad) };
    await expectRefusal(() => exported[metric](labels, columns.scores), 'INVALID_SCORE', 2);
    const report = await r.evaluate(columns, { task, metrics: [metric, unharmed] });
    expect(report.metrics).toEqual({ [metric]: NaN, [unharmed]: exported[unharmed](labels, columns.scores) });
    expect(report.notes.map((note) => note.metric)).toEqual([metric]);
  });

  test('an infinite prediction does the same to every regression metric', async () => {
    const infinite = scores.with(1, Infinity);
    const report = await r.evaluate({ labels: [1, 2, 3, 4], scores: infinite }, regression);
    for (const [metric, value] of Object.entries(report.metrics)) {
      await expectRefusal(() => exported[metric]([1, 2, 3, 4], infinite), 'INVALID_SCORE', 1);
      expect(value).toBeNaN();
      expect(report.notes).toContainEqual(expect.objectContaining({ metric }));
    }
  });
});

test.each([
  ['a target of -1 for RMSLE', () => r.rmsle([1, -1], [1, 1]), 'INVALID_LABEL', 1],
  ['a class probability above 1', () => r.logLoss([0, 1], [0.5, 0.5, 3, 0.5], { classes: 2 }), 'INVALID_SCORE', 1],
  ['a negative soft target', () => r.crossEntropy([1, 0, -0.5, 1], scores, { classes: 2 }), 'INVALID_LABEL', 1],
  ['NaN beside a soft target', () => r.crossEntropy([1, 0, 0, 1], [1, 0, NaN, 1], { classes: 2 }), 'INVALID_SCORE', 1],
  ['soft targets of another shape', () => r.crossEntropy([1, 0], scores, { classes: 2 }), 'LENGTH_MISMATCH'],
  ['soft targets without classes', () => r.crossEntropy(scores, scores, {}), 'INVALID_OPTION'],
  ['a calibration curve of logits', () => r.calibrationCurve(labels, [0, 1, 2, 0]), 'INVALID_SCORE', 2],
  ['a curve of one point', () => r.rocCurve(labels, scores, { maxPoints: 1 }), 'INVALID_OPTION'],
  ['a weighted interval', () => r.rocAucInterval(labels, scores, { weights: ones }), 'INVALID_OPTION'],
  ['a weighted test', () => r.compareRocAuc(labels, scores, scores, { weights: ones }), 'INVALID_OPTION'],
  ['a test on sampled rows', () => r.compareRocAuc(labels, scores, scores, { evalSampleRate: 0.5 }), 'INVALID_OPTION'],
  ['a level in percent', () => r.rocAucInterval(labels, scores, { level: 95 }), 'INVALID_OPTION'],
  ['a short candidate', () => r.compareRocAuc(labels, scores, [0.5]), 'LENGTH_MISMATCH'],
  ['NaN in the candidate', () => r.compareRocAuc(labels, scores, scores.with(3, NaN)), 'INVALID_SCORE', 3],
  ['a Set in place of scores', () => r.rocAuc(labels, new Set(scores)), 'INVALID_SCORE'],
  ['65,537 classes', () => r.accuracy(range(65_537), range(65_537)), 'LIMIT_EXCEEDED'],
  ['a confusion matrix of 4,097 classes', () => r.confusionMatrix(range(4097), range(4097)), 'LIMIT_EXCEEDED'],
])('a function refuses %s', (_, call, code, row) => expectRefusal(call, code, row));

test('a matrix without classes is told how to be given', async () => {
  const flat = await expectRefusal(() => r.logLoss(matrix.labels, matrix.scores), 'LENGTH_MISMATCH');
  expect(flat.message).toContain('one flat array, with the classes option');
  const nested = await expectRefusal(() => r.logLoss([0], [[0.6, 0.4]]), 'INVALID_SCORE');
  expect(nested.message).toContain('set classes');
});

test('a matrix may be a list of its rows, each of which has every class', async () => {
  const rows = [[0.6, 0.4], Float64Array.of(0.3, 0.7)];
  expect(r.logLoss(matrix.labels, rows, { classes: 2 })).toBe(r.logLoss(matrix.labels, matrix.scores, { classes: 2 }));
  await expectRefusal(() => r.logLoss(matrix.labels, [rows[0], [1]], { classes: 2 }), 'LENGTH_MISMATCH', 1);
});

test.each([undefined, null, 3, 'file.csv', [[0, 1]]].map((input) => [input]))(
  'evaluate refuses %o as its input',
  (input) => expectRefusal(() => r.evaluate(input), 'INVALID_OPTION'),
);

test('65,536 classes are within the limit', () => {
  expect(r.f1(range(65_536), range(65_536), { average: 'macro' })).toBe(1);
});

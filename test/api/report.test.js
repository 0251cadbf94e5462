import { describe, expect, test } from 'vitest';
import * as r from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { cut, dataset, fractionalWeights } from '../naive/datasets.js';
import { exported } from '../naive/exported.js';

const { groups, ...binary } = dataset('binary', 200).columns;
const { labels, scores } = binary;
const decided = ['accuracy', 'precision', 'recall', 'f1'];
const scored = ['rocAuc', 'averagePrecision', 'logLoss', 'normalizedEntropy', 'pcoc', ...decided];
const classDecided = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1'];
const sampleOf = (task) => Object.values(dataset(task, 200));

describe('metrics', () => {
  test.each([
    ['scores', binary, undefined, scored],
    ['scores and groups', { ...binary, groups }, {}, [...scored, 'groupAuc']],
    ['predicted labels', { labels, predicted: labels }, {}, decided],
    ['class scores', ...sampleOf('multiclass'), [...classDecided, 'logLoss']],
    ['predicted classes', { labels, predicted: labels }, { task: 'multiclass' }, classDecided],
    ['regression', ...sampleOf('regression'), ['mae', 'rmse', 'mape', 'rmsle', 'r2']],
    ['ranking', ...sampleOf('ranking'), ['ndcg@10', 'meanAveragePrecision', 'mrr', 'groupRecall@10']],
    ['a list', binary, { metrics: ['pcoc', 'fBeta@0.5', 'ks', 'fBeta@2'] }, ['pcoc', 'fBeta@0.5', 'ks', 'fBeta@2']],
    ['a list with the defaults', binary, { metrics: ['ks', 'default'] }, ['ks', ...scored]],
  ])('for %s are exactly these, in order', async (_, columns, options, names) => {
    expect(Object.keys((await r.evaluate(columns, options)).metrics)).toEqual(names);
  });

  test('take an option as their default parameter', async () => {
    const { metrics } = await r.evaluate(binary, { metrics: ['precisionAtK', 'precisionAtK@50'], k: 7 });
    expectClose(
      Object.values(metrics),
      [7, 50].map((k) => r.precisionAtK(labels, scores, { k })),
    );
  });

  test('take decisions from predicted labels, and the rest from scores', async () => {
    const { metrics } = await r.evaluate({ ...binary, predicted: labels }, { metrics: ['accuracy', 'rocAuc'] });
    expect(metrics).toEqual({ accuracy: 1, rocAuc: r.rocAuc(labels, scores) });
  });

  test('follow the same options as the functions', async () => {
    const options = {
      positive: 0,
      threshold: 0.3,
      logits: true,
      trainSampleRate: 0.4,
      evalSampleRate: 0.2,
      baseRate: 0.1,
    };
    const weights = fractionalWeights(200);
    const { metrics } = await r.evaluate({ ...binary, weights }, options);
    for (const name of scored)
      expectClose(metrics[name], exported[name](labels, scores, { ...options, weights }), name);
  });

  test('see scores rounded by scoreType', async () => {
    const { metrics } = await r.evaluate(
      { labels: [0, 1], scores: [0.7 - 1e-12, 0.7] },
      { scoreType: 'f32', threshold: 0.7 },
    );
    expect(metrics).toMatchObject({ rocAuc: 0.5, precision: 0.5, recall: 1 });
  });

  test.each([
    ...['auc', 'constructor', 'rocCurve', 'mae', 'logLoss@2', 'precisionAtK@', 'precisionAtK@x', 'precisionAtK@0'].map(
      (name) => ({ metrics: [name] }),
    ),
    { task: 'clustering' },
    { mode: 'fast' },
    { include: ['everything'] },
    { threads: 0 },
    { memoryLimit: -1 },
  ])('are refused for %j', (options) => expectRefusal(() => r.evaluate(binary, options), 'INVALID_OPTION'));

  test('that need scores are refused without them', () =>
    expectRefusal(() => r.evaluate({ labels, predicted: labels }, { metrics: ['rocAuc'] }), 'INVALID_OPTION'));
});

test('a report is plain data, with nothing that was not asked for', async () => {
  const report = await r.evaluate({ labels: [0, 1], scores: [0.2, 0.6] }, { metrics: ['rocAuc'] });
  const expected = {
    task: 'binary',
    rows: 2,
    droppedRows: 0,
    exact: true,
    metrics: { rocAuc: 1 },
    notes: [],
    slices: [],
  };
  expect(report).toStrictEqual(expected);
});

describe('include', () => {
  test('confusion', async () => {
    const { confusion } = await r.evaluate(binary, { metrics: ['rocAuc'], include: ['confusion'] });
    expect(confusion).toEqual(r.confusionMatrix(labels, scores, { threshold: 0.5 }));
  });

  test('thresholds', async () => {
    const report = await r.evaluate(binary, {
      metrics: ['rocAuc', 'recallAtFpr@0.1', 'bestFBeta@2'],
      include: ['thresholds'],
    });
    expect(report.thresholds).toEqual({
      'recallAtFpr@0.1': r.recallAtFpr(labels, scores, { fpr: 0.1 }).threshold,
      'bestFBeta@2': r.bestFBeta(labels, scores, { beta: 2 }).threshold,
    });
  });

  test('curves, as plain arrays', async () => {
    const options = { maxPoints: 20 };
    const { curves } = await r.evaluate(binary, { ...options, metrics: ['logLoss'], include: ['curves'] });
    expectClose(curves, {
      roc: r.rocCurve(labels, scores, options),
      precisionRecall: r.precisionRecallCurve(labels, scores, options),
      calibration: r.calibrationCurve(labels, scores),
    });
    expect(Object.values(curves).flatMap(Object.values).every(Array.isArray)).toBe(true);
  });

  test('curves, thinned by default, and without calibration for scores that are not probabilities', async () => {
    const many = dataset('binary', 20_000).columns;
    const { curves } = await r.evaluate(
      { labels: many.labels, scores: many.scores.map(Math.log) },
      { include: ['curves'] },
    );
    expect(curves.roc.fpr.length).toBeLessThanOrEqual(2000);
    expect(curves.calibration).toBeUndefined();
  });

  test('curves of each class against the rest', async () => {
    const [columns, options] = sampleOf('multiclass');
    const { curves } = await r.evaluate(columns, { ...options, include: ['curves'] });
    const against = (own) => [
      columns.labels.map((label) => label === own),
      columns.scores.filter((_, at) => at % 3 === own),
    ];
    const expected = [0, 1, 2].map((own) => ({
      class: `${own}`,
      roc: r.rocCurve(...against(own)),
      precisionRecall: r.precisionRecallCurve(...against(own)),
    }));
    expectClose(curves.byClass, expected);
  });

  test('the distribution of residuals', async () => {
    const report = await r.evaluate(
      { labels: [1, 2, 3, 4], scores: [3, 2, 3, 3] },
      { task: 'regression', include: ['curves'] },
    );
    expect(report.curves.residuals).toEqual({ residuals: [2, 0, -1], share: [0.25, 0.75, 1] });
  });
});

describe('notes', () => {
  const spread = [0.1, 0.4, 0.6, 0.9];

  test.each([
    ['one class', 'rocAuc', { labels: [1, 1, 1, 1] }, {}],
    ['no positives', 'averagePrecision', { labels: [0, 0, 0, 0] }, {}],
    ['one predicted class', 'mcc', { labels: [0, 1, 0, 1] }, { threshold: 2 }],
    ['a zero target', 'mape', { labels: [0, 1, 2, 3] }, { task: 'regression' }],
    ['a constant target', 'r2', { labels: [2, 2, 2, 2] }, { task: 'regression' }],
    ['nothing relevant', 'mrr', { labels: [0, 0, 0, 0], groups: [1, 1, 2, 2] }, { task: 'ranking' }],
  ])('explain a metric left undefined by %s', async (_, metric, columns, options) => {
    const report = await r.evaluate({ ...columns, scores: spread }, { ...options, metrics: [metric] });
    expect(JSON.stringify(report.metrics)).toBe(`{"${metric}":null}`);
    expect(report.notes).toContainEqual(expect.objectContaining({ metric, message: expect.stringMatching(/\w+ \w+/) }));
  });

  test.each([
    ['clipped rows', 'logLoss', { labels: [1, 0, 1, 0], scores: [0, 1, 0.5, 0.5] }, {}],
    ['groups of one class', 'groupAuc', { labels: [1, 0, 1, 0], groups: [...'abcc'] }, {}],
    ['groups with nothing relevant', 'ndcg@2', { labels: [0, 0, 2, 0], groups: [...'abcc'] }, { task: 'ranking' }],
    ['skipped zero targets', 'mape', { labels: [0, 0, 2, 3] }, { task: 'regression', zeroTargets: 'skip' }],
    ['rows of weight 0', 'rocAuc', { labels: [1, 0, 1, 0], weights: [0, 0, 1, 1] }, {}],
  ])('count %s over all batches', async (_, metric, columns, options) => {
    const report = await r.evaluate(cut({ scores: spread, ...columns }, [1, 3]), { ...options, metrics: [metric] });
    expect(report.rows).toBe(4);
    expect(report.metrics[metric]).not.toBeNaN();
    expect(report.notes).toMatchObject([{ count: 2 }]);
  });
});

describe('batches', () => {
  test('an error counts its row over all of them, and closes their source', async () => {
    let closed = false;
    function* source() {
      try {
        yield* cut({ labels, scores: scores.with(170, NaN) }, [100, 150, 180]);
      } finally {
        closed = true;
      }
    }
    await expectRefusal(() => r.evaluate(source()), 'INVALID_SCORE', 170);
    expect(closed).toBe(true);
  });

  test("the source's own error comes through", async () => {
    const failure = new Error('connection lost');
    async function* source() {
      yield binary;
      throw failure;
    }
    await expect(r.evaluate(source())).rejects.toBe(failure);
  });

  test('none at all are refused', () => expectRefusal(() => r.evaluate([]), 'EMPTY_INPUT'));

  test('rows with a missing value are dropped and counted on request', async () => {
    const holes = { labels: [null, 1, 0], scores: [0.5, NaN, 0.5], groups: [1, 1, null] };
    const report = await r.evaluate([holes, { ...binary, groups }], { missing: 'drop' });
    const clean = await r.evaluate({ ...binary, groups });
    expect(report).toMatchObject({ rows: 200, droppedRows: 3 });
    expectClose(report.metrics, clean.metrics);
  });

  test('an error after a dropped row keeps its own row', () =>
    expectRefusal(
      () => r.evaluate({ labels: [0, 1, 1, 2], scores: [0, NaN, 1, 1] }, { missing: 'drop' }),
      'INVALID_LABEL',
      3,
    ));
});

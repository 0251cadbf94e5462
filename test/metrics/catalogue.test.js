import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate } from '../../dist/index.js';
import { registry } from '../../dist/metrics/registry.js';
import { variants } from '../laws/subjects.js';
import { filled, range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import * as naive from '../naive/catalogue.js';
import { dataset, fractionalWeights, where } from '../naive/datasets.js';
import { exported } from '../naive/exported.js';
import { foldOf, standardError } from '../naive/jackknife.js';
import { seeded } from '../naive/random.js';

const { accuracy, cohenKappa, f1, medianAbsoluteError, populationStability, topKAccuracy, tweedieDeviance } = exported;
const ones = (rows) => new Float64Array(rows).fill(1);

const BRUTE_FORCE = [
  ...[0, 0.5, 1].flatMap((recall) => ['precisionAtRecall', 'fprAtRecall'].map((name) => [name, 'binary', { recall }])),
  ...[0, 1, 2, 1000].map((falseNegativeCost) => ['minimumCost', 'binary', { falseNegativeCost }]),
  ['minimumCost', 'binary', { falsePositiveCost: 0 }],
  ...[0, 0.5, 2].map((threshold) => ['selectionRate', 'binary', { threshold }]),
  ['thresholdTable', 'binary', { thresholds: [0.5, -1, Math.fround(8 / 17), 2, 0.5] }],
  ...[1, 10, 500].map((bins) => ['gainsTable', 'binary', { bins }]),
  ...['positives', 'meanLabel', 'meanScore', 'totalWeight', 'pcoc'].map((name) => [name, 'binary', {}]),
  ...['wape', 'concordance', 'pcoc', 'meanLabel', 'meanScore'].map((name) => [name, 'regression', {}]),
  ...['macro', 'weighted'].map((average) => ['rocAuc', 'multiclass', { multiClass: 'ovo', average }, 'oneAgainstOne']),
];

test.each(BRUTE_FORCE)('%s of the %s task equals brute force with %j', (name, task, own, reference) => {
  for (const rows of [24, 150]) {
    const { columns, options } = dataset(task, rows);
    for (const weights of [undefined, fractionalWeights(rows)]) {
      const all = { ...options, ...own, weights };
      const oracle = { ...naive }[typeof reference === 'string' ? reference : name];
      const expected = oracle(columns.labels, columns.scores, { ...all, weights: weights ?? ones(rows) });
      expectClose(exported[name](columns.labels, columns.scores, all), expected);
    }
  }
});

test('every metric has an independent oracle', async () => {
  const { cases } = JSON.parse(readFileSync(new URL('../fixtures/sklearn/answers.json', import.meta.url), 'utf8'));
  const references = ['order', 'lists', 'decisions', 'probabilities', 'regression'].map((file) =>
    readFileSync(new URL(`../naive/${file}.js`, import.meta.url), 'utf8'),
  );
  const known = new Set([...cases.map(({ metric }) => metric), ...BRUTE_FORCE.map(([name]) => name)]);
  const lacks = ({ name }) => !known.has(name) && !new RegExp(`\\b${name}\\b`).test(references.join());
  expect(registry.filter(lacks).map(({ name }) => name)).toEqual([]);
});

describe('the examples of the functions', () => {
  const folder = new URL('../../src/api/functions/', import.meta.url);
  const source = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), 'utf8'));
  const examples = Array.from(source.join('').matchAll(/@example (.*); \/\/ → (.*)/g), (match) => match.slice(1));
  const run = (code) => new Function(...Object.keys(exported), `return ${code}`)(...Object.values(exported));
  const shown = (_, value) => {
    if (ArrayBuffer.isView(value)) return [...value];
    return typeof value === 'number' ? value.toFixed(4) : value;
  };

  test.each(examples)('%s', (code, value) => {
    expect(JSON.stringify(run(code), shown)).toBe(JSON.stringify(run(value), shown));
  });

  test('cover every metric', () => {
    const lacks = ({ name }) => !examples.some(([code]) => code.startsWith(`${name}(`));
    expect(registry.filter(lacks)).toEqual([]);
  });
});

describe.each(registry.filter(({ isOperatingPoint }) => isOperatingPoint))('the threshold of $name', ({ name }) => {
  const asked = { fpr: 0.3, precision: 0.55, recall: 0.7, falseNegativeCost: 2 };
  const valueAt = {
    recallAtFpr: ({ recall }) => recall,
    recallAtPrecision: ({ recall }) => recall,
    precisionAtRecall: ({ precision }) => precision,
    fprAtRecall: ({ fpr }) => fpr,
    bestFBeta: ({ tp, fp, fn }) => (2 * tp) / (2 * tp + fp + fn),
    minimumCost: ({ tp, fp, fn, tn }) => (fp + 2 * fn) / (tp + fp + fn + tn),
  }[name];

  test.each([{}, { logits: true }, { trainSampleRate: 0.1 }, { logits: true, trainSampleRate: 0.3 }])(
    'gives the same decisions when it is passed back, with %j',
    (scale) => {
      const { labels, scores: given } = dataset('binary', 200).columns;
      for (const scores of [Float32Array.from(given), given.map((score) => score / 1.1)]) {
        const options = { ...scale, weights: fractionalWeights(200) };
        const point = exported[name](labels, scores, { ...options, ...asked });
        const expected = naive.decisionsAt(labels, scores, options.weights, point.threshold);
        expectClose(point.value, valueAt(expected));
        const threshold = point.probabilityThreshold ?? point.threshold;
        for (const cutoff of [{ scoreThreshold: point.threshold }, { threshold }]) {
          const [[tn, fp], [fn, tp]] = exported.confusionMatrix(labels, scores, { ...options, ...cutoff }).counts;
          expectClose({ ...expected, tp, fp, fn, tn }, expected);
        }
        const [row] = exported.thresholdTable(labels, scores, { ...options, thresholds: [threshold] });
        expectClose(row, { ...expected, threshold });
      }
    },
  );
});

test.each(variants)('$id with $options has slices and intervals', async ({ id, options, call }) => {
  const { columns, options: base } = dataset('multiclass', 240);
  const [units, tier] = [range(240).map((row) => `user ${row % 41}`), range(240).map((row) => row % 2)];
  const input = { ...columns, weights: fractionalWeights(240), units, by: { tier } };
  const { slices } = await evaluate(input, { ...base, ...options, metrics: [id], folds: 6 });
  for (const [own, { metrics, intervals }] of slices.entries()) {
    const without = (fold) =>
      call(
        where(input, (row) => tier[row] === own && foldOf(units[row], 6, 0) !== fold),
        base,
      );
    expectClose(metrics[id], without(-1));
    expectClose(intervals[id].standardError, standardError(range(6).map(without)), id, 1e-10);
  }
});

describe('the median error of many rows', () => {
  const ROWS = 70_001;
  const random = seeded(5);
  const targets = new Float32Array(ROWS);
  const spread = filled(Float64Array, ROWS, random.normal);
  const small = filled(Uint8Array, ROWS, () => random.below(3));

  test.each([
    ['spread errors', spread, undefined],
    ['tied errors', spread.map(Math.round), undefined],
    ['weights', spread, small],
    ['one heavy row far from the middle', spread.with(7, 3), Uint32Array.from(small).with(7, ROWS)],
    ['two far halves', spread.map((error, row) => error + 100 * (row % 2)), ones(ROWS).with(0, 0)],
  ])('is exact with %s', (_, predictions, weights) => {
    const expected = naive.medianAbsoluteError(targets, predictions, { weights: weights ?? ones(ROWS) });
    expect(medianAbsoluteError(targets, predictions, { weights })).toBe(expected);
  });

  test('has the standard error of a median', async () => {
    const options = { task: 'regression', metrics: ['medianAbsoluteError'], intervals: true };
    const { intervals } = await evaluate({ labels: targets, scores: spread }, options);
    // It is 1 / (2 f √n), where f is the density of |Z| at its median.
    const ratio = intervals.medianAbsoluteError.standardError * 2 * 0.6356 * Math.sqrt(ROWS);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.3);
  });
});

test('a tie across the top k of a row earns its share', () => {
  expect(topKAccuracy([3], [5, 1, 1, 1, 1], { classes: 5, k: 2 })).toBe(0.25);
});

test('a weighted kappa goes by the order of the classes, those without rows too', () => {
  const [labels, predicted] = ['low high top top', 'low top top high'].map((text) => text.split(' '));
  const options = { kappaWeights: 'linear', classes: ['low', 'mid', 'high', 'top'] };
  expectClose(cohenKappa(labels, predicted, options), 1 - 0.5 / 1.25);
});

test.each([3, 15, 40])('many rows of %i predicted classes count as few rows do', (classes) => {
  const random = seeded(classes);
  const [labels, predicted] = [0, 1].map(() => filled(Int32Array, 30_000, () => random.below(classes)));
  for (const weights of [undefined, fractionalWeights(30_000)]) {
    const counts = range(classes).map(() => Array(classes).fill(0));
    for (const [row, label] of labels.entries()) counts[label][predicted[row]] += weights?.[row] ?? 1;
    expectClose(exported.confusionMatrix(labels, predicted, { classes, weights }).counts, counts);
  }
});

test('a Tweedie deviance takes means that are hardly above 0', () => {
  expectClose(tweedieDeviance([1], [5e-324], { power: 1 }), 2 * (-Math.log(5e-324) - 1));
  expectClose(tweedieDeviance([0], [1e-310], { power: 1.9 }), 20 * 1e-310 ** (2 - 1.9));
});

test('predictions outside the classes are misses that are counted, and never dropped', async () => {
  const input = { labels: ['a', 'a', 'b', 'b', null], predicted: ['a', 'no idea', 'b', null, 'a'] };
  const options = { classes: ['a', 'b'], unknownPredictions: 'wrong', missing: 'drop', include: ['classes'] };
  const report = await evaluate(input, { ...options, metrics: ['accuracy', 'precision'] });
  expect(report).toMatchObject({ rows: 4, droppedRows: 1, metrics: { accuracy: 0.5, precision: 1 } });
  expect(report.classes.map((row) => row.class)).toEqual(['a', 'b']);
  expect(report.notes).toMatchObject([{ code: 'UNKNOWN_PREDICTIONS', count: 2 }]);
});

test('population stability keeps ties whole, and is infinite where a bin has emptied', () => {
  expectClose(populationStability([1, 1, 1, 2], [1, 2, 3, 9]), Math.log(3));
  expect(populationStability(range(100), range(100))).toBe(0);
  expect(populationStability(range(100), range(50))).toBe(Infinity);
});

describe('the tables of a report', () => {
  const ROWS = 20_000;
  const { labels, scores } = dataset('binary', ROWS).columns;
  const tier = Array.from(scores, (score, row) => (score < 0.3 ? 'low' : `other ${row % 2}`));

  test.each([{}, { logits: true }, { binning: 'uniform' }, { binEdges: [0.25, 0.5, 1] }])(
    'each slice has the calibration bins of all rows, with %j',
    async (options) => {
      const report = await evaluate({ labels, scores, by: { tier } }, { ...options, include: ['calibration'] });
      const edges = report.calibration.map(({ low, high }) => [low, high]);
      expect([edges[0][0], edges.at(-1)[1]]).toEqual([0, 1]);
      for (const { by, calibration } of [report, ...report.slices]) {
        expect(calibration.map(({ low, high }) => [low, high])).toEqual(edges);
        const rows = range(ROWS).filter((row) => !by || tier[row] === by.tier);
        for (const { low, high, ...found } of calibration) {
          const at = (row) => (options.logits ? 1 / (1 + Math.exp(-scores[row])) : scores[row]);
          const inside = rows.filter((row) => at(row) + 1e-14 >= low && at(row) + 1e-14 < high);
          const [weight, positives] = [inside.length, inside.filter((row) => labels[row]).length];
          const mass = inside.reduce((total, row) => total + at(row), 0);
          const rates = { predicted: mass / weight, observed: positives / weight, pcoc: mass / positives };
          expectClose(found, { weight, positives, ...rates });
        }
      }
    },
  );

  test('a stored partial rounds new thresholds as its scores were', () => {
    for (const [Type, tp] of [
      [Float32Array, 1],
      [Float64Array, 0],
    ]) {
      const input = { labels: [1, 0], scores: Type.of(Math.fround(0.7), 0.1) };
      const stored = Evaluator.deserialize(new Evaluator({ metrics: ['rocAuc'] }).update(input).serialize());
      expect(stored.compute({ thresholds: [0.7] }).thresholdTable[0].tp).toBe(tp);
    }
  });

  test('each of two classes is ranked from its own end', async () => {
    const { classes } = await evaluate({ labels, scores }, { include: ['classes'] });
    const sides = [
      [labels.map((label) => 1 - label), scores.map((score) => -score)],
      [labels, scores],
    ];
    for (const [own, side] of sides.entries())
      for (const name of ['rocAuc', 'averagePrecision']) expectClose(classes[own][name], exported[name](...side));
  });

  test('a partial without sorted scores gives the classes without their AUC', () => {
    const { columns, options } = dataset('multiclass', 50);
    const stored = new Evaluator(options).update(columns).compute({ include: ['classes'] });
    expect(stored.classes).toEqual(exported.classReport(columns.labels, columns.scores, options));
  });

  test('only a page adds calibration to the curves of classes', async () => {
    const { columns, options } = dataset('multiclass', 50);
    expect(
      (await evaluate(columns, { ...options, include: ['curves'] })).curves.byClass[0].calibration,
    ).toBeUndefined();
    const page = await evaluate(columns, { ...options, includeIfPossible: ['curves', 'classes', 'gains'] });
    expect(page.curves.byClass[0].calibration.weight.length).toBeGreaterThan(1);
    expect([page.classes.length, page.gains]).toEqual([3, undefined]);
  });

  test('scores that are no probabilities leave a note in place of the calibration', async () => {
    const report = await evaluate({ labels: [1, 0], scores: [3, -1] }, { metrics: ['ks'], include: ['calibration'] });
    expect([report.calibration, report.notes[0].code]).toEqual([undefined, 'OUT_OF_DOMAIN']);
  });
});

const TAGS = { task: 'multilabel', classes: 2 };
const sample = (task, options) => evaluate(dataset(task, 9).columns, { ...dataset(task, 9).options, ...options });

test.each([
  ['a multilabel label of 2', () => f1([1, 0, 0, 2], [1, 0, 0, 1], TAGS), 'INVALID_LABEL', 1],
  ['a multilabel prediction of -1', () => f1([1, 0, 0, 1], [1, 0, -1, 1], TAGS), 'INVALID_LABEL', 1],
  [
    'a multilabel score that is no probability',
    () => exported.logLoss([1, 0, 0, 1], [0, 0, 0, 3], TAGS),
    'INVALID_SCORE',
    1,
  ],
  ['a label outside the classes', () => topKAccuracy([0, 2], [1, 0, 0, 1], { classes: 2, k: 1 }), 'INVALID_LABEL', 1],
  [
    'the same where predictions may be',
    () => accuracy([0, 2], [0, 1], { classes: 2, unknownPredictions: 'wrong' }),
    'INVALID_LABEL',
    1,
  ],
  ['unknown predictions without classes', () => accuracy([0], [0], { unknownPredictions: 'wrong' }), 'INVALID_OPTION'],
  ['a negative Poisson count', () => tweedieDeviance([0, -1], [1, 1], { power: 1 }), 'INVALID_LABEL', 1],
  ['a gamma target of 0', () => tweedieDeviance([1, 0], [1, 1], { power: 2 }), 'INVALID_LABEL', 1],
  ['a Tweedie mean of 0', () => tweedieDeviance([1, 1], [1, 0], { power: 1.5 }), 'INVALID_SCORE', 1],
  ['a power between 0 and 1', () => tweedieDeviance([1], [1], { power: 0.5 }), 'INVALID_OPTION'],
  ['an infinite prediction', () => medianAbsoluteError([1, 2, 3], [1, Infinity, 3]), 'INVALID_SCORE', 1],
  ['a quantile above 1', () => sample('regression', { metrics: ['pinballLoss@90'] }), 'INVALID_OPTION'],
  ['a bin edge above 1', () => sample('binary', { binEdges: [0, 10] }), 'INVALID_OPTION'],
  [
    'pooled pairs of classes',
    () => sample('multiclass', { metrics: ['rocAuc'], multiClass: 'ovo', average: 'micro' }),
    'INVALID_OPTION',
  ],
  ['gains of classes', () => sample('multiclass', { include: ['gains'] }), 'INVALID_OPTION'],
  ['classes of a regression', () => sample('regression', { include: ['classes'] }), 'INVALID_OPTION'],
  ['thresholds of a sketch', () => sample('binary', { mode: 'sketch', thresholds: [0.5] }), 'INVALID_OPTION'],
])('%s is refused', (_, call, code, row) => expectRefusal(call, code, row));

describe('population stability sees drift within a large tie', () => {
  const sample = (...parts) => parts.flatMap(([score, times]) => new Array(times).fill(score));

  // biome-ignore format: a case is a line
  test.each([
    ['to the score below it', sample([0, 5], [1, 90], [2, 5]), sample([0, 90], [1, 5], [2, 5]), 1.7 * Math.log(18)],
    ['into the gap above it', sample([0, 90], [1, 10]), sample([0, 10], [0.5, 80], [1, 10]), 1.6 * Math.log(9)],
    ['into the gap above a negative one', sample([-1, 90], [1, 10]), sample([-1, 10], [-0.9, 90]), 1.6 * Math.log(9)],
    ['of all the scores', sample([3, 100]), sample([3, 50], [4, 50]), Infinity],
    ['of all the scores, downwards', sample([3, 100]), sample([2, 100]), Infinity],
    ['and none where there is none', sample([-Infinity, 30], [0, 30], [Infinity, 40]), sample([-Infinity, 3], [-0, 3], [Infinity, 4]), 0],
  ])('%s', (_, reference, current, index) => expectClose(populationStability(reference, current), index));
});

import { describe, expect, test } from 'vitest';
import { check, compare, evaluate } from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { exported as r } from '../naive/exported.js';

const labels = [1, 0, 1, 0];
const scores = [0.9, 0.8, 0.2, 0.1];
const groups = [...'aabb'];
const classes = { labels: [0, 1], scores: [0.5, 0.3, 0.2, 0.5, 0.3, 0.2] };
const predicted = { labels: [...'abc'], predicted: [...'abb'] };
const levels = { labels: ['low', 'medium', 'high'], predicted: ['low', 'high', 'high'] };
const firstValue = async (input, options) => Object.values((await evaluate(input, options)).metrics)[0];

// Each case: the input and its options; the error's code and advice; what following that changes, and the value then.
// biome-ignore format: a case is three lines
const REFUSED = {
  'groups beside rocAuc': [
    { labels, scores, groups }, { metrics: ['rocAuc'] },
    'INVALID_OPTION', /use groupAuc,/, { metrics: ['groupAuc'] }, 1],
  'groups beside recallAtK': [
    { labels, scores, groups }, { metrics: ['recallAtK@1', 'ndcg'] },
    'INVALID_OPTION', /use groupRecall@1,/, { metrics: ['groupRecall@1'] }, 1],
  'k beside recall': [
    { labels, scores }, { metrics: ['recall'], k: 3 },
    'INVALID_OPTION', /top 3 use recallAtK,/, { metrics: ['recallAtK'] }, 1],
  'k and groups beside precision': [
    { labels, scores, groups }, { metrics: ['precision'], k: 1 },
    'INVALID_OPTION', /top 1 use groupPrecision,/, { metrics: ['groupPrecision@1'] }, 1],
  'k beside accuracy': [
    classes, { classes: 3, k: 2, metrics: ['accuracy'] },
    'INVALID_OPTION', /top 2 use topKAccuracy,/, { metrics: ['topKAccuracy'] }, 1],
  'a threshold on predicted labels': [
    { labels, predicted: [1, 0, 0, 0] }, { metrics: ['recall'], threshold: 0.15 },
    'INVALID_OPTION', /give the scores/, { input: { scores } }, 1],
  'a threshold on many classes': [
    classes, { classes: 3, threshold: 0.2 },
    'INVALID_OPTION', /takes no threshold/, { threshold: undefined }, 0.5],
  'a positive one of many classes': [
    predicted, { task: 'multiclass', positive: 'b', metrics: ['precision'] },
    'INVALID_OPTION', /the metric precision\[b\]/, { metrics: ['precision[b]'] }, 0.5],
  'edges for the calibration error': [
    { labels, scores }, { metrics: ['expectedCalibrationError'], binEdges: [0.5] },
    'INVALID_OPTION', /takes its bins from bins/, { binEdges: undefined, bins: 2 }, 0.35],
  'weighted kappa on words': [
    levels, { metrics: ['cohenKappa'], kappaWeights: 'linear' },
    'INVALID_OPTION', /list them in classes/, { classes: levels.labels }, 2 / 3],
  'grades that only another metric reads': [
    { labels: [2, 1, 0], scores: [0.5, 0.1, 0.3], groups: [1, 1, 1] }, { metrics: ['groupAuc', 'ndcg'] },
    'INVALID_LABEL', /^groupAuc: .*set relevantFrom/, { relevantFrom: 2 }, 1],
};

test.each(Object.entries(REFUSED))('%s is refused, with advice that gives the right number', async (_, row) => {
  const [input, options, code, advice, { input: columns, ...remedy }, right] = row;
  expect((await expectRefusal(() => evaluate(input, options), code)).message).toMatch(advice);
  expectClose(await firstValue({ ...input, ...columns }, { ...options, ...remedy }), right);
});

// The same, with the note's code in place of the error's.
// biome-ignore format: a case is three lines
const UNDEFINED = {
  'the default threshold on logits': [
    { labels, scores: [0.2, -1, 3, -2] }, { metrics: ['recall'] },
    'OUT_OF_DOMAIN', /default threshold, found 3: set threshold or, for logits, logits/, { logits: true }, 1],
  'class probabilities that add up to 2': [
    { labels: [0], scores: [1, 1] }, { classes: 2, metrics: ['logLoss'] },
    'NOT_NORMALIZED', /divide each row by its sum/, { input: { scores: [0.5, 0.5] } }, Math.LN2],
  'classes that are written in two ways': [
    { labels: ['cat', 'dog'], predicted: [0, 1] }, { task: 'multiclass', metrics: ['accuracy'] },
    'NO_COMMON_CLASS', /"cat".*"0"/, { input: { labels: [0, 1] } }, 1],
  'balanced accuracy of one class': [
    { labels: [1, 1], predicted: [1, 0] }, { metrics: ['balancedAccuracy'] },
    'ONE_CLASS', /some of each/, { input: { labels: [1, 0] } }, 1],
  'a target of zero in mape': [
    { labels: [0, 2], scores: [1, 3] }, { task: 'regression', metrics: ['mape'] },
    'ZERO_TARGET', /set zeroTargets 'skip'/, { zeroTargets: 'skip' }, 50],
  'logits in log loss': [
    { labels: [1, 0], scores: [Math.log(3), -Math.log(3)] }, { metrics: ['logLoss'] },
    'OUT_OF_DOMAIN', /found -1.098.*set logits/, { logits: true }, Math.log(4 / 3)],
  'a probability just above 1': [
    { labels: [1, 0], scores: [1.00001, 0.5] }, { metrics: ['brierScore'] },
    'OUT_OF_DOMAIN', /found 1.00001: clip/, { input: { scores: [1, 0.5] } }, 0.125],
  'a class without rows': [
    { labels: [0, 1], scores: [0.6, 0.3, 0.1, 0.2, 0.7, 0.1] }, { classes: 3, metrics: ['rocAuc'] },
    'ONE_CLASS', /"2".*set average 'weighted'/, { average: 'weighted' }, 1],
  'a soft label beside rocAuc': [
    { labels: [0.9, 0], scores: [0.6, 0.3] }, { metrics: ['rocAuc', 'crossEntropy'] },
    'SOFT_LABELS', /round the labels/, { input: { labels: [1, 0] } }, 1],
};

test.each(Object.entries(UNDEFINED))('%s is undefined, with advice that gives the right number', async (_, row) => {
  const [input, options, code, advice, { input: columns, ...remedy }, right] = row;
  const { metrics, notes } = await evaluate(input, options);
  expect(Object.values(metrics)[0]).toBeNaN();
  expect(notes).toContainEqual(expect.objectContaining({ code, message: expect.stringMatching(advice) }));
  expectClose(await firstValue({ ...input, ...columns }, { ...options, ...remedy }), right);
});

test('scores that are no probabilities have no default threshold in any slice or table', async () => {
  const columns = { labels, scores: [9, 8, 0.2, 0.1], by: { groups } };
  const { slices, confusion, notes } = await evaluate(columns, { metrics: ['accuracy'], include: ['confusion'] });
  expect([confusion, ...slices.map(({ metrics }) => metrics.accuracy)]).toEqual([undefined, NaN, NaN]);
  expect(notes[1].message).toMatch(/^the confusion table is undefined.*set threshold/);
});

test.each([
  ['the default report with groups', { labels, scores, groups }, {}],
  ['rocAuc beside groupAuc', { labels, scores, groups }, { metrics: ['rocAuc', 'groupAuc'] }],
  ['groups in a task that has no metric of them', { ...classes, groups: [1, 2] }, { classes: 3, metrics: ['logLoss'] }],
  [
    'options that do not concern the metric',
    { labels, scores, groups },
    { metrics: ['logLoss'], k: 2, threshold: 0.1 },
  ],
  ['a k that another metric takes', { labels, scores }, { metrics: ['recall', 'recallAtK'], k: 2 }],
  ['a threshold that was set', { labels, scores: [9, 3, 2, 1] }, { metrics: ['recall'], threshold: 0.5 }],
  ['a probability that was rounded past 1', { labels, scores: [1.0000001, 0, 0, 0] }, { metrics: ['recall'] }],
  ['predictions that are all wrong', { labels: [1, 1], predicted: [0, 0] }, { metrics: ['accuracy'] }],
  [
    'weighted kappa on two words',
    { labels: groups, predicted: groups },
    { metrics: ['cohenKappa'], kappaWeights: 'linear' },
  ],
  [
    'thirty rounded probabilities',
    { labels: [0], scores: Array(30).fill(0.03) },
    { classes: 30, metrics: ['logLoss'] },
  ],
])('%s is sound', async (_, input, options) => {
  expect((await evaluate(input, options)).notes).toEqual([]);
});

test.each([
  ['HIDDEN_PARAMETER', /k makes this mrr@1/, { labels, scores, groups }, { metrics: ['mrr'], k: 1 }],
  ['GRADES_AS_CLASSES', /above 0/, { labels: [2, 0], scores: [1, 0] }, { task: 'ranking', metrics: ['rocAuc'] }],
  [
    'ONLY_PREDICTED',
    /includes "sorry".*unknownPredictions/,
    { labels: [...'aab'], predicted: ['a', 'sorry', 'b'] },
    { task: 'multiclass', metrics: ['f1'] },
  ],
])('a right number has the note %s', async (code, message, input, options) => {
  const { metrics, notes } = await evaluate(input, options);
  expect(Object.values(metrics)[0]).not.toBeNaN();
  expect(notes).toEqual([expect.objectContaining({ code, message: expect.stringMatching(message) })]);
});

test.each([
  ['groups', /^rocAuc .*groupAuc/, () => r.rocAuc(labels, scores, { groups })],
  ['groups and k', /^recallAtK .*groupRecall/, () => r.recallAtK(labels, scores, { groups, k: 1 })],
  ['k', /topKAccuracy/, () => r.accuracy(classes.labels, classes.scores, { classes: 3, k: 2 })],
  ['positive', /recall\[a\]/, () => r.recall([...'ab'], [...'ab'], { classes: [...'ab'], positive: 'a' })],
  ['words in no order', /classes/, () => r.cohenKappa(levels.labels, levels.predicted, { kappaWeights: 'linear' })],
  ['sums above 1', /add up to 1/, () => r.logLoss([0], [0.5, 0.9], { classes: 2 })],
  ['no common class', /in common/, () => r.accuracy(['a', 'b'], [1, 2])],
])('a function refuses %s', (_, message, call) => expect(call).toThrow(message));

describe('of named columns', () => {
  const table = { y: labels, p: scores, copy: scores, user: groups };
  const refusal = async (job) => (await expectRefusal(job, 'INVALID_OPTION')).message;

  test('one is never set against itself, whatever another holds', async () => {
    expect(await refusal(() => evaluate(table, { label: 'y', score: 'y' }))).toMatch(/against itself/);
    expect(await refusal(() => evaluate(table, { label: 'y', predicted: 'y' }))).toMatch(/against itself/);
    expect(await refusal(() => compare(table, { label: 'y', baseline: 'p', candidate: 'p' }))).toMatch(/both models/);
    expect((await compare(table, { label: 'y', baseline: 'p', candidate: 'copy' })).differences.rocAuc).toBe(0);
    const models = { live: 'p', strict: { score: 'p', threshold: 0.85 } };
    const { targets } = await check(table, { targets: { t: { label: 'y', baseline: 'live', models } } });
    expect(targets.t.strict.differences.precision).toBe(0.5);
  });

  test('a name in another letter case is the same column, unless the table has both', async () => {
    expect(await refusal(() => compare(table, { label: 'y', baseline: 'p', candidate: 'P' }))).toMatch(/both models/);
    expect((await evaluate({ y: labels, Y: scores }, { label: 'y', score: 'Y' })).metrics.rocAuc).toBe(0.75);
  });

  test("a plan's option may serve only some of its targets", async () => {
    const targets = {
      all: { metrics: ['rocAuc'], models: { m: 'p' } },
      each: { metrics: ['groupAuc'], models: { m: 'p' } },
    };
    expect((await check(table, { label: 'y', group: 'user', targets })).targets.all.m.metrics.rocAuc).toBe(0.75);
    const alone = { label: 'y', group: 'user', targets: { all: targets.all } };
    expect(await refusal(() => check(table, alone))).toMatch(/^group: rocAuc ranks all rows/);
  });

  test.each([
    [['0', '2', '1'], 3, false],
    [['p_dog', 'p_cat'], ['cat', 'dog'], false],
    [['Dog score', 'Cat score', 'other'], ['cat', 'dog', 'owl'], false],
    [['p1', 'p0'], 2, false],
    [['1', '2', '3'], 3, true],
    [['not_spam', 'spam'], ['ham', 'spam'], true],
    [['p_spam', 'p_not_spam'], ['spam', 'not_spam'], true],
  ])('those for classes, %j for %j, must not be named in another order', async (score, own, isSound) => {
    const row = { y: own[0] ?? 0, ...Object.fromEntries(score.map((name, at) => [name, Number(at === 0)])) };
    const job = () => evaluate([row], { label: 'y', score, classes: own, metrics: ['accuracy'] });
    if (isSound) expect((await job()).metrics.accuracy).toBe(1);
    else expect(await refusal(job)).toMatch(/give score and classes in the same order/);
  });

  test('one called {count} leaves its note whole', async () => {
    const { notes } = await evaluate(
      { y: labels, '{count}': [1, null, null, 0] },
      { label: 'y', score: '{count}', fill: { '{count}': 0 }, metrics: ['rocAuc'] },
    );
    expect(notes[0].message).toBe('took 0 for each missing value of "{count}": 2 in all');
  });
});

describe('a threshold that is passed back gives its operating point', () => {
  const truth = Array.from({ length: 200 }, (_, row) => Number((row * 37) % 100 < 20 + row / 4));
  const logits = truth.map((_, row) => (row - 130) / 23);
  const probabilities = logits.map((logit) => 1 / (1 + Math.exp(-logit)));
  const POINTS = [
    ['recallAtFpr', { fpr: 0.2 }, 'recall'],
    ['recallAtPrecision', { precision: 0.6 }, 'recall'],
    ['bestFBeta', { beta: 2 }, 'fBeta'],
  ];

  test.each([
    [{ logits: true }, logits],
    [{ logits: true }, Float32Array.from(logits)],
    [{ trainSampleRate: 0.1 }, probabilities],
    [{ trainSampleRate: 0.1 }, Float32Array.from(probabilities)],
    [{ logits: true, trainSampleRate: 0.1 }, logits],
  ])('under %j', (scale, given) => {
    for (const [name, own, check] of POINTS) {
      const point = r[name](truth, given, { ...scale, ...own });
      for (const back of [{ scoreThreshold: point.threshold }, { threshold: point.probabilityThreshold }])
        expectClose(r[check](truth, given, { ...scale, ...own, ...back }), point.value, name);
    }
  });
});

test.each([
  ['words', () => r.f1(['cat', 'dog', 'owl'], ['cat', 'dog', 'dog'])],
  ['a third number', () => r.f1([0, 1, 2], [0, 1, 1])],
  [
    'one-hot rows',
    () =>
      r.accuracy(
        [
          [1, 0],
          [0, 1],
        ],
        [0.6, 0.4, 0.3, 0.7],
        { classes: 2 },
      ),
  ],
  ['one-hot cells', () => evaluate({ y: [[1, 0]], p: [[0.6, 0.4]] }, { label: 'y', score: 'p', classes: 2 })],
  ['one-hot text', () => evaluate([{ y: '[1, 0]', p: [0.6, 0.4] }], { label: 'y', score: 'p', classes: 2 })],
  [
    'one-hot columns',
    () => evaluate({ a: [1], b: [0], p: [[0.6, 0.4]] }, { label: ['a', 'b'], score: 'p', classes: 2 }),
  ],
])('an error about %s advises the multiclass task', async (_, job) => {
  await expect(async () => job()).rejects.toThrow(/task 'multiclass'/);
});

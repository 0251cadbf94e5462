import { afterEach, describe, expect, test, vi } from 'vitest';
import { evaluate } from '../../dist/index.js';
import { expectClose } from '../naive/assertions.js';
import { exported as r } from '../naive/exported.js';

const labels = [1, 0, 1, 0];
const scores = [0.9, 0.8, 0.2, 0.1];
const groups = [...'aabb'];
const classes = { labels: [0, 1], scores: [0.5, 0.3, 0.2, 0.5, 0.3, 0.2] };
const predicted = { labels: [...'abc'], predicted: [...'abb'] };

// Each case: the input, its options and value; the note's code and advice; what following that changes, and the value then.
// biome-ignore format: a case is three lines
const CASES = {
  'groups beside rocAuc': [
    { labels, scores, groups }, { metrics: ['rocAuc'] }, 0.75,
    'IGNORED_OPTION', /use groupAuc$/, { metrics: ['groupAuc'] }, 1],
  'groups beside recallAtK': [
    { labels, scores, groups }, { metrics: ['recallAtK@1'] }, 0.5,
    'IGNORED_OPTION', /use groupRecall@1$/, { metrics: ['groupRecall@1'] }, 1],
  'k beside recall': [
    { labels, scores }, { metrics: ['recall'], k: 3 }, 0.5,
    'IGNORED_OPTION', /top 3, use recallAtK$/, { metrics: ['recallAtK'] }, 1],
  'k and groups beside precision': [
    { labels, scores, groups }, { metrics: ['precision'], k: 1 }, 0.5,
    'IGNORED_OPTION', /top 1, use groupPrecision$/, { metrics: ['groupPrecision@1'] }, 1],
  'a k that the name hides': [
    { labels: [0, 1, 1, 0], scores, groups }, { metrics: ['mrr'], k: 1 }, 0.5,
    'HIDDEN_PARAMETER', /mrr@1/, { metrics: ['mrr@1'] }, 0.5],
  'a maxFpr that the name hides': [
    { labels, scores }, { metrics: ['rocAuc'], maxFpr: 0.5 }, 2 / 3,
    'HIDDEN_PARAMETER', /rocAuc@0.5/, { metrics: ['rocAuc@0.5'] }, 2 / 3],
  'the default threshold on logits': [
    { labels, scores: [0.2, -1, 3, -2] }, { metrics: ['recall'] }, 0.5,
    'DEFAULT_THRESHOLD', /one score is 3: set threshold or, for logits, logits/, { logits: true }, 1],
  'the default threshold in a confusion matrix': [
    { labels, scores: [9, 8, 2, 1] }, { metrics: ['rocAuc'], include: ['confusion'] }, 0.75,
    'DEFAULT_THRESHOLD', /^include 'confusion'.*set threshold/, { threshold: 5 }, 0.75],
  'a threshold on predicted labels': [
    { labels, predicted: [1, 0, 0, 0] }, { metrics: ['recall'], threshold: 0.15 }, 0.5,
    'IGNORED_OPTION', /give the scores/, { input: { scores } }, 1],
  'class probabilities that add up to 2': [
    { labels: [0], scores: [1, 1] }, { classes: 2, metrics: ['logLoss'] }, -Math.log(1 - 2 ** -52),
    'NOT_NORMALIZED', /divide each row by its sum/, { input: { scores: [0.5, 0.5] } }, Math.LN2],
  'classes that are written in two ways': [
    { labels: ['1.0', '2.0'], predicted: [1, 2] }, { task: 'multiclass', metrics: ['accuracy'] }, 0,
    'NO_COMMON_CLASS', /"1.0".*"1"/, { input: { labels: [1, 2] } }, 1],
  'graded labels beside groupAuc': [
    { labels: [2, 1, 0], scores: [0.5, 0.1, 0.3], groups: [1, 1, 1] }, { metrics: ['groupAuc', 'ndcg'] }, 0.5,
    'GRADES_AS_CLASSES', /set relevantFrom/, { relevantFrom: 2 }, 1],
  'a target of zero in mape': [
    { labels: [0, 2], scores: [1, 3] }, { task: 'regression', metrics: ['mape'] }, NaN,
    'ZERO_TARGET', /set zeroTargets 'skip'/, { zeroTargets: 'skip' }, 50],
  'logits in log loss': [
    { labels: [1, 0], scores: [Math.log(3), -Math.log(3)] }, { metrics: ['logLoss'] }, NaN,
    'OUT_OF_DOMAIN', /found -1.098.*set logits/, { logits: true }, Math.log(4 / 3)],
  'a probability just above 1': [
    { labels: [1, 0], scores: [1.00001, 0.5] }, { metrics: ['brierScore'] }, NaN,
    'OUT_OF_DOMAIN', /found 1.00001: clip/, { input: { scores: [1, 0.5] } }, 0.125],
  'a class without rows': [
    { labels: [0, 1], scores: [0.6, 0.3, 0.1, 0.2, 0.7, 0.1] }, { classes: 3, metrics: ['rocAuc'] }, NaN,
    'ONE_CLASS', /"2".*set average 'weighted'/, { average: 'weighted' }, 1],
  'a soft label beside rocAuc': [
    { labels: [0.9, 0], scores: [0.6, 0.3] }, { metrics: ['rocAuc', 'crossEntropy'] }, NaN,
    'SOFT_LABELS', /round the labels/, { input: { labels: [1, 0] } }, 1],
};

test.each(Object.entries(CASES))('%s has a note, whose advice gives the right number', async (_, row) => {
  const [input, options, value, code, advice, { input: columns, ...remedy }, right] = row;
  const noted = await evaluate(input, options);
  expectClose(Object.values(noted.metrics)[0], value);
  expect(noted.notes).toContainEqual(expect.objectContaining({ code, message: expect.stringMatching(advice) }));
  const mended = await evaluate({ ...input, ...columns }, { ...options, ...remedy });
  expectClose(Object.values(mended.metrics)[0], right);
  expect(mended.notes.filter((note) => note.code === code && advice.test(note.message))).toEqual([]);
});

test.each([
  [predicted, { task: 'multiclass', positive: 'a' }, /ignores positive.*include 'classes'/],
  [classes, { classes: 3, threshold: 0.2 }, /ignores threshold/],
  [classes, { classes: 3, k: 2, metrics: ['accuracy'] }, /top 2, use topKAccuracy/],
])('a multiclass report says what it ignores: %j %j', async (input, options, message) => {
  const notes = (await evaluate(input, options)).notes.filter(({ code }) => code === 'IGNORED_OPTION');
  expect(notes).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test.each([
  ['the default report with groups', { labels, scores, groups }, {}],
  ['rocAuc beside groupAuc', { labels, scores, groups }, { metrics: ['rocAuc', 'groupAuc'] }],
  ['groups in a task that has no metric of them', { ...classes, groups: [1, 2] }, { classes: 3, metrics: ['rocAuc'] }],
  ['a threshold that was set', { labels, scores: [9, 3, 2, 1] }, { metrics: ['recall'], threshold: 0.5 }],
  ['predictions that are all wrong', { labels: [1, 1], predicted: [0, 0] }, { metrics: ['accuracy'] }],
])('%s is not suspect', async (_, input, options) => {
  expect((await evaluate(input, options)).notes.filter(({ code }) => code !== 'ONE_CLASS')).toEqual([]);
});

describe('a function keeps its value, and warns once of', () => {
  afterEach(() => vi.restoreAllMocks());

  test.each([
    ['groups', /^rocAuc: .*groupAuc/, () => r.rocAuc(labels, scores, { groups }), 0.75],
    ['groups and k', /^recallAtK: .*groupRecall/, () => r.recallAtK(labels, scores, { groups, k: 1 }), 0.5],
    ['k', /topKAccuracy/, (k) => r.accuracy(classes.labels, classes.scores, { classes: 3, k }), 0.5],
    ['positive', /classReport/, () => r.recall([...'ab'], [...'ab'], { classes: [...'ab'], positive: 'a' }), 1],
    ['sums above 1', /add up to 1/, (more) => r.logLoss([0], [0.5, 0.5 + 1 / (1 + more)], { classes: 2 }), Math.LN2],
    ['no common class', /in common/, (own) => r.accuracy([`${own}.0`], [own + 1]), 0],
  ])('%s', (_, message, call, value) => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    expectClose([call(2), call(3)], [value, value]);
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(message), expect.objectContaining({ type: 'RanksumWarning' })],
    ]);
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

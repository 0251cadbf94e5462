import { expect, test } from 'vitest';
import { Evaluator, evaluate } from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';

const classes = ['refund', '>50K', 'a [b]@1'];
const labels = Array.from({ length: 300 }, (_, row) => classes[(row * row + (row >> 2)) % 3]);
const scores = labels.map((label, row) =>
  classes.map((name, at) => ((row * (7 + at)) % 23) / 40 + 0.2 * (name === label)),
);
const highest = scores.map((row) => classes[row.indexOf(Math.max(...row))]);
const isOf = (name) => (label) => Number(label === name);
const valuesOf = async (columns, options) => Object.values((await evaluate(columns, options)).metrics);

test.each([{}, { average: 'micro' }, { average: 'weighted', multiClass: 'ovo' }])(
  "one class's value is that of the class against the rest, beside the mean under %j",
  async (options) => {
    const names = ['recall', 'precision', 'fBeta@2', 'specificity', 'rocAuc', 'rocAuc@0.5', 'averagePrecision', 'ks'];
    const [mean] = await valuesOf({ labels, scores }, { ...options, classes, metrics: ['rocAuc'] });
    for (const [at, name] of classes.entries()) {
      const alone = { labels: labels.map(isOf(name)), predicted: highest.map(isOf(name)) };
      const expected = await valuesOf({ ...alone, scores: scores.map((row) => row[at]) }, { metrics: names });
      const metrics = [...names.map((metric) => `${metric}[${name}]`), 'rocAuc'];
      expectClose(await valuesOf({ labels, scores }, { ...options, classes, metrics }), [...expected, mean]);
    }
  },
);

test('in a multilabel task, the losses and accuracy have one too', async () => {
  const names = ['logLoss', 'pcoc', 'accuracy', 'mcc', 'f1', 'rocAuc'];
  const alone = { labels: labels.map(isOf('>50K')), scores: scores.map((row) => row[1]) };
  const options = { task: 'multilabel', classes, metrics: names.map((name) => `${name}[>50K]`) };
  const found = await valuesOf({ labels: labels.map((label) => [label]), scores }, options);
  expectClose(found, await valuesOf(alone, { metrics: names }));
});

test('it needs no list of classes, takes a label in any spelling, and can be asked of a partial', async () => {
  const stored = new Evaluator({ metrics: ['accuracy'] }).update({ labels: [1, 1, 0, 2], predicted: [1, 0, 0, 0] });
  const { metrics, notes } = stored.compute({ metrics: ['recall[True]', 'precision[0.0]', 'falsePositiveRate[7]'] });
  expectClose(Object.values(metrics), [0.5, 1 / 3, NaN]);
  expect(notes).toMatchObject([{ message: expect.stringMatching(/no row has the class "7"/) }]);
});

test.each([
  ['recall[refnud]', /"refnud" is not one of the classes "refund"/],
  ['accuracy[refund]', /no value for one class.*recall/],
  ['recall[]', /unknown metric/],
])('%s is refused', async (name, message) => {
  const error = await expectRefusal(() => evaluate({ labels, scores }, { classes, metrics: [name] }), 'INVALID_OPTION');
  expect(error.message).toMatch(message);
});

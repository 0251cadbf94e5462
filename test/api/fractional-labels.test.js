// Grades and soft labels in single precision give one value on every way in.
import { expect, test } from 'vitest';
import { Evaluator, evaluate, logLoss, mrr, ndcg, rocAuc } from '../../dist/index.js';

const labels = Float32Array.of(0.1, 0.7, 0.3, 1);
const scores = Float64Array.of(0.2, 0.95, 0.4, 0.9);
const groups = [1, 1, 1, 1];

/** The metric from plain columns, from a table, and from a table whose other rows have no label. */
async function inReports(metric, options, hasGroups) {
  const asked = { ...options, metrics: [metric] };
  const named = { ...asked, label: 'y', score: 'p', ...(hasGroups && { group: 'g' }) };
  const gappy = { y: Float32Array.of(NaN, ...labels), p: [0.5, ...scores], g: [1, ...groups] };
  const reports = [
    await evaluate({ labels, scores, ...(hasGroups && { groups }) }, asked),
    await evaluate({ y: labels, p: scores, g: groups }, named),
    new Evaluator({ ...named, missing: 'drop' }).update(gappy).compute(),
  ];
  return reports.map(({ metrics }) => metrics[metric]);
}

test('a soft label counts as it is stored', async () => {
  const losses = [...labels].map((y, row) => -y * Math.log(scores[row]) - (1 - y) * Math.log(1 - scores[row]));
  const found = [logLoss(labels, scores, { softLabels: true }), ...(await inReports('logLoss', { softLabels: true }))];
  for (const value of found) expect(value).toBeCloseTo(losses.reduce((sum, loss) => sum + loss) / 4, 14);
});

test('a grade counts as it is stored', async () => {
  for (const value of await inReports('ndcg', {}, true))
    expect(value).toBeCloseTo(ndcg(labels, scores, { groups }), 14);
});

test.each([
  [0.7, 1, 1],
  [0.70000001, 1 / 2, 2 / 3],
])('the f32 grade 0.7 is set against relevantFrom %d as that decimal', async (relevantFrom, reciprocalRank, auc) => {
  const ranks = [mrr(labels, scores, { groups, relevantFrom }), ...(await inReports('mrr', { relevantFrom }, true))];
  expect(ranks).toEqual(Array(4).fill(reciprocalRank));
  const aucs = [rocAuc(labels, scores, { relevantFrom }), ...(await inReports('rocAuc', { relevantFrom }))];
  expect(aucs).toEqual(Array(4).fill(auc));
});

test('a dropped row with the f32 grade 0.7 counts as relevant from 0.7', async () => {
  const table = { label: Float32Array.of(0.7, ...labels), score: [NaN, ...scores] };
  const options = { relevantFrom: 0.7, missing: 'drop', metrics: ['rocAuc'], require: ['droppedShare[1]<0.5'] };
  expect((await evaluate(table, options)).gates[0].value).toBeCloseTo(1 / 3, 14);
});

test('words among soft labels are still read as labels', async () => {
  const label = [...Array(20).fill('0.25'), 'True'];
  const { metrics } = await evaluate({ label, score: Array(21).fill(0.25) }, { softLabels: true, metrics: ['pcoc'] });
  expect(metrics.pcoc).toBeCloseTo(5.25 / 6, 14);
});

import { expect, test } from 'vitest';
import { Evaluator, evaluate, f1, logLoss, rocAuc } from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';

const random = seeded(5);
const classes = ['a', 'b', 'c'];
// A third of the labels are missing, and all of c's at the site y.
const rows = Array.from({ length: 600 }, (_, row) => {
  const scores = classes.map(() => random.uniform());
  const site = row % 3 ? 'x' : 'y';
  const labels = scores.map((p, own) =>
    random.uniform() < 0.3 || (own === 2 && site === 'y') ? null : Number(random.uniform() < p),
  );
  return {
    labels,
    scores,
    site,
    w: 0.5 + (row % 4),
    ...Object.fromEntries(classes.map((name, own) => [name, labels[own]])),
  };
});
const task = { task: 'multilabel', classes, missingLabels: 'skip' };
const NAMES = ['rocAuc', 'averagePrecision', 'logLoss', 'f1', 'hammingLoss'];
const cellsOf = (some, own) =>
  some.flatMap(({ labels, scores, w }) =>
    own.flatMap((at) => (labels[at] === null ? [] : { y: labels[at], p: scores[at], w })),
  );
const binary = async (cells, weight) =>
  Object.values((await evaluate(cells, { label: 'y', score: 'p', weight, metrics: NAMES })).metrics);

test.each([
  [{ label: 'labels' }],
  [{ label: classes, weight: 'w', weightKind: 'importance', intervals: true }],
  [{ label: classes, missing: 'drop' }],
])('each class is scored on its own labelled rows, under %j, also when stored', async (more) => {
  const metrics = classes.flatMap((name) => NAMES.map((metric) => `${metric}[${name}]`));
  const options = { ...task, score: 'scores', by: 'site', metrics, ...more };
  const shards = [rows.slice(0, 1), rows.slice(1)].map((some) => new Evaluator(options).update(some).serialize());
  const merged = Evaluator.deserialize(shards[0]).merge(Evaluator.deserialize(shards[1]));
  const missing = rows.flatMap(({ labels }) => labels).filter((label) => label === null).length;
  for (const report of [await evaluate(rows, options), merged.compute()]) {
    expect(report).toMatchObject({ rows: 600, droppedRows: 0 });
    expect(report.notes[0]).toMatchObject({ code: 'MISSING_LABELS', count: missing });
    const atX = rows.filter(({ site }) => site === 'x');
    for (const [{ metrics: found }, some] of [
      [report, rows],
      [report.slices[0], atX],
    ]) {
      const expected = await Promise.all([0, 1, 2].map((own) => binary(cellsOf(some, [own]), more.weight)));
      expectClose(Object.values(found), expected.flat());
    }
    expect(report.slices[1].metrics['rocAuc[c]']).toBeNaN();
  }
  const pooled = merged.compute({ metrics: NAMES, average: 'micro', include: ['classes'] });
  expectClose(Object.values(pooled.metrics), await binary(cellsOf(rows, [0, 1, 2]), more.weight));
});

test('functions, plain columns and a sketch take such labels too', async () => {
  const [labels, scores] = [rows.map((row) => row.labels), rows.map((row) => row.scores)];
  const { metrics } = await evaluate({ labels: labels.flat(), scores }, task);
  expect(metrics).not.toHaveProperty('accuracy');
  expectClose(
    [rocAuc, logLoss, f1].map((metric) => metric(labels, scores, task)),
    [metrics.rocAuc, metrics.logLoss, metrics.f1],
  );
  const sketch = new Evaluator({ ...task, mode: 'sketch' }).update({ labels, scores }).serialize();
  expectClose(Evaluator.deserialize(sketch).compute().metrics.rocAuc, metrics.rocAuc);
});

test('the accuracy of whole rows is refused, and without the option the error names it', async () => {
  const options = { ...task, label: 'labels', score: 'scores' };
  await expectRefusal(() => evaluate(rows, { ...options, metrics: ['accuracy'] }), 'INVALID_OPTION');
  await expect(evaluate(rows, { ...options, missingLabels: undefined })).rejects.toThrow(/missingLabels 'skip'/);
});

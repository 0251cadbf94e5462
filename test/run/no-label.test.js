// A job needs a label only if a metric does.
import { expect, test } from 'vitest';
import { compare, Evaluator, evaluate, evaluateFiles, selectionRate } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { expectRefusal } from '../naive/assertions.js';

const { path } = workspace({ 'p.csv': 'id,score,right\n1,0.9,True\n2,0.2,False\n', 'y.csv': 'id,label\n1,1\n' });
const scored = [0.9, 0.6, 0.3, 0.1].map((score, row) => ({
  score,
  said: row ? 'no' : 'yes',
  w: row + 1,
  site: row & 1,
}));

test("a judge's marks are compared as they are", async () => {
  const marks = { old: [3, 2, 4], new: [4, 5, 3], exact: [true, false, false], exacter: [true, true, false] };
  const means = async (baseline, candidate) =>
    (await compare(marks, { baseline, candidate, require: ['meanScore>=0'], metrics: ['meanScore'] })).differences;
  expect(await means('old', 'new')).toEqual({ meanScore: 1 });
  expect((await means('exact', 'exacter')).meanScore).toBeCloseTo(1 / 3, 14);
});

test.each([
  [{}, 0.5],
  [{ threshold: 0.2, weight: 'w' }, 0.6],
  [{ average: 'weighted', threshold: 0.2 }, 0.75],
  [{ predicted: 'said', positive: 'yes' }, 0.25],
  [{ predicted: 'said', positive: 'yes', average: 'macro' }, 0.25],
  [{ where: ['site=1'], threshold: 0.7, missing: 'drop', include: [] }, 0],
])('the share flagged under %j is %d', async (options, share) => {
  expect((await evaluate(scored, { metrics: ['selectionRate'], ...options })).metrics).toEqual({
    selectionRate: share,
  });
});

test('labels change no share flagged', () => {
  expect(selectionRate([true, false, true, false], [1, 1, 1, 0], { average: 'macro' })).toBe(0.75);
});

test.each([
  [{ metrics: ['meanScore', 'rocAuc'] }],
  [{ metrics: ['meanScore'], require: ['recall>=0.5'] }],
  [{ metrics: ['meanScore'], include: ['curves'] }],
  [{ metrics: ['meanScore'], evalSampleRate: 0.5 }],
])('%j needs the labels', async (options) => {
  await expect(evaluate(scored, options)).rejects.toMatchObject({ column: 'label' });
});

test('a partial without labels answers no question about them', async () => {
  const stored = Evaluator.deserialize(new Evaluator({ metrics: ['selectionRate'] }).update(scored).serialize());
  expect(stored.update(scored).compute({ metrics: ['selectionRate', 'totalWeight'] }).metrics.totalWeight).toBe(8);
  for (const questions of [{ metrics: ['recall'] }, { include: ['confusion'] }])
    expect((await expectRefusal(() => stored.compute(questions), 'INVALID_OPTION')).message).toMatch(/needs labels/);
});

test('files need none either, and labels that are joined to them go unread', async () => {
  const joined = { join: { truth: path('y.csv') }, on: 'id', metrics: ['selectionRate'] };
  expect((await evaluateFiles(path('p.csv'), joined)).metrics).toEqual({ selectionRate: 0.5 });
  const { metrics } = await evaluateFiles(path('p.csv'), { score: 'right', metrics: ['meanScore'] });
  expect(metrics).toEqual({ meanScore: 0.5 });
});

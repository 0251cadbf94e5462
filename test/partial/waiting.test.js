import { expect, test } from 'vitest';
import { check, evaluate } from '../../dist/core.js';

test('rows that wait keep the width of their scores, which a threshold is rounded to', async () => {
  const batch = (scores) => ({ labels: [1], scores, by: { site: ['a'] } });
  const [narrow, wide] = [Float32Array.of(0.7), Float64Array.of(Math.fround(0.7))];
  const report = await evaluate([narrow, wide, narrow, narrow].map(batch), { metrics: ['recall'], threshold: 0.7 });
  expect([report.metrics.recall, report.slices[0].metrics.recall]).toEqual([0.75, 0.75]);
});

test('a NaN in a batch that would wait is thrown at its row', async () => {
  const batches = [0.5, 0.5, Number.NaN, 0.5].map((score) => ({ labels: [1, 0], scores: Float64Array.of(0.1, score) }));
  await expect(evaluate(batches)).rejects.toMatchObject({ code: 'INVALID_SCORE', row: 5 });
});

test('the room in which rows wait does not make a small job spill', async () => {
  const rows = [1, 0, 1, 0].map((label, row) => ({ label, score: 1 - row / 4 }));
  const targets = Object.fromEntries(
    Array.from({ length: 40 }, (_, at) => [`t${at}`, { label: 'label', models: { m: 'score' } }]),
  );
  const plan = { targets, metrics: ['rocAuc'], memoryLimit: 2 ** 22 };
  expect((await check(rows, plan)).targets.t39.m.metrics.rocAuc).toBe(0.75);
});

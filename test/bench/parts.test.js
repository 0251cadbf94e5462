import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grid, gridBatches } from '../../bench/harness/grid.mjs';
import { indexSortAuc, tunedAuc } from '../../dist/bench/baselines.js';
import { DATA_SETS, generate } from '../../dist/bench/data.js';
import { table } from '../../dist/bench/markdown.js';
import { checkAgreement, median, race } from '../../dist/bench/race.js';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('both baselines give the share of pairs that are ranked right', () => {
  const score = fc.oneof(fc.constantFrom(0, -0, 1, Infinity, -Infinity), fc.float({ noNaN: true }));
  const rows = fc.array(fc.tuple(fc.nat(1), score), { maxLength: 40, size: 'max' });
  const property = fc.property(rows, fc.constantFrom(Float32Array, Float64Array), (pairs, Width) => {
    const scoresOf = (wanted) => pairs.filter(([label]) => label === wanted).map(([, value]) => value);
    const expected = mean(scoresOf(1).flatMap((p) => scoresOf(0).map((n) => (p === n ? 0.5 : Number(p > n)))));
    const columns = [Uint8Array.from(pairs, ([label]) => label), Width.from(pairs, ([, value]) => value)];
    expect([indexSortAuc(...columns), tunedAuc(...columns)]).toEqual([expected, expected]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('the data sets have their stated shapes', () => {
  const [balanced, ctr, tied] = Object.values(DATA_SETS).map((shape) => generate(shape, 'f64', 50_000));
  for (const [{ scores }, centre, spread] of [
    [balanced, 0, 1.5],
    [ctr, -4, 1],
  ]) {
    const logits = scores.map((score) => Math.log(score / (1 - score)));
    expect(mean(logits)).toBeCloseTo(centre, 1);
    expect(Math.sqrt(mean(logits.map((logit) => (logit - centre) ** 2)))).toBeCloseTo(Math.hypot(spread, 0.5), 1);
  }
  expect(mean(balanced.labels)).toBeCloseTo(0.5, 1);
  expect(mean(ctr.labels)).toBeCloseTo(0.028, 2);
  expect(tunedAuc(balanced.labels, balanced.scores)).toBeGreaterThan(0.75);
  expect(new Set(balanced.scores).size).toBe(50_000);
  expect(tied.scores.every((score, row) => score === Number(balanced.scores[row].toFixed(3)))).toBe(true);
});

test('a seed decides the rows, at either width', () => {
  const { labels, scores } = generate(DATA_SETS.balanced, 'f64', 100);
  expect(generate(DATA_SETS.balanced, 'f32', 100)).toEqual({ labels, scores: new Float32Array(scores) });
  expect(generate(DATA_SETS.balanced, 'f64', 100, 2).scores).not.toEqual(scores);
});

test.each([
  ['f32', 16],
  ['f64', 1],
])("the %s grid's closed form is the AUC of its batches", (width, tied) => {
  for (const wanted of [200, 1000, 30_001]) {
    const shape = grid(wanted, width);
    const batches = Array.from(gridBatches(shape, 777), ({ labels, scores }) => [[...labels], [...scores]]);
    const scores = Float64Array.from(batches.flatMap((batch) => batch[1]));
    expect(scores.length).toBeGreaterThanOrEqual(wanted);
    expect(new Set(scores).size).toBe(shape.rows / tied);
    expect(tunedAuc(Uint8Array.from(batches.flatMap((batch) => batch[0])), scores)).toBe(shape.auc);
  }
});

test('a race returns results, and passes on a failure', async () => {
  const { direct, awaited } = await race({
    direct: () => 1,
    awaited: () => new Promise((done) => setTimeout(done, 1, 2)),
  });
  expect([direct.result, awaited.result]).toEqual([1, 2]);
  await expect(race({ broken: () => Promise.reject(new Error('no result')) })).rejects.toThrow('no result');
  expect([median([30, 4, 100]), median([30, 4, 100, 6])]).toEqual([30, 18]);
});

test('results that differ are refused', () => {
  const check = (result) => () => checkAgreement('data', { first: { result: 0.5 }, second: { result } });
  expect(check(0.5 + 1e-15)).not.toThrow();
  for (const result of [0.5 + 1e-9, NaN, undefined]) expect(check(result)).toThrow('second');
});

test('a table is aligned Markdown', () => {
  expect(table([{ data: 'balanced', ms: '7' }])).toEqual([
    '| data     |  ms |',
    '| -------- | --: |',
    '| balanced |   7 |',
  ]);
});

import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { jsonLines, longJsonLines } from '../naive/tables.js';

const { path } = workspace();
const random = seeded(18);
const shuffled = (rows) =>
  rows
    .map((row) => [random.uniform(), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
const intervalsOf = (result) => [result, ...result.slices].map(({ intervals }) => intervals);

/** Many rows are equal, or differ only in their slice or their weight. */
const rows = range(600).map(() => {
  const [label, word] = [random.below(2), 'abc'[random.below(3)]];
  return {
    label,
    score: (random.below(4) + label + 1) / 8,
    other: (random.below(3) + label + 1) / 8,
    word,
    guess: random.below(5) ? word : 'abc'[random.below(3)],
    tier: ['x', 'y', null][random.below(3)],
    weight: 1 + random.below(3),
    trials: [3, 40, 5000][random.below(3)],
  };
});
const SCORED = { label: 'label', intervals: true, by: ['tier'], metrics: ['rocAuc', 'logLoss', 'ks', 'f1'] };

function evaluatorOf({ label, predicted, weight, by, ...options }, ...batches) {
  const evaluator = new Evaluator(options);
  for (const batch of batches) {
    const column = (name) => name && batch.map((row) => row[name]);
    const outputs = predicted ? { predicted: column(predicted) } : { scores: column('score') };
    evaluator.update({
      labels: column(label),
      ...outputs,
      weights: column(weight),
      by: by && { tier: column('tier') },
    });
  }
  return evaluator;
}

describe.each([
  ['scores', SCORED],
  ['class names', { ...SCORED, task: 'multiclass', label: 'word', predicted: 'guess', metrics: ['accuracy', 'f1'] }],
  ['importance', { ...SCORED, weight: 'weight', weightKind: 'importance' }],
  ['counts', { ...SCORED, weight: 'trials', weightKind: 'counts' }],
  ['trials', { ...SCORED, trials: 'trials' }],
])('no interval of %s depends on the order of the rows', (_, options) => {
  test('in a table, in batches or in files on workers', async () => {
    const expected = intervalsOf(await evaluate(rows, options));
    expect(Object.keys(expected[1])).toEqual(options.metrics);
    const [first, second] = [shuffled(rows), shuffled(rows)];
    expectClose(intervalsOf(await evaluate(first, options)), expected, 'table', 1e-9);
    const batches = range(9).map((batch) => first.slice(70 * batch, 70 * (batch + 1)));
    if (!options.trials)
      expectClose(intervalsOf(evaluatorOf(options, ...batches).compute()), expected, 'updates', 1e-9);
    writeFileSync(path('a.jsonl'), longJsonLines(second.slice(0, 400)));
    writeFileSync(path('b.jsonl'), jsonLines(second.slice(400)));
    const read = await evaluateFiles([path('a.jsonl'), path('b.jsonl')], { ...options, threads: 2 });
    expectClose(intervalsOf(read), expected, 'files', 1e-9);
  });
});

test('nor does that of a difference', async () => {
  const options = { ...SCORED, baseline: 'other', candidate: 'score' };
  expectClose(intervalsOf(await compare(shuffled(rows), options)), intervalsOf(await compare(rows, options)), '', 1e-9);
});

/** A tenth of the rows are wrong, and come first. */
const sorted = (count) => ({
  labels: new Uint8Array(count).fill(1),
  scores: Float32Array.from(range(count), (row) => (row < count / 10 ? 0.25 : 0.75)),
});
const RATE = { intervals: true, folds: 256, metrics: ['accuracy', 'brierScore'] };

function expectBinomialError({ rows: count, intervals }) {
  expect(Math.abs(intervals.accuracy.standardError / Math.sqrt(0.09 / count) - 1)).toBeLessThan(0.2);
}

test.each([2000, 130_000])('%d rows of only two kinds spread over the folds', async (count) => {
  expectBinomialError(await evaluate(sorted(count), RATE));
});

describe('shards of the very same rows do not line their folds up', () => {
  const shard = (options) => new Evaluator(options).update(sorted(200));

  test('merged in turn or in pairs', () => {
    expectBinomialError(
      range(31)
        .reduce((all) => all.merge(shard(RATE)), shard(RATE))
        .compute(),
    );
    const tree = (depth) => (depth === 0 ? shard(RATE) : tree(depth - 1).merge(tree(depth - 1)));
    expectBinomialError(tree(5).compute());
  });

  test('stored and taken up again', () => {
    const resume = (all) => Evaluator.deserialize(all.serialize()).update(sorted(200));
    expectBinomialError(range(15).reduce(resume, shard(RATE)).compute());
  });

  test.each([
    ['rocAuc', {}],
    ['rocAuc', { mode: 'sketch' }],
    ['r2', { task: 'regression' }],
    ['concordance', { task: 'regression' }],
    ['f1', { task: 'multiclass', label: 'word', predicted: 'guess' }],
  ])('for %s with %j', (metric, more) => {
    const options = { label: 'label', intervals: true, metrics: [metric], ...more };
    const one = () => evaluatorOf(options, rows);
    const errorOf = (evaluator) => evaluator.compute().intervals[metric].standardError;
    const ratio = (3 * errorOf(range(8).reduce((all) => all.merge(one()), one()))) / errorOf(one());
    expect(Math.abs(ratio - 1)).toBeLessThan(0.4);
  });
});

describe('weightKind', () => {
  const weighted = { ...SCORED, weight: 'weight' };
  const repeated = rows.flatMap((row) => Array(row.weight).fill(row));
  const REGRESSION = { task: 'regression', metrics: ['mae', 'medianAbsoluteError', 'concordance'] };

  test.each([{}, REGRESSION])('counts give the intervals of the repeated rows, with %j', async (more) => {
    const options = { ...weighted, ...more, weightKind: 'counts' };
    const stored = Evaluator.deserialize(evaluatorOf(options, rows).serialize()).compute();
    expectClose(intervalsOf(stored), intervalsOf(await evaluate(repeated, { ...SCORED, ...more })), '', 1e-9);
    expect([stored.rows, stored.slices.reduce((sum, slice) => sum + slice.rows, 0)]).toEqual([600, 600]);
  });

  test('importance leaves each row one unit', async () => {
    const heavy = rows.map((row) => ({ ...row, weight: 100 }));
    const errorOf = async (weightKind) =>
      (await evaluate(heavy, { ...weighted, weightKind })).intervals.rocAuc.standardError;
    expect(Math.abs((await errorOf('importance')) / (await errorOf('counts')) / 10 - 1)).toBeLessThan(0.4);
  });

  test('must be given for whole weights, as judged on all the rows', async () => {
    const error = await expectRefusal(() => evaluate(rows, weighted), 'INVALID_OPTION');
    expect([error.option, error.message]).toEqual(['weightKind', expect.stringMatching(/counts.*importance/)]);
    const evaluator = evaluatorOf(weighted, rows);
    expect(evaluator.compute({ weightKind: 'importance' }).intervals).toHaveProperty('rocAuc');
    expect(() => evaluator.compute({ weightKind: 'counts' })).toThrow(/made without/);
    expect(evaluatorOf(weighted, rows, [{ ...rows[0], weight: 0.5 }]).compute().intervals).toHaveProperty('rocAuc');
  });

  test.each([[{ intervals: false }], [{ unit: 'word' }], [{ weight: 'label' }]])(
    'is not needed with %j',
    async (more) => {
      expect((await evaluate(rows, { ...weighted, ...more })).rows).toBe(600);
    },
  );

  test('counts must be whole', async () => {
    const options = { ...weighted, weightKind: 'counts' };
    const error = await expectRefusal(
      () => evaluate(rows.with(7, { ...rows[7], weight: 1.5 }), options),
      'INVALID_WEIGHT',
    );
    expect(error).toMatchObject({ row: 7, column: 'weight' });
  });

  test('partials that read their weights differently give no interval together', () => {
    const one = (weightKind) => evaluatorOf({ ...weighted, weightKind }, rows);
    expect(() => one('counts').merge(one('importance')).compute({ weightKind: 'counts' })).toThrow(/made without/);
    expect(() => one('importance').merge(one('counts')).compute({ weightKind: 'importance' })).toThrow(/made with /);
  });
});

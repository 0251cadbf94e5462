import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate, groupAuc, rocAuc } from '../../dist/index.js';
import { metricsOf } from '../laws/subjects.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { cut, dataset, fractionalWeights, mapColumns, segments, take, tasks, where } from '../naive/datasets.js';
import { seeded } from '../naive/random.js';
import { evaluatorOf, mergedAtRandom } from './shards.js';

const ROWS = 400;
const cases = [...tasks.map((task) => [task, false]), ...tasks.slice(0, 3).map((task) => [task, true])];

describe.each(cases)('a sliced %s report, weighted: %s', (task, weighted) => {
  const sample = dataset(task, ROWS);
  const columns = { ...sample.columns, by: segments(ROWS), weights: weighted ? fractionalWeights(ROWS) : undefined };
  const options = {
    ...sample.options,
    metrics: metricsOf(task, (subject) => subject.weighted || !weighted),
    include: {
      binary: ['confusion', 'curves', 'thresholds'],
      multiclass: ['confusion', 'curves'],
      regression: ['curves'],
    }[task],
    slices: [['country'], ['country', 'tier']],
  };
  const whole = () => evaluatorOf(options, columns).compute();

  test('is the same from any shards, merged in any order', () => {
    const expected = whole();
    for (const seed of range(8)) {
      const random = seeded(seed);
      const ends = range(1 + seed).map(() => random.below(ROWS));
      const shards = cut(
        take(columns, random.shuffled(range(ROWS))),
        ends.sort((a, b) => a - b),
      );
      expectClose(mergedAtRandom(options, shards, random).compute(), expected, `seed ${seed}: report`);
    }
  });

  test('is the same from empty shards and shards of one class', () => {
    const shards = range(4).map((rest) => where(columns, (row) => [columns.labels[row]].flat()[0] % 3 === rest));
    const total = mergedAtRandom(options, shards, seeded(1));
    total.merge(Evaluator.deserialize(new Evaluator(options).serialize()));
    expectClose(total.compute(), whole());
  });

  test('is the same from shards in different containers', () => {
    const [first, second, third] = cut(columns, [100, 250]);
    const single = { ...first, scores: Float32Array.from(first.scores) };
    const shards = [single, second, mapColumns(third, (column) => [...column])];
    expectClose(evaluatorOf(options, ...shards).compute(), whole());
    expectClose(evaluatorOf(options, ...shards.toReversed()).compute(), whole());
    expectClose(mergedAtRandom(options, shards, seeded(1)).compute(), whole());
  });

  test('is the same from batches that reuse their arrays', async () => {
    const batches = cut(columns, [100, 200, 300]);
    const reused = take(columns, range(100));
    const flat = ({ by, ...others }) => Object.values({ ...others, ...by });
    async function* refill() {
      for (const batch of batches) {
        flat(batch).forEach((column, at) => void Object.assign(flat(reused)[at], column));
        yield reused;
      }
      for (const column of flat(reused)) column.fill(0);
    }
    expectClose(await evaluate(refill(), options), whole());
  });

  test('can be computed again, and more rows may follow', () => {
    const [first, second] = cut(columns, [150]);
    const evaluator = evaluatorOf(options, first);
    const early = evaluator.compute();
    const copy = structuredClone(early);
    expectClose(evaluator.compute(), early);
    evaluator.serialize();
    evaluator.update(second);
    expectClose(evaluator.compute(), whole());
    expect(early).toEqual(copy);
  });

  test('shares nothing with an evaluator that it merged', () => {
    const [first, second] = cut(columns, [150]);
    const [receiver, giver] = [new Evaluator(options), evaluatorOf(options, first)];
    const before = giver.compute();
    receiver.merge(giver);
    receiver.update(second);
    expectClose(giver.compute(), before);
    giver.update(first);
    giver.dispose();
    expectClose(receiver.compute(), whole());
  });
});

const auc = { metrics: ['rocAuc'] };

test('f32 widens exactly where it meets f64', () => {
  const positive = { labels: [1, 1], scores: Float32Array.of(0.1, 0.5) };
  const negative = { labels: [0, 0], scores: [0.1, 0.5] };
  const expected = rocAuc([1, 1, 0, 0], [Math.fround(0.1), 0.5, 0.1, 0.5]);
  expect(expected).toBe(5 / 8);
  for (const seed of range(4)) {
    expect(mergedAtRandom(auc, [positive, negative], seeded(seed)).compute().metrics.rocAuc).toBe(expected);
  }
});

test('a group spans shards whatever the type of its key', () => {
  const shards = [
    { labels: [1, 1], scores: [0.9, 0.3], groups: Int32Array.of(7, 8) },
    { labels: [0, 0], scores: [0.1, 0.95], groups: ['8', 'other'] },
    { labels: [0], scores: [0.6], groups: BigInt64Array.of(7n) },
  ];
  const expected = groupAuc([1, 1, 0, 0, 0], [0.9, 0.3, 0.1, 0.95, 0.6], { groups: [7, 8, 8, 'other', 7] });
  for (const seed of range(6)) {
    expect(mergedAtRandom({ metrics: ['groupAuc'] }, shards, seeded(seed)).compute().metrics.groupAuc).toBe(expected);
  }
});

test.each([-1n, -(2n ** 31n), -(2n ** 32n), -(2n ** 32n) - 1n, -(2n ** 63n), 2n ** 63n - 1n])(
  'the id %s is one group in a typed array and as text',
  (id) => {
    const evaluator = new Evaluator({ metrics: ['groupAuc'] })
      .update({ labels: [1], scores: [0.9], groups: BigInt64Array.of(id) })
      .update({ labels: [0], scores: [0.1], groups: [String(id)] });
    expect(evaluator.compute().metrics.groupAuc).toBe(1);
  },
);

test('classes taken from the data line up across shards', () => {
  const options = { task: 'multiclass', metrics: ['accuracy'], include: ['confusion'] };
  const shards = [
    { labels: ['cat', 'owl'], predicted: ['cat', 'cat'] },
    { labels: ['owl', 'ant'], predicted: ['owl', 'owl'] },
  ];
  const expected = {
    classes: ['ant', 'cat', 'owl'],
    counts: [
      [0, 0, 1],
      [0, 1, 0],
      [0, 1, 1],
    ],
  };
  expect(mergedAtRandom(options, shards, seeded(1)).compute().confusion).toEqual(expected);
});

describe('a refusal leaves the evaluator unchanged', () => {
  const options = { metrics: ['rocAuc', 'logLoss', 'accuracy', 'groupAuc'], include: ['confusion'] };
  const good = { labels: [0, 1, 0], scores: [0.2, 0.7, 0.8], groups: [1, 1, 1], by: { site: [...'aab'] } };
  const other = { ...good, groups: [2, 3, 4], by: { site: [...'xyz'] } };
  const merging = (given, columns) => (evaluator) => evaluator.merge(evaluatorOf(given, columns));
  const updating = (change) => (evaluator) => evaluator.update({ ...other, ...change });

  test.each([
    ['a NaN score', updating({ scores: [0.1, 0.2, NaN] }), 'INVALID_SCORE', 2],
    ['a third label', updating({ labels: [1, -1, 1] }), 'INVALID_LABEL', 1],
    ['a null group', updating({ groups: [5, 6, null] }), 'INVALID_LABEL', 2],
    ['a short slice column', updating({ by: { site: ['x'] } }), 'LENGTH_MISMATCH'],
    ['a new column', updating({ weights: [1, 1, 1] }), 'INVALID_OPTION'],
    ['a lost column', updating({ by: undefined }), 'INVALID_OPTION'],
    ['a third label in a merge', merging(options, { ...other, labels: [1, -1, 1] }), 'INVALID_LABEL'],
    ['a merge with other metrics', merging({ metrics: ['groupAuc'] }, other), 'INVALID_PARTIAL'],
    ['a merge with another threshold', merging({ ...options, threshold: 0.3 }, other), 'INVALID_PARTIAL'],
    ['a merge with other columns', merging(options, { ...other, weights: [1, 2, 3] }), 'INVALID_PARTIAL'],
  ])('%s', async (_, change, code, row) => {
    const evaluator = evaluatorOf(options, good);
    await expectRefusal(() => change(evaluator), code, row);
    evaluator.update(good);
    expect(evaluator.compute()).toEqual(evaluatorOf(options, good, good).compute());
  });

  test('a bad first batch fixes neither the labels nor the columns', async () => {
    const evaluator = new Evaluator(options);
    await expectRefusal(
      () => evaluator.update({ ...good, labels: [-1, 1, 1], weights: [1, 1, -1] }),
      'INVALID_WEIGHT',
      2,
    );
    evaluator.update(good);
    expect(evaluator.compute()).toEqual(evaluatorOf(options, good).compute());
  });

  test('a fault far into a large batch', async () => {
    const { labels, scores } = dataset('binary', 2 ** 20 + 9).columns;
    const evaluator = evaluatorOf(auc, { labels: good.labels, scores: good.scores });
    const before = evaluator.compute();
    await expectRefusal(() => evaluator.update({ labels, scores: scores.with(-1, NaN) }), 'INVALID_SCORE', 2 ** 20 + 8);
    expect(evaluator.compute()).toEqual(before);
  });
});

test('stored partials keep the labels seen', async () => {
  const stored = (label) =>
    evaluatorOf({ ...auc, positive: 'yes' }, { labels: ['yes', label], scores: [2, 1] }).serialize();
  const [first, second] = ['no', 'maybe'].map((label) => Evaluator.deserialize(stored(label)));
  await expectRefusal(() => first.merge(second), 'INVALID_LABEL');
});

test('computing before any row is refused, and rows may still follow', async () => {
  const evaluator = evaluatorOf(auc, { labels: [], scores: [], weights: [] });
  await expectRefusal(() => evaluator.compute(), 'EMPTY_INPUT');
  evaluator.update({ labels: [0, 1], scores: [1, 2] });
  expect(evaluator.compute().metrics).toEqual({ rocAuc: 1 });
});

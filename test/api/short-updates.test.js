import { expect, test } from 'vitest';
import { Evaluator } from '../../dist/core.js';

const ROWS = 3000;
const share = (row) => ((row * 7919) % 1009) / 1009;
const flag = (row) => Number(share(row * 31 + 5) < share(row));
const column =
  (Kind, valueAt, width = 1) =>
  (from, to) =>
    Kind.from({ length: (to - from) * width }, (_, at) => valueAt(from * width + at));

const [labels, scores] = [column(Uint8Array, flag), column(Float32Array, share)];
const country = column(Array, (row) => ['de', 'fr', null, 'us'][row < 900 ? row % 3 : row % 4]);
const JOBS = {
  typed: [{}, { labels, scores }],
  'a Buffer and 64-bit ids': [
    { metrics: ['groupAuc'] },
    {
      labels: (from, to) => Buffer.from(labels(from, to)),
      scores,
      groups: column(BigInt64Array, (row) => BigInt(row >> 3)),
    },
  ],
  booleans: [
    { include: ['confusion'] },
    { labels: column(Array, (row) => flag(row) === 1), scores: column(Array, share) },
  ],
  weights: [{}, { labels, scores, weights: column(Float64Array, (row) => (row % 50) / 4) }],
  slices: [
    { slices: [['country', 'age']], cut: { age: [0.5] } },
    { labels, scores, by: { country, age: column(Array, share) } },
  ],
  groups: [{ metrics: ['groupAuc'] }, { labels, scores, groups: column(Array, (row) => `user-${row >> 3}`) }],
  intervals: [{ intervals: true }, { labels, scores }],
  regression: [{ task: 'regression' }, { labels: column(Float64Array, (row) => 1 + share(3 * row)), scores }],
  matrix: [
    { classes: 3, metrics: ['accuracy'] },
    { labels: column(Int32Array, (row) => row % 3), scores: column(Float32Array, share, 3) },
  ],
};

const take = (columns, from, to) =>
  Object.fromEntries(
    Object.entries(columns).map(([name, own]) => [name, name === 'by' ? take(own, from, to) : own(from, to)]),
  );
const rounded = (result) =>
  JSON.stringify(result, (_, value) => (typeof value === 'number' ? value.toPrecision(10) : value));

test.each(Object.entries(JOBS))('short updates give the report of one long one: %s', (_, [options, columns]) => {
  const evaluator = new Evaluator(options);
  for (let from = 0; from < ROWS; from += 30) {
    const batch = take(columns, from, from + 30);
    evaluator.update(batch);
    batch.scores.fill(Number.NaN);
    if (from === 1500) expect(evaluator.compute().rows).toBe(1530);
  }
  expect(rounded(evaluator.compute())).toBe(rounded(new Evaluator(options).update(take(columns, 0, ROWS)).compute()));
});

const sound = () => ({ labels: [1, 0, 1], scores: [0.9, 0.2, 0.1], weights: [1, 2, 3], groups: ['a', 'a', 'b'] });

test.each([
  ['a third label', { labels: [1, 0, 2] }, { code: 'INVALID_LABEL', row: 2 }],
  ['a NaN', { scores: [0.5, Number.NaN, 0.5] }, { code: 'INVALID_SCORE', row: 1 }],
  ['a negative weight', { weights: [-1, 1, 1] }, { code: 'INVALID_WEIGHT', row: 0 }],
  ['a missing group', { groups: ['a', 'NULL', 'b'] }, { code: 'INVALID_LABEL', row: 1 }],
  ['a short column', { scores: [0.5, 0.5] }, { code: 'LENGTH_MISMATCH' }],
  ['another column', { by: { site: [1, 2, 3] } }, { code: 'INVALID_OPTION' }],
])('%s is thrown by its own update, which adds nothing and loses nothing', (_, fault, expected) => {
  const evaluator = new Evaluator({ metrics: ['groupAuc'] });
  for (let update = 0; update < 5; update++) evaluator.update(sound());
  expect(() => evaluator.update({ ...sound(), ...fault })).toThrow(expect.objectContaining(expected));
  expect(evaluator.update(sound()).update(sound()).compute().rows).toBe(21);
});

test('a label is not taken for granted because a dropped row had it', () => {
  const evaluator = new Evaluator({ missing: 'drop' });
  evaluator.update({ labels: [1, 0], scores: [0.9, 0.2] }).update({ labels: [1, 7], scores: [0.9, null] });
  expect(() => evaluator.update({ labels: [1, 7], scores: [0.9, 0.2] })).toThrow(/third label/);
});

test('rows that wait are merged and stored, and keep the width of their scores', () => {
  const options = { metrics: ['recall'], threshold: 0.7 };
  const [narrow, wide] = [Float32Array.of(0.7), Float64Array.of(Math.fround(0.7))];
  const evaluator = new Evaluator(options);
  for (const own of [narrow, narrow, narrow, wide, wide]) evaluator.update({ labels: [1], scores: own });
  expect(new Evaluator(options).merge(evaluator).compute().metrics.recall).toBe(3 / 5);
  for (const own of [narrow, narrow, narrow]) evaluator.update({ labels: [1], scores: own });
  expect(Evaluator.deserialize(evaluator.serialize()).compute().metrics.recall).toBe(6 / 8);
  evaluator.update({ labels: [1], scores: narrow }).dispose();
  expect(() => evaluator.update({ labels: [1], scores: narrow })).toThrow(/disposed/);
});

test('a weight that is no count is thrown by its own update', () => {
  const evaluator = new Evaluator({ intervals: true, weightKind: 'counts' });
  const batch = (weight) => ({ labels: [1, 0], scores: [0.9, 0.2], weights: [2, weight] });
  evaluator.update(batch(3)).update(batch(3));
  expect(() => evaluator.update(batch(2.5))).toThrow(/whole numbers/);
  expect(evaluator.compute().rows).toBe(4);
});

const NAMED = { label: 'y', score: 'p', by: ['country'], where: ['country!=us', 'age>0.2', 'at>=2026-03-02'] };
const named = {
  y: labels,
  p: scores,
  country,
  age: column(Array, (row) => share(7 * row)),
  at: column(Array, (row) => new Date(1772323200_000 + 1e5 * row)),
};
const toRows = (columns) =>
  Array.from(columns.y, (_, row) => Object.fromEntries(Object.entries(columns).map(([name, own]) => [name, own[row]])));

test.each([
  ['columns', (columns) => columns],
  ['rows', toRows],
])('short updates of %s are filtered as one long one is', (_, shape) => {
  const evaluator = new Evaluator(NAMED);
  for (let from = 0; from < ROWS; from += 30) evaluator.update(shape(take(named, from, from + 30)));
  expect(rounded(evaluator.compute())).toBe(
    rounded(new Evaluator(NAMED).update(shape(take(named, 0, ROWS))).compute()),
  );
});

test.each([
  ['a label that only a filtered row had', { y: 7, age: 30 }, /third label/],
  ['a cell that cannot be compared', { y: 1, age: 'old' }, /cannot test/],
  ['a row that lacks its score', { y: 1, age: 30, p: undefined }, /missing/],
])('%s is thrown by its own update of rows', (_, fault, message) => {
  const evaluator = new Evaluator({ label: 'y', score: 'p', where: ['age>=18'] });
  const rows = [1, 0, 7].map((y) => ({ y, p: 0.5, age: y === 7 ? 9 : 30 }));
  evaluator.update(rows).update(rows);
  expect(() => evaluator.update([rows[0], { p: 0.5, ...fault }])).toThrow(message);
  expect(evaluator.update(rows).compute()).toMatchObject({ rows: 6, filteredRows: 3 });
});

test('an id that single precision cannot hold is thrown by its own update', () => {
  const evaluator = new Evaluator({ metrics: ['groupAuc'] });
  const batch = (id) => ({ labels: [1, 0], scores: [0.9, 0.2], groups: Float32Array.of(1, id) });
  evaluator.update(batch(1)).update(batch(1));
  expect(() => evaluator.update(batch(2 ** 25))).toThrow(/lost digits/);
  expect(evaluator.compute().rows).toBe(4);
});

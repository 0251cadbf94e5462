// Where the first rows show a job's classes, nothing is planned on a guess before they come.
import { expect, test } from 'vitest';
import { compare, Evaluator, evaluate } from '../../dist/index.js';

const rows = [
  { label: 0, score: [0.7, 0.2, 0.1] },
  { label: 2, score: [0.1, 0.2, 0.7] },
  { label: 2, score: [0.5, 0.2, 0.3] },
  { label: 1, score: [0.2, 0.6, 0.2] },
];
const options = { task: 'multiclass', label: 'label' };

test('a metric may name any class that the lists turn out to have', async () => {
  expect((await evaluate(rows, { ...options, metrics: ['recall[2]'] })).metrics).toEqual({ 'recall[2]': 0.5 });
  await expect(evaluate(rows, { ...options, metrics: ['recall[3]'] })).rejects.toThrow('not one of the classes');
});

test('a metric may name a class of two compared columns of labels', async () => {
  const table = {
    label: ['refund', 'refund', 'other'],
    old: ['other', 'refund', 'other'],
    new: ['refund', 'refund', 'other'],
  };
  const { differences } = await compare(table, {
    ...options,
    baseline: 'old',
    candidate: 'new',
    metrics: ['recall[refund]'],
  });
  expect(differences).toEqual({ 'recall[refund]': 0.5 });
});

test('a shard without rows merges with one whose rows showed the classes, in either order', () => {
  const empty = () => new Evaluator(options);
  const stored = () => Evaluator.deserialize(empty().serialize());
  const full = () => empty().update(rows);
  for (const merged of [full().merge(empty()), full().merge(stored()), empty().merge(full()), stored().merge(full())])
    expect(merged.compute().metrics.accuracy).toBe(0.75);
});

test('two shards without rows merge in either order if only one names the classes', () => {
  const pair = () => [new Evaluator(options), new Evaluator({ ...options, classes: 3 })];
  for (const [first, second] of [pair(), pair().reverse()])
    expect(first.merge(second).update(rows).compute().metrics.accuracy).toBe(0.75);
});

test('a mistake in the metrics shows before any row', () => {
  expect(() => new Evaluator({ ...options, metrics: ['mae'] })).toThrow('not a metric of the multiclass task');
});

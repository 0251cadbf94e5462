// What a release plans for some options is no part of the format: stored partials outlive any change to it.
import { afterEach, describe, expect, test } from 'vitest';
import { Evaluator } from '../../dist/index.js';
import { DEFAULT_METRICS } from '../../dist/metrics/registry.js';
import * as shards from '../api/shards.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { framesOf, partialOf } from './container.js';
import { jobs } from './jobs.js';
import { frozen, samples } from './samples.js';

const released = { ...DEFAULT_METRICS };
afterEach(() => Object.assign(DEFAULT_METRICS, released));

/** Each task gains a sum or a state, and most lose one. */
function changeDefaults() {
  Object.assign(DEFAULT_METRICS, {
    binary: ['brierScore', 'logLoss', 'meanScore', 'accuracy'],
    multiclass: ['accuracy', 'topKAccuracy@2'],
    multilabel: ['brierScore', 'f1'],
    regression: ['mae', 'wape', 'medianAbsoluteError'],
    ranking: ['mrr', 'meanScore'],
  });
}

/** Options with an object among them are planned anew each time, so no plan outlives a change of the defaults. */
function evaluatorOf(options, ...tables) {
  return shards.evaluatorOf({ ...options, signal: new AbortController().signal }, ...tables);
}

const few = { labels: [1, 0, 1, 0], scores: [0.9, 0.6, 0.4, 0.1], by: { site: [...'aabb'] } };

describe('with other default metrics', () => {
  test.each([
    ...Object.keys(samples).map((name) => [name, 1]),
    ...Object.keys({ ...samples, ...jobs }).map((name) => [name, 2]),
  ])('%s of version %i gives the same result, also once it is stored again', (name, version) => {
    const before = Evaluator.deserialize(frozen(name, version));
    const [result, bytes] = [before.compute(), before.serialize()];
    changeDefaults();
    expect(Evaluator.deserialize(frozen(name, version)).compute()).toEqual(result);
    expectClose(Evaluator.deserialize(bytes).compute(), result);
  });

  test.each(Object.entries(samples))('%s merges with a new partial, on what both keep', (name, [options, columns]) => {
    const { metrics: expected } = evaluatorOf(options, columns, columns, columns).compute();
    changeDefaults();
    for (const version of [1, 2]) {
      const pair = () => [Evaluator.deserialize(frozen(name, version)), evaluatorOf(options, columns)];
      for (const [first, second] of [pair(), pair().reverse()]) {
        const { metrics } = Evaluator.deserialize(first.merge(second).serialize()).update(columns).compute();
        const shared = Object.keys(metrics).filter((metric) => metric in expected);
        expect(shared).not.toEqual([]);
        for (const metric of shared) expectClose(metrics[metric], expected[metric], metric);
      }
    }
  });

  test('what only one partial kept is refused with the reason', async () => {
    const old = evaluatorOf({}, few);
    changeDefaults();
    const merged = evaluatorOf({}, few).merge(old);
    expect(Object.keys(merged.compute().metrics)).toEqual(['logLoss', 'meanScore', 'accuracy']);
    const error = await expectRefusal(() => merged.compute({ metrics: ['brierScore'] }), 'INVALID_OPTION');
    expect(error.message).toMatch(/lack "brierScore", which needs the sum "brier"/);
    expect(old.compute().metrics.rocAuc).toBe(0.75);
  });

  test('class counts merge without the mistakes that only one partial kept', () => {
    const table = { labels: [1, 2, 3, 1], predicted: [1, 2, 2, 3] };
    const options = { task: 'multiclass', kappaWeights: 'linear' };
    const old = evaluatorOf(options, table);
    DEFAULT_METRICS.multiclass = ['accuracy', 'cohenKappa'];
    const merged = evaluatorOf(options, table).merge(old);
    expect(merged.compute().metrics.accuracy).toBe(0.5);
  });

  test('a merge that fails leaves all the states', async () => {
    const old = evaluatorOf({}, few);
    const before = old.compute();
    changeDefaults();
    await expectRefusal(() => old.merge(evaluatorOf({}, { ...few, labels: [1, -1, 1, -1] })), 'INVALID_LABEL');
    expect(old.compute()).toEqual(before);
  });
});

test('a partial stores the options that were given, and what its default metrics were', () => {
  const [{ head }] = framesOf(evaluatorOf({ bins: 5, threads: 2 }, few).serialize());
  expect(head.targets).toEqual([
    { defaults: released.binary, heads: [{ options: { task: 'binary', metrics: ['default'], bins: 5 } }] },
  ]);
});

test.each([
  [(sums) => sums.terms.push('zeal'), /the sum "zeal".*upgrade/],
  [(sums) => Object.assign(sums, { kind: 'digest' }), /the state "digest".*upgrade/],
  [(sums) => Object.assign(sums, { width: 2 }), /damaged/],
])('a spec that cannot be followed is refused', async (change, reason) => {
  const frames = framesOf(evaluatorOf({}, few).serialize());
  change(frames[0].head.states[0][0]);
  const error = await expectRefusal(() => Evaluator.deserialize(partialOf(frames, 3)), 'INVALID_PARTIAL');
  expect(error.message).toMatch(reason);
});

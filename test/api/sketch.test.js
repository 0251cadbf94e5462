import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { averagePrecision, evaluate, rocAuc } from '../../dist/index.js';
import { metricsOf } from '../laws/subjects.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { cut, dataset, modelScores, segments, take } from '../naive/datasets.js';
import { seeded } from '../naive/random.js';
import { shapedRows, shapes, variants } from '../naive/shapes.js';
import { evaluatorOf, mergedAtRandom } from './shards.js';

const sketch = { mode: 'sketch', metrics: ['rocAuc', 'averagePrecision'] };
const FEW_BINS = 16;

/** The bounds hold both the exact value and the estimate, with no allowance for rounding. */
function expectBounded({ metrics, bounds }, exact) {
  for (const name of sketch.metrics) {
    const [low, high] = bounds[name];
    for (const value of [exact[name], metrics[name]]) {
      expect(value, name).toBeGreaterThanOrEqual(low);
      expect(value, name).toBeLessThanOrEqual(high);
    }
  }
}

const exactOf = ({ labels, scores, weights }) => ({
  rocAuc: rocAuc(labels, scores, { weights }),
  averagePrecision: averagePrecision(labels, scores, { weights }),
});

describe('the bounds hold the exact AUC and AP', () => {
  test('for any rows', () => {
    const row = fc.record({
      label: fc.nat(1),
      score: fc.oneof(
        fc.double({ noNaN: true }),
        fc.float({ min: 0, max: 1, noNaN: true }),
        fc.nat(40).map((n) => n / 40),
      ),
      weight: fc.constantFrom(0, 1e-3, 0.3, 1, 7, 1e4),
    });
    const anyRows = fc.array(row, { maxLength: 150, size: 'max' });
    const property = fc.property(
      anyRows,
      fc.boolean(),
      fc.integer({ min: FEW_BINS, max: 64 }),
      (rows, weighted, sketchBins) => {
        const columns = {
          labels: [0, 1, ...rows.map(({ label }) => label)],
          scores: [0.5, 0.5, ...rows.map(({ score }) => score)],
          weights: weighted ? [1, 1, ...rows.map(({ weight }) => weight)] : undefined,
        };
        expectBounded(evaluatorOf({ ...sketch, sketchBins }, columns).compute(), exactOf(columns));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    ['first', (row) => row % 64 >= 40],
    ['last', (row) => row % 64 < 24],
  ])('where the positives come %s in every bin', (_, isPositive) => {
    const rows = range(64 * FEW_BINS);
    const columns = { labels: rows.map(isPositive), scores: rows.map((row) => 1024 + row) };
    expectBounded(evaluatorOf({ ...sketch, sketchBins: FEW_BINS }, columns).compute(), exactOf(columns));
  });

  test.each(Object.keys(shapes))('whatever the order of rows and merges: %s', (shape) => {
    const options = { ...sketch, sketchBins: 100 };
    for (const [title, Type, weighted] of variants) {
      const columns = shapedRows(shape, 2000, Type, weighted);
      const report = evaluatorOf(options, columns).compute();
      expectBounded(report, exactOf(columns));
      const ascending = range(2000).sort((a, b) => columns.scores[a] - columns.scores[b] || 0);
      const shards = cut(take(columns, ascending), [10, 10, 60, 900, 1990]);
      expectClose(evaluatorOf(options, ...shards).compute(), report, `${title}, in batches: report`);
      expectClose(mergedAtRandom(options, shards, seeded(1)).compute(), report, `${title}, merged: report`);
    }
  });

  test.each(['binary', 'multiclass'])('in each slice of a %s report, and the sums stay exact', async (task) => {
    const sample = dataset(task, 3000);
    const columns = { ...sample.columns, groups: undefined, by: segments(3000) };
    const sums = metricsOf(task, (subject) => subject.sketch && subject.family !== 'order');
    const options = { ...sample.options, metrics: [...sketch.metrics, ...sums] };
    const exact = await evaluate(columns, options);
    const rough = await evaluate(columns, { ...options, mode: 'sketch', sketchBins: FEW_BINS });
    expect(rough.exact).toBe(false);
    expect(rough.bounds.rocAuc[1] - rough.bounds.rocAuc[0]).toBeGreaterThan(1e-3);
    [rough, ...rough.slices].forEach((findings, at) => {
      const { metrics } = [exact, ...exact.slices][at];
      expectBounded(findings, metrics);
      for (const name of sums) expectClose(findings.metrics[name], metrics[name], name);
    });
  });
});

test('a sketch does not depend on which shards were f32', () => {
  const { labels, scores } = modelScores(3000, 0, 3, Float32Array);
  const [narrow, other] = cut({ labels, scores }, [1500]);
  const options = { ...sketch, sketchBins: 200 };
  const mixed = mergedAtRandom(options, [narrow, { ...other, scores: Float64Array.from(other.scores) }], seeded(1));
  expectClose(mixed.compute(), evaluatorOf(options, { labels, scores }).compute());
});

describe.each([Float32Array, Float64Array])('in a %o', (Type) => {
  test.each([
    ['balanced', 0, 1.5],
    ['CTR', -4, 1],
    ['saturated', 0, 10],
  ])('%s scores fit in 2 MiB with an AUC interval no wider than 1e-4', (_, centre, spread) => {
    const columns = modelScores(500_000, centre, spread, Type);
    const evaluator = evaluatorOf(sketch, columns);
    const report = evaluator.compute();
    expectBounded(report, exactOf(columns));
    expect(report.bounds.rocAuc[1] - report.bounds.rocAuc[0]).toBeLessThanOrEqual(1e-4);
    expect(evaluator.serialize().length).toBeLessThanOrEqual(2 * 2 ** 20);
  });
});

test('the default metrics leave out what a sketch cannot serve', async () => {
  const { metrics } = await evaluate(dataset('binary', 50).columns, { mode: 'sketch' });
  expect(metrics).toHaveProperty('rocAuc');
  expect(metrics).not.toHaveProperty('groupAuc');
});

test.each([
  ...['ks', 'rocAuc@0.1', 'recallAtK@5', 'bestFBeta@1', 'expectedCalibrationError', 'groupAuc'].map((name) => ({
    metrics: [name],
  })),
  { maxFpr: 0.1 },
  { sketchBins: 0 },
  { sketchBins: 100.5 },
])('%j is refused before any row is read', (options) => {
  const unread = { [Symbol.iterator]: () => expect.unreachable() };
  return expectRefusal(() => evaluate(unread, { ...sketch, ...options }), 'INVALID_OPTION');
});

test('a sketch merges only with a sketch of its size', async () => {
  const columns = { labels: [0, 1], scores: [0.2, 0.6] };
  for (const change of [{ mode: 'exact' }, { sketchBins: 100 }]) {
    await expectRefusal(
      () => evaluatorOf(sketch, columns).merge(evaluatorOf({ ...sketch, ...change }, columns)),
      'INVALID_PARTIAL',
    );
  }
});

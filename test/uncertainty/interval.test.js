// bench/suites/coverage.mjs measures how often intervals cover. These are the cases that have a right answer.
import { describe, expect, test } from 'vitest';
import { compare, evaluate } from '../../dist/index.js';
import { intervalAt } from '../../dist/uncertainty/interval.js';
import { measureSupport } from '../../dist/uncertainty/support.js';
import { range } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { foldOf } from '../naive/jackknife.js';
import { seeded } from '../naive/random.js';

const PLAIN = { degrees: 1e9, skew: 0, slack: [0, 0] };
const reasonOf = ({ notes }, metric) =>
  notes.find((note) => note.code === 'NO_INTERVAL' && note.metric === metric)?.message;

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I, method 4.
test.each([
  [81, 263, 0.2535, 0.3682],
  [15, 148, 0.0598, 0.1644],
  [0, 20, 0, 0.2005],
  [1, 29, 0.0018, 0.1963],
])("%d of %d has Wilson's corrected interval", (hits, units, low, high) => {
  const value = hits / units;
  const standardError = Math.sqrt((value * (1 - value)) / units);
  const found = intervalAt({ ...PLAIN, value, range: [0, 1], standardError, units, step: [0, 0] }, 0.95);
  expect(found.low).toBeCloseTo(low, 4);
  expect(found.high).toBeCloseTo(high, 4);
});

test('the effective size follows from the weights of the folds', () => {
  const random = seeded(1);
  const [units, byFold] = [range(3000).map(() => Math.exp(random.normal())), new Float64Array(1024)];
  for (const [unit, weight] of units.entries()) byFold[foldOf(unit, 1024)] += weight;
  const kish = units.reduce((sum, weight) => sum + weight) ** 2 / units.reduce((sum, weight) => sum + weight ** 2, 0);
  expect(Math.abs(measureSupport(byFold, Infinity).units / kish - 1)).toBeLessThan(0.15);
});

describe('two models on the same cases', () => {
  const cases = (both, fixed, broken) =>
    [both, fixed, broken].flatMap((count, kind) =>
      Array(count).fill({ label: 1, a: Number(kind !== 1), b: Number(kind !== 2) }),
    );
  const options = {
    label: 'label',
    baseline: 'a',
    candidate: 'b',
    asLabels: true,
    metrics: ['accuracy'],
    intervals: true,
  };
  const intervalOf = async (...counts) =>
    (await compare(cases(...counts), { ...options, folds: 4096 })).intervals.accuracy;

  test("have about Bonett and Price's interval", async () => {
    const { low, high, method } = await intervalOf(380, 11, 9);
    const margin = (1.96 * Math.sqrt(22 - 4 / 402)) / 402;
    expect(method).toBe('bonett-price');
    expect(low).toBeCloseTo(2 / 402 - margin, 2.5);
    expect(high).toBeCloseTo(2 / 402 + margin, 2.5);
  });

  test('that agree have an interval even where neither has its own', async () => {
    const scores = range(200).map((row) => row / 200);
    const table = { label: range(200).map((row) => Number(row === 150)), a: scores, b: scores };
    const { intervals, baseline } = await compare(table, {
      ...options,
      asLabels: undefined,
      metrics: ['rocAuc', 'ks'],
    });
    expect(baseline.intervals).toEqual({});
    for (const { low, high } of [intervals.rocAuc, intervals.ks]) expect([low, high > 0.5]).toEqual([-high, true]);
  });

  test('differ by twelve fixed cases, but not by four', async () => {
    const [four, twelve] = [await intervalOf(96, 4, 0), await intervalOf(88, 12, 0)];
    expect([four.low > 0, four.pValue < 0.05, twelve.low > 0, twelve.pValue < 0.05]).toEqual([
      false,
      false,
      true,
      true,
    ]);
  });

  test.each([
    ['binary', ['rocAuc', 'logLoss', 'pcoc', 'ks', 'f1', 'meanScore']],
    ['regression', ['mae', 'rmse', 'medianAbsoluteError']],
  ])('that agree on every %s row have an interval around 0, which shrinks with the units', async (task, metrics) => {
    const random = seeded(2);
    const agreeing = async (count) => {
      const label = range(count).map(() => random.below(2));
      const a = label.map((own) => (own + 2 * random.uniform()) / 3);
      const table = { label, a, b: a, unit: range(count).map((row) => row >> 2) };
      return (await compare(table, { ...options, asLabels: undefined, task, metrics, unit: 'unit' })).intervals;
    };
    const [few, many] = [await agreeing(200), await agreeing(4000)];
    for (const metric of metrics) {
      expect([many[metric].low, many[metric].high > 0, many[metric].pValue]).toEqual([-many[metric].high, true, 1]);
      expect(many[metric].high, metric).toBeLessThan(few[metric].high / 5);
    }
  });
});

test('no interval of a uniform sample lacks a width', async () => {
  const labels = range(40).map((row) => row % 2);
  const metrics = [
    'accuracy',
    'rocAuc',
    'ks',
    'brierScore',
    'logLoss',
    'pcoc',
    'mcc',
    'minimumCost',
    'recallAtFpr@0.1',
  ];
  const { intervals } = await evaluate({ labels, scores: labels }, { metrics, intervals: true });
  for (const metric of metrics) expect(intervals[metric].high - intervals[metric].low, metric).toBeGreaterThan(0.08);
});

test('a uniform sample is only as sure as its units are many', async () => {
  const ones = Array(3000).fill(1);
  const lowOf = async (units) =>
    (await evaluate({ labels: ones, scores: ones, units }, { metrics: ['accuracy'], intervals: true })).intervals
      .accuracy.low;
  expect(await lowOf(undefined)).toBeGreaterThan(0.998);
  expect(await lowOf(range(3000).map((row) => row % 20))).toBeLessThan(0.9);
});

test("a total's error does not depend on the number of folds", async () => {
  const input = { labels: Array(400).fill(1), scores: Array(400).fill(0.5), units: range(400) };
  let squares = 0;
  for (const seed of range(150))
    squares +=
      (await evaluate(input, { metrics: ['positives'], folds: 2, seed })).intervals.positives.standardError ** 2;
  expect(Math.abs(squares / 150 / 400 - 1)).toBeLessThan(0.3);
});

describe('a note gives the reason where there is no interval', () => {
  const regression = (labels, scores) =>
    evaluate({ labels, scores }, { task: 'regression', metrics: ['rmse'], intervals: true });

  test('for a heavy tail, but not for a light one', async () => {
    const { normal } = seeded(3);
    const [noise, zeros] = [range(1000).map(() => normal()), Array(1000).fill(0)];
    expect(
      reasonOf(
        await regression(
          noise.map((z) => Math.exp(1.5 * z)),
          zeros,
        ),
        'rmse',
      ),
    ).toMatch(/heavy tail/);
    expect((await regression(noise, zeros)).intervals.rmse.method).toBe('jackknife');
  });

  test('for a false positive rate that too few negatives can show', async () => {
    const input = { labels: range(400).map((row) => row % 2), scores: range(400) };
    const report = await evaluate(input, { metrics: ['recallAtFpr@0.001', 'recallAtFpr@0.1'], intervals: true });
    expect(Object.keys(report.intervals)).toEqual(['recallAtFpr@0.1']);
    expect(reasonOf(report, 'recallAtFpr@0.001')).toMatch(/negative rows lie past its threshold/);
  });

  test('for errors that are all 0', async () => {
    expect(reasonOf(await regression(range(50), range(50)), 'rmse')).toMatch(/0 for every unit/);
  });

  test('for a precision of three flagged rows', async () => {
    const input = { labels: range(200).map((row) => row % 2), scores: range(200).map((row) => Number(row < 3)) };
    const report = await evaluate(input, { metrics: ['precision', 'recall'], intervals: true });
    expectClose(Object.keys(report.intervals), ['recall']);
    expect(reasonOf(report, 'precision')).toMatch(/flagged rows come from too few units/);
  });
});

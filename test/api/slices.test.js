import { expect, test } from 'vitest';
import { evaluate } from '../../dist/index.js';
import { metricsOf } from '../laws/subjects.js';
import { range, sum } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { dataset, segments, tasks, where } from '../naive/datasets.js';

const findingsOf = ({ rows, metrics, notes, confusion, thresholds }) => ({
  rows,
  metrics,
  notes,
  confusion,
  thresholds,
});

test.each(tasks)('each %s slice equals a run on its rows alone', async (task) => {
  const { columns, options: base } = dataset(task, 500);
  const include = { binary: ['confusion', 'thresholds'], multiclass: ['confusion'] }[task];
  const options = { ...base, metrics: metricsOf(task), include };
  const by = segments(500);
  const report = await evaluate({ ...columns, by }, { ...options, slices: [['tier'], ['country', 'tier']] });
  expectClose(findingsOf(report), findingsOf(await evaluate(columns, options)));
  expect(report.slices).toHaveLength(2 + 4 * 2);
  for (const slice of report.slices) {
    const inSlice = (row) =>
      Object.entries(slice.by).every(([name, key]) => (by[name][row]?.toString() ?? null) === key);
    const alone = await evaluate(where(columns, inSlice), options);
    expectClose(findingsOf(slice), findingsOf(alone), JSON.stringify(slice.by));
  }
});

async function slicesOf(by, options) {
  const labels = range(Object.values(by)[0].length).map((row) => row % 2);
  return (await evaluate({ labels, scores: labels, by }, { metrics: ['rocAuc'], ...options })).slices;
}

async function expectSizes(by, options, expected) {
  const sizes = (await slicesOf(by, options)).map((slice) => [slice.by, slice.rows]);
  expect(new Set(sizes)).toEqual(new Set(expected));
}

test('by default each column is sliced alone', () =>
  expectSizes({ a: [1, 2], b: [5, 5] }, {}, [
    [{ a: '1' }, 1],
    [{ a: '2' }, 1],
    [{ b: '5' }, 2],
  ]));

test('values compare by text', () =>
  expectSizes({ id: [7, 7n, '7', '007'] }, {}, [
    [{ id: '7' }, 3],
    [{ id: '007' }, 1],
  ]));

test('null is a slice of its own, in any of its spellings', () =>
  expectSizes({ a: [null, undefined, 'null', '', 'NA'] }, {}, [
    [{ a: null }, 4],
    [{ a: 'NA' }, 1],
  ]));

test('a slice of one class has a note of its own', async () => {
  const slices = await slicesOf({ site: [...'aab'] });
  const [a, b] = ['a', 'b'].map((site) => slices.find((slice) => slice.by.site === site));
  expect(a).toMatchObject({ metrics: { rocAuc: 1 }, notes: [] });
  expect(b).toMatchObject({ metrics: { rocAuc: NaN }, notes: [{ code: 'ONE_CLASS', metric: 'rocAuc' }] });
});

test('a slice without weight is left out, as its rows are, and they are counted', async () => {
  const report = await evaluate({
    labels: [0, 1, 1],
    scores: [0.2, 0.6, 0.1],
    weights: [1, 1, 0],
    by: { site: [...'aab'] },
  });
  expect(report.metrics.rocAuc).toBe(1);
  expect(report.slices.map((slice) => slice.by)).toEqual([{ site: 'a' }]);
  expect(report.notes).toContainEqual(expect.objectContaining({ code: 'ZERO_WEIGHT', count: 1 }));
});

test('an unknown column is refused', () =>
  expectRefusal(() => slicesOf({ a: [1] }, { slices: [['b']] }), 'INVALID_OPTION'));

test.each([new Map([['site', ['a', 'b']]]), ['a', 'b'], 'site'])('by as %o is refused', (by) =>
  expectRefusal(() => evaluate({ labels: [0, 1], scores: [0, 1], by }), 'INVALID_OPTION'),
);

test('thousands of slices share out all the rows', async () => {
  const slices = await slicesOf({ id: range(9000).map((row) => Math.floor(row / 3)) });
  expect(slices).toHaveLength(3000);
  expect(sum(slices, (slice) => slice.rows * slice.metrics.rocAuc)).toBe(9000);
});

test('more than 100,000 slices are refused', () =>
  expectRefusal(() => slicesOf({ id: range(100_001) }), 'LIMIT_EXCEEDED'));

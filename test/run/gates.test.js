import { describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate } from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { clicks, MODELS } from './clicks.js';

const ONE = { label: 'clicked', score: 'next', metrics: ['rocAuc'] };
const compared = (options) => compare(clicks, { ...MODELS, unit: 'user', metrics: ['rocAuc', 'pcoc'], ...options });
const full = await compared({ by: 'country' });
const sliceOf = (result, name) => result.slices.find(({ by }) => by.country === name);

describe('a gate of a comparison', () => {
  const share = (amount, name) => (100 * amount) / full.baseline.metrics[name];

  test.each([
    ['difference.rocAuc', '', full.differences.rocAuc],
    ['difference.rocAuc.low', '', full.intervals.rocAuc.low],
    ['difference.rocAuc.high', '', full.intervals.rocAuc.high],
    ['difference.pcoc', '%', share(full.differences.pcoc, 'pcoc')],
    ['difference.rocAuc.low', '%', share(full.intervals.rocAuc.low, 'rocAuc')],
    ['baseline.pcoc', '', full.baseline.metrics.pcoc],
    ['candidate.pcoc', '', full.candidate.metrics.pcoc],
    ['baseline.rocAuc.high', '', full.baseline.intervals.rocAuc.high],
    ['candidate.rocAuc.low', '', full.candidate.intervals.rocAuc.low],
    ['rows', '', 3000],
    ['droppedShare', '', 0],
  ])('%s%s is judged on its own value, at each side of the limit', async (name, unit, value) => {
    const limits = [`>=${value - 1e-9}`, `>${value + 1e-9}`, `<${value + 1e-9}`, `<=${value - 1e-9}`];
    const require = limits.map((limit) => `${name}${limit}${unit}`);
    const { gates, passed } = await compared({ require });
    expectClose(
      gates,
      require.map((gate, index) => ({ gate, passed: index % 2 === 0, value })),
    );
    expect(passed).toBe(false);
  });

  test.each([
    ['pcoc<=1.05', 'candidate.pcoc<=1.05'],
    ['rocAuc.low>0.001', 'candidate.rocAuc.low>0.001'],
    ['accuracy>=90%', 'candidate.accuracy>=0.9'],
    ['pcoc<=105%', 'candidate.pcoc<=1.05'],
  ])('%s could be of the candidate or of the difference, and each remedy works', async (gate, own) => {
    for (const list of ['require', 'requireEach']) {
      const { message } = await expectRefusal(() => compared({ [list]: [gate] }), 'INVALID_OPTION');
      expect(message).toContain(`write ${own} for the candidate's own value, or difference.${gate} for`);
    }
    expect((await compared({ require: [own, `difference.${gate}`] })).gates).toHaveLength(2);
  });

  test.each(['rocAuc>=0', 'rocAuc>=-0.002', 'rocAuc>=-1%', 'logLoss<=1%'])('%s is of the difference', async (gate) => {
    const [bare, prefixed] = (await compared({ require: [gate, `difference.${gate}`] })).gates;
    expect(bare).toEqual({ ...prefixed, gate });
  });

  test('in percent keeps the sign of the difference where the baseline is negative', async () => {
    const table = { y: [1, 2, 3], bad: [3, 2, 1], less: [3, 2, 2] };
    const options = {
      task: 'regression',
      label: 'y',
      baseline: 'bad',
      candidate: 'less',
      require: ['difference.r2>=49%'],
    };
    expect((await compare(table, options)).gates).toEqual([{ gate: 'difference.r2>=49%', passed: true, value: 50 }]);
  });

  test('of a sketch must hold wherever the exact difference may lie', async () => {
    const sketch = { unit: undefined, mode: 'sketch', sketchBins: 32 };
    const { bounds, differences } = await compared(sketch);
    const [low, high] = bounds.rocAuc;
    expect(low < full.differences.rocAuc && full.differences.rocAuc < high).toBe(true);
    const { gates } = await compared({
      ...sketch,
      require: [low, differences.rocAuc].map((limit) => `difference.rocAuc>=${limit}`),
    });
    expect(gates.map(({ passed }) => passed)).toEqual([true, false]);
    const [end] = (await compared({ ...sketch, require: ['rocAuc.low>=0'] })).gates;
    expect(end.value - end.bounds[0]).toBeCloseTo(differences.rocAuc - low, 12);
  });
});

describe('requireEach', () => {
  test('names the slices that fail, and those that are too small or have no value', async () => {
    const { gates, passed } = await compared({ by: 'country', requireEach: ['rocAuc>=0'] });
    const { rocAuc: value } = sliceOf(full, 'JP').differences;
    const failures = [{ by: { country: 'JP' }, value }];
    const { unjudged, reason, ...judged } = gates[0];
    expectClose(judged, { gate: 'rocAuc>=0', passed: false, value, failures, judged: 3, notJudged: 2 });
    expect(unjudged).toEqual([
      {
        by: { country: 'IS' },
        rows: 30,
        value: sliceOf(full, 'IS').differences.rocAuc,
        reason: 'it has 30 rows, and minRows is 100',
      },
      { by: { country: 'VA' }, rows: 120, value: NaN, reason: expect.stringMatching(/all rows are of one class/) },
    ]);
    expect(reason).toMatch(/hold 5% of the rows.*maxUnjudged to 0.06/);
    expect(passed).toBe(false);
  });

  test("widens its intervals by Bonferroni's rule over the slices that it judges", async () => {
    const { gates, slices } = await compared({ by: 'country', requireEach: ['rocAuc.high>=0'] });
    const widened = await compared({ by: 'country', level: 1 - 0.05 / 3 });
    expectClose(gates[0].failures, [{ by: { country: 'JP' }, value: sliceOf(widened, 'JP').intervals.rocAuc.high }]);
    expect(gates[0].value).toBeGreaterThan(sliceOf(full, 'JP').intervals.rocAuc.high);
    expectClose(slices, full.slices);
  });

  test('judges a slice of exactly minRows rows, if it has an interval', async () => {
    const judged = async (minRows, gate) => (await compared({ by: 'country', minRows, requireEach: [gate] })).gates[0];
    expect(await judged(30, 'rocAuc>=-1')).toMatchObject({ judged: 4, notJudged: 1, failures: [] });
    expect(await judged(31, 'rocAuc>=-1')).toMatchObject({ judged: 3 });
    expect(await judged(30, 'rocAuc.low>=-1')).toMatchObject({ judged: 3 });
  });

  test.each([{ by: 'country', minRows: 5000 }, {}])('fails where it judges no slice: %j', async (options) => {
    const report = await evaluate(clicks, { ...ONE, ...options, requireEach: ['rocAuc>=0'] });
    expect(report).toMatchObject({ passed: false, gates: [{ judged: 0, failures: [], value: NaN }] });
  });

  test('gives the reason for a missing interval, beside the value', async () => {
    const [{ unjudged }] = (await compared({ by: 'country', minRows: 0, requireEach: ['rocAuc.low>=-1'] })).gates;
    const value = sliceOf(full, 'IS').differences.rocAuc;
    expect(unjudged[0]).toMatchObject({
      by: { country: 'IS' },
      value,
      reason: expect.stringMatching(/^no interval: /),
    });
  });

  describe('fails for what it cannot judge', () => {
    /** The first `blind` rows are of one class, and a slice of their own in both columns. */
    async function passes(rows, blind, options) {
      const labels = Uint8Array.from({ length: rows }, (_, row) => (row < blind ? 0 : row % 2));
      const kind = labels.map((_, row) => row < blind);
      const columns = { labels, scores: Float32Array.from(labels), by: { kind, again: kind } };
      return (await evaluate(columns, { metrics: ['rocAuc'], requireEach: ['rocAuc>=0.9'], ...options })).passed;
    }

    test.each([
      [1000, 10, {}, true],
      [1000, 11, {}, false],
      [1000, 200, { maxUnjudged: 0.2 }, true],
      [1000, 201, { maxUnjudged: 0.2 }, false],
      [1000, 1, { maxUnjudged: 0 }, false],
      [1_100_000, 9999, {}, true],
      [1_100_000, 10_000, {}, false],
      [1_100_000, 10_000, { maxUnjudged: 0.01 }, true],
    ])('of %i rows %i, under %j: %s', async (rows, blind, options, passed) => {
      expect(await passes(rows, blind, options)).toBe(passed);
    });
  });

  test('lists the worst failure first', async () => {
    for (const [gate, order] of [
      ['rows>=1e6', ['IS', 'VA', 'JP']],
      ['rows<=500', ['DE', 'US', 'JP']],
    ]) {
      const { gates } = await evaluate(clicks, { ...ONE, by: 'country', requireEach: [gate] });
      expect(gates[0].failures.slice(0, order.length).map(({ by }) => by.country)).toEqual(order);
    }
  });
});

test('a model with most of its scores missing fails a gate on the dropped rows', async () => {
  const holes = clicks.map((row, index) => ({ ...row, next: index % 4 === 0 ? row.next : null }));
  const { gates } = await compare(holes, { ...MODELS, missing: 'drop', require: ['droppedShare<=0.01', 'rows>=750'] });
  expect(gates.map(({ passed, value }) => [passed, value])).toEqual([
    [false, 0.75],
    [true, 750],
  ]);
});

test.each([
  [['rocAuc>=0.5'], false],
  [['rocAuc>=0.5', 'droppedShare<=0.2'], true],
  [[], undefined],
])('with a tenth of the rows dropped, the gates %j give %s', async (require, passed) => {
  const holes = clicks.map((row, index) => ({ ...row, next: index % 10 === 0 ? null : row.next }));
  expect((await evaluate(holes, { ...ONE, missing: 'drop', require })).passed).toBe(passed);
});

describe('dropped rows of a rare class fail the gates', () => {
  // 25 of the 30 positives have no score, which is under 1% of all rows.
  const rows = Array.from({ length: 4000 }, (_, row) => ({ y: Number(row < 30), p: row < 25 ? null : 1 / row, n: 1 }));
  const options = { label: 'y', score: 'p', missing: 'drop', require: ['rocAuc>=0.9'] };
  const failed = ({ gates }) => gates.filter(({ passed }) => !passed).map(({ gate, value }) => [gate, value]);
  const tagged = rows.map(({ y, p }) => ({ y: [y, 1], p: [p, 0.5] }));

  test.each([
    ['1', rows, {}],
    ['1', rows, { trials: 'n' }],
    ['1', rows, { task: 'ranking', metrics: ['rocAuc'] }],
    ['fraud', rows.map((row) => ({ ...row, y: row.y ? 'fraud' : 'fine' })), { positive: 'fraud' }],
    ['rare', tagged, { task: 'multilabel', classes: ['rare', 'all'], require: ['rocAuc[rare]>=0.9'] }],
  ])('case %#, of the class %s', async (name, table, more) => {
    expect(failed(await evaluate(table, { ...options, ...more }))).toEqual([[`droppedShare[${name}]<=0.01`, 25 / 30]]);
  });

  test('over all partials, also of plain columns and for a gate that comes later', () => {
    const shard = (some) =>
      new Evaluator({ missing: 'drop' }).update({ labels: some.map(({ y }) => y), scores: some.map(({ p }) => p) });
    const merged = Evaluator.deserialize(shard(rows.slice(0, 27)).serialize()).merge(shard(rows.slice(27)));
    expect(failed(merged.compute({ require: ['rows>1'] }))).toEqual([['droppedShare[1]<=0.01', 25 / 30]]);
    expect(merged.compute({ require: ['droppedShare[1]<=0.9'] }).passed).toBe(true);
  });
});

describe("a plan's gate", () => {
  const click = { label: 'clicked', models: { next: 'next' } };
  const watch = { task: 'regression', label: 'seconds', models: { guess: 'guess' } };
  const gatesOf = ({ targets }) =>
    Object.values(targets).map((models) => Object.values(models)[0].gates?.map(({ gate }) => gate));

  test('holds for each target whose task has its metric, unless that has its own gate on it', async () => {
    const targets = {
      plain: click,
      other: { ...click, require: ['pcoc>0'] },
      own: { ...click, require: ['rocAuc>0'] },
      watch,
    };
    expect(gatesOf(await check(clicks, { require: ['rocAuc>0.9', 'mae<9'], targets }))).toEqual([
      ['rocAuc>0.9'],
      ['pcoc>0', 'rocAuc>0.9'],
      ['rocAuc>0'],
      ['mae<9'],
    ]);
  });

  test.each(['mae<1', 'auc>0', 'rocAuc'])('is refused where it holds for no target: %s', async (gate) => {
    const error = await expectRefusal(() => check(clicks, { require: [gate], targets: { click } }), 'INVALID_OPTION');
    expect(error.option).toBe('require');
  });

  test('is needed for a verdict', async () => {
    expect(await check(clicks, { targets: { click, watch } })).not.toHaveProperty('passed');
  });
});

test('an end implies intervals, and fails where there is none', async () => {
  const report = await evaluate(clicks, { ...ONE, require: ['rocAuc.low>0.5'] });
  expect(report).toMatchObject({ passed: true, gates: [{ value: report.intervals.rocAuc.low }] });
  const few = await evaluate({ labels: [0, 1], scores: [0, 1] }, { require: ['rocAuc.high>=0'] });
  expect(few).toMatchObject({ passed: false, gates: [{ value: NaN }] });
});

test('gates travel in a partial, and a result without gates has no verdict', () => {
  const columns = { labels: [0, 1, 0, 1], scores: [0.1, 0.35, 0.4, 0.8] };
  const stored = Evaluator.deserialize(new Evaluator({ require: ['rocAuc>0.75'] }).update(columns).serialize());
  expect([stored.compute().passed, stored.compute({ require: [] }).passed]).toEqual([false, false]);
  expect(new Evaluator().update(columns).compute()).not.toHaveProperty('passed');
});

test.each([
  ['require', 'rocAuc=1', /not a gate/],
  ['require', 'rocAuc>=high', /not a gate/],
  ['require', 'auc>=0.5', /did you mean rocAuc/],
  ['require', 'mae<=1', /regression/],
  ['require', 'groupAuc>=0.5', /needs groups/],
  ['require', 'rocAuc>=1%', /% is for a difference/],
  ['require', 'baseline.rocAuc>=0.5', /no baseline/],
  ['require', 'difference.rocAuc>=0', /no difference/],
  ['require', 'rows.low>=1', /of the input/],
  ['requireEach', 'droppedShare<=0.1', /in no slice/],
])('%s refuses %s before a row is read', async (name, gate, reason) => {
  const unread = { [Symbol.iterator]: () => expect.unreachable() };
  const error = await expectRefusal(() => evaluate(unread, { ...ONE, [name]: [gate] }), 'INVALID_OPTION');
  expect(error).toMatchObject({ option: name, message: expect.stringMatching(reason) });
});

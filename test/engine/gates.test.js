import { describe, expect, test } from 'vitest';
import { compare, Evaluator, evaluate } from '../../dist/index.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { clicks, MODELS } from './clicks.js';

const ONE = { label: 'clicked', score: 'next', metrics: ['rocAuc'] };
const compared = (options) => compare(clicks, { ...MODELS, unit: 'user', metrics: ['rocAuc', 'pcoc'], ...options });
const full = await compared({ by: 'country' });
const sliceOf = (result, name) => result.slices.find(({ by }) => by.country === name);

describe('a gate of a comparison', () => {
  const share = (amount, name) => (100 * amount) / full.baseline.metrics[name];

  test.each([
    ['rocAuc', '', full.differences.rocAuc],
    ['rocAuc.low', '', full.intervals.rocAuc.low],
    ['rocAuc.high', '', full.intervals.rocAuc.high],
    ['pcoc', '%', share(full.differences.pcoc, 'pcoc')],
    ['rocAuc.low', '%', share(full.intervals.rocAuc.low, 'rocAuc')],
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

  test('in percent keeps the sign of the difference where the baseline is negative', async () => {
    const table = { y: [1, 2, 3], bad: [3, 2, 1], less: [3, 2, 2] };
    const options = { task: 'regression', label: 'y', baseline: 'bad', candidate: 'less', require: ['r2>=49%'] };
    expect((await compare(table, options)).gates).toEqual([{ gate: 'r2>=49%', passed: true, value: 50 }]);
  });

  test('of a sketch must hold wherever the exact difference may lie', async () => {
    const sketch = { unit: undefined, mode: 'sketch', sketchBins: 32 };
    const { bounds, differences } = await compared(sketch);
    const [low, high] = bounds.rocAuc;
    expect(low < full.differences.rocAuc && full.differences.rocAuc < high).toBe(true);
    const { gates } = await compared({ ...sketch, require: [`rocAuc>=${low}`, `rocAuc>=${differences.rocAuc}`] });
    expect(gates.map(({ passed }) => passed)).toEqual([true, false]);
    const [end] = (await compared({ ...sketch, require: ['rocAuc.low>=0'] })).gates;
    expect(end.value - end.bounds[0]).toBeCloseTo(differences.rocAuc - low, 12);
  });
});

describe('requireEach', () => {
  test('names the slices that fail, and counts those that are too small or have no value', async () => {
    const { gates, passed } = await compared({ by: 'country', requireEach: ['rocAuc>=0'] });
    const { rocAuc: value } = sliceOf(full, 'JP').differences;
    const failures = [{ by: { country: 'JP' }, value }];
    expectClose(gates, [{ gate: 'rocAuc>=0', passed: false, value, failures, judged: 3, notJudged: 2 }]);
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
    expect(await judged(30, 'rocAuc>=-1')).toMatchObject({ passed: true, judged: 4, notJudged: 1, failures: [] });
    expect(await judged(31, 'rocAuc>=-1')).toMatchObject({ judged: 3 });
    expect(await judged(30, 'rocAuc.low>=-1')).toMatchObject({ judged: 3 });
  });

  test.each([{ by: 'country', minRows: 5000 }, {}])('fails where it judges no slice: %j', async (options) => {
    const report = await evaluate(clicks, { ...ONE, ...options, requireEach: ['rocAuc>=0'] });
    expect(report).toMatchObject({ passed: false, gates: [{ judged: 0, failures: [], value: NaN }] });
  });

  test('lists the worst failure first', async () => {
    for (const [gate, order] of [
      ['rows>=1e6', ['VA', 'JP']],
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

test('an end implies intervals, and fails where there is none', async () => {
  const report = await evaluate(clicks, { ...ONE, require: ['rocAuc.low>0.5'] });
  expect(report).toMatchObject({ passed: true, gates: [{ value: report.intervals.rocAuc.low }] });
  const few = await evaluate({ labels: [0, 1], scores: [0, 1] }, { require: ['rocAuc.high>=0'] });
  expect(few).toMatchObject({ passed: false, gates: [{ value: NaN }] });
});

test('gates travel in a partial, and a result without gates has no verdict', () => {
  const columns = { labels: [0, 1, 0, 1], scores: [0.1, 0.35, 0.4, 0.8] };
  const stored = Evaluator.deserialize(new Evaluator({ require: ['rocAuc>0.75'] }).update(columns).serialize());
  expect([stored.compute().passed, stored.compute({ require: ['rocAuc>=0.75'] }).passed]).toEqual([false, true]);
  expect(Object.keys(stored.compute({ require: [] }))).not.toContain('passed');
});

test.each([
  ['require', 'rocAuc=1', /not a gate/],
  ['require', 'rocAuc>=high', /not a gate/],
  ['require', 'auc>=0.5', /did you mean rocAuc/],
  ['require', 'mae<=1', /regression/],
  ['require', 'groupAuc>=0.5', /needs groups/],
  ['require', 'rocAuc>=1%', /% is for a difference/],
  ['require', 'baseline.rocAuc>=0.5', /no baseline/],
  ['require', 'rows.low>=1', /of the input/],
  ['requireEach', 'droppedShare<=0.1', /in no slice/],
])('%s refuses %s before a row is read', async (name, gate, reason) => {
  const unread = { [Symbol.iterator]: () => expect.unreachable() };
  const error = await expectRefusal(() => evaluate(unread, { ...ONE, [name]: [gate] }), 'INVALID_OPTION');
  expect(error).toMatchObject({ option: name, message: expect.stringMatching(reason) });
});

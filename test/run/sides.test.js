// One model on two sets of rows, and the stability of scores in any comparison.
import { describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate, populationStability } from '../../dist/index.js';
import { toCsv, toHtml, toMarkdown, toText } from '../../dist/report.js';
import { workspace } from '../cli/command.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { jsonLines } from '../naive/tables.js';

// Each of 300 users has the same two rows on both days. The app "old" is gone on day 2, and "new" has come.
const random = seeded(5);
const once = range(600).map((row) => {
  const label = random.below(2);
  return { user: row >> 1, label, score: (random.below(60) + 30 * label + 1) / 100, weight: 1.5 + (row % 3) };
});
const rows = [1, 2, 3].flatMap((day) =>
  once.map((row) => ({ ...row, day, app: row.user % 3 ? 'both' : day === 1 ? 'old' : 'new' })),
);
const drifted = rows.map((row) => ({ ...row, score: row.day === 2 ? row.score ** 1.2 : row.score }));
const DAYS = { baselineWhere: ['day=1'], candidateWhere: ['day=2'] };
const scoresOn = (day, keep = () => true) =>
  drifted.filter((row) => row.day === day && keep(row)).map(({ score }) => score);

test('each side is the report of its own rows, and every row is counted on both', async () => {
  const options = { where: ['user>=10'], weight: 'weight', group: 'user', unit: 'user' };
  const result = await compare(drifted, { ...options, ...DAYS });
  for (const [side, day] of Object.entries({ baseline: 'day=1', candidate: 'day=2' })) {
    const alone = await evaluate(drifted, { ...options, where: [...options.where, day] });
    expectClose(result[side], { ...alone, model: day });
  }
  expect(result).toMatchObject({ rocAucTest: null, baseline: { rows: 580, filteredRows: 1220 } });
  expect(result.differences.logLoss).toBe(result.candidate.metrics.logLoss - result.baseline.metrics.logLoss);
});

test('a unit on both sides keeps its fold, and equal rows without a unit are independent', async () => {
  const errors = async (options) => {
    const { baseline, intervals } = await compare(rows, { ...DAYS, metrics: ['logLoss'], ...options });
    return intervals.logLoss.standardError / baseline.intervals.logLoss.standardError;
  };
  expect(await errors({ unit: 'user' })).toBeLessThan(1e-9);
  expect(await errors({ intervals: true })).toBeCloseTo(Math.SQRT2, 0);
});

describe('a slice on one side only', () => {
  const options = { ...DAYS, by: 'app', unit: 'user', metrics: ['rocAuc', 'populationStability'] };

  test('is in both reports, and goes unjudged', async () => {
    const result = await compare(rows, { ...options, requireEach: ['rocAuc.high>=0', 'rows>=200'] });
    const sizes = ({ slices }) => slices.map(({ by, rows }) => `${by.app} ${rows}`).join();
    expect([result.baseline, result.candidate, result].map(sizes)).toEqual([
      'both 400,new 0,old 200',
      'both 400,new 200,old 0',
      'both 800,new 200,old 200',
    ]);
    expect(result.slices[1].differences).toEqual({ rocAuc: NaN, populationStability: NaN });
    const [change, size] = result.gates;
    expect(change).toMatchObject({ passed: false, judged: 1, failures: [] });
    expect(change.unjudged.map(({ reason }) => reason)).toEqual([
      'the baseline has no rows in it',
      'the candidate has no rows in it',
    ]);
    expect(size.failures.map(({ value }) => value)).toEqual([0, 0]);
  });

  test('shows in every output', async () => {
    const result = await compare(drifted, { ...options, include: ['curves'], requireEach: ['populationStability<1'] });
    for (const write of [toText, toMarkdown, toHtml, toCsv]) {
      for (const part of ['day=2', 'old', 'populationStability']) expect(write(result)).toContain(part);
    }
  });
});

test('a gate on the rows, or on those dropped, holds for the worse side', async () => {
  const holed = rows.map((row) => (row.day === 1 && row.user < 6 ? { ...row, score: null } : row));
  const { gates } = await compare(holed, { ...DAYS, missing: 'drop', require: ['rows>=590', 'rows<=590'] });
  expect(gates.slice(0, 3).map(({ value, passed }) => [value, passed])).toEqual([
    [588, false],
    [600, false],
    [0.02, false],
  ]);
});

describe('populationStability', () => {
  const asked = { metrics: ['populationStability'], bins: 5 };
  const expected = populationStability(scoresOn(1), scoresOn(2), { bins: 5 });

  test.each([{}, { task: 'regression' }, { unit: 'user' }])(
    'is that of the function under %j, also stored',
    async (more) => {
      const unlabelled = drifted.map(({ label: _, ...row }) => row);
      const evaluator = new Evaluator({ ...DAYS, ...asked, by: 'app', ...more }).update(unlabelled);
      const isOfBoth = ({ app }) => app === 'both';
      for (const result of [evaluator.compute(), Evaluator.deserialize(evaluator.serialize()).compute()]) {
        expectClose([result.differences, result.candidate.metrics], [{ populationStability: expected }, {}]);
        const ofSlice = populationStability(scoresOn(1, isOfBoth), scoresOn(2, isOfBoth), { bins: 5 });
        expectClose(result.slices[0].differences.populationStability, ofSlice);
      }
    },
  );

  test('compares two models too, and is gated without a prefix', async () => {
    const models = { old: scoresOn(1), new: scoresOn(2) };
    const require = ['populationStability<=0.001'];
    const { gates } = await compare(models, { baseline: 'old', candidate: 'new', ...asked, require });
    expectClose(gates, [{ gate: require[0], passed: false, value: expected }]);
  });
});

test("each of a plan's models is compared with itself on the other side", async () => {
  const plan = { ...DAYS, metrics: ['logLoss'], require: ['logLoss<=0'] };
  const models = { plain: 'score', sampled: { score: 'score', trainSampleRate: 0.5 } };
  const { passed, targets } = await check(drifted, { ...plan, targets: { click: { models } } });
  for (const [name, own] of Object.entries({ plain: {}, sampled: models.sampled }))
    expect(targets.click[name]).toEqual(await compare(drifted, { ...plan, ...own }));
  expect(passed).toBe(false);
});

test.each([
  [compare, { ...DAYS, candidateWhere: ['day=2,1'] }, /meets both.*row 0/],
  [compare, { ...DAYS, candidateWhere: ['user=7'] }, /meets both.*row 14/],
  [compare, { baselineWhere: ['day=1'] }, /give one in candidateWhere/],
  [compare, { ...DAYS, candidateWhere: ['day'] }, /candidateWhere cannot use "day"/],
  [compare, { ...DAYS, baseline: 'score', candidate: 'weight' }, /either two models, or/],
  [compare, { ...DAYS, require: ['candidate.populationStability<1'] }, /one number for both sides/],
  [evaluate, DAYS, /use compare/],
  [evaluate, { metrics: ['populationStability'] }, /needs a baseline/],
])('%# is refused', async (job, options, reason) => {
  expect((await expectRefusal(() => job(rows, options), 'INVALID_OPTION')).message).toMatch(reason);
});

test('a side without rows is named', async () => {
  const error = await expectRefusal(() => compare(rows, { ...DAYS, candidateWhere: ['day=9'] }), 'EMPTY_INPUT');
  expect(error.message).toMatch(/side of candidateWhere, there are no rows/);
});

describe('in shards', () => {
  const day = (number) => jsonLines(drifted.filter((row) => row.day === number));
  const { run, json } = workspace({ '1.jsonl': day(1), '2.jsonl': day(2) });
  const flags = (candidate) => `--baseline-where day=1 --candidate-where ${candidate} --unit user --by app`;

  test('each may hold one side only, and all must have the same sides', async () => {
    const shards = { a: `1.jsonl ${flags('day=2')}`, b: `2.jsonl ${flags('DAY==2')}`, c: `2.jsonl ${flags('day>1')}` };
    await Promise.all(Object.entries(shards).map(([name, line]) => run(`partial ${line} --output ${name}`)));
    expectClose(await json('merge a b'), await json(`compare 1.jsonl 2.jsonl ${flags('day=2')}`));
    expect(await run('merge a c')).toMatchObject({ status: 2, stderr: expect.stringMatching(/day>1, not .*day=2/) });
  });
});

test('a partial without labels merges with one that has them, and leaves no question about them', async () => {
  const [bare, labelled] = [{}, { label: 'label' }].map((own) =>
    new Evaluator({ metrics: ['selectionRate'], ...own }).update(rows),
  );
  expect(labelled.merge(bare).compute().rows).toBe(3600);
  await expectRefusal(() => labelled.compute({ metrics: ['recall'] }), 'INVALID_OPTION');
});

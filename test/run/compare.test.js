import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, compareFiles, compareRocAuc, evaluate } from '../../dist/index.js';
import { studentTail } from '../../dist/uncertainty/student.js';
import { workspace } from '../cli/command.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { csvOf, jsonLines, rowsOf } from '../naive/tables.js';
import { clicks, MODELS } from './clicks.js';

const { path } = workspace();
const column = (name) => clicks.map((row) => row[name]);
const codesOf = ({ notes }) => notes.map(({ code }) => code);

test("a comparison holds each model's own report, and their differences in each slice", async () => {
  const options = { label: 'clicked', by: 'country', group: 'user' };
  const result = await compare(clicks, { ...options, ...MODELS });
  const [before, after] = await Promise.all(['live', 'next'].map((score) => evaluate(clicks, { ...options, score })));
  const gaps = (a, b) => Object.fromEntries(Object.entries(b.metrics).map(([name, x]) => [name, x - a.metrics[name]]));
  expectClose([result.baseline.slices, result.candidate.slices], [before.slices, after.slices]);
  expectClose(result.differences, gaps(before, after));
  expectClose(
    result.slices,
    after.slices.map(({ by, rows }, at) => ({ by, rows, differences: gaps(before.slices[at], after.slices[at]) })),
  );
  expect(result.candidate).toMatchObject({ model: 'next', columns: { label: 'clicked', score: ['next'] } });
  expect(result.rocAucTest).toBeNull();
  const { rocAucTest } = await compare(clicks, MODELS);
  expectClose(rocAucTest, compareRocAuc(column('clicked'), column('live'), column('next')));
});

test("a difference's p-value is two-sided, and its interval just reaches 0 at that level", async () => {
  const options = { ...MODELS, unit: 'user', folds: 20, metrics: ['rocAuc'] };
  const { differences, intervals } = await compare(clicks, options);
  const { pValue, standardError } = intervals.rocAuc;
  const unadjusted = 2 * studentTail(Math.abs(differences.rocAuc) / standardError, 19);
  expect(pValue).toBeGreaterThan(unadjusted);
  expect(pValue).toBeLessThan(1.2 * unadjusted);
  const { low, high } = (await compare(clicks, { ...options, level: 1 - pValue })).intervals.rocAuc;
  expect(Math.min(Math.abs(low), Math.abs(high))).toBeCloseTo(0, 9);
});

test('a model differs from its copy by nothing', async () => {
  const result = await compare(
    clicks.map((row) => ({ ...row, next: row.live })),
    { ...MODELS, unit: 'user', metrics: ['rocAuc'] },
  );
  const { low, high, ...rest } = result.intervals.rocAuc;
  expect([low, high > 0, rest]).toEqual([-high, true, { standardError: 0, method: 'bonett-price', pValue: 1 }]);
});

describe('of predicted labels', () => {
  const table = { y: [...'aabbcc'], old: [...'abbbaa'], new: [...'aabbca'] };
  const options = { label: 'y', baseline: 'old', candidate: 'new', metrics: ['accuracy'] };

  test.each([
    { task: 'multiclass' },
    { classes: [...'abc'] },
    { classes: [...'abc'], missing: 'drop' },
    { task: 'multiclass', asLabels: true },
  ])('%j', async (more) =>
    expectClose((await compare(table, { ...options, ...more })).differences, { accuracy: 2 / 6 }),
  );

  test.each([
    ['spam', 'ham', { positive: 'spam' }],
    [true, false, { metrics: ['recall'] }],
    [1, 0, {}],
    [1, 2, { positive: 1, asLabels: true }],
  ])('of the two classes %j and %j, under %j', async (yes, no, more) => {
    const rows = rowsOf({ y: [yes, no, yes], old: [no, no, yes], new: [yes, no, yes] }, 3);
    const binary = { ...options, metrics: undefined, ...more };
    writeFileSync(path('two.csv'), csvOf(rows));
    writeFileSync(path('two.jsonl'), jsonLines(rows));
    const runs = [compare(rows, binary), ...['two.csv', 'two.jsonl'].map((name) => compareFiles(path(name), binary))];
    for (const { differences } of await Promise.all(runs)) expect(differences.recall).toBe(0.5);
  });

  test('a word among scores does not make them labels, and the error names the option that would', async () => {
    const scored = { y: ['a', 'b', 'a'], old: ['oops', '0.6', '0.7'], new: [0.9, 0.1, 0.8] };
    const binary = { ...options, positive: 'a' };
    expect((await expectRefusal(() => compare(scored, binary), 'INVALID_SCORE', 0)).message).toMatch(/set asLabels/);
    expect((await compare(scored, { ...binary, missing: 'drop' })).differences).toEqual({ accuracy: 0.5 });
  });
});

test.each([
  ['nothing', {}, []],
  ['rows that share a unit', { unit: 'user' }, ['NO_TEST']],
  ['rows that share a group', { group: 'user' }, ['NO_TEST']],
  ['one correction for both models', { trainSampleRate: 0.1 }, ['SHARED_CORRECTION']],
  ['a paired test that it cannot make', { weight: 'seconds' }, ['NO_TEST']],
])('a comparison notes %s', async (_, options, codes) => {
  expect(codesOf(await compare(clicks, { ...MODELS, ...options }))).toEqual(codes);
});

test.each([
  ['NO_VARIANCE', [0, 0, 1, 1]],
  ['ONE_CLASS', [0, 0, 0, 1]],
  ['ONE_CLASS', [0, 0, 0, 0]],
])('an undefined paired test has the note %s for the labels %j', async (code, y) => {
  const result = await compare({ y, a: [1, 1, 1, 1], b: [1, 2, 3, 4] }, { label: 'y', baseline: 'a', candidate: 'b' });
  expect([result.rocAucTest.pValue, codesOf(result)]).toEqual([NaN, [code]]);
});

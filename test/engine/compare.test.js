import { describe, expect, test } from 'vitest';
import { compare, compareRocAuc, evaluate } from '../../dist/index.js';
import { studentTail } from '../../dist/uncertainty/student.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { clicks, MODELS } from './clicks.js';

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
  expectClose(result.rocAucTest, compareRocAuc(column('clicked'), column('live'), column('next')));
});

test("a difference's p-value is two-sided, and its interval just reaches 0 at that level", async () => {
  const options = { ...MODELS, unit: 'user', folds: 20, metrics: ['rocAuc'] };
  const { differences, intervals } = await compare(clicks, options);
  const { pValue, standardError } = intervals.rocAuc;
  expectClose(pValue, 2 * studentTail(Math.abs(differences.rocAuc) / standardError, 19));
  const { low, high } = (await compare(clicks, { ...options, level: 1 - pValue })).intervals.rocAuc;
  expect(Math.min(Math.abs(low), Math.abs(high))).toBeCloseTo(0, 9);
});

test('a model differs from itself by nothing, and a note says so', async () => {
  const result = await compare(clicks, { ...MODELS, candidate: 'live', unit: 'user', metrics: ['rocAuc'] });
  expect(result.intervals.rocAuc).toEqual({ low: 0, high: 0, standardError: 0, pValue: 1 });
  expect(codesOf(result)).toContain('SAME_MODEL');
});

describe('of predicted labels', () => {
  const table = { y: [...'aabbcc'], old: [...'abbbaa'], new: [...'aabbca'] };
  const options = { label: 'y', baseline: 'old', candidate: 'new', metrics: ['accuracy'] };

  test.each([
    { task: 'multiclass' },
    { classes: [...'abc'] },
    { classes: [...'abc'], asLabels: true, missing: 'drop' },
  ])('%j', async (more) =>
    expectClose((await compare(table, { ...options, ...more })).differences, { accuracy: 2 / 6 }),
  );

  test('of two classes, where the error names the option that reads them', async () => {
    const mail = { y: ['spam', 'ham', 'spam'], old: ['ham', 'ham', 'spam'], new: ['spam', 'ham', 'spam'] };
    const binary = { ...options, positive: 'spam', metrics: ['recall'] };
    expect((await expectRefusal(() => compare(mail, binary), 'INVALID_SCORE')).message).toMatch(/set asLabels/);
    expect((await compare(mail, { ...binary, asLabels: true })).differences).toEqual({ recall: 0.5 });
  });
});

test.each([
  ['nothing', {}, []],
  ['rows that share a unit', { unit: 'user' }, ['NOT_INDEPENDENT']],
  ['rows that share a group', { group: 'user' }, ['NOT_INDEPENDENT']],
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

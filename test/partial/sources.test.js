// The same rows are never merged twice, and rows that only look the same are.
import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluateFiles } from '../../dist/index.js';
import { withFiles } from '../../dist/node/files.js';
import { storedFile } from '../../dist/node/io/extent.js';
import { fingerprint } from '../../dist/node/store/sources.js';
import { resolveReport } from '../../dist/plan/options.js';
import { encodeEvaluation } from '../../dist/run/stored.js';
import { evaluatorOf } from '../api/shards.js';
import { workspace } from '../cli/command.js';
import { expectRefusal } from '../naive/assertions.js';
import { frozen } from './samples.js';

const { folder, run } = workspace();

function write(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const HEADER = 'label,score,hot,age\n';
const MONDAY = `${HEADER}1,0.9,0.8,17\n0,0.4,0.3,30\n1,0.6,0.2,\n`;
const [monday, tuesday] = [write('monday.csv', MONDAY), write('tuesday.csv', MONDAY.replace('0.4', '0.5'))];
const few = { labels: [1, 0], scores: [0.9, 0.6] };
const copy = (evaluator) => Evaluator.deserialize(evaluator.serialize());

function partial(paths, options = {}) {
  const load = async (evaluation) => Evaluator.deserialize(Buffer.concat([...encodeEvaluation(evaluation)]));
  return withFiles(paths, resolveReport(options, true), load, true);
}

async function expectTwice(merge) {
  expect((await expectRefusal(merge, 'INVALID_PARTIAL')).message).toMatch(/count twice/);
}

describe('an evaluator', () => {
  test('merges neither with itself nor with any stored copy, and stays as it was', async () => {
    const evaluator = evaluatorOf({}, few);
    const earlier = copy(evaluator);
    evaluator.update(few);
    for (const other of [evaluator, earlier, copy(evaluator), copy(earlier).update(few)])
      await expectTwice(() => evaluator.merge(other));
    expect(evaluator.compute().rows).toBe(4);
  });

  test('is merged once, also by way of another', async () => {
    const evaluator = evaluatorOf({}, few);
    const total = copy(new Evaluator().merge(evaluatorOf({}, few).merge(evaluator)));
    await expectTwice(() => total.merge(evaluator.update(few)));
  });

  test('without rows can be the start of many', () => {
    const empty = evaluatorOf({}, { labels: [], scores: [] });
    const [first, second] = [copy(empty).update(few), copy(empty).update(few)];
    expect(first.merge(copy(second)).merge(empty).merge(empty).compute().rows).toBe(4);
  });

  test('knows the rows that it was given after it was loaded', async () => {
    const continued = Evaluator.deserialize(frozen('sketch', 2));
    expect(() => copy(continued).merge(continued)).not.toThrow();
    continued.update({ ...few, by: { tier: [1, 2] } });
    await expectTwice(() => copy(continued).merge(continued));
  });
});

describe('a file', () => {
  test('is known under any name, also inside a merged partial', async () => {
    const week = copy((await partial(monday)).merge(await partial(tuesday)));
    expect(week.compute().rows).toBe(6);
    const again = await partial(write('retry.csv', MONDAY));
    const error = await expectRefusal(() => week.merge(again), 'INVALID_PARTIAL');
    expect(error.message).toMatch(/retry\.csv \(also as monday\.csv\)/);
  });

  test.each([
    [{ where: ['age<18'] }, { where: ['age>=18'] }, 2],
    [{ where: ['age<18'] }, { where: ['age>=18'], fill: { age: 20 } }, 3],
    [{ where: ['age<18'], fill: { age: 1 } }, { where: ['age>=18'], fill: { age: 20 } }, undefined],
    [{ where: ['age<=18'] }, { where: ['age>=18'] }, undefined],
    [{ where: ['age<18'] }, { where: ['hot<0.5'] }, undefined],
    [{ where: ['age<18'] }, {}, undefined],
  ])('under %j and %j gives %s rows', async (first, second, rows) => {
    const [ours, theirs] = [await partial(monday, first), await partial(monday, second)];
    if (rows === undefined) await expectTwice(() => ours.merge(theirs));
    else expect(ours.merge(theirs).compute().rows).toBe(rows);
  });

  test('with the same bytes in another partition has other rows', async () => {
    for (const day of [1, 2]) write(`days/day=${day}/part-0.csv`, MONDAY);
    const days = join(folder, 'days');
    const both = (await partial(days, { where: ['day=1'] })).merge(await partial(join(days, 'day=2')));
    expect([both.compute().rows, (await evaluateFiles(days)).rows]).toEqual([6, 6]);
    const all = await partial(days);
    await expectTwice(() => both.merge(all));
  });

  test.each([
    ['csv', HEADER],
    ['csv', `${HEADER}\r\n\r\n`],
    ['json', '[]\n'],
  ])('without rows may come any number of times: %s %j', async (ending, text) => {
    const [a, b] = ['a', 'b'].map((name) => write(`${name}.${ending}`, text));
    expect((await partial([a, monday, b])).merge(await partial([tuesday, a])).compute().rows).toBe(6);
  });

  test('and its copy are refused in one job too', async () => {
    const other = write('copy.csv', MONDAY);
    expect(await expectRefusal(() => evaluateFiles([monday, tuesday, other]), 'INVALID_FILE')).toMatchObject({
      file: other,
      message: expect.stringMatching(/copy of .*monday\.csv/),
    });
  });

  test('has a fingerprint that one byte changes, and that no release changes', () => {
    const print = (content) => fingerprint(storedFile(write('any', content), statSync(join(folder, 'any'))));
    const bytes = Buffer.alloc(3_000_001, '0,0.5\n');
    expect(print(bytes)).toBe('d3336b33fe7d6df2bd714396796534db');
    for (const at of [0, 1_234_567, 3_000_000]) expect(print(bytes.with(at, 49))).not.toBe(print(bytes));
  });
});

test('partials of other columns merge only when that is meant', async () => {
  const [ours, hot] = [await partial(monday), await partial(tuesday, { score: 'hot' })];
  const error = await expectRefusal(() => ours.merge(hot), 'INVALID_PARTIAL');
  expect(error.message).toMatch(/score "hot", not .*score "score".*ignoreColumnNames/);
  const { rows, notes } = copy(ours).merge(hot, { ignoreColumnNames: true }).compute();
  expect([rows, notes.map(({ code }) => code)]).toEqual([6, ['DIFFERENT_COLUMNS']]);
  expect(new Evaluator({ ignoreColumnNames: true }).merge(ours).merge(hot).compute().rows).toBe(6);
  const alike = ours.merge(await partial(tuesday, { score: 'SCORE' })).merge(evaluatorOf({}, few));
  expect(alike.compute()).toMatchObject({ rows: 8, notes: [] });
});

test('a partial is no easier to read than any of its inputs', async () => {
  const [secret, open] = [write('secret.csv', 'label\n1\n0\n'), write('open.csv', 'score\n0.3\n0.2\n')];
  const [first, merged, saved] = ['first.part', 'merged.part', 'saved.part'].map((name) => write(name, ''));
  chmodSync(secret, 0o600);
  await run(['partial', open, '--join', `truth=${secret}`, '--in-order', '--output', first]);
  await run(['merge', first, '--output', merged]);
  await evaluatorOf({}, few)
    .merge(await Evaluator.load(merged))
    .save(saved);
  expect([first, merged, saved].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});

import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, evaluateFiles } from '../../../dist/index.js';
import { workspace } from '../../cli/command.js';
import { watched } from '../../laws/workers.js';
import { expectClose, expectRefusal } from '../../naive/assertions.js';
import { csvOf, noteCounts } from '../../run/tables.js';

const { path, run } = workspace({
  'lists.csv': 'user,movie,score,rank,country\na,x,.9,1,DE\na,y,.5,2,DE\nb,x,.8,1,FR\nb,z,.7,2,FR\n',
  'held.csv': 'user,movie,rating\na,y,5\na,z,4\nb,x,3\nc,x,5\n',
});

function file(name, content) {
  writeFileSync(path(name), content);
  return path(name);
}

const OPTIONS = {
  judgments: path('held.csv'),
  group: 'user',
  item: 'movie',
  label: 'rating',
  metrics: ['groupRecall'],
};
const judged = (options) => evaluateFiles(path('lists.csv'), { ...OPTIONS, ...options });

test('it gives the per-group metrics of the full outer join, and counts only the retrieved rows', async () => {
  const metrics = ['ndcg@3', 'groupRecall@2', 'groupPrecision', 'meanAveragePrecision', 'mrr', 'hitRate@1'];
  const cell = fc.record({
    score: fc.option(fc.nat(4), { freq: 3 }),
    grade: fc.option(fc.integer({ min: -1, max: 3 }), { freq: 2 }),
  });
  const holds = async (cells) => {
    const rows = [{ score: 1, grade: 1 }, ...cells].map((own, at) => ({ ...own, query: at >> 2, item: `d${at & 3}` }));
    const [lists, grades] = ['score', 'grade'].map((name) => rows.filter((row) => row[name] !== null));
    const ranking = file('run', lists.map(({ query, item, score }) => `${query} Q0 ${item} 1 ${score} tag\n`).join(''));
    const judgments = file(
      'qrels',
      grades.map(({ query, item, grade }) => `${query}\t0\t${item}\t${grade}\n`).join(''),
    );
    const report = await evaluateFiles(ranking, { format: 'trec', judgments, metrics: [...metrics, 'meanScore'] });
    const all = rows.map(({ query, score, grade }) => ({ query, score: score ?? -Infinity, label: grade ?? 0 }));
    const expected = await evaluate(all, { task: 'ranking', label: 'label', group: 'query', metrics });
    const meanScore = lists.reduce((sum, { score }) => sum + score, 0) / lists.length;
    expectClose([report.rows, report.metrics], [lists.length, { ...expected.metrics, meanScore }]);
  };
  await fc.assert(fc.asyncProperty(fc.array(cell, { maxLength: 30, size: 'max' }), holds), { seed: 14, numRuns: 40 });
});

test('what was not retrieved or not judged is counted', async () => {
  const report = await judged();
  expect(report).toMatchObject({ task: 'ranking', rows: 4, metrics: { groupRecall: (0.5 + 1 + 0) / 3 } });
  expect(noteCounts(report)).toMatchObject({ UNJUDGED_ITEMS: 2, NOT_RETRIEVED: 2, NO_LIST: 1 });
  expect((await judged({ relevantFrom: 5 })).metrics.groupRecall).toBe(0.5);
});

test('a file of only groups and items lists what is relevant', async () => {
  const judgments = file('pairs.csv', 'user,movie\na,y\na,z\nb,x\nc,x\n');
  expect((await judged({ judgments, label: undefined })).metrics.groupRecall).toBe(0.5);
  expect((await expectRefusal(() => judged({ label: undefined }), 'INVALID_FILE')).message).toMatch(/"rating"/);
  expect((await judged({ label: undefined, fill: { label: 1 } })).metrics.groupRecall).toBe(0.5);
});

test('a group is one, however each file spells it', async () => {
  const judgments = file('floats.csv', 'user,movie,rating\n1.0,7.0,1\n1.0,8.0,1\n');
  const report = await evaluateFiles(file('whole.csv', 'user,movie,score\n1,7,.5\n'), {
    ...OPTIONS,
    judgments,
    metrics: ['mrr', 'groupRecall'],
  });
  expect(report.metrics).toEqual({ mrr: 1, groupRecall: 0.5 });
});

test('an item that was not retrieved is in the slice of its group', async () => {
  const recalls = async (by) => (await judged({ by })).slices.map(({ rows, metrics }) => [rows, metrics.groupRecall]);
  expect(await recalls('country')).toEqual([
    [2, 0.5],
    [2, 1],
  ]);
  expect(await recalls('user')).toEqual([
    [2, 0.5],
    [2, 1],
  ]);
  expect((await expectRefusal(() => judged({ by: 'rank' }), 'INVALID_OPTION')).message).toMatch(/differs within/);
});

test.each([
  [['rank<=1'], (0 + 1 + 0) / 3],
  [['country=DE', 'user!=c'], 0.5],
  [['country=FR', 'rank<=1', 'user!=c'], 1],
  [['score>0.85'], 0],
  [['user!=b'], (0.5 + 0) / 2],
  [['movie!=z'], (1 + 1 + 0) / 3],
])('the filter %s shortens lists or chooses groups', async (where, recall) =>
  expect((await judged({ where })).metrics.groupRecall).toBeCloseTo(recall, 14),
);

test('a judged group without a list is not lost to a filter or a slice', async () => {
  for (const options of [{ where: ['country=DE'] }, { by: 'country', requireEach: ['groupRecall>=0.5'] }])
    expect((await expectRefusal(() => judged(options), 'INVALID_OPTION')).message).toMatch(/group "c" has no list/);
  const judgments = file('homes.csv', 'user,movie,rating,country\na,y,5,DE\na,z,4,DE\nb,x,3,FR\nc,x,5,DE\nd,x,5,FR\n');
  expect((await judged({ judgments, where: ['country=DE'] })).metrics.groupRecall).toBe(0.25);
  const { slices } = await judged({ judgments, by: 'country' });
  expect(slices.map(({ metrics }) => metrics.groupRecall)).toEqual([0.25, 0.5]);
});

test('dropping missing values hides no judgment', async () => {
  const judgments = file('ungraded.csv', 'user,movie,rating\na,y,5\na,z,\nb,x,3\n');
  for (const where of [undefined, ['user!=c']])
    expect(noteCounts(await judged({ judgments, missing: 'drop', where })).DROPPED_JUDGMENTS).toBe(1);
  const byRank = () => judged({ missing: 'drop', unit: 'rank' });
  expect((await expectRefusal(byRank, 'INVALID_OPTION')).message).toMatch(/differs within/);
});

test('workers grade a run as one thread does', async () => {
  const rows = Array.from({ length: 40_000 }, (_, row) => ({ user: row >> 3, movie: row & 7, score: row % 97 }));
  const padded = rows.map((row) => ({ ...row, country: row.user % 3, seen: row.score % 2, x: 'x'.repeat(200) }));
  const held = rows.filter((_, row) => row % 5 === 0).map(({ user, movie }) => ({ user, movie: movie + 2, rating: 1 }));
  const options = {
    ...OPTIONS,
    judgments: file('many.csv', csvOf(held)),
    by: 'country',
    where: ['country<2', 'seen=0'],
  };
  const lists = file('long.csv', csvOf(padded));
  const one = await evaluateFiles(lists, { ...options, threads: 1 });
  const { result, tasks } = await watched(() => evaluateFiles(lists, { ...options, threads: 2 }));
  expect([tasks.has('read'), one.slices.length]).toEqual([true, 2]);
  expectClose(result, one);
});

test('a judgment that is repeated exactly counts once', async () => {
  const judgments = file('twice.csv', 'user,movie,rating\na,y,5\na,z,4\na,y,5.0\nb,x,3\nc,x,5\na,z,4\n');
  const report = await judged({ judgments });
  expect([report.metrics, noteCounts(report).REPEATED_JUDGMENTS]).toEqual([(await judged()).metrics, 2]);
});

test('intervals are over groups or units, those without a list included', async () => {
  const users = Array.from({ length: 200 }, (_, user) => user);
  const lists = users.filter((user) => user % 5).map((user) => ({ user, movie: user % 3, score: 1, home: user }));
  const held = users.map((user) => ({ user, movie: 0, rating: 1 }));
  const options = { ...OPTIONS, judgments: file('all.csv', csvOf(held)), intervals: true };
  const all = users.map((user) => ({ user, rating: 1, score: user % 5 && user % 3 === 0 ? 1 : -Infinity }));
  const { intervals } = await evaluate(all, {
    task: 'ranking',
    label: 'rating',
    group: 'user',
    metrics: ['groupRecall'],
    intervals: true,
  });
  for (const unit of [undefined, 'home'])
    expectClose((await evaluateFiles(file('some.csv', csvOf(lists)), { ...options, unit })).intervals, intervals);
});

test.each([
  ['a judgment twice', 'a,y,5\nb,x,1\na,y,4', 'INVALID_FILE', 4],
  ['a bad grade of a retrieved item', 'a,z,1\na,y,good', 'INVALID_LABEL', 3],
  ['a judgment without its item', 'a,y,1\nc,,1', 'INVALID_LABEL', 3],
  ['a missing grade of another', 'a,y,1\nc,y,', 'INVALID_LABEL', 3],
])('%s is named at its line', async (_, rows, code, line) => {
  const judgments = file('bad.csv', `user,movie,rating\n${rows}\n`);
  expect(await expectRefusal(() => judged({ judgments }), code)).toMatchObject({ file: judgments, line });
});

test.each([
  { item: undefined },
  { task: 'regression' },
  { weight: 'rank' },
  { where: ['rating>3'] },
  { metrics: ['averagePrecision'] },
])('%o is refused', (options) => expectRefusal(() => judged(options), 'INVALID_OPTION'));

test('a joined model may shorten the lists, but not add to them', async () => {
  const options = { on: ['user', 'movie'], score: 'next.score', fill: { 'next.score': '-inf' } };
  const of = (rows) => judged({ ...options, join: { next: file('next.csv', `user,movie,score\n${rows}\n`) } });
  expect((await of('a,y,.3')).metrics.groupRecall).toBe(0.5 / 3);
  expect(await expectRefusal(() => of('a,y,.3\na,z,.2'), 'INVALID_FILE')).toMatchObject({
    file: path('next.csv'),
    line: 3,
  });
});

test('shards that split the lists and the judgments by group merge, and shards that share a judgment do not', async () => {
  const flags = '--group user --item movie --label rating --metrics groupRecall,ndcg@2 --by country --json';
  const shard = (name, lists, judgments) => {
    file(`${name}.csv`, `user,movie,score,country\n${lists}`);
    return run(`partial ${name}.csv --judgments ${judgments} ${flags.replace(' --json', '')} --output ${name}.part`);
  };
  file('held-a.csv', 'user,movie,rating\na,y,5\na,z,4\nc,x,5\n');
  file('held-b.csv', 'user,movie,rating\nb,x,3\n');
  await shard('a', 'a,x,.9,DE\na,y,.5,DE\n', 'held-a.csv');
  await shard('b', 'b,x,.8,FR\nb,z,.7,FR\n', 'held-b.csv');
  await shard('shared', 'b,x,.8,FR\nb,z,.7,FR\n', 'held.csv');
  const [merged, whole] = [
    await run('merge a.part b.part --json'),
    await run(`eval lists.csv --judgments held.csv ${flags}`),
  ];
  const figures = ({ stdout }) => {
    const { rows, metrics, slices } = JSON.parse(stdout);
    return { rows, metrics, slices };
  };
  expect(figures(merged).metrics.groupRecall).toBe(0.5);
  expectClose(figures(merged), figures(whole));
  const { status, stderr } = await run('merge a.part shared.part');
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/twice.*give each shard only the judgments of its own groups/),
  ]);
});

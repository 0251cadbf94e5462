import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compareFiles, evaluateFiles } from '../../../dist/index.js';
import { workspace } from '../../cli/command.js';
import { expectRefusal } from '../../naive/assertions.js';
import { noteCounts } from '../../run/tables.js';
import { toArrow } from '../files/rows.js';
import { folderOf } from '../io/reading.js';

const IGNORE = { unusedLabels: 'ignore' };
const SCORES = 'id,score\n1,.9\n2,.6\n3,.5\n4,.3\n';
const { path, json } = workspace({ 'scores.csv': SCORES, 'labels.csv': 'id,label\n4,0\n3,1\n2,0\n1,1\n' });

function file(name, content) {
  writeFileSync(path(name), content);
  return path(name);
}

const joined = (truth, options, scores = path('scores.csv')) =>
  evaluateFiles(scores, { join: { truth }, on: 'id', metrics: ['rocAuc'], ...options });

test('keys match across formats, and past 2^53', async () => {
  const id = [0n, 1n, 2n, 3n].map((step) => 2n ** 62n + step);
  const scores = file('long.arrow', toArrow({ id, score: [0.9, 0.6, 0.5, 0.3] }));
  const rows = [3, 2, 1, 0].map((row) => [id[row], 1 - (row % 2)]);
  const truths = [
    file('long.csv', `Exported today\n\nid;label\n${rows.map((row) => row.join(';')).join('\n')}\n`),
    file('long.jsonl', rows.map(([key, label]) => `{"id":${key},"label":${label}}`).join('\n')),
  ];
  for (const truth of truths) expect((await joined(truth, {}, scores)).metrics.rocAuc).toBe(0.75);
});

test.each([
  [
    ['7.0', '-3.0', '1e+05', '1.10'],
    ['7', '-3', '100000', '1.10'],
  ],
  [
    ['2024-01-02 10:00:00', '2024-01-02 00:00:00+00', 'True', 'Fa'],
    ['2024-01-02T10:00:00.000Z', '2024-01-02', 'true', 'Fa'],
  ],
])('%s are the keys %s', async (ours, theirs) => {
  const scores = file('ours.csv', `id,score\n${ours.map((id, row) => `${id},${1 / (row + 1)}`).join('\n')}`);
  const truth = file(
    'theirs.csv',
    `id,label\n1.1,1\n07,1\n${theirs.map((id, row) => `${id},${1 - (row % 2)}`).join('\n')}`,
  );
  expect((await joined(truth, IGNORE, scores)).metrics.rocAuc).toBe(0.75);
});

test('keys that never match are named as the cause of an empty result', async () => {
  const error = await expectRefusal(
    () => joined(file('others.csv', 'id,label\nk1,1\n'), { ...IGNORE, missing: 'drop' }),
    'EMPTY_INPUT',
  );
  expect(error.message).toMatch(/no partner in .*others.csv: 4/);
});

test('the scores may be JSON on a pipe', async () => {
  const lines = [0.9, 0.6, 0.5, 0.3].map((score, row) => JSON.stringify({ id: row + 1, score })).join('\n');
  expect((await json('eval - --join truth=labels.csv --on id --metrics rocAuc', lines)).metrics.rocAuc).toBe(0.75);
});

test('a solution and a submission may have the same column', async () => {
  const submission = file('submission.csv', SCORES.replace('score', 'target'));
  const solution = file('solution.csv', 'id,target,Usage\n1,1,Public\n2,0,Private\n3,1,Private\n4,0,Private\n');
  const report = await joined(
    solution,
    { score: 'target', label: 'truth.target', where: ['Usage=Private'] },
    submission,
  );
  expect(report).toMatchObject({ rows: 3, filteredRows: 1, metrics: { rocAuc: 0.5 } });
  const error = await expectRefusal(
    () => joined(solution, { score: 'target', label: 'target' }, submission),
    'INVALID_OPTION',
  );
  expect(error.message).toMatch(/"truth.target"/);
});

test('each model may have a file, and a label that two of them have must agree', async () => {
  const join = {
    truth: path('labels.csv'),
    next: file('next.csv', 'id,score,label\n3,.8,1\n1,.9,1\n2,.1,0\n4,.2,1\n'),
  };
  const options = { join, on: 'id', baseline: 'score', candidate: 'next.score', metrics: ['rocAuc'] };
  expect((await compareFiles(path('scores.csv'), { ...options, label: 'truth.label' })).differences.rocAuc).toBe(0.25);
  const error = await expectRefusal(() => compareFiles(path('scores.csv'), options), 'INVALID_OPTION');
  expect(error.message).toMatch(/"truth.label" or "next.label"/);
});

test('a joined column may hold a list of scores', async () => {
  const lists = file('lists.jsonl', [1, 2, 3, 4].map((id) => JSON.stringify({ id, p: [0.3, 0.5, 0.2] })).join('\n'));
  const report = await joined(lists, { task: 'multiclass', score: 'p', metrics: ['accuracy'] }, path('labels.csv'));
  expect(report.metrics.accuracy).toBe(0.5);
});

test('a key of several columns needs them all, and a missing key matches nothing', async () => {
  const scores = file('pairs.csv', 'user,item,score\n1,23,.9\n12,3,.6\n1,3,.5\n,3,.3\n');
  const truth = file('pair-labels.csv', 'user,item,label\n,3,1\n,3,1\n1,23,1\n1,3,1\n12,23,1\n');
  const report = await joined(truth, { ...IGNORE, on: ['user', 'item'], fill: { label: 0 } }, scores);
  expect([report.metrics.rocAuc, noteCounts(report)]).toEqual([0.75, { FILLED: 2, UNMATCHED_ROWS: 2, UNUSED_ROWS: 3 }]);
});

test('a log with no rows leaves every label to be filled', async () => {
  const report = await joined(file('none.csv', 'id,label\n'), { fill: { label: 0 }, metrics: ['meanLabel'] });
  expect([report.rows, report.metrics.meanLabel]).toEqual([4, 0]);
});

test('a row without a partner is named, or dropped and counted', async () => {
  const truth = file('three.csv', 'id,label\n1,1\n2,0\n4,0\n');
  const error = await expectRefusal(() => joined(truth), 'INVALID_LABEL');
  expect(error).toMatchObject({ file: path('scores.csv'), line: 4, reason: expect.stringMatching(/has id "3"/) });
  expect(await joined(truth, { missing: 'drop' })).toMatchObject({ rows: 3, droppedRows: 1 });
});

test.each([
  ['a key twice', 'id,label\n1,1\n,0\n2,0\n1,0\n', {}, 'INVALID_FILE', 5, /id "1" comes twice, first at .*bad.csv:2/],
  ['a bad label', 'id,label\n9,8\n4,0\n3,7\n2,0\n1,1\n', {}, 'INVALID_LABEL', 4, /"7"/],
  ['a missing label', 'id,label\n4,\n3,1\n2,0\n1,1\n', {}, 'INVALID_LABEL', 2, /missing/],
  [
    'a row too many',
    'label\n1\n0\n1\n0\n1\n',
    { on: undefined, inOrder: true },
    'LENGTH_MISMATCH',
    6,
    /5 rows.*after 4/,
  ],
])('%s is named at its line of the joined file', async (_, content, options, code, line, message) => {
  const error = await expectRefusal(() => joined(file('bad.csv', content), options), code);
  expect(error).toMatchObject({ file: path('bad.csv'), line, message: expect.stringMatching(message) });
});

test('numbered files are not paired by position out of their order', async () => {
  const parts = { '1.csv': 'score\n.9\n', '2.csv': 'score\n.1\n', '10.csv': 'score\n.8\n' };
  const [folder, truth] = [folderOf(parts), file('ordered.csv', 'label\n1\n0\n1\n')];
  const paired = (labels, scores) => joined(labels, { on: undefined, inOrder: true }, scores);
  expect((await expectRefusal(() => paired(truth, folder), 'INVALID_FILE')).message).toMatch(/10.csv.*before.*2.csv/);
  const listed = Object.keys(parts).map((name) => `${folder}/${name}`);
  expect((await paired(truth, listed)).metrics.rocAuc).toBe(1);
  const alike = folderOf({ '1.csv': 'label\n1\n', '2.csv': 'label\n0\n', '10.csv': 'label\n1\n' });
  expect((await paired(alike, folder)).metrics.rocAuc).toBe(1);
});

test('a row too few is named at the row that lacks it', async () => {
  const short = () => joined(file('short.csv', 'label\n1\n0\n'), { on: undefined, inOrder: true });
  expect(await expectRefusal(short, 'LENGTH_MISMATCH')).toMatchObject({ file: path('scores.csv'), line: 4 });
});

test('lines are right where workers decoded the joined file', async () => {
  const lines = Array.from({ length: 300 }, (_, row) => `${row},0,${'x'.repeat(2 ** 16)}`);
  const truth = file('wide.csv', `id,label,padding\n${lines.join('\n')}\n280,1,x\n`);
  const error = await expectRefusal(() => joined(truth, { threads: 2 }), 'INVALID_FILE');
  expect([error.line, /wide.csv:(\d+): a joined/.exec(error.reason)[1]]).toEqual([302, '282']);
});

test('a column that no input has is named with those that they have', async () => {
  const error = await expectRefusal(() => joined(path('labels.csv'), { label: 'clicked' }), 'INVALID_FILE');
  expect(error.message).toMatch(/"id", "score", and in .*labels.csv "id", "label"/);
});

test('past the memory limit it says how to join elsewhere', async () => {
  const truth = file('many.csv', `id,label\n${Array.from({ length: 50_000 }, (_, row) => `${row},0`).join('\n')}\n`);
  expect((await expectRefusal(() => joined(truth, { memoryLimit: 2 ** 19 }), 'LIMIT_EXCEEDED')).message).toMatch(
    /duckdb/,
  );
});

test.each([{ on: undefined }, { inOrder: true }, { join: undefined }, { fill: { 'other.label': 0 } }])(
  '%o is refused',
  (options) => expectRefusal(() => joined('absent.csv', options, 'absent.csv'), 'INVALID_OPTION'),
);

test('a joined input has its own header and separator', async () => {
  const options = { join: { p: file('p.csv', '0.1;0.9\n0.8;0.2\n') }, inOrder: true, metrics: ['rocAuc'] };
  const [named, bare] = [file('named.csv', 'label\n1\n0\n'), file('bare.csv', '1\n0\n')];
  for (const [own, more] of [
    [named, { score: 'p.2', headerless: ['p'], delimiter: ',' }],
    [bare, { score: 'p.2', label: '1', header: false }],
    [options.join.p, { score: '2', join: { truth: named }, header: false }],
  ])
    expect((await evaluateFiles(own, { ...options, ...more })).metrics.rocAuc).toBe(1);
  const error = await expectRefusal(() => evaluateFiles(named, { ...options, score: 'p.2' }), 'INVALID_FILE');
  expect(error.message).toMatch(/headerless/);
});

test.each([
  ['whole numbers', (row) => row * 7],
  ['text', (row) => `key-${row}`],
])('workers join keys of %s as one thread does', async (_, idOf) => {
  const rows = Array.from({ length: 40_000 }, (_, row) => row);
  const padding = 'x'.repeat(200);
  const scores = file('own.csv', `id,score,x\n${rows.map((row) => `${idOf(row)},${row % 97},${padding}\n`).join('')}`);
  const lines = rows.toReversed().map((row) => `${idOf(row + 5)},${(row + 5) % 2},${padding}\n`);
  const truth = file('truth.csv', `id,label,x\n${lines.join('')}`);
  const options = { fill: { label: 0 }, unusedLabels: 'ignore', metrics: ['rocAuc', 'positives'] };
  const [one, two] = [
    await joined(truth, { ...options, threads: 1 }, scores),
    await joined(truth, { ...options, threads: 2 }, scores),
  ];
  expect([two.metrics.positives, noteCounts(two)]).toEqual([19_998, { FILLED: 5, UNMATCHED_ROWS: 5, UNUSED_ROWS: 5 }]);
  expect(two).toEqual(one);
});

// The forms of runs and judgments, and two runs side by side.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareFiles, evaluate, evaluateFiles } from '../../../dist/index.js';
import { workspace } from '../../cli/command.js';
import { expectClose, expectRefusal } from '../../naive/assertions.js';

const RUNS = {
  'a.run': '# by hand\nq1 Q0 d2 1 9 a\nq1 Q0 d1 2 5 a and more\nq2 Q0 d1 1 3 a\n',
  'ranks.tsv': 'q1\td1\t2\nq1\td2\t1\nq2\td1\t1\n',
  'run.json': '{"q1": {"d2": 0.3, "d1": 2e-1}, "q3": {}, "q2": {"d1": 1}}',
  'pretty.json': JSON.stringify({ q1: { d2: 0.3, d1: 0.2 }, q2: { d1: 1 } }, null, 2),
  'run.csv': 'query,item,score\nq1,d2,.3\nq1,d1,.2\nq2,d1,1\n',
};
const JUDGMENTS = {
  'qrels.txt': 'q1 0 d1 1\n#q9 0 d9 1\nq2 0 d1 2\n',
  'beir.tsv': 'query-id\tcorpus-id\tscore\nq1\td1\t1\nq2\td1\t2\n',
  'beir.jsonl': '{"query-id":"q1","corpus-id":"d1","score":1}\n{"query-id":"q2","corpus-id":"d1","score":2}\n',
  'qrels.json': '{"q1": {"d1": 1}, "q2": {"d1": 2}}',
  'grades.tsv': 'q1\td1\t1\nq2\td1\t2\n',
};
const { path, json } = workspace({ ...RUNS, ...JUDGMENTS });

function file(name, content) {
  writeFileSync(path(name), content);
  return path(name);
}

const OPTIONS = { judgments: path('qrels.txt'), metrics: ['mrr'] };

test.each(Object.keys(RUNS))('%s is read beside judgments of every form', async (run) => {
  for (const judgments of Object.keys(JUDGMENTS).map((name) => path(name)))
    for (const format of [undefined, 'trec'])
      expect((await evaluateFiles(path(run), { ...OPTIONS, judgments, format })).metrics.mrr).toBe(0.75);
});

test('columns without names take those of the other file', async () => {
  const lists = file('lists.csv', 'user,movie,score\nq1,d2,.3\nq1,d1,.2\nq2,d1,1\n');
  for (const name of ['qrels.txt', 'beir.tsv', 'qrels.json']) {
    const options = { ...OPTIONS, judgments: path(name), group: 'user', item: 'movie' };
    expect((await evaluateFiles(lists, options)).metrics.mrr).toBe(0.75);
  }
  expect((await expectRefusal(() => evaluateFiles(lists, OPTIONS), 'INVALID_OPTION')).message).toMatch(/needs group/);
});

test.each([
  ['scores.tsv', 'q1\td1\t0.2\nq1\td2\t0.3\n', /must hold ranks/],
  ['counts.tsv', 'q1\td1\t9\nq1\td2\t5\n', /must hold ranks/],
  ['twice.json', '{"q1": {"d1": 1}, "q1": {"d1": 2}}', /twice/],
  ['cut.json', '{"q1": {"d1": 1,\n"d2": 0.', /cut.json:2: .*truncated/],
  ['words.json', '{"q1": {"d1": 1,\n"d2": "high"}}', /words.json:2: .*"high"/],
])('%s is refused', async (name, content, message) => {
  await expect(evaluateFiles(file(name, content), OPTIONS)).rejects.toThrow(message);
});

test('ratings with their times are not taken for qrels', async () => {
  const judgments = file('u.data', '196\t242\t3\t881250949\n');
  await expectRefusal(() => evaluateFiles(path('run.csv'), { ...OPTIONS, judgments }), 'INVALID_FILE');
});

test('each of two runs has the values that it has alone', async () => {
  const metrics = ['ndcg@3', 'groupRecall@2', 'groupPrecision', 'meanAveragePrecision', 'mrr', 'groupAuc'];
  const value = fc.option(fc.nat(3), { freq: 3 });
  const holds = async (cells) => {
    const rows = [[1, 1, 1], ...cells].map((cell, at) => [at >> 2, `d${at & 3}`, cell]);
    const write = (name, side, line) =>
      file(
        name,
        rows.map(([query, item, cell]) => (cell[side] === null ? '' : line(query, item, cell[side]))).join(''),
      );
    const runs = ['first', 'second'].map((name, side) =>
      write(name, side, (q, d, score) => `${q} Q0 ${d} 1 ${score} x\n`),
    );
    const options = { judgments: write('both.qrels', 2, (q, d, grade) => `${q} 0 ${d} ${grade}\n`), metrics };
    const both = await compareFiles([], { ...options, baselineRun: runs[0], candidateRun: runs[1] });
    expectClose(both.baseline.metrics, (await evaluateFiles(runs[0], options)).metrics);
    expectClose(both.candidate.metrics, (await evaluateFiles(runs[1], options)).metrics);
  };
  const cells = fc.array(fc.tuple(value, value, value), { maxLength: 24, size: 'max' });
  await fc.assert(fc.asyncProperty(cells, holds), { seed: 20, numRuns: 25 });
});

test('two runs may differ in their forms, and take only per-group metrics', async () => {
  const line = 'compare --baseline-run run.json --candidate-run ranks.tsv --judgments beir.tsv --by query';
  const { differences, slices } = await json(`${line} --metrics mrr`);
  expect([differences.mrr, slices.length]).toEqual([0, 2]);
  const runs = { ...OPTIONS, baselineRun: path('a.run'), candidateRun: path('ranks.tsv') };
  for (const options of [
    { metrics: ['rocAuc'] },
    { where: ['rank<2'] },
    { judgments: undefined },
    { candidateRun: undefined },
    { candidateRun: path('a.run') },
  ])
    await expectRefusal(() => compareFiles([], { ...runs, ...options }), 'INVALID_OPTION');
});

test("groupAuc passes over the rival's items that pad a run", async () => {
  const padded = { query: [1, 1, 1, 1], label: [1, 0, 0, 0], score: [1, 2, -Infinity, -Infinity] };
  const options = { task: 'ranking', label: 'label', group: 'query', metrics: ['groupAuc'] };
  expect((await evaluate(padded, options)).metrics.groupAuc).toBe(0);
});
test('rank names a column where 1 is the top', async () => {
  const table = { query: [1, 1, 1], label: [0, 1, 0], place: [3, 2, 1], p: [0.1, 0.5, 0.9] };
  const options = { label: 'label', group: 'query', metrics: ['mrr'] };
  expect((await evaluate(table, { ...options, rank: 'place' })).metrics.mrr).toBe(0.5);
  await expectRefusal(() => evaluate(table, { ...options, rank: 'p' }), 'INVALID_SCORE');
  await expectRefusal(() => evaluate(table, { ...options, rank: 'place', score: 'p' }), 'INVALID_OPTION');
  await expectRefusal(() => evaluate(table, { ...options, rank: 'place', metrics: ['logLoss'] }), 'INVALID_OPTION');
});

test('a metric that needs no grades may be asked beside judgments', async () => {
  expect((await evaluateFiles(path('run.csv'), { ...OPTIONS, metrics: ['meanScore'] })).metrics.meanScore).toBe(0.5);
});

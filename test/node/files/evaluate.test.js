import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { evaluate, evaluateFiles, RanksumError } from '../../../dist/index.js';
import { nearly } from '../../cli/command.js';
import { fileOf, fixture, folderOf } from '../io/reading.js';
import { predictions, rowsOf, toArrow, toCsv, toJsonLines } from './rows.js';

const failureOf = (...request) =>
  evaluateFiles(...request).then(
    () => Promise.reject(new Error('the input was accepted')),
    (error) => error,
  );

/** Plain columns have no names. */
const withoutNames = ({ columns: _, ...report }) => report;

describe('input that is large enough for the pool', () => {
  const table = predictions(120_000);
  const csv = toCsv(table);
  const columns = { labels: table.label, scores: table.score, groups: table.user, by: { place: table.place } };
  const options = { group: 'user', by: ['place'], threads: 2 };
  const inMemory = evaluate(columns);
  const file = fileOf(csv);

  test.each([
    ['CSV', () => file],
    ['gzipped CSV', () => fileOf(gzipSync(csv, { level: 1 }), 'data.csv.gz')],
    ['JSON Lines', () => fileOf(toJsonLines(table), 'data.jsonl')],
    [
      'a folder of mixed formats',
      () =>
        folderOf({
          _SUCCESS: '',
          'part-0.csv': '',
          'part-1.arrow': toArrow(rowsOf(table, 0, 20_000)),
          'part-2.csv': toCsv(rowsOf(table, 20_000, 110_000)),
          'part-3.json': toJsonLines(rowsOf(table, 110_000)),
        }),
    ],
  ])('%s gives the report of the same rows in memory', async (_, pathOf) => {
    const [report, expected] = [await evaluateFiles([pathOf()], options), await inMemory];
    expect(withoutNames(report)).toEqual(nearly(expected));
    expect(report.metrics.rocAuc).toBe(expected.metrics.rocAuc);
  });

  test('so do one thread, a spill, weights and a sketch', async () => {
    const tempDir = folderOf({});
    const spilled = await evaluateFiles(file, { weight: 'weight', memoryLimit: 2 ** 20, tempDir });
    expect(withoutNames(spilled)).toEqual(
      nearly(await evaluate({ labels: table.label, scores: table.score, weights: table.weight })),
    );
    expect(readdirSync(tempDir)).toEqual([]);
    const sketch = { mode: 'sketch', sketchBins: 512 };
    expect(withoutNames(await evaluateFiles(file, { ...options, ...sketch }))).toEqual(
      nearly(await evaluate(columns, sketch)),
    );
  });

  const line = csv.split('\n').length;
  test.each([
    ['1,oops,0,1,1,DE', { code: 'INVALID_SCORE', column: 'score' }],
    ['-1,0.5,0,1,1,DE', { code: 'INVALID_LABEL', column: 'label' }],
    ['1,0.5,0,-1,1,DE', { code: 'INVALID_WEIGHT', column: 'weight' }],
    ['1,0.5', { code: 'INVALID_FILE' }],
    ['1,0.5,0,1,1,"DE', { code: 'INVALID_FILE' }],
  ])('the last row %s is an error at its line', async (row, place) => {
    const file = fileOf(`${csv}${row}\n`);
    const error = await failureOf([file], { weight: 'weight', threads: 2 });
    expect(error).toBeInstanceOf(RanksumError);
    expect(error).toMatchObject({ ...place, file, line });
  });

  test.each([1, 2])('of two faults, %d threads report the first', async (threads) => {
    const file = fileOf(`${csv.replace('\n', '\n1,oops,0,1,1,DE\n')}1,0.5,0,1,1,"DE\n`);
    expect(await failureOf([file], { threads })).toMatchObject({ code: 'INVALID_SCORE', line: 2 });
  });

  test('progress rises to the end, and an abort ends the job', async () => {
    const seen = [];
    await evaluateFiles([file], { threads: 2, onProgress: (progress) => seen.push(progress) });
    const fractions = seen.map(({ fraction }) => fraction);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(seen[0].rows).toBeLessThan(120_000);
    expect(seen.at(-1)).toEqual({ rows: 120_000, fraction: 1 });

    const controller = new AbortController();
    const aborted = { threads: 2, signal: controller.signal, onProgress: () => controller.abort() };
    expect(await failureOf([file], aborted)).toMatchObject({ name: 'AbortError' });
  });
});

test("every writer's file gives one report", async () => {
  const names = ['pandas.csv', 'pandas.parquet', 'pandas.feather', 'polars.parquet', 'polars.arrow', 'duckdb.json'];
  const [first, ...others] = await Promise.all(
    [...names, 'spark-parquet'].map((name) => evaluateFiles([fixture(name)])),
  );
  for (const report of others) expect(report).toEqual(nearly(first));
});

describe('multiclass', () => {
  const LISTS = '{"label":0,"score":[0.7,0.2,0.1]}\n{"label":2,"score":[0.5,0.1,0.4]}\n';
  const metrics = { accuracy: 0.5, logLoss: expect.closeTo(-Math.log(0.7 * 0.4) / 2, 12) };

  test('a list column gives the number of classes, past empty shards and missing rows', async () => {
    const folder = folderOf({ 'a.csv': 'label,score\n\n', 'b.jsonl': `{"label":1,"score":null}\n${LISTS}` });
    const report = await evaluateFiles([folder], { task: 'multiclass', missing: 'drop' });
    expect(report).toMatchObject({ rows: 2, droppedRows: 1, metrics });
  });

  test('a list of another length is an error, and so is a plain number', async () => {
    const ragged = fileOf(`${LISTS}{"label":1,"score":[0.5,0.5]}\n`, 'data.jsonl');
    expect(await failureOf([ragged], { task: 'multiclass' })).toMatchObject({ code: 'INVALID_SCORE', line: 3 });
    expect((await failureOf([fileOf('label,score\n1,0.5\n')], { task: 'multiclass' })).message).toMatch(/classes/);
  });

  test('columns of scores name their classes', async () => {
    const file = fileOf('label,cat,dog,fox\ncat,0.7,0.2,0.1\nfox,0.5,0.1,0.4\n');
    expect(await evaluateFiles([file], { score: ['cat', 'dog', 'fox'] })).toMatchObject({ metrics });
  });
});

test('ranking reads grades by query', async () => {
  const file = fileOf('query,label,score\na,0,3\nb,1,9\na,2,1\nb,0,-inf\n');
  const { metrics } = await evaluateFiles([file], { task: 'ranking', group: 'query' });
  expect(metrics).toMatchObject({ mrr: 0.75, 'ndcg@10': expect.closeTo((1 + 1 / Math.log2(3)) / 2, 12) });
});

test('the label NA is missing where labels are numbers, and a class where they are names', async () => {
  const numbers = fileOf('label,score\n1,0.9\nNA,0.95\n0,0.1\n');
  expect(await failureOf([numbers])).toMatchObject({ code: 'INVALID_LABEL', line: 3 });
  expect(await evaluateFiles([numbers], { missing: 'drop' })).toMatchObject({ droppedRows: 1, metrics: { rocAuc: 1 } });
  const names = fileOf('label,score\nEU,0.9\nNA,0.1\n');
  expect(await evaluateFiles([names], { missing: 'drop', positive: 'EU' })).toMatchObject({ rows: 2, droppedRows: 0 });
});

test('a third label is found in the file that brings it', async () => {
  const files = ['1', '0', '-1'].map((label) => fileOf(`label,score\n${label},0.5\n`));
  expect(await failureOf(files)).toMatchObject({ code: 'INVALID_LABEL', file: files[2], line: 2 });
});

test('a file without rows, or of another format than the one given, is named', async () => {
  const file = fileOf('label,score\n');
  expect(await failureOf([file])).toMatchObject({ code: 'EMPTY_INPUT', file });
  expect((await failureOf([fixture('pandas.parquet')], { format: 'csv' })).message).toMatch(/is parquet, not csv/);
});

test.each([[[]], [undefined], [['a.csv'], null], [['a.csv'], { lable: 'y' }], [['a.csv'], { by: [1] }]])(
  'refuses the arguments %j %j',
  async (...request) => expect(await failureOf(...request)).toMatchObject({ code: 'INVALID_OPTION' }),
);

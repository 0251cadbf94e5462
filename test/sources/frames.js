// DuckDB's results and polars' frames give what the same rows give in a file.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as core from '../../dist/core.js';
import { compare, compareFiles, Evaluator, evaluate, evaluateFiles, explain, explainFiles } from '../../dist/index.js';
import { fromRoot } from '../cli/command.js';
import { install } from './packages.js';

const { folder, require } = install('@duckdb/node-api@2.0.0-r.1', 'nodejs-polars@0.26');
const pl = require('nodejs-polars');
const connection = await (await require('@duckdb/node-api').DuckDBInstance.create()).connect();

/** More than one frame of chunks, and no whole number of chunks. */
const ROWS = 70_001;
const KEYS = {
  flag: 'i % 2 = 0',
  tiny: '(i % 3 - 1)::TINYINT',
  big: '9007199254740992 + i % 3',
  unsigned: '18446744073709551615::UBIGINT - (i % 3)::UBIGINT',
  single: '(i % 3 / 10)::FLOAT',
  narrow: '(i % 3 / 2 - 0.5)::DECIMAL(9, 2)',
  wide: '(i % 3 / 2 - 0.5)::DECIMAL(30, 3)',
  day: "DATE '1969-12-31' + (i % 3)::INTEGER",
  clock: "TIME '01:02:03' + to_microseconds(i % 3)",
  stamp: "TIMESTAMP '2024-05-01 23:00:00' + to_microseconds(i % 3)",
  millis: "(TIMESTAMP '2024-05-01' + to_milliseconds(i % 3))::TIMESTAMP_MS",
  nanos: "('2024-05-01 00:00:00.00000000' || i % 3)::TIMESTAMP_NS",
  instant: "(TIMESTAMP '2024-05-01 23:00:00' + to_microseconds(i % 3) || '+00')::TIMESTAMPTZ",
  text: "['é', '', 'a text of more than twelve bytes'][i % 3 + 1]",
  kind: "['a', 'b', 'c'][i % 3 + 1]::ENUM('c', 'b', 'a')",
  bytes: "('k' || i % 3)::BLOB",
  tags: "[[], ['a'], ['a', 'b']][i % 3 + 1]",
  ids: '[9007199254740992 + i % 3]',
};
const keyColumns = Object.entries(KEYS).map(([name, value]) => `CASE WHEN i % 7 > 0 THEN ${value} END AS "${name}"`);
await connection.run(`CREATE TABLE rows AS SELECT
  hash(i) % 100 < p * 100 AS label, p::FLOAT AS score, p, p::DECIMAL(4, 2) AS fixed, p::DECIMAL(38, 20) AS long,
  CASE WHEN i % 11 > 0 THEN p END AS gaps, i % 2 AS height, [1 - p, p]::FLOAT[] AS pair,
  CASE WHEN i % 13 > 0 THEN { 'Click': p::FLOAT, 'on': DATE '2024-01-01' + (i % 2)::INTEGER } END AS preds,
  ${keyColumns} FROM (SELECT i, (i * 37 % 99 + 1) / 100 AS p FROM range(${ROWS}) AS numbers(i))`);
const file = join(folder, 'rows.parquet');
await connection.run(`COPY rows TO '${file}'`);

const ALL = 'FROM rows';
const TABLES = {
  'a materialized result': () => connection.run(ALL),
  'a streaming result': () => connection.stream(ALL),
  'a reader': () => connection.runAndReadAll(ALL),
  'a reader that has begun': () => connection.streamAndReadUntil(ALL, 3000),
  'a frame': () => pl.readParquet(file),
  'frames in turn': () => [pl.readParquet(file).slice(0, 999), pl.readParquet(file).slice(999, ROWS)],
};
const JOBS = {
  'keys of every type': { by: Object.keys(KEYS), timeZone: 'Asia/Tokyo' },
  'a threshold in single precision': { threshold: 0.7 },
  'narrow decimals': { score: 'fixed', weight: 'height' },
  'wide decimals': { score: 'long', group: 'big', missing: 'drop' },
  nulls: { score: 'gaps', missing: 'drop' },
  'lists of scores': { task: 'multiclass', label: 'height', score: 'pair' },
  'a place in a list': { score: 'pair[1]', threshold: 0.7 },
  structs: { score: 'preds.Click', by: 'preds.on', missing: 'drop', threshold: 0.7 },
  filters: { where: ['day>=1970-01-01', 'single<=0.1'], by: 'instant', cut: { instant: 'day' } },
};

/** Sums differ in their last bits with the size of the batches. */
const rounded = (result) =>
  JSON.parse(JSON.stringify(result, (_, value) => (typeof value === 'number' ? value.toPrecision(10) : value)));
async function expectSame(found, expected) {
  expect(rounded(await found)).toEqual(rounded(await expected));
}

describe.each(Object.entries(TABLES))('%s', (_, open) => {
  test.each(Object.entries(JOBS))('%s', async (_, options) => {
    await expectSame(evaluate(await open(), options), evaluateFiles(file, options));
  });

  test('is compared and explained, and the core takes it', async () => {
    const models = { baseline: 'score', candidate: 'fixed' };
    await expectSame(compare(await open(), models), compareFiles(file, models));
    await expectSame(explain(await open(), { search: 'kind' }), explainFiles(file, { search: 'kind' }));
    expect((await core.evaluate(await open())).rows).toBe(ROWS);
  });

  test.each([
    [{ require: ['rocAuc is good'] }, { option: 'require' }],
    [{ score: 'absent' }, { column: 'absent' }],
    [{ score: 'preds.absent', missing: 'drop' }, { column: 'preds.absent' }],
    [{ score: 'gaps' }, { column: 'gaps', row: 0 }],
    [{ signal: AbortSignal.abort() }, { name: 'AbortError' }],
  ])('leaves the connection free after failing with %j', async (options, error) => {
    await expect(evaluate(await open(), options)).rejects.toMatchObject(error);
    expect((await connection.runAndReadAll('SELECT 1')).getRows()).toEqual([[1]]);
  });
});

test('an abort in the middle of a stream leaves the connection free', async () => {
  const endless = await connection.stream('SELECT i % 2 AS label, i AS score FROM range(1000000000) AS numbers(i)');
  const job = evaluate(endless, { metrics: ['rocAuc'], signal: AbortSignal.timeout(50) });
  await expect(job).rejects.toMatchObject({ name: 'TimeoutError' });
  expect((await connection.runAndReadAll('SELECT 1')).getRows()).toEqual([[1]]);
});

test('an evaluator takes what is all there, as often as it is given', async () => {
  for (const name of ['a materialized result', 'a reader', 'a frame']) {
    const table = await TABLES[name]();
    expect(new Evaluator().update(table).update(table).compute().rows).toBe(2 * ROWS);
  }
});

test("DuckDB's own types", async () => {
  const query = `SELECT label, score, [1 - p, p]::FLOAT[2] AS fixed, MAP { 'a': p } AS map, height::HUGEINT AS huge,
    ('00000000-0000-0000-0000-00000000000' || height)::UUID AS id, ('{"a":' || p || '}')::JSON AS json FROM rows`;
  const own = join(folder, 'own.parquet');
  await connection.run(`COPY (${query}) TO '${own}'`);
  for (const score of ['fixed[1]', 'map.a', 'json.a']) {
    const options = { score, by: ['id', 'huge'] };
    await expectSame(evaluate(await connection.stream(query), options), evaluateFiles(own, options));
  }
});

test('a type that cannot be read is refused only where the job names it', async () => {
  const result = await connection.run('SELECT label, score, INTERVAL 1 DAY AS span FROM rows');
  expect((await evaluate(result)).rows).toBe(ROWS);
  await expect(evaluate(result, { by: 'span' })).rejects.toThrow(/INTERVAL cannot be read.*span/);
});

test('a query that fails late, or has no rows, gives no report', async () => {
  const late = "SELECT i % 2 AS label, if(i = 900000, error('late'), i) AS score FROM range(1000000) AS numbers(i)";
  await expect(connection.stream(late).then((result) => evaluate(result, { metrics: ['rocAuc'] }))).rejects.toThrow(
    'late',
  );
  await expect(evaluate(await connection.stream(`${ALL} LIMIT 0`))).rejects.toMatchObject({ code: 'EMPTY_INPUT' });
});

test("polars' categories, enums and arrays, and a frame that is still lazy", async () => {
  const frame = pl.readParquet(file);
  const options = { by: 'kind' };
  await expectSame(
    evaluate(frame.withColumns(pl.col('kind').cast(pl.Categorical)), options),
    evaluateFiles(file, options),
  );
  const fixture = fromRoot('test/sources/enums.ipc');
  const nested = { score: 'pair[1]', by: ['kind', 'kinds', 'record.kind'], missing: 'drop' };
  await expectSame(evaluate(pl.readIPC(fixture), nested), evaluateFiles(fixture, { ...nested, format: 'arrow' }));
  await expect(evaluate(frame.lazy())).rejects.toThrow('collect');
});

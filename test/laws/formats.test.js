// Every metric gives the same report from every format and every way in, on keys, times, nulls and f32 values that the
// writers spell in different ways.
import { readFileSync } from 'node:fs';
import { Float32, Float64, tableFromArrays, tableFromIPC, tableToIPC, vectorFromArray } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { fromRoot } from '../cli/command.js';
import { expectClose } from '../naive/assertions.js';
import { fileOf, folderOf } from '../node/io/reading.js';
import { metricsOf } from './subjects.js';

const fixture = (name) => fromRoot(`test/fixtures/awkward/${name}`);
const FILES = ['pandas.csv', 'polars.csv', 'polars.jsonl', 'pandas.parquet', 'polars.parquet', 'pandas.feather'];

const table = tableFromIPC(readFileSync(fixture('pandas.feather')));
const column = (name) => table.getChild(name);
const ids = fileOf(`id\n${column('id').toArray().toReversed().join('\n')}\n`, 'ids.csv');

/** Rows as a database's driver gives them: times as dates, and the rest as numbers or text. */
const rows = readFileSync(fixture('polars.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map((row) => ({ ...row, time: row.time && new Date(row.time) }));

const CLASS_SCORES = ['p0', 'p1', 'p2'];
const TASKS = {
  binary: { label: 'clicked', score: 'p', group: 'user', threshold: 0.7 },
  ranking: { label: 'grade', score: 'p', group: 'user' },
  regression: { label: 'seconds', score: 'p' },
  multiclass: { label: 'grade', score: CLASS_SCORES, classes: 3 },
  multilabel: { label: ['is0', 'is1', 'is2'], score: CLASS_SCORES, classes: 3 },
};
const BY = ['user', 'version', 'price', 'time', 'local', 'day', 'clock', 'clicked'];

/** A table's job as one on plain columns. `read` gives a column by its name. */
function asPlain({ label, score, group, by, where, ...options }, read) {
  const matrix = (names, Kind) =>
    Kind.from({ length: 3 * table.numRows }, (_, at) => Array.from(read(names[at % 3]))[Math.floor(at / 3)]);
  const columns = {
    labels: Array.isArray(label) ? matrix(label, Array) : read(label),
    scores: Array.isArray(score) ? matrix(score, Float32Array) : read(score),
    groups: group && read(group),
    by: Object.fromEntries(by.map((name) => [name, read(name)])),
  };
  return [columns, { ...options, where }];
}

const WAYS = [
  ...FILES.map((name) => [name, (options) => evaluateFiles(fixture(name), options)]),
  ...FILES.map((name) => [
    `${name} joined`,
    (options) => evaluateFiles(ids, { ...options, join: { all: fixture(name) }, on: 'id' }),
  ]),
  ['rows', (options) => evaluate(rows, options)],
  ['an Arrow table', (options) => evaluate(table, options)],
  ['an evaluator', (options) => new Evaluator(options).update(rows.slice(0, 30)).update(table.slice(30)).compute()],
  ['plain arrays', (options) => evaluate(...asPlain(options, (name) => rows.map((row) => row[name])))],
  ['plain vectors', (options) => evaluate(...asPlain(options, column))],
];

const numbersIn = ({ by, rows, droppedRows, filteredRows, metrics, slices = [] }) => ({
  by,
  rows,
  droppedRows,
  filteredRows,
  metrics,
  slices: slices.map(numbersIn),
});

/** Holds every way to the first one's report, and gives that. */
async function expectOneReport(given) {
  // Text has no f32 of its own.
  const options = { scoreType: 'f32', missing: 'drop', ...given };
  const expected = numbersIn(await WAYS[0][1](options));
  for (const [way, run] of WAYS.slice(1)) expectClose(numbersIn(await run(options)), expected, way);
  return expected;
}

const valuesOf = ({ slices }, name) => slices.filter(({ by }) => name in by).map(({ by }) => by[name]);

test.each(Object.keys(TASKS))('every %s metric is the same in every format', async (task) => {
  const report = await expectOneReport({ task, ...TASKS[task], metrics: metricsOf(task), by: ['version'] });
  expect(Object.values(report.metrics).filter(Number.isFinite).length).toBeGreaterThan(metricsOf(task).length / 2);
});

describe('every format gives the same', () => {
  const job = { label: 'clicked', score: 'p', metrics: ['rocAuc'], by: BY };

  test('slices', async () => {
    const report = await expectOneReport(job);
    expect(valuesOf(report, 'user')).toEqual(['7', '8', '9', '10', '12345678', '8000000000000000', null]);
    expect(valuesOf(report, 'version')).toEqual(['007', '1', '1.10', '12e3', 'NA', 'café', 'true', null]);
    expect(valuesOf(report, 'price')).toEqual(['0.00001', '0.1', '0.7', '2', null]);
    expect(valuesOf(report, 'clock')).toEqual(['00:00:00', '09:30:00', '23:59:59.25', null]);
    expect(valuesOf(report, 'time')).toContain('2026-10-25T00:00:00.001');
  });

  test('slices in another zone, where one hour comes twice', async () => {
    const report = await expectOneReport({ ...job, timeZone: 'Europe/Berlin' });
    expect(valuesOf(report, 'time')).toEqual(
      expect.arrayContaining(['2026-10-25T02:30:00', '2026-10-25T02:30:00+01:00']),
    );
    expect(valuesOf(report, 'day')).toEqual(['1969-12-31', '2026-10-25', '2026-10-26', null]);
  });

  test.each([
    ['hour', undefined, '2026-10-24T21:00'],
    ['day', 'Asia/Tokyo', '2026-10-25'],
    ['week', 'America/Los_Angeles', '2026-10-19'],
    ['month', 'Europe/Berlin', '2026-10'],
  ])('cuts by %s in the zone %s', async (span, timeZone, first) => {
    const cut = { time: span, local: span, day: span, price: [0.1, 0.7] };
    expect(valuesOf(await expectOneReport({ ...job, by: Object.keys(cut), cut, timeZone }), 'time')[0]).toBe(first);
  });

  test.each([
    [['price>=0.7', 'user!=7'], (row) => row.price >= 0.7 && row.user !== null && row.user !== 7],
    [['version=1,NA,café'], (row) => ['1', '1.0', 'True', 'NA', 'café'].includes(row.version?.normalize())],
    [['version="1.10",007'], (row) => ['1.10', '007'].includes(row.version)],
    [['time>2026-10-25 01:00 +01:00', 'clicked=true'], (row) => row.time > Date.UTC(2026, 9, 25) && row.clicked],
    [['local<25.10.2026 01:00', 'day=25 Oct 2026'], (row) => row.local < '2026-10-25 01' && row.day === '2026-10-25'],
    [['clock>9:30'], (row) => row.clock > '1'],
  ])('rows for %j', async (where, meets) => {
    const { rows: kept, droppedRows } = await expectOneReport({ ...job, where });
    expect(kept + droppedRows).toBe(rows.filter(meets).length);
  });
});

test.each(['periods.parquet', 'periods.feather'])("pandas' periods in %s slice as they do in its CSV", async (name) => {
  const by = readFileSync(fixture('periods.csv'), 'utf8').split('\n')[0].split(',').slice(2);
  const [own, text] = await Promise.all([name, 'periods.csv'].map((file) => evaluateFiles(fixture(file), { by })));
  expect(own.slices).toEqual(text.slices);
  expect(valuesOf(own, 'Q-MAR')).toEqual(['1970Q3', '2026Q4', '2027Q3', null]);
});

test('a joined folder of f32 and f64 files keeps the width of each', async () => {
  const part = (first, Type) => {
    const own = tableFromArrays({ id: Int32Array.of(first, first + 1), label: Int32Array.of(1, 1) });
    return tableToIPC(
      own.assign(new own.constructor({ score: vectorFromArray([0.7, 0.69999999], new Type()) })),
      'file',
    );
  };
  const folder = folderOf({
    'parts/a.arrow': part(0, Float32),
    'parts/b.arrow': part(2, Float64),
    'ids.csv': 'id\n3\n0\n2\n1\n',
  });
  const options = { metrics: ['recall'], threshold: 0.7, cut: { score: [0.7] }, by: 'score' };
  const direct = await evaluateFiles(`${folder}/parts`, options);
  expect(direct.metrics.recall).toBe(0.75);
  const joined = await evaluateFiles(`${folder}/ids.csv`, { ...options, join: { parts: `${folder}/parts` }, on: 'id' });
  expectClose(numbersIn(joined), numbersIn(direct));
});

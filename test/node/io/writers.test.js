import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { plainKeys } from '../../../dist/columns/keys.js';
import { columnsOf, errorOf, fileOf, fixture, read } from './reading.js';

const COLUMNS = 'score label clicked:label clicked:slice user:group city:slice price:slice day:slice time:slice';
const ROWS = [
  [0.75, '1', '1', 'true', '-9223372036854775807', null, '1e-7', null, '1969-12-31T23:59:59'],
  [0.5, '0', '0', 'false', '7', '007', null, '2024-02-29', null],
  [
    0.125,
    '1',
    '1',
    'true',
    '9007199254740993',
    'say "hi", then\nleave \\',
    '1',
    '2024-01-31',
    '2024-01-31T12:30:05.25',
  ],
  [1e-5, '0', '0', 'false', '9007199254740992', 'München', '0.1', '1969-12-31', '2024-01-31'],
];

const WITHOUT_LISTS = ['polars.csv', 'spark-csv'];
const PARQUET = [
  'pandas.parquet',
  'polars.parquet',
  'duckdb.parquet',
  'pyarrow-v2-gzip.parquet',
  'pyarrow-lz4.parquet',
];
const ARROW = ['pandas.feather', 'polars.arrow', 'polars-lz4.arrow', 'polars-sink-zstd.arrow'];
const ARROW_STREAMS = ['polars.arrows', 'pyarrow.arrows'];
const TEXT = ['pandas.csv', 'duckdb.csv', 'pandas.jsonl', 'polars.jsonl', 'duckdb.json'];
const BINARY = [...PARQUET, ...ARROW, ...ARROW_STREAMS];
const WITH_LISTS = [...TEXT, ...BINARY, 'pandas.tsv.gz', 'duckdb-hive', 'spark-json', 'spark-parquet'];

const byScore = (columns) => columns[0].map((_, row) => columns.map((column) => column[row])).sort(([a], [b]) => b - a);

describe('the same table from every writer', () => {
  test.each([...WITH_LISTS, ...WITHOUT_LISTS])('%s gives the same values and keys', async (name) => {
    const { columns, bytes, totalBytes } = await read(fixture(name), COLUMNS);
    expect(byScore(columns)).toEqual(ROWS);
    expect(bytes).toBe(totalBytes);
  });

  test.each([...TEXT, ...BINARY])('%s is known by its content, also in a gzip stream', async (name) => {
    const content = readFileSync(fixture(name));
    expect(byScore(await columnsOf(fileOf(content, 'unnamed'), COLUMNS))).toEqual(ROWS);
    expect(byScore(await columnsOf(fileOf(gzipSync(content), 'unnamed'), COLUMNS))).toEqual(ROWS);
  });

  test.each(WITH_LISTS)('%s gives a list column as a matrix', async (name) => {
    const [scores, matrix] = await columnsOf(fixture(name), 'score probabilities:score:3');
    expect(Object.fromEntries(scores.map((score, row) => [score, matrix.slice(3 * row, 3 * row + 3)]))).toEqual({
      0.125: [0.25, 0.75, 0],
      0.00001: [1, 0, 0],
      0.75: [0, 0.5, 0.5],
      0.5: [0, 0, 1],
    });
  });

  test.each(WITH_LISTS)('%s names what is wrong with a request', async (name) => {
    const path = fixture(name);
    const list = await errorOf(path, 'probabilities:score', { keepMissing: true });
    expect(list).toMatchObject({ code: 'INVALID_SCORE', column: 'probabilities' });
    expect(list.message).toContain("set task 'multiclass'");
    expect((await errorOf(path, 'probabilities:score:2')).message).toMatch(/list of 2 numbers.*found 3/);
    expect((await errorOf(path, 'score:score:3')).message).toContain('found one number');
    const unknown = await errorOf(path, 'label country:slice');
    expect(unknown).toMatchObject({ code: 'INVALID_FILE', column: 'country' });
    expect(unknown.message).toContain('"label", "score"');
  });
});

describe('binary files', () => {
  test.each(BINARY)('%s places a null by its row in the file', async (name) => {
    const file = fixture(name);
    expect(await errorOf(file, 'price:weight')).toMatchObject({
      code: 'INVALID_WEIGHT',
      file,
      row: 3,
      column: 'price',
    });
    expect(await errorOf(file, 'city:group')).toMatchObject({ code: 'INVALID_LABEL', row: 2 });
    expect(await columnsOf(file, 'price:weight', { keepMissing: true })).toEqual([[1, 0.1, 1e-7, NaN]]);
  });

  test.each(['pandas.parquet', 'polars.arrow', 'pyarrow.arrows'])('%s is refused wherever it is cut', async (name) => {
    const content = readFileSync(fixture(name));
    for (let length = content.length - 1; length >= 0; length -= length > content.length - 24 ? 1 : 97) {
      const file = fileOf(content.subarray(0, length), name);
      expect(await errorOf(file), `${length} bytes`).toMatchObject({ code: 'INVALID_FILE', file });
    }
  });

  describe.each(['types.parquet', 'types.feather'])('%s', (name) => {
    test.each([
      ['single:slice', ['0.1', '0.7']],
      ['half:score', [0.5, 1.5]],
      ['unsigned:group', ['18446744073709551615', '18446744073709551614']],
      ['long_id:group', ['1000000000000000000000000000001', '-1000000000000000000000000000000']],
      ['money:target', [0.3, -12.05]],
      ['hash:group', ['0xff01', '0xfe01']],
      ['nanos:slice', ['1970-01-01T00:00:00.000000001', '1970-01-01T00:00:00.000000002']],
      ['clock:slice', ['00:00:00', '13:05:01.0005']],
      ['gap:score', [0.5, NaN]],
      ['gaps:score:2', [0.5, NaN, NaN, NaN]],
      ['nothing:slice', [null, null]],
    ])('reads %s exactly', async (column, values) => {
      expect(await columnsOf(fixture(name), column, { keepMissing: true })).toEqual([values]);
    });

    test('keeps single precision', async () => {
      const { batches } = await read(fixture(name), 'single:score singles:score:2');
      expect(batches[0].columns.map(plainKeys)).toEqual([
        Float32Array.of(0.1, 0.7),
        Float32Array.of(0.1, 0.9, 0.7, 0.3),
      ]);
    });

    test('refuses a null inside a list', async () => {
      expect(await errorOf(fixture(name), 'gaps:score:2')).toMatchObject({ code: 'INVALID_SCORE', row: 0 });
    });
  });

  test.each(['pages.parquet', 'pages-required.parquet'])('%s keeps its columns in step', async (name) => {
    const expected = {
      'bit:label': (row) => String(row % 2),
      'signed:label': (row) => String((row % 7) - 3),
      'signed:target': (row) => (row % 7) - 3,
      'wide:group': (row) => String(2 ** 32 + (row % 5)),
      'wide:weight': (row) => 2 ** 32 + (row % 5),
      'unsigned:group': (row) => String(2 ** 32 - 1 - (row % 3)),
      'constant:slice': () => '300',
      'double:score': (row) => row / 8,
      'single:score': (row) => (row % 9) / 4,
      'flag:slice': (row) => String(row % 3 === 0),
      'text:slice': (row) => (row % 250 === 249 ? null : `t${row % 11}`),
    };
    expect(await columnsOf(fixture(name), Object.keys(expected).join(' '))).toEqual(
      Object.values(expected).map((valueAt) => Array.from({ length: 600 }, (_, row) => valueAt(row))),
    );
    expect(await errorOf(fixture(name), 'bit:label text:group')).toMatchObject({ row: 249, column: 'text' });
  });

  test('a Parquet file without rows is an empty shard', async () => {
    expect((await read(fixture('empty.parquet'))).batches).toEqual([]);
  });

  test('an Arrow dictionary may grow and be replaced', async () => {
    expect(await columnsOf(fixture('dictionaries.arrows'), 'city:slice')).toEqual([['a', 'b', 'c', 'a', 'z']]);
  });

  test('Arrow streams may follow one another', async () => {
    const both = Buffer.concat(ARROW_STREAMS.map((name) => readFileSync(fixture(name))));
    expect(await columnsOf(fileOf(both, 'both.arrows'), 'label')).toEqual([[...'10101010']]);
  });
});

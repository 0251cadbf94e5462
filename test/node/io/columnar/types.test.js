import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { floatPrecision } from '../../../../dist/columns/vector.js';
import { columnsOf, errorOf, fileOf, fixture, read } from '../reading.js';

const withNulls = async (name, column) => (await columnsOf(fixture(name), column, { keepMissing: true }))[0];

describe.each(['nested.parquet', 'nested.arrow', 'nested-polars.parquet'])('paths in %s', (name) => {
  const cases = [
    ['preds.click:score', [0.125, NaN, NaN, 0.75]],
    ['PREDS.model:slice', ['a', 'b', null, null]],
    ['preds["v1.2"]:group', ['1', '2', null, '4']],
    ['preds.view:score', [1, 2, 3, 4]],
    ['list[0]:score', [0.25, 0.5, NaN, NaN]],
    ['list[1]:score', [0.75, NaN, NaN, NaN]],
    ['items[1].id:label', ['8', '9', null, null]],
    ['items[1].p[1]:score', [1, NaN, NaN, NaN]],
    ['dense[1]:score', [0.25, 0.5, 0.75, 1]],
    ['dense:score:2', [0.75, 0.25, 0.5, 0.5, 0.25, 0.75, 0, 1]],
    ['mixed[1]:score', [0.25, 0, NaN, 0.5]],
    ...(name.includes('polars')
      ? []
      : [
          ['map.b:score', [1, 0.25, NaN, NaN]],
          ['halves[1]:score', [0.75, NaN, NaN, NaN]],
        ]),
  ];

  test.each(cases)('%s is read', async (column, values) => expect(await withNulls(name, column)).toEqual(values));

  test('all are read together', async () => {
    const columns = cases.map(([column]) => column).join(' ');
    expect(await columnsOf(fixture(name), columns, { keepMissing: true })).toEqual(cases.map(([, values]) => values));
  });

  test.each([
    ['preds.clack', /"preds" has the fields "click", "model", "v1.2"/],
    ['preds.click.x', /"click" holds single values/],
    ['list.x', /"list" is a list, whose items go by \[0\]/],
  ])('%s is no column', async (column, message) => {
    const error = await errorOf(fixture(name), `${column}:slice`);
    expect(error).toMatchObject({ code: 'INVALID_FILE', column, file: fixture(name) });
    expect(error.message).toMatch(message);
  });

  test('a struct is refused with the paths that can be read', async () => {
    const { reason } = await errorOf(fixture(name), 'preds:score');
    expect(reason).toBe(`the score is a struct: read one of "preds.click", "preds.model", "preds['v1.2']"`);
    expect(await withNulls(name, "preds['v1.2']:score")).toEqual([1, 2, NaN, 4]);
  });

  test('a missing item is placed', async () => {
    const error = await errorOf(fixture(name), 'list[0]:score');
    expect(error).toMatchObject({ code: 'INVALID_SCORE', column: 'list[0]', row: 2, reason: 'the score is missing' });
  });
});

test("a path leads into Spark's own vectors", async () => {
  expect((await withNulls('spark-parquet', 'probabilities[1]:score')).sort()).toEqual([0, 0, 0.5, 0.75]);
});

test.each([
  ['types.parquet', 'single:score half:score'],
  ['types.feather', 'single:score half:score'],
  ['nested.parquet', 'list[0]:score halves[0]:score'],
  ['nested.arrow', 'list[0]:score halves[0]:score'],
])('%s says which columns are float16', async (name, columns) => {
  const { batches } = await read(fixture(name), columns, { keepMissing: true });
  expect(batches[0].columns.map(({ store }) => floatPrecision(store) === 2)).toEqual([false, true]);
});

test.each([
  ['unusual.arrow', 'score', [0.125, 0.25, 0.5, 0.75]],
  ['unusual.arrow', 'view:group', ['twelve bytes', 'thirteen byte', null, 'x'.repeat(300)]],
  ['unusual.arrow', 'dense:score', [1, 0.5, 2, NaN]],
  ['unusual.arrow', 'sparse:score', [1, 0.5, 2, NaN]],
  [
    'duckdb-types.parquet',
    'id:group',
    ['01234567-89ab-cdef-fedc-ba9876543210', null, '01234567-89ab-cdef-fedc-ba9876543211'],
  ],
  ['duckdb-types.parquet', 'variant.p:score', [0.25, 0.5, NaN]],
  ['duckdb-types.parquet', 'json.p[0]:score', [0.25, 0.5, NaN]],
])('%s gives %s beside columns that cannot be read', async (name, column, values) => {
  expect(await withNulls(name, column)).toEqual(values);
});

test.each([
  ['unusual.arrow', 'runs', /Arrow type RunEndEncoded/],
  ['unusual.arrow', 'spans', /Arrow type ListView/],
  ['duckdb-types.parquet', 'gap', /Parquet type of "gap"/],
])('%s refuses %s by its type', async (name, column, message) => {
  expect(await errorOf(fixture(name), `${column}:slice`)).toMatchObject({
    column,
    reason: expect.stringMatching(message),
  });
});

test.each([
  ['long:group', (row) => (row % 50 === 7 ? null : String((-3n) ** BigInt(row % 40)))],
  ['short:score', (row) => (-2) ** (row % 32)],
  ['split:score', (row) => row / 8],
  ['prefixed:group', (row) => (row % 50 === 9 ? null : `user-${Math.floor(row / 3)}`)],
  ['lengths:slice', (row) => 'x'.repeat(1 + (row % 40))],
  ['flag:slice', (row) => (row % 50 === 3 ? null : String(row % 3 === 0))],
])('the encoding of %s is undone', async (column, valueAt) => {
  expect(await withNulls('encodings.parquet', column)).toEqual(Array.from({ length: 300 }, (_, row) => valueAt(row)));
});

/** The fixture with one bit changed in the first score of 0.125. */
function withWrongScore(name) {
  const bytes = readFileSync(fixture(name));
  bytes[bytes.indexOf(Buffer.from([0xc0, 0x3f]))] ^= 1;
  return fileOf(bytes, name);
}

test('a page that fails its checksum is refused', async () => {
  expect(await withNulls('checksums.parquet', 'score')).toEqual([0.125, 0.75]);
  expect((await errorOf(withWrongScore('checksums.parquet'), 'score')).message).toMatch(/checksum/);
});

test('an LZ4 frame that fails its checksum is refused', async () => {
  expect((await errorOf(withWrongScore('polars-lz4.arrow'), 'score')).message).toMatch(/cannot be unpacked/);
});

test('big-endian Arrow is refused by name', async () => {
  // A schema message with no field, as 16-bit words: the root, the message's layout and table, and then the schema's.
  const message = [16, 0, 10, 12, 4, 6, 8, 0, 12, 0, 4, 1, 12, 0, 6, 8, 4, 0, 8, 0, 1, 0, 0, 0];
  const stream = Uint16Array.of(0xffff, 0xffff, 2 * message.length, 0, ...message);
  expect((await errorOf(fileOf(stream, 'big.arrows'))).message).toMatch(/big-endian/);
});

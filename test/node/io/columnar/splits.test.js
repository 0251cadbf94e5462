import { gzipSync } from 'node:zlib';
import { Dictionary, Int32, makeData, makeVector, Table, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import { planSplits, readSplit } from '../../../../dist/node/io/index.js';
import { errorOf, fileOf, optionsOf, valuesIn } from '../reading.js';
import { DICTIONARY, dataPage, dictionaryPage, hybrid, parquetFile, plain, repeatedRun } from './parquet-writer.js';

const LONG = 1_600_001;

/** The batches of each split. */
async function splitsOf(file, columns, more) {
  const options = optionsOf(columns, more);
  const splits = [];
  for await (const split of (await planSplits([file], options)).splits) {
    const batches = [];
    for await (const batch of readSplit(structuredClone(split), options)) batches.push(batch);
    splits.push(batches);
  }
  return splits;
}

const rowsOf = (splits) => splits.map((batches) => batches.reduce((sum, { rows }) => sum + rows, 0));

function firstWrongRow(splits, column, valueAt) {
  let first = 0;
  for (const { rows, columns, placeOf } of splits.flat()) {
    expect(placeOf(0).row).toBe(first);
    const values = valuesIn(columns[column]);
    for (let row = 0; row < rows; row++) if (values[row] !== valueAt(first + row)) return first + row;
    first += rows;
  }
  return undefined;
}

/** Pages whose value is the number of the thousand that a row is in, modulo 200. */
function thousands(rows, pageRows) {
  const pages = [
    dictionaryPage(
      'int32',
      Array.from({ length: 200 }, (_, entry) => entry),
    ),
  ];
  for (let start = 0; start < rows; start += pageRows) {
    const entries = Math.min(pageRows, rows - start);
    const runs = Array.from({ length: Math.ceil(entries / 1000) }, (_, run) =>
      repeatedRun((start / 1000 + run) % 200, 1000, 8),
    );
    pages.push(dataPage({ entries, encoding: DICTIONARY, values: Buffer.concat([Uint8Array.of(8), ...runs]) }));
  }
  return { pages };
}

test('a long row group is cut inside pages, in a file and in a stream', async () => {
  const columns = ['a', 'b'].map((name) => ({ name, type: 'int32' }));
  const bytes = parquetFile(columns, [{ rows: LONG, chunks: [thousands(LONG, 2e6), thousands(LONG, 30_000)] }]);
  for (const file of [fileOf(bytes, 'long.parquet'), fileOf(gzipSync(bytes), 'long.parquet.gz')]) {
    const splits = await splitsOf(file, 'a:label b:score');
    expect(rowsOf(splits)).toEqual([800_001, 800_000]);
    for (const column of [0, 1])
      expect(firstWrongRow(splits, column, (row) => Math.floor(row / 1000) % 200)).toBeUndefined();
  }
});

test('a long row group of lists is cut where a row goes on from one page to the next', async () => {
  // Row r is [2r, 2r + 1]. Each page has an odd number of entries, so every other one begins inside a row.
  const [pages, size] = [[], 100_001];
  const repetitions = [0, 1].map((first) =>
    hybrid(
      Array.from({ length: size }, (_, entry) => (first + entry) % 2),
      1,
    ),
  );
  for (let start = 0; start < 2 * LONG; start += size) {
    const values = new Float32Array(Math.min(size, 2 * LONG - start)).map((_, entry) => start + entry);
    pages.push(
      dataPage({
        entries: values.length,
        repetitions: repetitions[start % 2],
        definitions: repeatedRun(1, size, 1),
        values: new Uint8Array(values.buffer),
      }),
    );
  }
  const bytes = parquetFile(
    [{ name: 'p', type: 'float', repetition: 2 }],
    [{ rows: LONG, chunks: [{ pages, entries: 2 * LONG }] }],
  );
  const splits = await splitsOf(fileOf(bytes, 'lists.parquet'), 'p[1]:score');
  expect(rowsOf(splits)).toEqual([800_001, 800_000]);
  expect(firstWrongRow(splits, 0, (row) => 2 * row + 1)).toBeUndefined();
});

test('short row groups are joined into splits, and are a batch each', async () => {
  const groups = new Array(5).fill({ rows: 200_000, chunks: [thousands(200_000, 50_000)] });
  const splits = await splitsOf(
    fileOf(parquetFile([{ name: 'a', type: 'int32' }], groups), 'short.parquet'),
    'a:slice',
  );
  expect(splits.map((batches) => batches.map(({ rows }) => rows))).toEqual(
    [3, 2].map((count) => Array(count).fill(200_000)),
  );
  expect(firstWrongRow(splits, 0, (row) => Math.floor(row / 1000) % 200)).toBeUndefined();
});

test('a page that is too large for the limit is refused before it is unpacked', async () => {
  const page = dataPage({ entries: 1, values: plain('int32', new Array(1000).fill(0)), plainBytes: 1e8 });
  const ZSTD = 6;
  const file = fileOf(
    parquetFile([{ name: 'label', type: 'int32' }], [{ rows: 1, chunks: [{ pages: [page] }] }], ZSTD),
    'page.parquet',
  );
  const error = await errorOf(file, 'label', { memoryLimit: 2 ** 26 });
  expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', option: 'memoryLimit', file });
  // With the limit that it advises, the page is tried, and turns out to be no ZSTD.
  const advised = Number(/raise memoryLimit to (\d+) MB/.exec(error.message)[1]) * 2 ** 20;
  expect((await errorOf(file, 'label', { memoryLimit: advised })).message).toMatch(/cannot be unpacked/);
});

test.each(['file', 'gzip'])('a long Arrow batch in a %s is cut, and its dictionary is decoded once', async (kind) => {
  const ids = Array.from({ length: 9000 }, (_, entry) => `user-${entry}`);
  const user = makeData({
    type: new Dictionary(new Utf8(), new Int32()),
    length: LONG,
    data: new Int32Array(LONG).map((_, row) => row % ids.length),
    dictionary: vectorFromArray(ids, new Utf8()),
    nullCount: -1,
    nullBitmap: new Uint8Array(Math.ceil(LONG / 8)).fill(0b11110111),
  });
  const bytes = tableToIPC(new Table({ user: makeVector(user) }), kind === 'file' ? 'file' : 'stream');
  const file = fileOf(kind === 'gzip' ? gzipSync(bytes, { level: 1 }) : bytes, 'long');
  const splits = await splitsOf(file, 'user:slice user:group', { keepMissing: true });
  expect(rowsOf(splits)).toEqual([800_001, 800_000]);
  expect(firstWrongRow(splits, 0, (row) => (row % 8 === 3 ? null : ids[row % ids.length]))).toBeUndefined();
  expect(splits[0][0].columns[1].store === splits[1][0].columns[1].store).toBe(true);
});

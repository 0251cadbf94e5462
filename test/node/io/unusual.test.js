// Files of real writers that are easy to misread. test/fixtures/formats/generate.py writes them.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { columnsOf, errorOf, fileOf, fixture, read } from './reading.js';

test("Spark's LZ4 has several chunks in a long page", async () => {
  const [texts] = await columnsOf(fixture('spark-lz4.parquet'), 'text:group');
  expect(texts).toEqual(Array.from({ length: 4 }, (_, row) => 'x'.repeat(300_000) + (row % 2)));
});

test.each([
  ['polars.parquet', 'polars.parquet'],
  ['pandas.parquet', 'duckdb.parquet'],
  ['duckdb.parquet', 'empty.parquet'],
  ['pandas.feather', 'pandas.feather'],
  ['pandas.feather', 'polars.arrow'],
])('%s and %s end to end are refused, in a file and in a stream', async (...names) => {
  const bytes = Buffer.concat(names.map((name) => readFileSync(fixture(name))));
  for (const content of [bytes, gzipSync(bytes)])
    expect((await errorOf(fileOf(content, 'both'), 'score')).reason).toMatch(/several files end to end/);
});

const LONG_IDS = ['9007199254740993', '9007199254740992'];

test.each([
  ['duckdb-variants.parquet', 'variant.country:slice', ['DE', 'US']],
  ['duckdb-variants.parquet', 'variant.value:score', [0.7, 0.25]],
  ['duckdb-variants.parquet', 'variant.id:group', LONG_IDS],
  ['duckdb-variants.parquet', 'variant.long:group', LONG_IDS],
  ['duckdb-variants.parquet', 'json.id:group', LONG_IDS],
  ['duckdb-variants.parquet', 'json.p:slice', [null, null]],
  ['spark-variant.parquet', 'variant.value:score', [0.5]],
  ['spark-variant.parquet', 'variant.long:group', [LONG_IDS[0]]],
  ['spark-variant.parquet', 'variant.day:slice', ['2024-01-31']],
  ['spark-variant.parquet', 'variant.list:score:2', [0.25, 0.75]],
  ['polars-int128.arrow', 'score', [0.25, 0.5]],
  ['polars-int128.arrow', 'wide:group', [String(2n ** 100n), '-1']],
  ['extensions.arrow', 'id:slice', ['01234567-89ab-cdef-fedc-ba9876543210', null]],
  ['extensions.arrow', 'json.id:group', [LONG_IDS[0], '7']],
])('%s has %s', async (name, column, values) => {
  expect(await columnsOf(fixture(name), column)).toEqual([values]);
});

test.each([
  ['duckdb-variants.parquet', 'variant.single', 4],
  ['duckdb-variants.parquet', 'variant.value', 8],
  ['spark-variant.parquet', 'variant.single', 4],
  ['spark-variant.parquet', 'variant.list[1]', 4],
  ['spark-variant.parquet', 'variant.value', 8],
])('in %s, %s keeps its %d bytes', async (name, column, bytes) => {
  const { batches } = await read(fixture(name), `${column}:score`);
  expect(batches[0].columns[0].store.values.BYTES_PER_ELEMENT).toBe(bytes);
});

test('tags between commas are a list, even where they look like a decimal', async () => {
  const file = fileOf('label\tpredicted\n1,0\t1\n3, 2\t2|3\n', 'tags.tsv');
  const options = { task: 'multilabel', predicted: 'predicted', classes: 4, metrics: ['recall'], average: 'micro' };
  expect((await evaluateFiles(file, options)).metrics.recall).toBe(0.75);
});

test.each([
  ['a short row', 'label,mail,score\n1,private,.9\n0,private\n', 'data.csv'],
  ['a long row', 'label,mail,score\n1,private,.9\n0,private,.1,private\n', 'data.csv'],
  ['an open quote', 'label,mail,score\n1,"private,.9\n', 'data.csv'],
  ['no header', '1,private,.9\n0,other,.1\n', 'data.csv'],
  ['no header above words', 'cat,private,dog\ncat,other,cat\n', 'data.csv'],
  ['a broken line', '{"label":1,"score":1}\n{"mail":"private","label":1\n', 'data.jsonl'],
  ['a broken value', '{"label":1,"mail":{"private"},"score":x}\n', 'data.jsonl'],
  ['an item that is no row', '[{"label":1,"score":1},"private"]', 'data.json'],
])('the error for %s quotes no column that is not read', async (_, content, name) => {
  const { message, cause } = await errorOf(fileOf(content, name));
  expect(`${message} ${cause}`).not.toContain('private');
});

test('a second header does not pass for a row of two more classes', async () => {
  const file = fileOf('Label,guess\ncat,cat\ndog,cat\n'.repeat(2));
  await expect(evaluateFiles(file, { task: 'multiclass', predicted: 'guess' })).rejects.toThrow(
    /:4: the header comes again/,
  );
  const words = fileOf('label,guess\nlabel,label\nguess,guess\n');
  expect((await evaluateFiles(words, { task: 'multiclass', predicted: 'guess' })).metrics.accuracy).toBe(1);
});

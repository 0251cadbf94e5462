// Files of real writers that are easy to misread. test/fixtures/formats/generate.py writes them.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { columnsOf, errorOf, fileOf, fixture } from './reading.js';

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

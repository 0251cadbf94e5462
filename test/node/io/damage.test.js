import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RanksumError } from '../../../dist/index.js';
import { fileOf, fixture, read } from './reading.js';

// 0x7f in the top byte of a length asks for two billion items, and 0 in a row count would hide rows.
test.each([
  ['pandas.feather', 0x7f, 3, 4],
  ['polars.arrows', 0, 0, 8],
  ['duckdb.parquet', 0, 1000, 1],
])('%s with one byte set to %d is refused, or keeps its rows', async (name, value, first, stride) => {
  const whole = readFileSync(fixture(name));
  const file = fileOf(whole, name);
  let refused = 0;
  for (let at = first; at < whole.length; at += stride) {
    if (whole[at] === value) continue;
    writeFileSync(file, whole.with(at, value));
    const outcome = await read(file, 'label score').catch((error) => error);
    if (outcome instanceof RanksumError) refused++;
    else expect(outcome.columns[0], `byte ${at}`).toHaveLength(4);
  }
  expect(refused).toBeGreaterThan(10);
});

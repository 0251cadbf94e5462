// Reads fixtures with bytes changed. Run by hand for longer: node test/node/io/columnar/mutations.js SECONDS

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { plainKeys } from '../../../../dist/columns/keys.js';
import { RanksumError } from '../../../../dist/errors.js';
import { planSplits, readSplit } from '../../../../dist/node/io/index.js';

const TABLE = 'label:label score:score clicked:slice user:group city:slice time:slice probabilities[1]:score';
const NESTED = 'preds.model:slice items[1].p[0]:score map.b:score mixed[1]:score dense[0]:score halves[1]:score';
const TYPES =
  'half:score long_id:group money:target hash:group clock:slice gaps[0]:score singles[1]:score nothing:slice';

/** Each fixture, the columns to read, and its rows. */
export const SUBJECTS = [
  ...['pandas.parquet', 'polars.parquet', 'pyarrow-v2-gzip.parquet', 'pyarrow-lz4.parquet'].map((name) => [
    name,
    TABLE,
    4,
  ]),
  ...['pandas.feather', 'polars.arrow', 'polars-lz4.arrow', 'polars-sink-zstd.arrow', 'pyarrow.arrows'].map((name) => [
    name,
    TABLE,
    4,
  ]),
  ['nested.parquet', NESTED, 4],
  ['nested.arrow', NESTED, 4],
  ['types.parquet', TYPES, 2],
  ['types.feather', TYPES, 2],
  ['unusual.arrow', 'view:group dense:score sparse:score score:score', 4],
  ['duckdb-types.parquet', 'id:group variant.p:score json.p[0]:score', 3],
  ['encodings.parquet', 'long:group short:score split:score prefixed:group lengths:slice flag:slice', 300],
  ['pages.parquet', 'bit:label signed:slice wide:group double:score flag:slice text:group', 600],
];

async function countRows(file, columns) {
  const options = { columns, header: true, keepMissing: true, memoryLimit: 2 ** 26 };
  let rows = 0;
  for await (const split of (await planSplits([file], options)).splits) {
    for await (const batch of readSplit(split, options)) {
      if (batch.columns.some((column) => plainKeys(column).length !== batch.rows))
        throw new Error('the columns differ in length');
      rows += batch.rows;
    }
  }
  return rows;
}

/** Returns how many mutants were refused. Throws at one that traps, fails in another way, or gains or loses rows. */
export async function readMutants([name, names, rows], seed, count) {
  const whole = readFileSync(new URL(`../../../fixtures/formats/${name}`, import.meta.url));
  const columns = names.split(' ').map((column) => ({ name: column.split(':')[0], role: column.split(':')[1] }));
  const folder = mkdtempSync(join(tmpdir(), 'ranksum-mutants-'));
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  let refused = 0;
  try {
    for (let mutant = 0; mutant < count; mutant++) {
      const bytes = Buffer.from(whole);
      for (let changes = 1 + below(3); changes > 0; changes--) {
        const at = 8 + below(bytes.length - 16);
        bytes.fill([0, 0x7f, 0xff, below(256), bytes[at] ^ (1 << below(8))][below(5)], at, at + [1, 1, 1, 4][below(4)]);
      }
      writeFileSync(join(folder, name), bytes);
      const outcome = await countRows(join(folder, name), columns).catch((error) => error);
      const isRefused = outcome instanceof RanksumError && outcome.cause?.name !== 'RuntimeError';
      if (isRefused) refused++;
      // Nothing else counts an Arrow file's batches, so a footer that lists fewer of them reads as a shorter file.
      else if (!(outcome === rows || (outcome < rows && /\.(arrow|feather)$/.test(name)))) {
        throw new Error(`${name}, seed ${seed}, mutant ${mutant}: ${outcome}`, { cause: outcome });
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return refused;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const end = Date.now() + 1000 * Number(process.argv[2]);
  let [mutants, refused] = [0, 0];
  for (let seed = 100; Date.now() < end; seed++, mutants += 100)
    refused += await readMutants(SUBJECTS[seed % SUBJECTS.length], seed, 100);
  console.log(
    `${mutants} mutants, ${refused} refused, at most ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
  );
}

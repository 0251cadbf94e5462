// A join, a filter, a cut and trials each give the report of the rows joined, filtered, binned or expanded by hand.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluate, evaluateFiles } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { csvOf, expectSameNumbers, noteCounts } from '../run/tables.js';

const { path, run } = workspace();
const metrics = ['rocAuc', 'logLoss', 'f1', 'groupAuc'];
const COMMON = { group: 'user', metrics };

function file(name, rows, names) {
  writeFileSync(path(name), csvOf(rows, names));
  return path(name);
}

const ROW = fc.record({
  label: fc.integer({ min: 0, max: 1 }),
  score: fc.integer({ min: 1, max: 9 }).map((tenths) => tenths / 10),
  user: fc.constantFrom('a', 'b', 'c'),
  age: fc.option(fc.integer({ min: -5, max: 40 })),
  country: fc.option(fc.constantFrom('DE', 'FR', 'US')),
  misses: fc.integer({ min: 0, max: 3 }),
  hits: fc.integer({ min: 0, max: 3 }),
  order: fc.nat(),
});
/** Every law keeps this row, so that there always is a report. */
const FIRST = { label: 1, score: 0.5, user: 'a', age: 20, country: 'DE', misses: 1, hits: 1, order: 1 };
const rowsOf = (minLength) =>
  fc
    .array(ROW, { minLength, maxLength: minLength + 40 })
    .map((rows) => [FIRST, ...rows].map((row, index) => ({ ...row, id: 2n ** 62n + BigInt(index) })));

const RANGES = ['<-1', '[-1,9)', '[9,25)', '>=25'];
const isKept = ({ age, country }) => age !== null && age >= 10 && (country === 'DE' || country === 'FR');

/** Each gives its rows, its options and flags, and the rows and options that say the same by hand. */
const LAWS = {
  where: (rows) => ({
    rows: rows.map((row) => (isKept(row) ? row : { ...row, score: 'junk', label: 7, user: null })),
    options: { where: ['age>=10', 'country=DE,FR'], by: 'country' },
    flags: '--where age>=10 --where country=DE,FR --by country',
    byHand: [rows.filter(isKept), { by: 'country' }],
    check: (report) => expect(report.filteredRows).toBe(rows.filter((row) => !isKept(row)).length),
  }),
  cut: (rows) => ({
    rows,
    options: { cut: { age: [-1, 9, 25] }, by: 'age' },
    flags: '--cut age=-1,9,25 --by age',
    byHand: [
      rows.map((row) => ({
        ...row,
        age: row.age === null ? null : [-1, 9, 25].filter((edge) => row.age >= edge).length,
      })),
      { by: 'age' },
    ],
    rename: (slice) => ({ ...slice, by: { age: RANGES[slice.by.age] ?? null } }),
  }),
  trials: (rows) => ({
    rows: rows.map((row) => ({ ...row, label: row.hits, shown: row.hits + row.misses })),
    options: { trials: 'shown', by: 'country', unit: 'user' },
    flags: '--trials shown --by country --unit user',
    byHand: [
      rows.flatMap((row) =>
        Array.from({ length: row.hits + row.misses }, (_, at) => ({ ...row, label: Number(at < row.hits) })),
      ),
      { by: 'country', unit: 'user' },
    ],
  }),
  fill: (rows) => ({
    rows: rows.map((row) => ({ ...row, label: row.label || null })),
    options: { fill: { label: 0, country: 'none' }, by: 'country' },
    flags: '--fill label=0 --fill country=none --by country',
    byHand: [rows.map((row) => ({ ...row, country: row.country ?? 'none' })), { by: 'country' }],
  }),
  join(rows) {
    const clicks = rows.filter(({ label }) => label === 1).sort((a, b) => a.order - b.order);
    const truth = file('truth.csv', [...clicks, { id: 5, label: 1 }], ['id', 'label', 'country']);
    return {
      rows: rows.map(({ id, score, user }) => ({ id, score, user })),
      options: { join: { truth }, on: 'id', fill: { 'truth.label': 0 }, unusedLabels: 'ignore', by: 'country' },
      flags: '--join truth=truth.csv --on id --fill truth.label=0 --unused-labels ignore --by country',
      byHand: [rows.map((row) => ({ ...row, country: row.label ? row.country : null })), { by: 'country' }],
      check: (report) => expect(noteCounts(report).UNMATCHED_ROWS ?? 0).toBe(rows.length - clicks.length),
    };
  },
};

async function expectLaw({ byHand: [rows, options], rename = (slice) => slice, check }, ...reports) {
  const expected = await evaluate(rows, { label: 'label', ...COMMON, ...options });
  for (const report of reports) {
    expectSameNumbers(report, { ...expected, slices: expected.slices.map(rename) });
    check?.(report);
  }
}

describe.each(Object.entries(LAWS))('%s gives the report of the same done by hand', (name, lawOf) => {
  test('in a file and in a table', async () => {
    const holds = async (given) => {
      const law = lawOf(given);
      const reports = [await evaluateFiles(file('rows.csv', law.rows), { ...COMMON, ...law.options })];
      if (name !== 'join') reports.push(await evaluate(law.rows, { label: 'label', ...COMMON, ...law.options }));
      await expectLaw(law, ...reports);
    };
    await fc.assert(fc.asyncProperty(rowsOf(0), holds), { seed: 14, numRuns: 25 });
  });

  test('on the pool, and through partials', async () => {
    const law = lawOf(fc.sample(rowsOf(200), { seed: 14, numRuns: 1 })[0]);
    // The padding makes the files large enough for the pool.
    const padded = law.rows.map((row) => ({ ...row, padding: 'x'.repeat(2 ** 15) }));
    const shards = [file('a.csv', padded.slice(0, 90)), file('b.csv', padded.slice(90))];
    const flags = `--group user --metrics ${metrics} ${law.flags}`;
    await Promise.all(['a', 'b'].map((shard) => run(`partial ${shard}.csv ${flags} --output ${shard}.part`)));
    const pooled = await evaluateFiles(shards, { ...COMMON, ...law.options, threads: 2 });
    // JSON writes an undefined metric as null.
    const revive = (key, value) => (value === null && metrics.includes(key) ? NaN : value);
    const merged = JSON.parse((await run('merge a.part b.part --json')).stdout, revive);
    await expectLaw(law, pooled, merged);
  });
});

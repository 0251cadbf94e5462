import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as arrow from 'apache-arrow';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { check, checkFiles, compare, compareFiles, evaluate, evaluateFiles } from '../../../dist/index.js';
import { formsOf } from './forms.js';

const folder = mkdtempSync(join(tmpdir(), 'ranksum-tables-'));
afterAll(() => rmSync(folder, { recursive: true }));

function written(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** A result with its numbers to ten digits, since sums depend a little on the batches. */
const rounded = (result) =>
  JSON.parse(JSON.stringify(result, (_, value) => (typeof value === 'number' ? +value.toFixed(10) : value)));
const outcomeOf = (job) => job.then(rounded, ({ code, column, stack }) => ({ code: code ?? stack, column }));

const { Field, Float64, List, Struct, Utf8 } = arrow;
const TYPES = {
  Clicked: () => new arrow.Bool(),
  text: () => new Utf8(),
  preds: () => new Struct([new Field('click', new Float64(), true)]),
  probabilities: () => new List(new Field('item', new Float64(), true)),
  grade: () => new arrow.Int8(),
  user: () => new arrow.Int64(),
  country: () => new arrow.Dictionary(new Utf8(), new arrow.Int32()),
  day: () => new arrow.TimestampMillisecond(),
};

const often = (values) => fc.option(values, { freq: 12 });
const eighths = fc.integer({ min: 1, max: 7 }).map((count) => count / 8);
const ROWS = fc.array(
  fc.record({
    Clicked: often(fc.boolean()),
    text: often(eighths.map(String)),
    preds: often(fc.record({ click: often(eighths) })),
    probabilities: often(eighths.map((share) => [share / 2, share / 2, 1 - share])),
    grade: fc.nat(2),
    user: fc.bigInt(2n ** 60n, 2n ** 60n + 4n),
    country: often(fc.constantFrom('DE', 'FR', 'Österreich')),
    day: often(fc.nat(3).map((halves) => new Date(Date.UTC(2024, 0, 1, 12 * halves)))),
  }),
  { minLength: 4, maxLength: 40 },
);

const shared = { missing: 'drop', label: 'clicked' };
const JOBS = [
  [evaluate, evaluateFiles, { ...shared, score: 'text', group: 'user', by: ['country', 'day'] }],
  [evaluate, evaluateFiles, { ...shared, label: 'grade', task: 'regression', score: 'probabilities[2]' }],
  [evaluate, evaluateFiles, { ...shared, label: 'grade', task: 'multiclass', score: 'probabilities' }],
  [
    evaluate,
    evaluateFiles,
    { ...shared, score: 'preds.click', where: ['day>=2024-01-02', 'grade<2'], fill: { 'preds.click': 0.5 } },
  ],
  [compare, compareFiles, { ...shared, baseline: 'text', candidate: 'preds.click', weight: 'grade', unit: 'user' }],
  [check, checkFiles, { ...shared, targets: { click: { models: { a: 'text', b: 'probabilities[0]' } } } }],
];

test('a table in each form gives the result of the same rows in a file', async () => {
  const answered = new Set();
  const law = fc.asyncProperty(ROWS, fc.integer({ min: 3, max: 20 }), async (rows, size) => {
    const asText = (_, value) => (typeof value === 'bigint' ? String(value) : value);
    const path = written('rows.jsonl', rows.map((row) => JSON.stringify(row, asText)).join('\n'));
    for (const [ofTable, ofFiles, options] of JOBS) {
      const expected = await outcomeOf(ofFiles(path, { ...options, threads: 1 }));
      if (!expected.code) answered.add(options);
      for (const [form, make] of Object.entries(formsOf(rows, TYPES, size)))
        expect(await outcomeOf(ofTable(make(), options)), form).toEqual(expected);
    }
  });
  await fc.assert(law, { seed: 14, numRuns: 8 });
  expect(answered.size).toBe(JOBS.length);
}, 60_000);

const decimals = (values, scale) =>
  arrow.makeVector(
    arrow.makeData({
      type: new arrow.Decimal(scale, 20, 128),
      length: values.length,
      data: new Uint32Array(BigInt64Array.from(values.flatMap((value) => [value, value >> 63n])).buffer),
    }),
  );
const stored = (type, data) => arrow.makeVector(arrow.makeData({ type, length: data.length, data }));
const of = (type, ...values) => arrow.vectorFromArray([...values, null, values[0]].slice(-4), type);
const item = (type) => new Field('item', type, true);
const pairs = new Struct([new Field('key', new Utf8()), new Field('value', new Float64(), true)]);

test.each([
  ['float16', of(new arrow.Float16(), 0.7, 0.1), { score: 'x', threshold: 0.1 }],
  [
    'float16 without nulls',
    arrow.vectorFromArray([0.7, 0.1, 0.3, 0.1], new arrow.Float16()),
    { score: 'x', threshold: 0.1 },
  ],
  ['float32', of(new arrow.Float32(), 0.7, 0.1), { score: 'x', threshold: 0.7, by: 'x' }],
  ['decimals', decimals([150n, -25n, 5n, 150n], 2), { score: 'x', by: 'x' }],
  ['days', of(new arrow.DateDay(), new Date(0), new Date(-86_400_000)), { by: 'x' }],
  ['dates in milliseconds', of(new arrow.DateMillisecond(), new Date(0), new Date(86_400_000)), { by: 'x' }],
  [
    'nanoseconds',
    stored(new arrow.TimestampNanosecond(), BigInt64Array.of(2n ** 60n, 2n ** 60n + 1n, -1n, 0n)),
    { by: 'x' },
  ],
  ['times of day', of(new arrow.TimeSecond(), 1, 3600), { by: 'x' }],
  ['wide integers', of(new arrow.Uint64(), 2n ** 63n, 2n ** 63n + 1n), { by: 'x', group: 'x' }],
  ['large text', of(new arrow.LargeUtf8(), 'a', 'ü'), { by: 'x' }],
  ['views', of(new arrow.Utf8View(), 'short', 'longer than twelve bytes'), { by: 'x' }],
  ['bytes', of(new arrow.Binary(), Uint8Array.of(255, 1), Uint8Array.of(97)), { by: 'x' }],
  ['nothing but nulls', of(new arrow.Null(), null, null), { by: 'x' }],
  [
    'fixed lists',
    of(new arrow.FixedSizeList(2, item(new arrow.Float32())), [0.3, 0.7], [0.9, 0.1]),
    { score: 'x[1]', threshold: 0.7 },
  ],
  [
    'maps',
    of(new arrow.Map_(new Field('entries', pairs)), new Map([['a', 0.5]]), new Map([['a', 0.2]])),
    { score: 'x.a' },
  ],
])('an Arrow column of %s is read as in an Arrow file', async (_, x, own) => {
  const table = new arrow.Table({
    label: arrow.makeVector(Int32Array.of(1, 0, 0, 1)),
    score: arrow.makeVector(Float64Array.of(0.9, 0.2, 0.6, 0.5)),
    x,
  });
  const options = { label: 'label', missing: 'drop', ...own };
  const path = written('table.arrow', arrow.tableToIPC(table, 'file'));
  expect(await evaluate(table, options)).toEqual(await evaluateFiles(path, { ...options, threads: 1 }));
});

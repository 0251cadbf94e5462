import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { toCsv } from '../../dist/report.js';
import { decision, plan, planWithText, range, report, slice } from './reports.js';

const recordsOf = (result) => parse(toCsv(result), { columns: true });

test('a report has a line per value, with every digit and nothing for what is undefined', () => {
  const slices = [slice({ country: 'DE', app: null }, { metrics: { r2: NaN, mae: Infinity } })];
  expect(toCsv(report({ rows: 20, metrics: { r2: -0.1 - 0.2, mae: 1e-7 }, slices })).split('\n')).toEqual([
    'target,model,slice,rows,metric,value,low,high,baseline,difference,difference_low,difference_high,country,app',
    ',,,20,r2,-0.30000000000000004,,,,,,,,',
    ',,,20,mae,1e-7,,,,,,,,',
    ',,"country=DE, app is null",10,r2,,,,,,,,DE,',
    ',,"country=DE, app is null",10,mae,Infinity,,,,,,,DE,',
    '',
  ]);
});

test("in a plan, a comparison's value is the candidate's", () => {
  const records = recordsOf(plan({ click: { wide: decision() }, watch: { live: report() } }));
  expect(records.map(({ target, model }) => `${target} ${model}`)).toEqual([
    ...Array(4).fill('click wide'),
    ...Array(2).fill('watch live'),
  ]);
  const difference = 0.76 - 0.8;
  expect(Object.values(records[3]).slice(2)).toEqual(
    [
      'country=JP',
      1000,
      'rocAuc',
      0.76,
      0.76 - 0.04,
      0.76 + 0.04,
      0.8,
      difference,
      difference - 0.008,
      difference + 0.008,
      'JP',
    ].map(String),
  );
});

test.each([
  ['=1+1', "'=1+1"],
  ['+A1', "'+A1"],
  ['-A1', "'-A1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =A1', "' =A1"],
  ['\t=A1', "'\\u0009=A1"],
  ['a,"b"\nc', 'a,"b"\\u000ac'],
])('the name %j stays text', (text, written) => {
  const [, ofSlice] = recordsOf(planWithText(text));
  expect(ofSlice).toMatchObject({ target: written, model: written, slice: `${written}=${written.replace(/^'/, '')}` });
});

test('no line is lost between the pieces of a long CSV', () => {
  const keys = range(5000, String);
  const slices = keys.map((key) => slice({ key }, { metrics: { rocAuc: 0.5 } }));
  const [, ...records] = recordsOf(report({ metrics: { rocAuc: 0.5 }, slices }));
  expect(records.map((record) => record.slice)).toEqual(keys.map((key) => `key=${key}`));
});

test('a long key is kept whole', () => {
  const key = 'k'.repeat(500);
  expect(recordsOf(report({ slices: [slice({ key })] }))[2].slice).toBe(`key=${key}`);
});

test('each by column has a column of its own, under a name that no other has', () => {
  const slices = [{ Model: '-1' }, { by_model: '=A1', constructor: 'x' }].map((by) =>
    slice(by, { metrics: { r2: 0 } }),
  );
  const lines = parse(toCsv(report({ metrics: { r2: 0 }, slices })));
  expect(lines.map((fields) => fields.slice(12))).toEqual([
    ['by_Model', 'by_by_model', 'constructor'],
    ['', '', ''],
    ['-1', '', ''],
    ['', "'=A1", 'x'],
  ]);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatBounds } from '../../dist/render/format.js';
import { toJson } from '../../dist/render/json.js';
import { toTable } from '../../dist/render/table.js';
import { comparison, range, report, slice } from './reports.js';

const HOSTILE = 'a\x1b[2J\x9b\u202e\nb';
const OBEYED = /[^\P{Cc}\n]|\u202e/u;

describe('JSON', () => {
  test('writes an undefined value as null and an infinite one as text', () => {
    const thresholds = { recallAtFpr: Infinity, bestFBeta: -Infinity };
    expect(JSON.parse(toJson(report({ metrics: { rocAuc: NaN, pcoc: 0.1 + 0.2 }, thresholds })))).toMatchObject({
      metrics: { rocAuc: null, pcoc: 0.30000000000000004 },
      thresholds: { recallAtFpr: 'Infinity', bestFBeta: '-Infinity' },
    });
  });

  test("keeps users' text whole, and harmless to a terminal", () => {
    const json = toJson(report({ slices: [slice({ [HOSTILE]: HOSTILE })] }));
    expect(json).not.toMatch(OBEYED);
    expect(JSON.parse(json).slices[0].by).toEqual({ [HOSTILE]: HOSTILE });
  });
});

describe('the table', () => {
  test('shows every part of a report', () => {
    const oneClass = [{ code: 'ONE_CLASS', metric: 'rocAuc', message: 'one class' }];
    const full = report({
      droppedRows: 1,
      exact: false,
      metrics: { rocAuc: 0.75, logLoss: 0.00001234, bestFBeta: 0.5, ks: NaN, pcoc: NaN },
      bounds: { rocAuc: [0.7499999, 0.7500001] },
      thresholds: { bestFBeta: 0.123456789 },
      confusion: {
        classes: ['no', 'yes'],
        counts: [
          [1000, 2],
          [3, 4.5],
        ],
      },
      notes: ['ks', 'pcoc'].map((metric) => ({ code: 'NO_POSITIVES', metric, message: 'no positives' })),
    });
    expect(
      toTable({ ...full, passed: false, gates: [{ gate: 'ks>0', passed: false, value: NaN }] }),
    ).toMatchInlineSnapshot(`
      "FAILED: 1 of 1 gate did not hold
        ks>0 failed: the value is undefined.

      binary task, 1,234,567 rows, 1 row dropped for a missing value, sketch

      Gates
        gate      value  verdict
        ks>0  undefined  FAILED

      Metrics
        metric         value    threshold                bounds
        rocAuc      0.750000               [0.749999, 0.750001]
        logLoss     1.234e-5
        bestFBeta   0.500000  0.123456789
        ks         undefined
        pcoc       undefined
        The exact value is certain to lie within its bounds.

      Confusion matrix
        truth \\ predicted     no       yes
        no                 1,000         2
        yes                    3  4.500000

      Notes
        ks, pcoc: no positives
      "
    `);
    const slices = [
      slice({ country: '日本', app: null }, { metrics: { rocAuc: NaN, logLoss: 1 }, notes: oneClass }),
      slice({ country: 'DE', app: 'web' }, { metrics: { rocAuc: NaN, logLoss: 2 }, notes: oneClass }),
    ];
    expect(toTable(report({ slices }))).toMatchInlineSnapshot(`
      "binary task, 1,234,567 rows, exact

      Metrics
        metric      value
        rocAuc   0.750000
        logLoss  1.234e-5

      Notes
        country=日本, app is null (likewise 1 more slice): rocAuc: one class

      Slices
        slice                      rows     rocAuc   logLoss
        country=日本, app is null    10  undefined  1.000000
        country=DE, app=web          10  undefined  2.000000
      "
    `);
  });

  test('sets two models side by side, slice by slice', () => {
    const at = (day, rocAuc) => slice({ day }, { metrics: { rocAuc } });
    const baseline = report({ metrics: { rocAuc: 0.7 }, slices: [at('1', 0.6), at('2', 0.8)] });
    const candidate = report({ metrics: { rocAuc: 0.75 }, slices: [at('1', 0.9), at('2', 0.7)] });
    expect(toTable(comparison(baseline, candidate))).toMatchInlineSnapshot(`
      "binary task, 1,234,567 rows, exact; a difference is candidate - baseline

      Metrics
        metric  baseline  candidate  difference
        rocAuc  0.700000   0.750000   +0.050000

      Paired DeLong test of rocAuc
        difference                        +0.050000
        confidence interval  [+0.010000, +0.090000]
        z                                  2.500000
        p-value                            0.012400

      Slices
        slice  rows  model          rocAuc
        day=1    10  baseline     0.600000
                     candidate    0.900000
                     difference  +0.300000
        day=2    10  baseline     0.800000
                     candidate    0.700000
                     difference  -0.100000
      "
    `);
  });

  test("spells out control characters wherever users' text appears", () => {
    const notes = [{ code: 'X', message: HOSTILE }];
    const confusion = { classes: [HOSTILE], counts: [[1]] };
    const table = toTable(report({ notes, confusion, slices: [slice({ [HOSTILE]: HOSTILE }, { notes })] }));
    expect(table).not.toMatch(OBEYED);
    expect(table).not.toContain('\nb');
    expect(table).toContain('a\\u001b[2J\\u009b\\u202e\\u000ab');
  });

  test('keeps the largest classes of a large confusion matrix, and says so', () => {
    const confusion = { classes: range(30, (index) => `c${index}`), counts: range(30, (row) => range(30, () => row)) };
    const table = toTable(report({ confusion }));
    expect(table).toContain('Showing 20 of 30 classes');
    expect(table).toMatch(/predicted +c10 .* c29\n/);
  });

  test('printed bounds hold the true ones', () => {
    const share = fc.double({ min: -1, max: 1, noNaN: true });
    const nearDigit = fc.tuple(fc.integer({ min: -1e6, max: 1e6 }), share).map(([at, off]) => (at + off) / 1e6);
    const holds = (value) => {
      const [low, high] = JSON.parse(formatBounds([value, value]));
      return low <= value && value <= high && high - low < 1.5e-6;
    };
    fc.assert(fc.property(fc.oneof(share, nearDigit), holds), { seed: 1, numRuns: 2000 });
  });
});

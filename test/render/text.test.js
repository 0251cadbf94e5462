import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonPieces } from '../../dist/cli/json.js';
import { formatBounds } from '../../dist/render/format.js';
import { toText } from '../../dist/report.js';
import { comparison, decision, plan, planWithText, range, report, slice, TABLES } from './reports.js';

const toJson = (result) => [...jsonPieces(result)].join('');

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
      toText({ ...full, passed: false, gates: [{ gate: 'ks>0', passed: false, value: NaN }] }),
    ).toMatchInlineSnapshot(`
      "FAILED: the gate did not hold
        ks>0 failed: the value is undefined.

      binary task, 1,234,567 rows, 1 row dropped for a missing value, sketch

      Gates
        gate  verdict      value
        ks>0  FAILED   undefined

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
    expect(toText(report({ slices }))).toMatchInlineSnapshot(`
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
    expect(toText(comparison(baseline, candidate), { details: true })).toMatchInlineSnapshot(`
      "binary task, 1,234,567 rows, exact; a difference is candidate - baseline

      Metrics
        metric  baseline  candidate  difference
        rocAuc  0.700000   0.750000   +0.050000

      Paired DeLong test of rocAuc
        difference                        +0.050000
        confidence interval  [+0.010000, +0.090000]
        z                                  2.500000
        p-value                            0.012400

      rocAuc by slice, worst first
        slice  rows  baseline  candidate  difference
        day=2    10  0.800000   0.700000   -0.100000
        day=1    10  0.600000   0.900000   +0.300000
        For rocAuc, higher is better.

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

  test('leads with the verdict, names the models, and puts the worst slice first', () => {
    expect(toText(decision(), { details: true })).toMatchInlineSnapshot(`
      "FAILED: 1 of 2 gates did not hold
        rocAuc.high>=0 failed for country=JP (1 of 3 slices): the high end of the interval of wide - live is -0.0301.
        On all rows, wide is better than live in rocAuc.

      binary task, 1,234,567 rows, exact; a difference is wide - live

      Gates
        gate            verdict     value  slices
        rocAuc.low>0    passed   +0.00800
        rocAuc.high>=0  FAILED    -0.0301  2 of 3 held
        A gate on slices shows the worst of them, with intervals widened for their number.

      Metrics
        metric    live    wide  difference        95% interval
        rocAuc  0.7500  0.7600     +0.0100  [+0.0080, +0.0120]  better
        The intervals take the values of user as independent.

      rocAuc by slice, worst first
        slice        rows    live    wide  difference        95% interval
        country=JP  1,000  0.8000  0.7600     -0.0400  [-0.0480, -0.0320]  FAILED
        country=DE  1,000  0.7500  0.7510     +0.0010  [-0.0070, +0.0090]  unclear
        country=BR  1,000  0.7000  0.7300     +0.0300  [+0.0220, +0.0380]  better
        For rocAuc, higher is better.

      Slices
        slice        rows  model                rocAuc
        country=BR  1,000  live           0.700 ±0.040
                           wide           0.730 ±0.040
                           difference  +0.0300 ±0.0080
        country=DE  1,000  live           0.750 ±0.040
                           wide           0.751 ±0.040
                           difference  +0.0010 ±0.0080
        country=JP  1,000  live           0.800 ±0.040
                           wide           0.760 ±0.040
                           difference  -0.0400 ±0.0080
        ± gives the 95% interval.
      "
    `);
  });

  test("a gate on the candidate's own value ranks the slices by that value", () => {
    const gates = [{ gate: 'candidate.rocAuc>0.5', passed: true, value: 0.73, failures: [], judged: 3 }];
    expect(toText({ ...decision(), gates })).toMatch(
      /rocAuc of wide by slice, worst first\n.*\n +country=BR +1,000 +0\.730 /,
    );
  });

  test('sums up a plan before it shows each model', () => {
    const table = toText(plan({ click: { wide: decision() }, watch: { live: report() } }));
    expect(table.split('\n\n==')[0]).toMatchInlineSnapshot(`
      "FAILED: 1 of 2 gates did not hold
        target click, model wide: rocAuc.high>=0 failed for country=JP (1 of 3 slices): the high end of the interval of wide - live is -0.0301.

      2 targets, 2 models checked

      Models
        target  model  gates   baseline  metric     value  difference            interval
        click   wide   FAILED  live      rocAuc    0.7600     +0.0100  [+0.0080, +0.0120]  better
        watch   live                     rocAuc  0.750000
        Against a baseline, the interval is of the difference."
    `);
    expect(table.match(/^==.*/gm)).toEqual(['== target click, model wide ==', '== target watch, model live ==']);
  });

  test('leaves the table of all slices, and the sixth model of a plan, to the details', () => {
    expect(toText(decision())).toMatch(
      /higher is better\.\n\nAdd \{ details: true \} for every metric of every slice\.\n$/,
    );
    const many = report({ slices: range(21, (day) => slice({ day: String(day) })) });
    expect([toText(many), toText(many, { details: true })].map((text) => text.match(/day=/g).length)).toEqual([10, 31]);
    const models = plan({ click: { ...range(6, () => report()), last: decision() } });
    expect(toText(models).match(/(?<=^== .*)\w+(?= ==)/gm)).toEqual(['last', '0', '1', '2', '3']);
    expect(toText(models, { details: true }).match(/^==/gm)).toHaveLength(7);
  });

  test('a note that counts all rows is not repeated for their slices', () => {
    const clipped = (count) => [{ code: 'CLIPPED', metric: 'logLoss', count, message: `${count} clipped` }];
    const text = toText(report({ notes: clipped(13), slices: [slice({ app: 'web' }, { notes: clipped(2) })] }));
    expect(text.match(/\d+ clipped/g)).toEqual(['13 clipped']);
  });

  test('shows filtered rows, both scales of a threshold, and the tables that were asked for', () => {
    const metrics = { bestFBeta: 0.5 };
    const scales = { thresholds: { bestFBeta: -1.5 }, probabilityThresholds: { bestFBeta: 0.18242552380635635 } };
    const slices = [slice({ app: 'web' }, { metrics, ...scales, calibration: TABLES.calibration })];
    expect(toText(report({ filteredRows: 1500, metrics, ...scales, ...TABLES, slices }))).toMatchInlineSnapshot(`
      "binary task, 1,234,567 rows, 1,500 rows filtered out, exact

      Metrics
        metric        value  --score-threshold          --threshold
        bestFBeta  0.500000               -1.5  0.18242552380635635
        --score-threshold is on the scores as given, and --threshold on the probabilities made from them.

      Classes
        class  support  precision    recall        f1    rocAuc
        cat      1,200   0.500000  0.250000  0.333333  0.875000

      Thresholds
        threshold    tp  fp  fn  tn  precision    recall       fpr
        0.123456789   1   3   1   5   0.250000  0.500000  0.375000

      Gains
        share      gain      lift
        10%    0.350000  3.500000
        The gain is the share of the positives among that share of the highest scores.

      Calibration table
        probability  weight  positives  predicted   observed       pcoc
        0 to 0.5         10          2   0.250000   0.200000   1.250000
        0.5 to 1          0          0  undefined  undefined  undefined

      PCOC by slice and bin
        slice    0 to 0.5
        app=web  1.250000

      Slices
        slice    rows  bestFBeta  bestFBeta --score-threshold  bestFBeta --threshold
        app=web    10   0.500000                         -1.5    0.18242552380635635
      "
    `);
  });

  test("spells out control characters wherever users' text appears", () => {
    const notes = [{ code: 'X', message: HOSTILE }];
    const confusion = { classes: [HOSTILE], counts: [[1]] };
    const table = toText(report({ notes, confusion, slices: [slice({ [HOSTILE]: HOSTILE }, { notes })] }));
    expect(table).not.toMatch(OBEYED);
    expect(toText(planWithText(HOSTILE))).not.toMatch(OBEYED);
    expect(table).not.toContain('\nb');
    expect(table).toContain('a\\u001b[2J\\u009b\\u202e\\u000ab');
  });

  test('keeps the largest classes of a large confusion matrix, and says so', () => {
    const confusion = { classes: range(30, (index) => `c${index}`), counts: range(30, (row) => range(30, () => row)) };
    const table = toText(report({ confusion }));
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

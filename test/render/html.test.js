import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { toHtml } from '../../dist/report.js';
import {
  comparison,
  curves,
  decision,
  gated,
  hugeComparison,
  plan,
  planWithText,
  range,
  report,
  slice,
  sliced,
  TABLES,
} from './reports.js';

const pageOf = (result, title = 'predictions.csv') => parseHTML(toHtml(result, { title })).document;
const texts = (page, selector) => [...page.querySelectorAll(selector)].map((element) => element.textContent);
const chartTitles = (page) => [...page.querySelectorAll('svg.chart')].map((svg) => svg.getAttribute('aria-label'));
const confusion = {
  classes: ['0', '1'],
  counts: [
    [5, 1],
    [2, 3],
  ],
};

test('a binary report has its tables and four charts, and needs nothing else', () => {
  const page = pageOf(report({ confusion, curves: curves(500), slices: [slice({ country: 'DE' })] }));
  expect(texts(page, 'h2')).toEqual([
    'Metrics',
    'rocAuc by slice, worst first',
    'ROC curve',
    'Precision and recall',
    'Calibration',
    'Scores by class',
    'Confusion matrix',
    'Slices',
  ]);
  expect(texts(page, 'dd, td')).toEqual(expect.arrayContaining(['0.7500', '1.23e-5', '5']));
  expect(page.querySelectorAll('script, link, img, [src], [href]')).toHaveLength(0);
  expect(page.toString()).not.toMatch(/NaN|log scale/);
});

test('tiny scores and rare positives get log axes', () => {
  const labels = texts(pageOf(report({ curves: curves(500, 0.01, 0.00001) })), 'svg text');
  for (const axis of ['precision', 'mean prediction', 'observed rate', 'score']) {
    expect(labels).toContain(`${axis} (log scale)`);
  }
});

test('a comparison draws both models in one chart', () => {
  const page = pageOf(comparison(report({ curves: curves(50) }), report({ curves: curves(60) })));
  expect(chartTitles(page).slice(3)).toEqual(['Scores by class, baseline', 'Scores by class, candidate']);
  expect(texts(page.querySelector('svg.chart').parentNode, 'li')).toEqual(['baseline', 'candidate']);
});

test('regression shows its residuals', () => {
  const residuals = { residuals: [3, 0, -2], share: [0.25, 0.75, 1] };
  expect(chartTitles(pageOf(report({ task: 'regression', curves: { residuals } })))).toEqual(['Residuals']);
});

test('with one class, only what is defined is drawn', () => {
  const roc = { thresholds: [Infinity, 0.5, -Infinity], fpr: [0, 0.5, 1], tpr: [NaN, NaN, NaN] };
  const page = pageOf(report({ curves: { roc, precisionRecall: { thresholds: [], precision: [], recall: [] } } }));
  expect(chartTitles(page)).toEqual(['Scores by class']);
  expect(page.toString()).not.toContain('NaN');
});

test("users' text stays text", () => {
  const name = `"'></title><img src=x>&`;
  const notes = [{ code: 'X', message: name }];
  const byClass = [name, 'b'].map((each) => ({ class: each, ...curves(5) }));
  const hostile = report({
    notes,
    confusion: { ...confusion, classes: [name, 'b'] },
    curves: { byClass },
    slices: [slice({ [name]: name }, { notes })],
  });
  expect(toHtml(hostile, { title: name })).not.toContain('<img');
  const page = pageOf(hostile, name);
  for (const selector of ['h1', 'li', 'thead th', 'tbody th']) expect(texts(page, selector)).toContain(name);
  expect(toHtml(planWithText(name), { title: name })).not.toContain('<img');
});

test('a decision opens with its verdict and models, and marks each slice in words, worst first', () => {
  const page = pageOf(decision());
  expect(texts(page, 'h2')[0]).toBe('✕ FAILED: 1 of 2 gates did not hold');
  expect(texts(page, '.verdict li')[0]).toContain('country=JP');
  expect(texts(page, '.models')).toEqual(['wide against live']);
  expect(texts(page, '.forest tbody th')).toEqual(['country=JP', 'country=DE', 'country=BR']);
  expect(texts(page, '.forest .badge')).toEqual(['✕ FAILED', '○ unclear', '▲ better']);
});

test('the forest plot draws each interval to scale, about the line of no difference', () => {
  const drawn = [...pageOf(decision()).querySelectorAll('.forest tbody svg')].map((svg) => {
    const at = (selector, name) => Number.parseFloat(svg.querySelector(selector).getAttribute(name));
    const places = [at('.estimate line', 'x1'), at('circle', 'cx'), at('.estimate line', 'x2')];
    return places.map((place) => place - at('.reference', 'x1'));
  });
  const scale = drawn[0][1] / -0.04;
  expect(scale).toBeGreaterThan(0);
  const expected = [-0.04, 0.001, 0.03].flatMap((difference) => [difference - 0.008, difference, difference + 0.008]);
  expect(drawn.flat().map((place) => place / scale)).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test('a failed slice is shown, however many slices that were not judged look worse', () => {
  const values = Object.fromEntries(range(100, (index) => [`k${index}`, index / 200]));
  const failures = [{ by: { key: 'k99' }, value: 0.495 }];
  const result = gated(sliced('live', 0.7, 'key', values), {
    gate: 'rocAuc>0.5',
    passed: false,
    value: 0.495,
    failures,
  });
  expect(texts(pageOf(result), '.forest tbody th').slice(0, 2)).toEqual(['key=k99', 'key=k0']);
});

test('dates get a trend line, in the order of time and broken where a value is undefined', () => {
  const days = { '2026-03-05': 0.9, '2026-03-01': 0.6, '2026-03-02': 0.7, '2026-03-03': NaN, '2026-03-04': 0.8 };
  const page = pageOf(sliced('live', 0.7, 'day', days));
  expect(chartTitles(page)).toEqual(['rocAuc by day']);
  const lines = [...page.querySelectorAll('path.line')].map((path) => path.getAttribute('d').match(/\d+/g).map(Number));
  expect(lines).toHaveLength(2);
  for (const [x1, y1, x2, y2] of lines) expect([x2 > x1, y2 < y1]).toEqual([true, true]);
  expect(chartTitles(pageOf(sliced('live', 0.7, 'day', { ...days, other: 0.5 })))).toEqual([]);
});

test.each([
  [['2026-03-01T13:00', '2026-03-01T14:00', '2026-03-01T15:00'], '03-01 13:00'],
  [['2026-03-02', '2026-03-09', '2026-03-16'], '2026-03-02'],
  [['2026-01', '2026-02', '2026-03'], '2026-01'],
])('dates such as %j get a line for each value of a second column', (dates, tick) => {
  const at = (time, app, rocAuc) => slice({ app, time }, { metrics: { rocAuc } });
  const slices = dates.flatMap((time, day) => [at(time, 'ios', 0.6 + day / 10), at(time, 'web', 0.6 - day / 10)]);
  const one = report({ metrics: { rocAuc: 0.6 }, slices: [...slices, at(null, 'web', 0.5)] });
  const page = pageOf(one);
  expect(chartTitles(page)).toEqual(['rocAuc by time and app']);
  expect(texts(page, '.legend li')).toEqual(['app=ios', 'app=web']);
  expect(texts(page, '.axis text')).toContain(tick);
  const lines = [...page.querySelectorAll('path.line')].map((path) => path.getAttribute('d').match(/\d+/g).map(Number));
  expect(lines.map(([, first, , , , last]) => last < first)).toEqual([true, false]);
  expect(chartTitles(pageOf(comparison(one, one)))).toEqual(['Difference in rocAuc by time and app']);
});

test('a plan has one summary, and then each model, open where it failed', () => {
  const page = pageOf(plan({ watch: { live: report() }, click: { wide: decision() } }));
  expect(texts(page, 'h2').slice(0, 2)).toEqual(['✕ FAILED: 1 of 2 gates did not hold', 'Models']);
  expect(texts(page, '.entry > summary b')).toEqual(['click / wide', 'watch / live']);
  expect(texts(page, '.entry[open] > summary b')).toEqual(['click / wide']);
});

test('classes get their table and their calibration, and the other tables show too', () => {
  const byClass = ['cat', 'dog'].map((name) => ({ class: name, ...curves(5) }));
  const page = pageOf(report({ task: 'multilabel', ...TABLES, curves: { byClass } }));
  expect(chartTitles(page)).toEqual(['Cumulative gains', 'ROC curve', 'Precision and recall', 'Calibration']);
  expect(texts(page, 'h2').slice(-4)).toEqual(['Classes', 'Thresholds', 'Gains', 'Calibration table']);
});

test('any values can be drawn', () => {
  const property = fc.property(fc.array(fc.double(), { minLength: 3, maxLength: 5 }), (values) => {
    const days = Object.fromEntries(values.map((value, index) => [`2026-03-0${index + 1}`, value]));
    const residuals = values.filter((value) => !Number.isNaN(value)).sort((a, b) => b - a);
    const share = residuals.map((_, index) => (index + 1) / residuals.length);
    const result = { ...sliced('live', values[0], 'day', days), curves: { residuals: { residuals, share } } };
    expect(toHtml(result)).not.toMatch(/="[^"]*(NaN|Infinity)/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('the page stays under 1 MB at its worst, and says what it left out', () => {
  const html = toHtml(hugeComparison(), { title: '"'.repeat(1000) });
  expect(Buffer.byteLength(html)).toBeLessThan(1e6);
  const omissions = [
    '300 of 2,000 slices',
    '20 of 2,000 slices',
    '400 of 500 dates',
    '10 of 300 classes',
    '20 of 300 classes',
  ];
  for (const omission of [...omissions, '100 of 1,000 classes', 'of 300 lines', 'columns'])
    expect(html).toContain(omission);
});

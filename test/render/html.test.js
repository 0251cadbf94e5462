import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { toHtml } from '../../dist/render/html/page.js';
import { comparison, curves, range, report, slice } from './reports.js';

const pageOf = (result, title = 'predictions.csv') => parseHTML(toHtml(result, title)).document;
const texts = (page, selector) => [...page.querySelectorAll(selector)].map((element) => element.textContent);
const chartTitles = (page) => [...page.querySelectorAll('svg')].map((svg) => svg.getAttribute('aria-label'));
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
    'Confusion matrix',
    'ROC curve',
    'Precision and recall',
    'Calibration',
    'Scores by class',
    'Slices',
  ]);
  expect(texts(page, 'td')).toEqual(expect.arrayContaining(['0.7500', '1.23e-5', '5']));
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
  expect(texts(page.querySelector('svg').parentNode, 'li')).toEqual(['baseline', 'candidate']);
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
  expect(toHtml(hostile, name)).not.toContain('<img');
  const page = pageOf(hostile, name);
  for (const selector of ['h1', 'li', 'th', 'td']) expect(texts(page, selector)).toContain(name);
});

test('the page stays under 1 MB at its worst, and says what it left out', () => {
  const long = (index) => `${index}${'"'.repeat(1000)}`;
  const metrics = Object.fromEntries(range(1000, (index) => [`ndcg@${index + 1}`, 1e11]));
  const classes = range(300, long);
  const huge = report({
    metrics,
    notes: classes.map((message) => ({ code: 'X', message })),
    confusion: { classes, counts: range(300, () => range(300, () => 1e15)) },
    curves: { byClass: classes.map((name, index) => ({ class: name, ...curves(index < 10 ? 5999 : 2) })) },
    slices: range(2000, (index) => slice({ key: long(index) }, { metrics: {} })),
  });
  const gates = classes.map((_, index) => ({ gate: `ndcg@1>${index}`, passed: true, value: 1 }));
  const html = toHtml(comparison(huge, huge, { gates }), long(0));
  expect(Buffer.byteLength(html)).toBeLessThan(1e6);
  for (const omission of [
    '300 of 2,000 slices',
    '10 of 300 classes',
    '20 of 300 classes',
    'of 1,000 lines',
    'columns',
  ]) {
    expect(html).toContain(omission);
  }
});

import { expect, test } from 'vitest';
import { RowWindow } from '../../dist/kernel/sums/row-window.js';
import { TERMS } from '../../dist/state/terms.js';

const COUNT = 37;
const column = (Kind, length, valueAt) => Kind.from({ length }, (_, at) => valueAt(at));
const share = (at) => (((at * 37) % 101) + 1) / 103;
const scores = (width) => column(Float32Array, COUNT * width, share);
const flags = (width) => column(Uint8Array, COUNT * width, (at) => Number(at % 3 === 0));
const targets = (width) => column(Float64Array, COUNT * width, (at) => (at % 5) / 4);
const classes = (period) => column(Uint32Array, COUNT, (row) => row % period);

const BINARY = ['weight', 'positive', 'negative', 'probability', 'logLoss', 'clipped', 'brier', 'tp', 'fp', 'fn', 'tn'];
const ERRORS = ['absolute', 'squared', 'logSquared', 'relative', 'relativeWeight', 'zeroTargets', 'magnitude'];
const CLASSES = ['weight', 'logLoss', 'clipped', 'unnormalized'];
const CASES = {
  binary: [BINARY, { width: 1, scores: scores(1).with(3, 0), positives: flags(1), threshold: 0.5 }],
  logits: [BINARY, { width: 1, scores: scores(1), positives: flags(1), threshold: 0.6, logits: true }],
  soft: [BINARY, { width: 1, scores: scores(1), targets: targets(1), threshold: 0.3, trainSampleRate: 0.5 }],
  regression: [[...ERRORS, 'tooHigh', 'tooLow', 'deviance'], { width: 1, scores: scores(1), targets: targets(1) }],
  classes: [
    [...CLASSES, 'topHits', 'unknownPredictions'],
    { width: 3, scores: scores(3).with(0, 0), truth: classes(3), predicted: classes(4) },
  ],
  'soft classes': [CLASSES, { width: 3, scores: scores(3).with(1, 0), targets: targets(3) }],
  labels: [['weight', 'rightRows'], { width: 2, scores: scores(2), positives: flags(2), threshold: 0.5 }],
};

function open(rows) {
  const window = new RowWindow(rows);
  window.moveTo(0, COUNT);
  return window;
}

const run = (window, name) => TERMS[name].each(window, name === 'topHits' ? 2 : 1.3) ?? window.constant(0);

test('the cases hold every term', () => {
  expect(new Set(Object.values(CASES).flatMap(([names]) => names))).toEqual(new Set(Object.keys(TERMS)));
});

test.each(Object.entries(CASES))('any two steps can be combined: %s', (_, [names, rows]) => {
  const alone = (name) => {
    const window = open(rows);
    return [...window.view(run(window, name))];
  };
  for (const first of names) {
    for (const second of names) {
      const [a, b] = [alone(first), alone(second)];
      const window = open(rows);
      const total = window.total(window.product(run(window, first), run(window, second)), 0);
      const expected = a.reduce((sum, value, row) => sum + value * b[row], 0);
      expect(total, `${first} × ${second}`).toBeCloseTo(expected, 9);
    }
  }
});

test('errors times magnitudes is their product, row by row', () => {
  const window = new RowWindow({ width: 1, scores: Float64Array.of(7, 7), targets: Float64Array.of(5, -10) });
  window.moveTo(0, 2);
  expect(window.total(window.product(run(window, 'absolute'), run(window, 'magnitude')), 0)).toBe(2 * 5 + 17 * 10);
});

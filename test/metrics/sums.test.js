import { describe, test } from 'vitest';
import { filled, range, sum } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { dataset, fractionalWeights } from '../naive/datasets.js';
import { argmax, decisions } from '../naive/decisions.js';
import { exported } from '../naive/exported.js';
import { calibration, corrected, crossEntropy, losses, oneHot } from '../naive/probabilities.js';
import { seeded } from '../naive/random.js';
import { regression } from '../naive/regression.js';
import { largerSizes, shapedRows, smallSizes, variants } from '../naive/shapes.js';

/** Calls the function of each name in `expected`. */
function expectAll(expected, first, second, options) {
  for (const [name, value] of Object.entries(expected)) {
    expectClose(exported[name](first, second, options), value, `${first.length} rows: ${name}`);
  }
}

const corrections = [
  { trainSampleRate: 0.05 },
  { evalSampleRate: 0.25 },
  { logits: true },
  { logits: true, trainSampleRate: 0.3, evalSampleRate: 0.125 },
];

describe.each(variants.map((variant, turn) => [...variant, turn]))('%s', (_, Type, weighted, turn) => {
  const rowsOf = (shape, rows) => shapedRows(shape, rows, Type, weighted);
  const everySize = [...smallSizes, ...largerSizes(turn)];

  test.each(['uniform', 'heavy ties', 'saturated'])('losses of %s probabilities', (shape) => {
    for (const rows of everySize) {
      const { labels, scores, weights } = rowsOf(shape, rows);
      expectAll(losses(labels, scores, { weights }), labels, scores, { weights });
    }
  });

  test.each(corrections)('losses, calibration and decisions under %o', (correction) => {
    for (const rows of smallSizes) {
      const { labels, scores, weights } = rowsOf(correction.logits ? 'mixed signs' : 'heavy ties', rows);
      const options = { ...correction, weights };
      expectAll(losses(labels, scores, options), labels, scores, options);
      expectAll(calibration(labels, scores, options), labels, scores, options);
      const { probabilities, weights: masses } = corrected(labels, scores, options);
      const predicted = probabilities.map((probability) => probability >= 0.37);
      expectAll(decisions(labels, predicted, { weights: masses }), labels, scores, {
        ...options,
        threshold: 0.37,
        beta: 1,
      });
    }
  });

  test.each(['quantile', 'uniform'])('calibration in %s bins', (binning) => {
    for (const shape of ['uniform', 'heavy ties', 'all equal', 'saturated']) {
      for (const [at, rows] of smallSizes.entries()) {
        const { labels, scores, weights } = rowsOf(shape, rows);
        const options = { binning, bins: [1, 4, 10, 32][at % 4], weights };
        expectAll(calibration(labels, scores, options), labels, scores, options);
      }
    }
  });

  test('binary decisions from scores and from labels', () => {
    for (const rows of [...smallSizes, 4097, 65537]) {
      const { labels, scores, weights } = rowsOf('heavy ties', rows);
      const predicted = Uint8Array.from(scores, (score) => score >= 0.5);
      const expected = decisions(labels, predicted, { weights, beta: 0.5 });
      expectAll(expected, labels, scores, { weights, beta: 0.5, threshold: 0.5 });
      expectAll(expected, labels, predicted, { weights, beta: 0.5 });
    }
  });

  test.each(['macro', 'micro', 'weighted'])('%s averages over classes', (average) => {
    for (const rows of [63, 64, 65, 1025]) {
      const { labels, scores } = dataset('multiclass', rows).columns;
      const options = { average, beta: 2, weights: weighted ? fractionalWeights(rows) : undefined };
      const expected = decisions(labels, argmax(scores, 3), options);
      expectAll(expected, labels, argmax(scores, 3), options);
      expectAll(expected, labels, Type.from(scores), { ...options, classes: 3 });
    }
  });

  test.each([2, 3, 4, 5, 8, 17, 1000])('cross-entropy over %i classes', (classes) => {
    const random = seeded(classes);
    const shares = () => {
      const parts = filled(Float64Array, classes, (at) => (at === 1 || random.below(4) ? random.uniform() : 0));
      const total = sum(parts);
      return [...parts.map((part) => part / total)];
    };
    for (const rows of [1, 2, 7, 67]) {
      const [targets, probabilities] = [0, 1].map(() => Type.from(range(rows).flatMap(shares)));
      const labels = range(rows).map(() => random.below(classes));
      const weights = weighted ? fractionalWeights(rows) : undefined;
      for (const logits of [false, true]) {
        const scores = logits ? probabilities.map(() => 800 + 30 * random.normal()) : probabilities;
        const options = { classes, logits, weights };
        expectAll({ crossEntropy: crossEntropy(targets, scores, options) }, targets, scores, options);
        expectAll({ logLoss: crossEntropy(oneHot(labels, classes), scores, options) }, labels, scores, options);
      }
    }
  });

  test.each([
    ['across magnitudes', (random) => Math.exp(4 * random.normal()), (target, noise) => target * Math.exp(noise)],
    ['between -1 and 0', (random) => -0.9 * random.uniform(), (target, noise) => target / (1 + noise ** 2)],
    ['far from zero', (random) => 1e6 + 100 * random.normal(), (target, noise) => target + 30 * noise],
  ])('regression on targets %s', (title, targetOf, predict) => {
    for (const rows of everySize) {
      const random = seeded(rows);
      const targets = filled(Type, rows, () => targetOf(random));
      const predictions = targets.map((target) => predict(target, random.normal()));
      const weights = weighted ? Type.from(fractionalWeights(rows)) : undefined;
      const { rmsle, ...others } = regression(targets, predictions, weights);
      expectAll(others, targets, predictions, { weights });
      // Two logarithms near 14 that differ by 3e-5 leave ten digits, in the reference too.
      const digits = title === 'far from zero' ? 1e-9 : 1e-12;
      expectClose(exported.rmsle(targets, predictions, { weights }), rmsle, `${rows} rows: rmsle`, digits);
    }
  });
});

test('a million equal terms do not drift', () => {
  const rows = 2 ** 20 + 1;
  const [labels, scores] = [new Uint8Array(rows).fill(1), new Float64Array(rows).fill(0.9)];
  for (const weights of [undefined, new Float64Array(rows).fill(0.1)]) {
    const expected = { logLoss: -Math.log(0.9), pcoc: 0.9, brierScore: 0.01, mae: 0.1, expectedCalibrationError: 0.1 };
    expectAll(expected, labels, scores, { weights });
  }
});

import { expect, test } from 'vitest';
import { rocAuc } from '../../dist/index.js';
import { concordance, concordanceWithout } from '../../dist/kernel/order/concordance.js';
import { runNow } from '../../dist/work.js';
import { filled } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { shapedRows, shapes, variants } from '../naive/shapes.js';

const found = (...columns) => runNow(concordance(...columns));

function overPairs(targets, predictions, weights) {
  let [right, all] = [0, 0];
  for (let a = 0; a < targets.length; a++) {
    for (let b = 0; b < targets.length; b++) {
      if (targets[a] <= targets[b]) continue;
      const weight = weights ? weights[a] * weights[b] : 1;
      right += weight * (predictions[a] === predictions[b] ? 0.5 : Number(predictions[a] > predictions[b]));
      all += weight;
    }
  }
  return right / all;
}

test.each(variants)('the concordance of %s rows is the sum over pairs', (_, Type, weighted) => {
  for (const shape of Object.keys(shapes)) {
    for (const [rows, distinct] of [
      [2, 2],
      [40, 8],
      [40, 9],
      [130, 65],
      [200, 1e9],
    ]) {
      const { scores, weights } = shapedRows(shape, rows, Type, weighted);
      const other = filled(Type, rows, (row) => (row * 7919) % distinct);
      expectClose(found(other, scores, weights), overPairs(other, scores, weights), shape);
      expectClose(found(scores, other, weights), overPairs(scores, other, weights), shape);
    }
  }
});

test('on targets of 0 and 1 it is the very AUC, with either column as the target of many ranks', () => {
  const { labels, scores } = shapedRows('uniform', 70_000, Float64Array, false);
  const auc = rocAuc(labels, scores);
  expect(found(Float32Array.from(labels), scores)).toBe(auc);
  // The pairs of one class have equal predictions.
  const positives = labels.reduce((sum, label) => sum + label);
  const mixed = (positives * (70_000 - positives)) / ((70_000 * 69_999) / 2);
  expectClose(found(scores, Float32Array.from(labels)), mixed * auc + (1 - mixed) / 2);
});

test.each([0.1, 1e-200, 1e200])('many weights of %d change nothing', (weight) => {
  const { labels, scores } = shapedRows('three decimals', 200_000, Float32Array, false);
  const targets = scores.map((score, row) => Math.round(3 * score) + labels[row]);
  expectClose(found(targets, scores, new Float64Array(200_000).fill(weight)), found(targets, scores), 'share', 1e-14);
});

test('equal targets, or no rows, have no concordance', () => {
  expect(found(Float32Array.of(0, -0, 0), Float32Array.of(1, 2, 3))).toBeNaN();
  expect(found(new Float32Array(0), new Float32Array(0))).toBeNaN();
});

test.each([undefined, 1, 1e12])(
  'each leave-out is the sum over the other pairs, with one fold weighted %s',
  (heavy) => {
    for (const rows of [2, 3, 9, 150]) {
      const random = seeded(rows);
      const targets = filled(Float64Array, rows, () => random.below(12));
      const predictions = targets.map((target) => target + random.below(12));
      const folds = filled(Uint16Array, rows, () => random.below(5));
      const weights = heavy && filled(Float64Array, rows, (row) => random.uniform() * (folds[row] === 1 ? heavy : 1));
      const columns = [targets, predictions, weights];
      const without = filled(Array, 6, (fold) =>
        overPairs(...columns.map((column) => column?.filter((_, row) => folds[row] !== fold))),
      );
      expectClose(runNow(concordanceWithout(...columns, folds, 6)), { value: overPairs(...columns), without });
    }
  },
);

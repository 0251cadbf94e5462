import { expect, test } from 'vitest';
import { rocAuc } from '../../dist/index.js';
import { sortRows } from '../../dist/kernel/sort/sort.js';
import { Sweep } from '../../dist/sweep/sweep.js';
import { runNow } from '../../dist/work.js';
import { filled } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { ordering } from '../naive/order.js';
import { shapedRows, variants } from '../naive/shapes.js';

test.each(variants)('%s rows too many for one arena go to several, to the same AUC', (_, Type, weighted) => {
  const { labels, scores, weights } = shapedRows('mixed signs', 2 ** 21 + 3, Type, weighted);
  const rows = { scores, positives: labels, weights: weights?.map((weight) => weight + 1) };
  let [sweep, announced] = [];
  const begin = (totals) => {
    sweep = new Sweep({ queries: [], options: {}, weighted }, totals);
    announced = totals;
    return sweep.visit;
  };
  runNow(sortRows([rows], begin, 3 * 2 ** 20));
  expectClose(sweep.finish().auc, rocAuc(labels, scores, { weights: rows.weights }));
  expectClose(announced, sweep.range.end);
});

test('a plan whose sample misses most of the rows only costs pages', () => {
  const rows = 200_000;
  const sampled = new Set();
  const { labels, scores } = shapedRows('uniform', rows, Float64Array, false);
  const watched = new Proxy(scores, {
    get(target, key) {
      if (Number.isInteger(Number(key))) sampled.add(Number(key));
      return typeof target[key] === 'function' ? target[key].bind(target) : target[key];
    },
  });
  runNow(sortRows([{ scores: watched, positives: labels }], () => () => {}));
  expect(sampled.size).toBeGreaterThan(100);
  const misleading = filled(Float64Array, rows, (row) => (sampled.has(row) ? scores[row] : -scores[row]));
  expectClose(rocAuc(labels, misleading), ordering(labels, misleading).rocAuc());
});

test('a bucket too large to sort at once is merged from pieces', () => {
  const rows = 2 ** 22;
  const labels = filled(Uint8Array, rows, (row) => Number(row % 3 === 0));
  // The last rows are in the second piece. They tie with the first piece, or lie just above it.
  const scores = filled(Float64Array, rows, (row) =>
    row === 0 ? 1e-300 : 1 + (row < rows - 9 ? 0 : row % 2) * 2 ** -52,
  );
  expectClose(rocAuc(labels, scores), ordering(labels, scores).rocAuc());
});

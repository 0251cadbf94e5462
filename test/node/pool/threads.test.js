import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { openWorkers, paysToSort, startPool } from '../../../dist/node/pool/threads.js';

/** The fewest f32 rows, as a power of two, that go to the pool. */
function smallestOnPool(readsBins, options) {
  const rowsOf = (bits) => [{ scores: new Float32Array(2 ** bits) }];
  return 2 ** [21, 22, 23, 24, 25].find((bits) => paysToSort(rowsOf(bits), readsBins, options));
}

test('a caller who names the threads gets the pool at the documented sizes', () => {
  expect([false, true].map((readsBins) => smallestOnPool(readsBins, { threads: 2 }))).toEqual([2 ** 23, 2 ** 22]);
});

test('questions with folds stay on the calling thread, which finds their leave-outs', () => {
  const questions = { queries: [], options: {}, weighted: false, folds: 2 };
  const chunks = [{ scores: new Float32Array(2 ** 23) }];
  expect(openWorkers({ threads: 2 }).sweep(chunks, questions, () => {})).toBeUndefined();
});

test.skipIf(availableParallelism() === 1)(
  'by default, a running pool takes smaller sorts, but not for AUC alone',
  () => {
    const sizes = () => [false, true].map((readsBins) => smallestOnPool(readsBins, {}));
    expect(sizes()).toEqual([2 ** 25, 2 ** 24]);
    startPool({});
    expect(sizes()).toEqual([2 ** 25, 2 ** 22]);
  },
);

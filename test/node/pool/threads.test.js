import { truncateSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { openWorkers, paysToSort, startPool, warmPool } from '../../../dist/node/pool/threads.js';
import { groupSplits } from '../../../dist/node/scan/schedule.js';
import { workspace } from '../../cli/command.js';

const { path } = workspace({ 'large.csv': '' });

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

test.skipIf(availableParallelism() === 1)('workers that were started ahead read even a short input', async () => {
  const bytes = 2 ** 20;
  const splits = Array.from({ length: 16 }, () => ({ bytes, part: { format: 'csv', start: 0, stop: bytes } }));
  const hasTasks = async () => {
    for await (const { isTask } of groupSplits(splits, 16 * bytes, {}, () => 0)) if (isTask) return true;
    return false;
  };
  expect(await hasTasks()).toBe(false);
  truncateSync(path('large.csv'), 64 * bytes);
  warmPool([path('large.csv')], {});
  expect(await hasTasks()).toBe(true);
});

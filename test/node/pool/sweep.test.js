import { expect, test } from 'vitest';
import { inSharedMemory } from '../../../bench/harness/shared-memory.mjs';
import { Pool } from '../../../dist/node/pool/pool.js';
import { partitionRows } from '../../../dist/node/pool/sort-tasks.js';
import { sweepOnPool } from '../../../dist/node/pool/sweep.js';
import { sweepScores } from '../../../dist/sweep/scores.js';
import { runNow } from '../../../dist/work.js';
import { filled } from '../../naive/arithmetic.js';
import { expectClose } from '../../naive/assertions.js';
import { shapedRows, variants } from '../../naive/shapes.js';

const ROWS = 2 ** 19 + 3;
const PRECISION = { reader: 'precisionSum', parameter: 1 };
const supervision = { onRows() {} };

async function expectSameSweep(chunks, questions, pool = Pool.of(2)) {
  const read = ({ negative, positive, auc, findings }) => ({ negative, positive, auc, findings });
  const expected = runNow(sweepScores({ chunks, runs: [] }, questions));
  const found = await sweepOnPool(pool, chunks, questions, supervision);
  expectClose(read(found), read(expected));
  if (!questions.weighted) expect(found.auc).toBe(expected.auc);
  return found;
}

test.each(variants)('%s rows in shared memory reach the workers without a copy', async (_, Type, weighted) => {
  const { labels, scores, weights } = shapedRows('mixed signs', ROWS, Type, weighted);
  const [positives, sharedScores] = [labels, scores].map(inSharedMemory);
  const rows = {
    positives,
    scores: sharedScores,
    weights: weights && inSharedMemory(weights.map((weight) => weight + 1)),
  };
  const sent = new Set();
  const run = (name, job) => {
    for (const chunk of job.chunks ?? []) sent.add(chunk.scores.buffer);
    return Pool.of(2).run(name, job);
  };
  for (const queries of [[], [PRECISION]])
    await expectSameSweep([rows], { queries, options: {}, weighted }, { threads: 2, run });
  expect([...sent].map((buffer) => buffer === sharedScores.buffer)).toEqual([true]);
});

test('rows with counts join rows without, of the other width', async () => {
  const [narrow, wide] = [Float32Array, Float64Array].map((Type) => shapedRows('three decimals', 1001, Type, false));
  const chunks = [
    { positives: narrow.labels, scores: narrow.scores, weights: filled(Float32Array, 1001, (row) => 1 + row) },
    { positives: wide.labels, scores: wide.scores },
  ];
  for (const queries of [[], [PRECISION]]) await expectSameSweep(chunks, { queries, options: {}, weighted: false });
});

test("a worker's arena is used again only once its sort has ended", async () => {
  const chunks = [{ positives: Uint8Array.of(0, 1), scores: Float32Array.of(1, 2) }];
  let sort;
  const run = (name, job) => {
    sort ??= job.sort;
    return Pool.of(2).run(name, job);
  };
  await sweepOnPool({ threads: 2, run }, chunks, { queries: [], options: {}, weighted: false }, supervision);
  expect(sort.ended[0]).toBe(1);
  const [first, second, third] = [0, 1, 2].map((id) => ({ ...sort, id, ended: new Int32Array(1) }));
  // On one thread, the partitions in one arena have the same buffer.
  const arenaOf = (of) => partitionRows({ sort: of, chunks }).memory;
  const memory = arenaOf(first);
  expect(memory).toBeInstanceOf(SharedArrayBuffer);
  expect(arenaOf(second) === memory).toBe(false);
  expect(arenaOf(first) === memory).toBe(true);
  first.ended[0] = 1;
  expect(arenaOf(third) === memory).toBe(true);
});

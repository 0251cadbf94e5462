import { afterAll, describe, expect, test } from 'vitest';
import { evaluate, rocAuc } from '../../../dist/index.js';
import { expectClose, expectRefusal } from '../../naive/assertions.js';
import { shapedRows } from '../../naive/shapes.js';
import { runScript } from './script.js';

// Above the size at which the AUC of f64 scores goes to the pool. Half as many do where the bins are read.
const ROWS = 2 ** 22 + 3;
const onPool = { metrics: ['rocAuc'], threads: 2 };
const { labels, scores: narrowScores } = shapedRows('uniform', ROWS, Float32Array, false);
const scores = new Float64Array(narrowScores);
const columns = { labels, scores };
const exact = rocAuc(labels, scores);
const aucOf = async (input, options) => (await evaluate(input, { ...onPool, ...options })).metrics.rocAuc;

const workers = new Set();
function watch(worker) {
  workers.add(worker);
  worker.once('exit', () => workers.delete(worker));
}
process.on('worker', watch);
afterAll(() => process.off('worker', watch));

/** An onProgress that acts once, when the rows have been read and the workers are part of the way through. */
function midway(act) {
  let first;
  let done = false;
  return ({ rows, fraction }) => {
    if (rows < ROWS || done) return;
    first ??= fraction;
    done = fraction > first;
    if (done) act();
  };
}

test('no worker starts for a small input or a small memory limit, and otherwise those asked for', async () => {
  await aucOf({ labels: labels.subarray(0, 1000), scores: scores.subarray(0, 1000) });
  await aucOf(columns, { memoryLimit: 100 * 2 ** 20 });
  expect(workers.size).toBe(0);
  expect(await aucOf(columns)).toBe(exact);
  // The calling thread is the other one.
  expect(workers.size).toBe(1);
});

describe('the pool gives what one thread gives', () => {
  test.each([
    ['all equal', Float32Array, false],
    ['descending', Float64Array, false],
    ['infinite', Float32Array, false],
    ['one ulp apart', Float64Array, false],
    ['mixed signs', Float32Array, true],
  ])('%s scores', async (shape, Type, weighted) => {
    const rows = shapedRows(shape, Type === Float32Array && !weighted ? ROWS : 2 ** 21 + 3, Type, weighted);
    const options = { metrics: ['rocAuc', 'averagePrecision', 'ks'], include: ['curves'] };
    const [one, two] = [
      await evaluate(rows, { ...options, threads: 1 }),
      await evaluate(rows, { ...options, threads: 2 }),
    ];
    expectClose(two, one);
    if (!weighted) expect(two.metrics.rocAuc).toBe(one.metrics.rocAuc);
  });

  test('from batches of both widths', async () => {
    const narrow = { labels: labels.subarray(0, 1001), scores: narrowScores.subarray(0, 1001) };
    expect(await aucOf([narrow, { labels: labels.subarray(1001), scores: scores.subarray(1001) }])).toBe(exact);
  });

  test('to calls that overlap', async () => {
    const inverted = { labels, scores: scores.map((score) => -score) };
    const expected = [exact, rocAuc(labels, inverted.scores), exact];
    expect(await Promise.all([columns, inverted, columns].map((input) => aucOf(input)))).toEqual(expected);
  });

  test('for a NaN score: its row', async () => {
    await expectRefusal(() => aucOf({ labels, scores: scores.with(ROWS - 2, NaN) }), 'INVALID_SCORE', ROWS - 2);
  });
});

describe('a worker that dies', () => {
  const kill = () => [...workers].at(-1).terminate();

  test('at work gives WORKER_FAILED, once all of its pool have stopped, and the next call works', async () => {
    await aucOf(columns);
    await expectRefusal(() => aucOf(columns, { onProgress: midway(kill) }), 'WORKER_FAILED');
    expect(workers.size).toBe(0);
    expect(await aucOf(columns)).toBe(exact);
  });

  test('while idle does no harm', async () => {
    await aucOf(columns);
    await kill();
    expect(await aucOf(columns)).toBe(exact);
  });
});

describe('an abort gives its reason', () => {
  const reason = new Error('enough');

  test('before any row is read', async () => {
    const unread = { [Symbol.iterator]: () => expect.unreachable() };
    await expect(evaluate(unread, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });

  test.each([1, 2])('during the sort on %i threads, and the next call works', async (threads) => {
    const controller = new AbortController();
    const onProgress = midway(() => controller.abort(reason));
    await expect(aucOf(columns, { threads, signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(await aucOf(columns, { threads })).toBe(exact);
  });

  test('while the source has nothing to give', async () => {
    const controller = new AbortController();
    async function* stalled() {
      yield { labels: [0, 1], scores: [0, 1] };
      setImmediate(() => controller.abort(reason));
      await new Promise(() => {});
    }
    await expect(evaluate(stalled(), { signal: controller.signal })).rejects.toBe(reason);
  });
});

describe.each([1, 2])('progress on %i threads', (threads) => {
  test('only rises, and ends at all rows and 1', async () => {
    const told = [];
    await aucOf(columns, { threads, onProgress: (progress) => told.push(progress) });
    expect(told.length).toBeGreaterThan(4);
    expect(told.at(-1)).toEqual({ rows: ROWS, fraction: 1 });
    for (const field of ['rows', 'fraction']) {
      const values = told.map((progress) => progress[field]);
      expect(values).toEqual(values.toSorted((a, b) => a - b));
    }
  });

  test('that throws ends the call, and the next works', async () => {
    const failure = new Error('the bar broke');
    const onProgress = midway(() => {
      throw failure;
    });
    await expect(aucOf(columns, { threads, onProgress })).rejects.toBe(failure);
    expect(await aucOf(columns, { threads })).toBe(exact);
  });
});

test('the process waits for the workers, and then exits by itself while they are still there', async () => {
  const result = await runScript(`
    let alive = 0;
    process.on('worker', (worker) => {
      alive++;
      worker.on('exit', () => alive--);
    });
    process.on('beforeExit', () => console.log(alive));
    ranksum.evaluate(rowsOf(${ROWS}), { threads: 2 }).then(({ rows }) => console.log(rows));`);
  expect(result).toMatchObject({ status: 0, stdout: `${ROWS}\n1\n`, stderr: '' });
});

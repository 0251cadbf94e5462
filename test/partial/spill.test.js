import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Evaluator, evaluate, rocAuc } from '../../dist/index.js';
import { evaluatorOf } from '../api/shards.js';
import { metricsOf } from '../laws/subjects.js';
import { filled, range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { dataset, fractionalWeights, mapColumns, modelScores, segments } from '../naive/datasets.js';
import { runScript } from '../node/pool/script.js';
import { withoutSources } from './container.js';

const ROWS = 100_000;
const columns = modelScores(ROWS, 0, 1.5, Float64Array);
const exact = rocAuc(columns.labels, columns.scores);

const batchesOf = (all, rows) =>
  range(all.labels.length / rows).map((batch) =>
    mapColumns(all, (column) => {
      const cells = (rows * column.length) / all.labels.length;
      return column.slice(batch * cells, (batch + 1) * cells);
    }),
  );

let tight;
/** A spill file has no name, so only its descriptor shows it. */
let opened;
const isOpen = (descriptor) => {
  try {
    return fs.fstatSync(descriptor).nlink === 0;
  } catch {
    return false;
  }
};

function spyOnFs(name) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  return spy;
}

function expectSpilledAndGone() {
  expect(opened.mock.calls.some(([path]) => String(path).startsWith(tight.tempDir))).toBe(true);
  expect(opened.mock.results.map(({ value }) => value).filter(isOpen)).toEqual([]);
  expect(fs.readdirSync(tight.tempDir)).toEqual([]);
}

beforeEach(() => {
  tight = { memoryLimit: 2 ** 18, tempDir: fs.mkdtempSync(join(tmpdir(), 'ranksum-spill-')) };
  opened = spyOnFs('openSync');
});
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
  fs.rmSync(tight.tempDir, { recursive: true });
});

describe('under a memory limit the report is the same', () => {
  test.each([
    ['binary', false],
    ['binary', true],
    ['multiclass', false],
  ])('%s with slices, weighted: %s', async (task, weighted) => {
    const rows = 30_000;
    const { columns: sample, options: base } = dataset(task, rows);
    const weights = weighted ? fractionalWeights(rows) : undefined;
    const all = { labels: sample.labels, scores: sample.scores, weights, by: segments(rows) };
    const metrics = metricsOf(task, (subject) => subject.family !== 'groups' && (subject.weighted || !weighted));
    const options = { ...base, metrics, include: ['curves', 'thresholds'] };
    const expected = await evaluate(all, options);
    for (const input of [all, batchesOf(all, 2000)])
      expectClose(await evaluate(input, { ...options, ...tight }), expected);
    expectSpilledAndGone();
  });

  test('to the last bit of AUC, with more runs than one merge takes and both widths', async () => {
    const many = modelScores(700_000, -4, 1, Float32Array);
    const batches = batchesOf(many, 7000).map((batch, at) =>
      at % 2 ? batch : { ...batch, scores: [...batch.scores] },
    );
    const { metrics } = await evaluate(batches, { ...tight, memoryLimit: 1, metrics: ['rocAuc'] });
    expect(metrics.rocAuc).toBe(rocAuc(many.labels, many.scores));
    expectSpilledAndGone();
  });

  test('after a merge, though the giver is disposed of', () => {
    const [receiver, giver] = batchesOf(columns, ROWS / 2).map((half) => evaluatorOf(tight, half));
    receiver.compute();
    receiver.merge(giver);
    giver.dispose();
    expect(receiver.compute().metrics.rocAuc).toBe(exact);
    receiver.dispose();
    expectSpilledAndGone();
  });

  test('after save and load, in the same bytes', async () => {
    const path = join(tight.tempDir, 'a.part');
    const evaluator = evaluatorOf({ ...tight, metrics: ['rocAuc'] }, columns);
    await evaluator.save(path);
    evaluator.dispose();
    const unspilled = evaluatorOf({ metrics: ['rocAuc'] }, columns).serialize();
    expect(withoutSources(fs.readFileSync(path)).equals(withoutSources(unspilled))).toBe(true);
    opened.mockClear();
    const loaded = await Evaluator.load(path, tight);
    fs.rmSync(path);
    expect(loaded.compute().metrics.rocAuc).toBe(exact);
    loaded.dispose();
    expectSpilledAndGone();
  });
});

describe('nothing is left behind', () => {
  test('after bad input', async () => {
    await expectRefusal(() => evaluate([columns, { labels: [1], scores: [NaN] }], tight), 'INVALID_SCORE', ROWS);
    expectSpilledAndGone();
  });

  test('after an abort', async () => {
    const controller = new AbortController();
    const options = { ...tight, signal: controller.signal, onProgress: () => controller.abort() };
    await expect(evaluate([columns, columns], options)).rejects.toMatchObject({ name: 'AbortError' });
    expectSpilledAndGone();
  });

  test('after a damaged partial', async () => {
    const bytes = evaluatorOf({}, columns).serialize().subarray(0, -1);
    await expectRefusal(() => Evaluator.deserialize(bytes, tight), 'INVALID_PARTIAL');
    expectSpilledAndGone();
  });

  test('after the process is killed', async () => {
    const { signal } = await runScript(`
      new ranksum.Evaluator(${JSON.stringify(tight)}).update(rowsOf(100_000));
      process.kill(process.pid, 'SIGKILL');`);
    expect(signal).toBe('SIGKILL');
    expect(fs.readdirSync(tight.tempDir)).toEqual([]);
  });
});

test('a full disk is a clear error, and loses nothing', async () => {
  const [first, second] = batchesOf(columns, ROWS / 2);
  const evaluator = evaluatorOf(tight, first);
  spyOnFs('writeFileSync').mockImplementationOnce((descriptor) => {
    fs.writeSync(descriptor, 'part of a page');
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  const { message } = await expectRefusal(() => evaluator.update(second), 'LIMIT_EXCEEDED');
  expect(message).toContain(`${tight.tempDir}: the disk is full`);
  expect(evaluator.update(second).compute().metrics.rocAuc).toBe(exact);
  evaluator.dispose();
  expectSpilledAndGone();
});

test('a tempDir that is not there is named', async () => {
  const tempDir = join(tight.tempDir, 'absent');
  expect((await expectRefusal(() => evaluate(columns, { ...tight, tempDir }), 'INVALID_OPTION')).message).toContain(
    tempDir,
  );
});

test.each([
  ['slices', { by: { id: filled(Int32Array, ROWS, (row) => row % 500) } }, {}],
  ['sketchBins', {}, { mode: 'sketch' }],
])('state that cannot spill stops, and names the %s', async (remedy, more, options) => {
  const all = { ...columns, ...more };
  const bytes = evaluatorOf(options, all).serialize();
  for (const run of [() => evaluate(all, { ...options, ...tight }), () => Evaluator.deserialize(bytes, tight)]) {
    expect((await expectRefusal(run, 'LIMIT_EXCEEDED')).message).toMatch(new RegExp(`raise memoryLimit.*${remedy}`));
  }
});

test('per-group metrics spill too', async () => {
  const all = { ...columns, groups: filled(Array, ROWS, (row) => `user ${row % 5000}`) };
  expectClose(await evaluate(all, tight), await evaluate(all));
  expectSpilledAndGone();
});

test('a sketch never spills', async () => {
  await evaluate(columns, { ...tight, mode: 'sketch', sketchBins: 1000 });
  expect(opened.mock.calls.filter(([path]) => String(path).startsWith(tight.tempDir))).toEqual([]);
});

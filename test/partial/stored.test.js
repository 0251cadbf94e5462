import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { Evaluator } from '../../dist/index.js';
import { loadEvaluation, partialsIn } from '../../dist/node/store/partials.js';
import { evaluatorOf } from '../api/shards.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { dataset } from '../naive/datasets.js';
import { withoutSources } from './container.js';

let folder;
const at = (name) => join(folder, name);
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'ranksum-stored-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

const few = { labels: [1, 0, 1, 0, 0], scores: [0.9, 0.6, 0.5, 0.3, 0.1] };
const restored = (evaluator) => Evaluator.deserialize(evaluator.serialize());
const twin = (evaluator) => Evaluator.deserialize(withoutSources(evaluator.serialize()));

test('save writes the bytes of serialize, and load reads them, over many frames of each kind', async () => {
  const { columns } = dataset('binary', 40_000);
  const evaluator = evaluatorOf({}, { ...columns, groups: range(40_000).map((row) => `user ${row >> 1}`) });
  await evaluator.save(at('a.part'));
  expect(readFileSync(at('a.part')).equals(evaluator.serialize())).toBe(true);
  expectClose((await Evaluator.load(at('a.part'))).compute(), evaluator.compute());
});

test('more classes than one frame of sums holds', () => {
  const evaluator = evaluatorOf({ task: 'multiclass' }, { labels: range(20_000), predicted: range(20_000).with(0, 1) });
  expectClose(restored(evaluator).compute(), evaluator.compute());
});

test('save writes the rows as of its call, whatever follows', async () => {
  const evaluator = evaluatorOf({}, few);
  const bytes = evaluator.serialize();
  const saving = evaluator.save(at('a.part'));
  evaluator.update(few).dispose();
  await saving;
  expect(readFileSync(at('a.part')).equals(bytes)).toBe(true);
});

test('an aborted save leaves the old file as it was', async () => {
  writeFileSync(at('a.part'), 'old');
  await expect(evaluatorOf({}, few).save(at('a.part'), { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  expect(readdirSync(folder)).toEqual(['a.part']);
  expect(readFileSync(at('a.part'), 'utf8')).toBe('old');
});

test('load names the file that it refuses', async () => {
  writeFileSync(at('cut.part'), evaluatorOf({}, few).serialize().subarray(0, -1));
  for (const [file, code] of [
    [at('cut.part'), 'INVALID_PARTIAL'],
    [at('absent.part'), 'INVALID_FILE'],
    [folder, 'INVALID_FILE'],
  ]) {
    expect(await expectRefusal(() => Evaluator.load(file), code)).toMatchObject({ file });
  }
});

test('one file named twice is refused, even through a link, and so is a copy', async () => {
  await evaluatorOf({}, few).save(at('a.part'));
  symlinkSync(at('a.part'), at('link.part'));
  copyFileSync(at('a.part'), at('copy.part'));
  await expectRefusal(() => partialsIn([at('a.part'), at('link.part')]), 'INVALID_PARTIAL');
  await expectRefusal(() => loadEvaluation([at('a.part'), at('copy.part')], {}), 'INVALID_PARTIAL');
});

test('the bytes are read wherever they lie in a buffer, and are free afterwards', () => {
  const evaluator = evaluatorOf({}, few);
  const view = Uint8Array.of(0, ...evaluator.serialize()).subarray(1);
  const copy = Evaluator.deserialize(view);
  view.fill(0);
  expectClose(copy.compute(), evaluator.compute());
});

describe.each(['exact', 'sketch'])('in %s mode', (mode) => {
  test.each([
    ['all rows dropped', { scores: Array(5).fill(NaN) }],
    ['all weights zero', { weights: [0, 0, 0, 0, 0] }],
  ])('a shard with %s is stored and counted', (_, change) => {
    const options = { mode, missing: 'drop' };
    const full = { ...few, weights: [1, 2, 3, 4, 5], groups: [1, 1, 2, 2, 2], by: { site: [...'aabbb'] } };
    const hollow = { ...full, ...change };
    const report = restored(evaluatorOf(options, hollow)).update(full).compute();
    expectClose(report, evaluatorOf(options, hollow, full).compute());
    expect(report.rows + report.droppedRows).toBe(10);
  });

  test('scores outside a metric keep their note', () => {
    const evaluator = evaluatorOf({ mode }, { ...few, scores: [Infinity, 3, -0, -2, -Infinity] });
    expectClose(restored(evaluator).compute(), evaluator.compute());
  });

  test('counts stay exact past 2^32, by doubling the rows, until 2^53 is refused', async () => {
    const options = { mode, metrics: ['rocAuc', 'averagePrecision', 'logLoss'], include: ['confusion'] };
    const evaluator = evaluatorOf(options, few);
    const { metrics } = evaluator.compute();
    for (const _ of range(40)) evaluator.merge(twin(evaluator));
    const n = 2 ** 40;
    const report = restored(evaluator.update(few)).compute();
    expect(report.rows).toBe(5 * (n + 1));
    expect(report.confusion.counts.flat()).toEqual([2 * (n + 1), n + 1, 0, 2 * (n + 1)]);
    expectClose(report.metrics, metrics);
    await expectRefusal(() => range(11).map(() => evaluator.merge(twin(evaluator))), 'LIMIT_EXCEEDED');
  });
});

test('one pair in the wrong order shows among 2^68', () => {
  const auc = { metrics: ['rocAuc'] };
  const evaluator = evaluatorOf(auc, { labels: [0, 1], scores: [2, 1] });
  for (const _ of range(34)) evaluator.merge(twin(evaluator));
  const { rocAuc } = evaluator.update({ labels: [0, 1], scores: [1.2, 1.5] }).compute().metrics;
  expectClose(rocAuc * (2 ** 34 + 1) ** 2, 1);
});

describe('options', () => {
  test.each([
    ['task', { task: 'ranking', metrics: ['rocAuc'] }],
    ['positive', { positive: 0 }],
    ['logits', { logits: true }],
    ['trainSampleRate', { trainSampleRate: 0.5 }],
    ['mode', { mode: 'sketch' }],
    ['scoreType', { scoreType: 'f32' }],
  ])('that differ in %s are refused by name', async (name, options) => {
    const other = restored(evaluatorOf(options, few));
    for (const mix of [() => evaluatorOf({}, few).merge(other), () => other.merge(new Evaluator())]) {
      expect((await expectRefusal(mix, 'INVALID_PARTIAL')).message).toContain(name);
    }
  });

  test('that only spell out a default, or say how to run, do not differ', () => {
    const spelled = { task: 'binary', mode: 'exact', bins: 10, beta: 1, logits: false, include: [], threads: 3 };
    expect(
      evaluatorOf({}, few)
        .merge(restored(evaluatorOf(spelled, few)))
        .compute().rows,
    ).toBe(10);
  });

  test('may be given again on reading, if they are the same', async () => {
    const options = { metrics: ['recall'], threshold: 0.7, memoryLimit: 2 ** 30 };
    const bytes = evaluatorOf(options, few).serialize();
    expect(Evaluator.deserialize(bytes, options).compute().metrics).toEqual({ recall: 0.5 });
    await expectRefusal(() => Evaluator.deserialize(bytes, { threshold: 0.2 }), 'INVALID_PARTIAL');
    await expectRefusal(() => Evaluator.deserialize(bytes, { memorylimit: 1 }), 'INVALID_OPTION');
  });
});

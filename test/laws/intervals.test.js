import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, compareFiles, Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { evaluatorOf, mergedAtRandom } from '../api/shards.js';
import { workspace } from '../cli/command.js';
import { range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { cut, dataset, fractionalWeights, tasks, where } from '../naive/datasets.js';
import { foldOf, standardError } from '../naive/jackknife.js';
import { seeded } from '../naive/random.js';
import { jsonLines, longJsonLines, rowsOf } from '../naive/tables.js';
import { subjects } from './subjects.js';
import { eager, watched } from './workers.js';

const ROWS = 420;
const JACKKNIFE = { folds: 6, seed: 11, level: 0.9 };
const TIERS = ['a', 'b'];
const { path } = workspace();

/** Rows in units that hold whole groups, and in two slices that cut across both. */
function sample(task, count, weighted) {
  const { columns, options } = dataset(task, count);
  const units = range(count).map((row) => `user ${(columns.groups?.[row] ?? row) % 43}`);
  const by = { tier: range(count).map((row) => TIERS[(row % 5) % 2]) };
  return { columns: { ...columns, units, by, ...(weighted && { weights: fractionalWeights(count) }) }, options };
}

function tableOf({ by, ...columns }, more) {
  const names = { label: 'labels', unit: 'units', by: 'tier' };
  if (columns.weights) names.weight = 'weights';
  if (columns.groups) names.group = 'groups';
  return { rows: rowsOf({ ...columns, ...by, ...more }, by.tier.length), names };
}

/** For all rows and then each slice: the rows, and the same without each fold. */
function deletions(columns, foldAt = (row) => foldOf(columns.units[row], JACKKNIFE.folds, JACKKNIFE.seed)) {
  const folds = columns.by.tier.map((_, row) => foldAt(row));
  return [undefined, ...TIERS].map((tier) =>
    [-1, ...range(JACKKNIFE.folds)].map((fold) =>
      where(columns, (row) => folds[row] !== fold && (tier ?? columns.by.tier[row]) === columns.by.tier[row]),
    ),
  );
}

/** For all rows and then each slice, by metric: the value, and then the value without each fold. */
function called(metrics, parts, options) {
  const numberOf = (call, columns) => ((result) => result.value ?? result)(call(columns, options));
  return parts.map((inputs) => metrics.map(({ call }) => inputs.map((columns) => numberOf(call, columns))));
}

/** A total's replicates are scaled up for the fold that they lack. */
function jackknifeError({ isTotal }, leaveOuts) {
  return standardError(leaveOuts) * (isTotal ? leaveOuts.length / (leaveOuts.length - 1) : 1);
}

/** The sweep's tests check the half-samples themselves. Here `like` is a result whose ends every route must give. */
function expectIntervals(result, metrics, values, like = result) {
  expect(result.slices.map(({ by }) => by.tier)).toEqual(TIERS);
  const ofParts = (own) => [own, ...own.slices].map(({ intervals }) => intervals);
  expectClose(ofParts(result), ofParts(like), 'intervals', 1e-9);
  for (const [part, intervals] of ofParts(result).entries()) {
    for (const [index, metric] of metrics.entries()) {
      const [value, ...leaveOuts] = values[part][index];
      const interval = intervals[metric.id];
      if (!interval && metric.errorPower) continue;
      const place = `${metric.id} in part ${part}`;
      expect(interval?.low, place).toBeLessThanOrEqual(value + 1e-12);
      expect(interval.high, place).toBeGreaterThanOrEqual(value - 1e-12);
      expect(interval.high, place).toBeGreaterThan(interval.low);
      if (interval.method === 'half-samples') continue;
      const error = jackknifeError(metric, leaveOuts);
      expect(Math.abs(interval.standardError - error), place).toBeLessThan(1e-11 * Math.max(1, Math.abs(value), error));
    }
  }
}

const isSketched = ({ sketch, id }) => sketch && !id.startsWith('rocAuc@');
const subjectsOf = (task, weighted) =>
  subjects.filter((subject) => subject.task === task && (subject.weighted || !weighted));
const cases = tasks
  .flatMap((task) => [false, true].map((weighted) => [task, weighted]))
  .filter((given) => subjectsOf(...given).length > 0);

describe.each(cases)('a %s interval, weighted: %s, has the error of deleting each fold', (task, weighted) => {
  const { columns, options: base } = sample(task, ROWS, weighted);
  const metrics = subjectsOf(task, weighted);
  const options = { ...base, ...JACKKNIFE, metrics: metrics.map(({ id }) => id) };
  const values = called(metrics, deletions(columns), base);
  const other = { ...columns, scores: dataset(task, ROWS, 5).columns.scores };
  const { rows, names } = tableOf(columns, { other: other.scores });

  test('from columns, batches, and merged and stored partials', async () => {
    const shards = cut(columns, [1, 100, 100, 233]);
    const plain = await evaluate(columns, options);
    expectIntervals(plain, metrics, values);
    expectIntervals(await evaluate(shards, options), metrics, values, plain);
    expectIntervals(mergedAtRandom(options, shards, seeded(1)).compute(), metrics, values, plain);
    expectIntervals(Evaluator.deserialize(evaluatorOf(options, columns).serialize()).compute(), metrics, values, plain);
  });

  test('from a table, on the pool, and from a file that workers read', async () => {
    const named = { ...options, ...names, score: 'scores', threads: 2 };
    const swept = await watched(() => eager.evaluate(rows, named));
    expect(swept.tasks.size > 0).toBe(metrics.some(({ family }) => family === 'order' || family === 'groups'));
    const plain = await evaluate(columns, options);
    expectIntervals(swept.result, metrics, values, plain);
    writeFileSync(path('long.jsonl'), longJsonLines(rows));
    const read = await watched(() => evaluateFiles(path('long.jsonl'), named));
    expect(read.tasks).toContain('read');
    expectIntervals(read.result, metrics, values, plain);
  });

  test('of a difference', async () => {
    const before = called(metrics, deletions(other), base);
    const gaps = values.map((part, at) => part.map((own, metric) => own.map((x, k) => x - before[at][metric][k])));
    const named = { ...options, ...names, baseline: 'other', candidate: 'scores' };
    writeFileSync(path('short.jsonl'), jsonLines(rows));
    for (const result of [await compare(rows, named), await compareFiles(path('short.jsonl'), named)]) {
      expectIntervals(result, metrics, gaps);
      expectIntervals(result.baseline, metrics, before);
      expectIntervals(result.candidate, metrics, values);
    }
  });

  const sketched = metrics.filter(isSketched);
  test.runIf(sketched.length > 0)('from a sketch, fine or coarse', async () => {
    for (const sketchBins of [4096, 24]) {
      const plain = { ...base, mode: 'sketch', sketchBins, metrics: sketched.map(({ id }) => id) };
      const reports = deletions(columns).map((inputs) =>
        inputs.map(
          ({ units: _units, groups: _groups, by: _by, ...input }) => evaluatorOf(plain, input).compute().metrics,
        ),
      );
      const expected = reports.map((part) => sketched.map(({ id }) => part.map((found) => found[id])));
      expectIntervals(await evaluate(columns, { ...plain, ...JACKKNIFE }), sketched, expected);
      const merged = mergedAtRandom({ ...plain, ...JACKKNIFE }, cut(columns, [150, 151]), seeded(2));
      expectIntervals(merged.compute(), sketched, expected);
    }
  });

  test.runIf(metrics.some(({ sketch }) => !sketch))('and stays so once the rows have spilled', async () => {
    const many = sample(task, 12_000, weighted).columns;
    const batches = cut(many, [3000, 9000]);
    const limited = { ...options, memoryLimit: 2 ** 18 };
    const refusal = await expectRefusal(() => evaluate(batches, { ...limited, tempDir: path('no') }), 'INVALID_OPTION');
    expect(refusal.option).toBe('tempDir');
    const [spilled, held] = [await evaluate(batches, limited), await evaluate(many, options)];
    expectClose(spilled, held, 'report', 1e-9);
  });
});

describe('the unit', () => {
  const { columns, options: base } = sample('binary', ROWS, false);
  const { units: _units, ...grouped } = columns;
  const { groups: _groups, ...plain } = grouped;
  const metrics = subjects.filter(({ task, id }) => task === 'binary' && ['rocAuc', 'logLoss', 'f1'].includes(id));
  const options = { ...JACKKNIFE, intervals: true, metrics: metrics.map(({ id }) => id) };
  const { folds, seed } = JACKKNIFE;

  test('is the group where none is named', async () => {
    const parts = deletions(grouped, (row) => foldOf(grouped.groups[row], folds, seed));
    expectIntervals(await evaluate(grouped, options), metrics, called(metrics, parts, base));
  });

  test('is else the row, whatever the batches', async () => {
    expectClose(await evaluate(cut(plain, [1, 7, 300]), options), await evaluate(plain, options));
  });

  test('as the row of a file follows neither the threads nor the memory limit', async () => {
    writeFileSync(path('rows.jsonl'), longJsonLines(tableOf(plain).rows));
    const run = (more) => evaluateFiles(path('rows.jsonl'), { ...options, label: 'labels', score: 'scores', ...more });
    const expected = await run({ threads: 1 });
    expect(expected.intervalMethod).toEqual({ level: 0.9, folds, unit: null });
    for (const more of [{ threads: 2 }, { threads: 3 }, { memoryLimit: 2 ** 20 }])
      expectClose(await run(more), expected);
  });

  test('is the same as a number, a bigint or their text', async () => {
    const ids = Array.from(columns.groups, (group) => group - 20);
    const [expected, ...others] = await Promise.all(
      [ids, ids.map(BigInt), ids.map(String), Int32Array.from(ids)].map((units) =>
        evaluate({ ...plain, units }, options),
      ),
    );
    for (const report of others) expectClose(report, expected);
  });

  test('must hold each group whole, but only for a metric of groups', async () => {
    const split = { ...columns, units: range(ROWS) };
    for (const input of [split, cut(split, [200])]) {
      const error = await expectRefusal(() => evaluate(input, { metrics: ['groupAuc'] }), 'INVALID_LABEL');
      expect(error.message).toMatch(/spans units.*set unit to the group/);
    }
    expect((await evaluate(split, { metrics: ['rocAuc'] })).intervals).toHaveProperty('rocAuc');
  });
});

describe('where too few folds inform a metric, a note stands for its interval', () => {
  const { columns } = sample('binary', ROWS, false);
  const metrics = ['rocAuc', 'recall', 'logLoss', 'groupAuc'];
  const lacking = ({ notes }) => notes.filter(({ code }) => code === 'NO_INTERVAL').map(({ metric }) => metric);

  test('with three units', async () => {
    const report = await evaluate({ ...columns, units: columns.groups.map((group) => group % 3) }, { metrics });
    for (const part of [report, ...report.slices]) expect([part.intervals, lacking(part)]).toEqual([{}, metrics]);
  });

  test('with all the positives in two units', async () => {
    const labels = columns.labels.map((label, row) => (columns.groups[row] < 2 ? label : 0));
    const report = await evaluate({ ...columns, labels }, { metrics });
    expect([Object.keys(report.intervals), lacking(report)]).toEqual([['logLoss'], ['rocAuc', 'recall', 'groupAuc']]);
  });

  test('but not where the caller asked for so few', async () => {
    expect(Object.keys((await evaluate(columns, { metrics, folds: 2 })).intervals)).toEqual(metrics);
  });
});

test('no interval changes a value', async () => {
  const { units, ...columns } = sample('binary', ROWS, true).columns;
  expectClose((await evaluate({ ...columns, units })).metrics, (await evaluate(columns)).metrics);
});

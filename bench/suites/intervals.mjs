// What intervals cost in time and in memory. The `serial` and `everyday` suites time two models with intervals by country.
import { evaluate } from 'ranksum';
import { uniformSource } from '../../dist/bench/data.js';
import { checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate, randomKeys } from '../harness/data.mjs';
import { inFreshProcess, peakBytes } from '../harness/fresh-process.mjs';
import { count, figure, printTable, ratio, seconds } from '../harness/output.mjs';

const MB = 2 ** 20;
const [LIMIT_MB, ALLOWANCE_MB] = [400, 200];
const CLASSES = 30_000;
const JOBS = {
  rocAuc: ['rocAuc'],
  averagePrecision: ['averagePrecision'],
  ks: ['ks'],
  'ks, recallAtFpr and the calibration error': ['ks', 'recallAtFpr@0.01', 'expectedCalibrationError'],
  'all six operating points': [
    'recallAtFpr@0.01',
    'recallAtPrecision@0.8',
    'precisionAtRecall@0.8',
    'fprAtRecall@0.8',
    'bestFBeta',
    'minimumCost',
  ],
};

async function times({ rows, wanted }) {
  const { labels, scores } = generate(DATA_SETS.balanced, 'f32', rows);
  const table = { label: labels, score: scores, user: randomKeys(rows, rows / 20), country: randomKeys(rows, 50) };
  const lines = [];
  for (const [name, metrics] of Object.entries(JOBS)) {
    for (const [slicing, more] of Object.entries({ '': {}, ', in 50 slices': { by: ['country'] } })) {
      if (!wanted(name + slicing)) continue;
      const job = (own) => () => evaluate(table, { label: 'label', metrics, threads: 1, ...more, ...own });
      const { plain, byUser, byRow } = await race({
        plain: job({}),
        byUser: job({ unit: 'user' }),
        byRow: job({ intervals: true }),
      });
      for (const { result } of [byUser, byRow]) {
        checkResult(name, result.metrics[metrics[0]], plain.result.metrics[metrics[0]]);
        if (!metrics.every((metric) => result.intervals[metric])) throw new Error(`${name} lacks an interval`);
      }
      lines.push({
        metrics: name + slicing,
        'without, ms': figure(plain.ms),
        'by user': ratio(byUser.ms / plain.ms),
        'by row': ratio(byRow.ms / plain.ms),
      });
    }
  }
  printTable(`The cost of intervals on ${count(rows)} f32 rows and one thread, over the same job without.`, lines);
}

/** Batches of predicted classes or, with `hasScores`, of a score for each class. */
function* classBatches(rows, hasScores) {
  const uniform = uniformSource(1);
  const anyClass = () => Math.floor(uniform() * CLASSES);
  const length = hasScores ? 20 : 50_000;
  for (let done = 0; done < rows; done += length) {
    const labels = new Int32Array(Math.min(length, rows - done)).map(anyClass);
    yield hasScores
      ? { labels, scores: new Float32Array(labels.length * CLASSES).map(uniform) }
      : { labels, predicted: labels.map((label) => (uniform() < 0.7 ? label : anyClass())) };
  }
}

export async function manyClasses({ rows, hasScores, options }) {
  const started = performance.now();
  const all = { task: 'multiclass', classes: CLASSES, intervals: true, memoryLimit: LIMIT_MB * MB, ...options };
  const outcome = await evaluate(classBatches(rows, hasScores), all).then(
    ({ intervals }) => `${Object.keys(intervals).length} of ${options.metrics.length} intervals`,
    (error) => (error.code === 'LIMIT_EXCEEDED' ? 'refused' : Promise.reject(error)),
  );
  return { outcome, ms: performance.now() - started, peak: peakBytes() };
}

async function memory({ rows, wanted }) {
  const decisions = { metrics: ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1'] };
  const ofOrder = { metrics: ['rocAuc', 'averagePrecision', 'ks'], average: 'weighted' };
  const lines = [];
  for (const [name, job] of Object.entries({
    'predicted classes': { rows: rows / 50, options: decisions },
    'predicted classes, more rows': { rows: rows / 2, options: decisions },
    'scores of classes': { rows: Math.ceil(rows / 10_000), hasScores: true, options: ofOrder },
  })) {
    if (!wanted(name)) continue;
    const { outcome, ms, peak } = await inFreshProcess(import.meta.url, 'manyClasses', job);
    const isOver = peak > (LIMIT_MB + ALLOWANCE_MB) * MB;
    if (isOver) process.exitCode = 1;
    lines.push({
      input: name,
      rows: count(job.rows),
      'peak, MB': count(Math.round(peak / MB)),
      s: seconds(ms),
      outcome: isOver ? `${outcome}, OVER` : outcome,
    });
  }
  printTable(`Intervals over ${count(CLASSES)} classes with a \`memoryLimit\` of ${LIMIT_MB} MB.`, lines);
}

export async function run(options) {
  await times(options);
  await memory(options);
}

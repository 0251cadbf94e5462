// What intervals, a second model and a plan add to the nightly job.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkResult } from '../../dist/bench/race.js';
import { count, megabytes, printTable, ratio, seconds } from '../harness/output.mjs';
import { temporaryFolder } from '../harness/python.mjs';
import { raceSelfTimed, ranksum } from '../harness/ranksum.mjs';

const SHARED = { group: 'user', by: ['country'] };
const FLAGS = Object.entries(SHARED).map(([flag, value]) => `--${flag}=${value}`);
const TARGETS = {
  click: { label: 'label', models: { old: 'old', next: 'score', wide: 'wide' } },
  purchase: { label: 'bought', models: { old: 'bought_old', next: 'bought_score', wide: 'bought_wide' } },
};

function checkSame(what, { metrics }, expected) {
  for (const [name, value] of Object.entries(expected.metrics))
    checkResult(`${name} (${what})`, metrics[name], value, 1e-10);
}

function printSteps(subject, timings) {
  const steps = Object.entries(timings);
  printTable(
    `${subject} The default report with GAUC, overall and by country, from Parquet. Whole processes.`,
    steps.map(([job, { ms, peak }], i) => ({
      job,
      s: seconds(ms),
      'cost against the line above': i === 0 ? '' : ratio(ms / steps[i - 1][1].ms),
      'peak MB': megabytes(peak),
    })),
  );
}

async function intervals(path) {
  const timings = await raceSelfTimed({
    'one model': () => ranksum('eval', path, ...FLAGS),
    'with intervals': () => ranksum('eval', path, ...FLAGS, '--intervals'),
    'with intervals and a second model': () =>
      ranksum('compare', path, ...FLAGS, '--intervals', '--baseline=old', '--candidate=score'),
  });
  const [plain, withIntervals, comparison] = Object.values(timings).map(({ report }) => report);
  checkSame('with intervals', withIntervals, plain);
  checkSame('in a comparison', comparison.candidate, plain);
  for (const { intervals } of [withIntervals, comparison]) {
    if (!(intervals.rocAuc.low < intervals.rocAuc.high)) throw new Error('The AUC has no interval');
  }
  printSteps(`Intervals by user, on ${count(plain.rows)} rows.`, timings);
}

function separateRuns(path) {
  const runs = Object.entries(TARGETS).flatMap(([target, { label, models }]) =>
    Object.entries(models).map(([model, score]) => ({
      target,
      model,
      ...ranksum('eval', path, ...FLAGS, `--label=${label}`, `--score=${score}`),
    })),
  );
  return { runs, ms: runs.reduce((sum, { ms }) => sum + ms, 0), peak: Math.max(...runs.map(({ peak }) => peak)) };
}

async function plan(path) {
  const file = join(temporaryFolder(), 'plan.json');
  writeFileSync(file, JSON.stringify({ ...SHARED, targets: TARGETS }));
  const timings = await raceSelfTimed({
    'six separate runs': () => separateRuns(path),
    'one plan': () => ranksum('check', file, path),
  });
  const [{ runs }, { report: verdict }] = Object.values(timings);
  for (const { target, model, report } of runs)
    checkSame(`${target}, ${model}`, verdict.targets[target][model], report);
  printSteps(`Three models for each of two targets, on ${count(runs[0].report.rows)} rows.`, timings);
}

export async function run({ wanted, input }) {
  for (const measure of [intervals, plan]) if (wanted(measure.name)) await measure(input('models.zstd.parquet'));
}

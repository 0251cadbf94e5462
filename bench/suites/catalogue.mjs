// A whole report, AUC per group, and single metrics beside scikit-learn's. `--only scikit-learn` runs just the last.
import { evaluate, groupAuc } from 'ranksum';
import { tunedAuc } from '../../dist/bench/baselines.js';
import { checkAgreement, checkResult, race } from '../../dist/bench/race.js';
import { ON_POOL } from '../harness/auc-of.mjs';
import { besideScikitLearn } from '../harness/beside-scikit-learn.mjs';
import { DATA_SETS, generate, hashedIds, ROWS_PER_GROUP, randomKeys, WIDTHS } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

function plainMetrics({ labels, scores }) {
  let loss = 0;
  let right = 0;
  for (let i = 0; i < labels.length; i++) {
    loss -= Math.log(labels[i] ? scores[i] : 1 - scores[i]);
    right += Number(Number(scores[i] >= 0.5) === labels[i]);
  }
  return { logLoss: loss / labels.length, accuracy: right / labels.length };
}

async function defaultReport(rows) {
  const lines = [];
  for (const width of Object.keys(WIDTHS)) {
    const columns = generate(DATA_SETS.balanced, width, rows);
    const { single, pool, tuned } = await race({
      single: () => evaluate(columns, { threads: 1 }),
      pool: () => evaluate(columns, ON_POOL),
      tuned: () => tunedAuc(columns.labels, columns.scores),
    });
    for (const [metric, expected] of Object.entries({ rocAuc: tuned.result, ...plainMetrics(columns) })) {
      for (const { result } of [single, pool]) checkResult(metric, result.metrics[metric], expected, 1e-10);
    }
    lines.push({
      data: `balanced ${width}`,
      metrics: count(Object.keys(single.result.metrics).length),
      'one thread, ms': figure(single.ms),
      'pool, ms': figure(pool.ms),
      'tuned JS AUC, ms': figure(tuned.ms),
      'one thread, times as fast': ratio(tuned.ms / single.ms),
      'pool, times as fast': ratio(tuned.ms / pool.ms),
    });
  }
  printTable(`The default binary report of ${count(rows)} rows, beside the tuned baseline's AUC alone.`, lines);
}

/** Gathers each group's rows by counting, which needs keys that are small integers. */
function plainGroupAuc(labels, scores, groups, groupCount) {
  const starts = new Uint32Array(groupCount + 1);
  for (let i = 0; i < groups.length; i++) starts[groups[i] + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const gatheredLabels = new Uint8Array(labels.length);
  const gatheredScores = new scores.constructor(scores.length);
  for (let i = 0; i < groups.length; i++) {
    const at = next[groups[i]]++;
    gatheredLabels[at] = labels[i];
    gatheredScores[at] = scores[i];
  }
  let sum = 0;
  let counted = 0;
  for (let group = 0; group < groupCount; group++) {
    const [start, end] = [starts[group], starts[group + 1]];
    const auc = tunedAuc(gatheredLabels.subarray(start, end), gatheredScores.subarray(start, end));
    if (Number.isNaN(auc)) continue;
    sum += auc * (end - start);
    counted += end - start;
  }
  return sum / counted;
}

async function perGroup(rows) {
  const groupCount = Math.ceil(rows / ROWS_PER_GROUP);
  const { labels, scores } = generate(DATA_SETS.balanced, 'f32', rows);
  const groups = randomKeys(rows, groupCount);
  const names = Array.from({ length: groupCount }, (_, group) => `user-${group}`);
  const longKeys = hashedIds(groups);
  const textKeys = Array.from(groups, (group) => names[group]);
  const timings = await race({
    'plain JS, 32-bit keys': () => plainGroupAuc(labels, scores, groups, groupCount),
    'groupAuc, 32-bit keys': () => groupAuc(labels, scores, { groups }),
    'groupAuc, 64-bit keys': () => groupAuc(labels, scores, { groups: longKeys }),
    'groupAuc, text keys': () => groupAuc(labels, scores, { groups: textKeys }),
  });
  checkAgreement('GAUC', timings, 1e-10);
  const [plain] = Object.values(timings);
  printTable(
    `GAUC of ${count(rows)} balanced f32 rows in ${count(groupCount)} unsorted groups.`,
    Object.entries(timings).map(([route, { ms }]) => ({
      route,
      ms: figure(ms),
      'times as fast': ratio(plain.ms / ms),
    })),
  );
}

export async function run({ rows, wanted }) {
  if (wanted('default report')) await defaultReport(rows);
  if (wanted('groupAuc')) await perGroup(rows);
  await besideScikitLearn(rows, wanted);
}

// Each SIMD kernel beside a plain loop. The sums are timed through their functions, so their copy-in and checks count.
import { accuracy, brierScore, evaluate, logLoss, mae, mape, rmsle, rocAuc } from 'ranksum';
import { tunedAuc } from '../../dist/bench/baselines.js';
import { checkAgreement, checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

// A copy of the loops for each job: having seen the others would slow them down.
const loopsFor = (job) => import(`../harness/plain-metrics.mjs?${job}`);

function line(kernel, rows, { ours, plain }) {
  const perRow = ({ ms }) => figure((ms * 1e6) / rows);
  return { kernel, 'ns a row': perRow(ours), 'plain JS': perRow(plain), 'times as fast': ratio(plain.ms / ours.ms) };
}

async function sorting({ labels, scores }) {
  const { pairs, bins, plain } = await race({
    pairs: () => rocAuc(labels, scores),
    bins: () => evaluate({ labels, scores }, { metrics: ['rocAuc', 'averagePrecision'], threads: 1 }),
    plain: () => tunedAuc(labels, scores),
  });
  for (const auc of [pairs.result, bins.result.metrics.rocAuc]) checkResult('AUC', auc, plain.result);
  return [
    line('partition and count pairs (AUC)', scores.length, { ours: pairs, plain }),
    line('partition, bin and sweep (AUC and AP)', scores.length, { ours: bins, plain }),
  ];
}

export async function run({ rows, wanted }) {
  const columns = generate(DATA_SETS.balanced, 'f32', rows);
  const { labels, scores } = columns;
  const targets = generate(DATA_SETS.balanced, 'f32', rows, 2).scores;
  const lines = wanted('AUC') ? await sorting(columns) : [];
  for (const [kernel, name, truth, metric, options] of [
    ['log loss', 'logLoss', labels, logLoss],
    ['log loss of logits', 'logitLoss', labels, logLoss, { logits: true }],
    ['Brier score', 'brierScore', labels, brierScore],
    ['confusion counts', 'accuracy', labels, accuracy, { threshold: 0.5 }],
    ['absolute and squared errors', 'mae', targets, mae],
    ['relative errors', 'mape', targets, mape],
    ['logarithmic errors', 'rmsle', targets, rmsle],
  ]) {
    if (!wanted(kernel)) continue;
    const { [name]: loop } = await loopsFor(name);
    const timings = await race({ ours: () => metric(truth, scores, options), plain: () => loop(truth, scores) });
    checkAgreement(kernel, timings, 1e-9);
    lines.push(line(kernel, rows, timings));
  }
  printTable(`${count(rows)} balanced f32 rows.`, lines);
}

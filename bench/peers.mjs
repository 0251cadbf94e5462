// npm run bench:peers -- [--rows N] [--chart FILE]
import { writeFileSync } from 'node:fs';
import Performance from 'ml-performance';
import { groupAuc, logLoss, mae, rmse, rocAuc } from 'ranksum';
import { tunedAuc } from '../dist/bench/baselines.js';
import { machine } from '../dist/bench/markdown.js';
import { checkAgreement, race } from '../dist/bench/race.js';
import { aucOf, ON_POOL } from './harness/auc-of.mjs';
import { speedChart } from './harness/chart.mjs';
import { benchCommand } from './harness/command.mjs';
import { DATA_SETS, eachDataSet, generate, hashedIds, ROWS_PER_GROUP, randomKeys, WIDTHS } from './harness/data.mjs';
import { count, figure, printTable, ratio } from './harness/output.mjs';
import { runPython, temporaryFolder, writeColumns } from './harness/python.mjs';
import { raceWithPeer, withNumPy } from './harness/python-peers.mjs';

const NAMES = {
  single: 'ranksum, one thread',
  pool: 'ranksum, pool',
  native: 'NumPy sort with Numba',
  polars: 'polars rank',
  tuned: 'tuned JS',
  scikitLearn: 'scikit-learn',
};
// ml-performance builds an object for each row.
const ML_PERFORMANCE_ROWS = 1_000_000;

const { rows, chart } = benchCommand('npm run bench:peers --')
  .option('--chart <file>', 'write the f32 figures as an SVG chart')
  .parse()
  .opts();
const folder = temporaryFolder();

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

async function exactAuc() {
  const byWidth = { f32: [], f64: [] };
  for (const { name, width, labels, scores } of eachDataSet(rows)) {
    const paths = writeColumns(folder, { labels, scores });
    const ours = { single: () => rocAuc(labels, scores), pool: () => aucOf({ labels, scores }, ON_POOL) };
    // The slow peers run apart: seconds between its calls would leave a fast contender's memory cold.
    const { peer: native, ...own } = await raceWithPeer(ours, withNumPy('native'), paths);
    const timings = { ...own, native, ...(await race({ tuned: () => tunedAuc(labels, scores) })) };
    for (const name of ['polars', 'scikitLearn']) timings[name] = (await raceWithPeer({}, [{ name }], paths)).peer;
    checkAgreement(`${name} ${width}`, timings);
    byWidth[width].push([`${name} ${width}`, (key) => timings[key].ms]);
  }
  const meanMs = (width, key) => geometricMean(byWidth[width].map(([, msOf]) => msOf(key)));
  const lines = Object.entries(byWidth).flatMap(([width, sets]) => [
    ...sets,
    [`geometric mean, ${width}`, (key) => meanMs(width, key)],
  ]);
  const cells = (keys, cell) =>
    lines.map(([data, msOf]) => ({ data, ...Object.fromEntries(keys.map((key) => [NAMES[key], cell(msOf, key)])) }));
  const keys = Object.keys(NAMES);
  printTable(
    `Exact AUC of ${count(rows)} rows, in ms. The pool and polars may use every core.`,
    cells(keys, (msOf, key) => figure(msOf(key))),
  );
  printTable(
    '`rocAuc` on one thread is this many times as fast as each peer. Below 1, the peer wins.',
    cells(keys.slice(2), (msOf, key) => ratio(msOf(key) / msOf('single'))),
  );
  return keys.map((key) => ({ name: NAMES[key], ms: meanMs('f32', key) }));
}

function pairLine(job, peerName, { ours, peer }, tolerance) {
  checkAgreement(job, { ours, peer }, tolerance);
  const times = { 'ranksum, ms': figure(ours.ms), 'peer, ms': figure(peer.ms) };
  return { job, peer: peerName, ...times, 'times as fast': ratio(peer.ms / ours.ms) };
}

async function losses(width) {
  const { labels, scores } = generate(DATA_SETS.balanced, width, rows);
  const targets = generate(DATA_SETS.balanced, width, rows, 2).scores;
  const lines = [];
  for (const [metric, truth, forms] of [
    [logLoss, labels, ['logLoss', 'logLossWhere']],
    [mae, targets, ['mae']],
    [rmse, targets, ['rmse']],
  ]) {
    const paths = writeColumns(folder, { truth, scores });
    const timings = await raceWithPeer({ ours: () => metric(truth, scores) }, withNumPy(...forms), paths);
    // NumPy computes and sums f32 in f32.
    lines.push(pairLine(`${forms[0]}, ${width}`, 'NumPy', timings, width === 'f32' ? 1e-5 : 1e-12));
  }
  return lines;
}

async function perGroup() {
  const groupCount = Math.ceil(rows / ROWS_PER_GROUP);
  const { labels, scores } = generate(DATA_SETS.balanced, 'f32', rows);
  const groups = randomKeys(rows, groupCount);
  const lines = [];
  for (const [kind, keys] of Object.entries({ '32-bit': groups, '64-bit': hashedIds(groups) })) {
    const paths = writeColumns(folder, { labels, scores, keys });
    const ours = () => groupAuc(labels, scores, { groups: keys });
    const timings = await raceWithPeer({ ours }, [{ name: 'polarsGroups' }], paths);
    lines.push(pairLine(`groupAuc, f32, ${count(groupCount)} ${kind} keys`, 'polars', timings, 1e-10));
  }
  return lines;
}

async function npmPeer() {
  const size = Math.min(rows, ML_PERFORMANCE_ROWS);
  const { labels, scores } = generate(DATA_SETS.balanced, 'f64', size);
  const timings = await race({
    ours: () => rocAuc(labels, scores),
    peer: () => new Performance([scores], [labels], { all: true, max: true }).getAURC(),
  });
  return pairLine(`rocAuc, f64, ${count(size)} rows`, 'ml-performance', timings, 1e-10);
}

console.log(`${machine()}; ${runPython('versions.py', []).join(', ')}.`);
console.log('Medians on the same arrays, results checked equal. NumPy gets the faster of its CPU dispatches.\n');

const speeds = await exactAuc();
if (chart) {
  const caption = `Exact AUC of ${count(rows)} f32 rows: geometric mean over three data sets`;
  writeFileSync(chart, speedChart(speeds, rows, caption));
}
const others = [];
for (const width of Object.keys(WIDTHS)) others.push(...(await losses(width)));
others.push(...(await perGroup()), await npmPeer());
printTable(`Other jobs, on ${count(rows)} balanced rows unless stated, with ranksum on one thread.`, others);

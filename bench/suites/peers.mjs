// Exact AUC of arrays in memory, beside the fastest and the most used ways to get it.
import { writeFileSync } from 'node:fs';
import { rocAuc } from 'ranksum';
import { tunedAuc } from '../../dist/bench/baselines.js';
import { checkAgreement } from '../../dist/bench/race.js';
import { aucOf, ON_POOL } from '../harness/auc-of.mjs';
import { speedChart } from '../harness/chart.mjs';
import { eachDataSet } from '../harness/data.mjs';
import { count, figure, geometricMean, printTable, ratio } from '../harness/output.mjs';
import { temporaryFolder, versionsOf, writeColumns } from '../harness/python.mjs';
import { raceWithPeers, withNumPy } from '../harness/python-peers.mjs';

const NAMES = {
  single: 'ranksum, one thread',
  pool: 'ranksum, pool',
  native: 'NumPy sort with Numba',
  polars: 'polars rank',
  tuned: 'tuned JS',
  scikitLearn: 'scikit-learn',
};
const KEYS = Object.keys(NAMES);
const PYTHON = { native: withNumPy('native'), polars: [{ name: 'polars' }], scikitLearn: [{ name: 'scikitLearn' }] };

export async function run({ rows, wanted, chart }) {
  const folder = temporaryFolder();
  const byWidth = { f32: [], f64: [] };
  for (const { name, width, labels, scores } of eachDataSet(rows)) {
    const data = `${name} ${width}`;
    if (!wanted(data)) continue;
    const contenders = {
      single: () => rocAuc(labels, scores),
      pool: () => aucOf({ labels, scores }, ON_POOL),
      tuned: () => tunedAuc(labels, scores),
    };
    const timings = await raceWithPeers(contenders, PYTHON, writeColumns(folder, { labels, scores }));
    checkAgreement(data, timings);
    byWidth[width].push([data, (key) => timings[key].ms]);
  }
  const meanMs = (width) => (key) => geometricMean(byWidth[width].map(([, msOf]) => msOf(key)));
  const lines = Object.entries(byWidth).flatMap(([width, sets]) =>
    sets.length > 1 ? [...sets, [`geometric mean, ${width}`, meanMs(width)]] : sets,
  );
  const cells = (keys, cell) =>
    lines.map(([data, msOf]) => ({ data, ...Object.fromEntries(keys.map((key) => [NAMES[key], cell(msOf, key)])) }));
  printTable(
    `Exact AUC of ${count(rows)} rows in ms, all timed in turn; ${versionsOf('scikit-learn', 'polars', 'numpy', 'numba').join(', ')}. ` +
      'The pool and polars may use every core, and NumPy gets the faster of its CPU dispatches.',
    cells(KEYS, (msOf, key) => figure(msOf(key))),
  );
  printTable(
    '`rocAuc` on one thread is this many times as fast as each peer. Below 1, the peer wins.',
    cells(KEYS.slice(2), (msOf, key) => ratio(msOf(key) / msOf('single'))),
  );
  if (chart) {
    const speeds = KEYS.map((key) => ({ name: NAMES[key], ms: meanMs('f32')(key) }));
    const caption = `Exact AUC of ${count(rows)} f32 rows: geometric mean over ${byWidth.f32.length} data sets`;
    writeFileSync(chart, speedChart(speeds, rows, caption));
  }
}

// The whole job, from a day's file to its figures, beside the fastest tools that give the same exact values.
import { checkResult, median } from '../../dist/bench/race.js';
import { clickHouse } from '../harness/clickhouse.mjs';
import { eachJob } from '../harness/jobs.mjs';
import { count, geometricMean, megabytes, printTable, ratio, seconds } from '../harness/output.mjs';
import { runPython } from '../harness/python.mjs';
import { ranksum } from '../harness/ranksum.mjs';

const PEERS = {
  ClickHouse: clickHouse,
  polars: (job, path) => runPython('file_peers.py', ['polars', job, path]),
  DuckDB: (job, path) => runPython('file_peers.py', ['duckdb', job, path]),
};
// A peer that takes this many times as long as the fastest cannot decide the ratio, and is not timed again.
const OUT_OF_THE_RACE = 1.3;
// ClickHouse's logarithm is an approximation.
const TOLERANCE = 1e-8;

async function timeJob({ name, job, path, options: { by = [], ...options }, values }, peers, rounds) {
  const flags = [...Object.entries(options), ...by.map((column) => ['by', column])].map(
    ([flag, value]) => `--${flag}=${value}`,
  );
  // An untimed run brings the file into the system's cache, for all alike.
  const { report } = ranksum('eval', path, ...flags);
  const runs = Object.fromEntries(['ranksum', ...peers].map((who) => [who, []]));
  const typical = (who, figure) => median(runs[who].map((run) => run[figure]));
  const fastest = () => Math.min(...peers.map((peer) => typical(peer, 'ms')));
  for (let round = 0; round < rounds; round++) {
    runs.ranksum.push(ranksum('eval', path, ...flags));
    for (const peer of peers.filter((peer) => round === 0 || typical(peer, 'ms') <= OUT_OF_THE_RACE * fastest())) {
      const run = await PEERS[peer](job, path);
      for (const [i, value] of values(report).entries()) {
        checkResult(`ranksum (beside ${peer}, on ${name})`, value, run.values[i], TOLERANCE);
      }
      runs[peer].push(run);
    }
  }
  const versions = peers.map((peer) => runs[peer][0].version);
  return { typical, speedUp: fastest() / typical('ranksum', 'ms'), rows: report.rows, versions };
}

export async function run({ peers, rounds = 3, ...options }) {
  const jobs = [];
  for (const job of eachJob(options)) {
    jobs.push({ ...job, ...(await timeJob(job, peers, rounds)) });
    console.error(`Timed ${job.name}: ${ratio(jobs.at(-1).speedUp)}`);
  }
  if (jobs.length === 0) return;
  const columns = (heading, cell) =>
    Object.fromEntries(['ranksum', ...peers].map((who) => [`${who}, ${heading}`, cell(who)]));
  const sizes = new Set(
    jobs.map(({ format, rows }) => `${count(rows)} rows${format === 'JSON Lines' ? ` of ${format}` : ''}`),
  );
  printTable(
    `${[...sizes].join(', and ')}; ${jobs[0].versions.join(', ')}. ranksum's times include its start-up, and the ` +
      `peers' do not. Medians of ${rounds} in turn; a peer far behind the fastest is timed once. All values agree.`,
    jobs.map(({ name, typical, speedUp }) => ({
      job: name,
      ...columns('s', (who) => seconds(typical(who, 'ms'))),
      'times as fast as the fastest': ratio(speedUp),
      ...columns('MB', (who) => megabytes(typical(who, 'peak'))),
    })),
  );
  const speedUps = jobs.filter(({ format }) => format !== 'JSON Lines').map(({ speedUp }) => speedUp);
  if (speedUps.length === 0) return;
  const [mean, least] = [geometricMean(speedUps), Math.min(...speedUps)].map(ratio);
  console.log(`Over ${speedUps.length} jobs on Parquet and CSV: geometric mean ${mean}, least ${least}.\n`);
}

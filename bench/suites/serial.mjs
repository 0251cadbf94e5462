// What the calling thread does of a pooled job on files. No number of cores makes the job faster than that.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareFiles, evaluateFiles } from 'ranksum';
import { checkResult } from '../../dist/bench/race.js';
import { eachJob } from '../harness/jobs.mjs';
import { count, figure, printTable } from '../harness/output.mjs';
import { raceSelfTimed } from '../harness/ranksum.mjs';

/** Linux counts each thread's time on a core, which leaves out its waits for one. */
const threadMs = () => Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;

/** With this many threads the calling one takes no share of the splits, so all that it does is what cannot be divided. */
const THREADS = 8;
const METRICS = ['rocAuc', 'logLoss'];

/** The everyday jobs that have most to do on the calling thread. */
function heavyJobs(file) {
  const day = (options) => ({ path: () => file('day.parquet'), options: () => options });
  const joined = (key) => ({
    path: () => file(`${key}-scores.parquet`),
    options: () => ({ join: { truth: file(`${key}-labels.parquet`) }, on: 'request' }),
  });
  return {
    decision: { ...day({ baseline: 'old', candidate: 'score', unit: 'user', by: ['country'] }), call: compareFiles },
    'join on integers': joined('integer'),
    'join on texts': joined('text'),
    '50,000 slices': day({ by: ['ad'] }),
  };
}

function* allJobs(settings) {
  yield* eachJob(settings);
  const file = (name) => join(settings.input(`everyday_${settings.day}.folder`), name);
  const values = (result) => Object.values((result.candidate ?? result).metrics);
  for (const [name, { path, options, call }] of Object.entries(heavyJobs(file))) {
    if (settings.wanted(name)) yield { name, path: path(), options: { ...options(), metrics: METRICS }, values, call };
  }
}

async function timed(call, path, options) {
  const [started, busyBefore] = [performance.now(), threadMs()];
  const report = await call(path, options);
  return { report, ms: performance.now() - started, busy: threadMs() - busyBefore };
}

export async function run(settings) {
  const lines = [];
  for (const { name, path, options, values, call = evaluateFiles } of allJobs(settings)) {
    const { single, pool } = await raceSelfTimed({
      single: () => timed(call, path, { ...options, threads: 1 }),
      pool: () => timed(call, path, { ...options, threads: THREADS }),
    });
    for (const [i, value] of values(pool.report).entries()) checkResult(name, value, values(single.report)[i]);
    lines.push({
      job: name,
      rows: count((single.report.candidate ?? single.report).rows),
      'one thread, ms': figure(single.busy),
      'calling thread in the pooled job, ms': figure(pool.busy),
      'share of the one-thread time': `${figure((100 * pool.busy) / single.busy)}%`,
    });
  }
  printTable(
    `The calling thread's time on a core in jobs on files, on one thread and with \`threads: ${THREADS}\`.`,
    lines,
  );
}

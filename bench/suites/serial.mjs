// What the calling thread does of a pooled job on files. No number of cores makes the job faster than that.
import { readFileSync } from 'node:fs';
import { evaluateFiles } from 'ranksum';
import { checkResult } from '../../dist/bench/race.js';
import { ON_POOL } from '../harness/auc-of.mjs';
import { eachJob } from '../harness/jobs.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';
import { raceSelfTimed } from '../harness/ranksum.mjs';

/** Linux counts each thread's time on a core, which leaves out its waits for one. */
const threadMs = () => Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8'), 10) / 1e6;

async function timed(path, options) {
  const [started, busyBefore] = [performance.now(), threadMs()];
  const report = await evaluateFiles(path, options);
  return { report, ms: performance.now() - started, busy: threadMs() - busyBefore };
}

export async function run(settings) {
  const lines = [];
  for (const { name, path, options, values } of eachJob(settings)) {
    const { single, pool } = await raceSelfTimed({
      single: () => timed(path, { ...options, threads: 1 }),
      pool: () => timed(path, { ...options, ...ON_POOL }),
    });
    for (const [i, value] of values(pool.report).entries()) checkResult(name, value, values(single.report)[i]);
    lines.push({
      job: name,
      rows: count(single.report.rows),
      'one thread, ms': figure(single.ms),
      'pool, ms': figure(pool.ms),
      'times as fast': ratio(single.ms / pool.ms),
      'calling thread in the pooled job, ms': figure(pool.busy),
      'share of the one-thread time': `${figure((100 * pool.busy) / single.ms)}%`,
    });
  }
  printTable(`\`evaluateFiles\` on the nightly jobs, alone and with \`threads: ${ON_POOL.threads}\`.`, lines);
}

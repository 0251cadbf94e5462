// Whether the pool pays on large inputs, and costs nothing on small ones.
import { existsSync, readFileSync } from 'node:fs';
import { checkAgreement, median, race } from '../../dist/bench/race.js';
import { aucOf, ON_POOL } from '../harness/auc-of.mjs';
import { DATA_SETS, firstRows, generate, WIDTHS } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';
import { startOwners } from '../harness/own-shares.mjs';
import { inSharedMemory } from '../harness/shared-memory.mjs';

const LADDER = [0.001, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5];

const SCHEDULER_FILE = '/proc/thread-self/schedstat';

/** This thread's CPU time. Only Linux tells it: elsewhere, its busy time also counts its waits for a core. */
function ownMilliseconds() {
  if (!existsSync(SCHEDULER_FILE)) return performance.eventLoopUtilization().active;
  return Number.parseFloat(readFileSync(SCHEDULER_FILE, 'utf8')) / 1e6;
}

/** The pool beside the most that its threads could give, and the calling thread's share, which bounds it on many cores. */
async function limitsOf(columns, width) {
  const shared = { labels: inSharedMemory(columns.labels), scores: inSharedMemory(columns.scores) };
  const spent = { single: [], plain: [], shared: [] };
  const watched = (name, input, options) => async () => {
    const before = ownMilliseconds();
    const auc = await aucOf(input, options);
    spent[name].push(ownMilliseconds() - before);
    return auc;
  };
  const owners = startOwners(columns, ON_POOL.threads);
  const { ideal, ...timings } = await race({
    single: watched('single', columns, { threads: 1 }),
    plain: watched('plain', columns, ON_POOL),
    shared: watched('shared', shared, ON_POOL),
    ideal: owners.run,
  }).finally(owners.stop);
  checkAgreement(`${width} rows`, timings, 0);
  return Object.entries({ plain: 'ArrayBuffer', shared: 'SharedArrayBuffer' }).map(([name, memory]) => ({
    rows: `${count(columns.labels.length)} ${width}, ${memory}`,
    'pool, ms': figure(timings[name].ms),
    'speed against one thread': ratio(timings.single.ms / timings[name].ms),
    'against workers that own their rows': ratio(ideal.ms / timings[name].ms),
    "calling thread, % of one thread's time": figure((100 * median(spent[name])) / timings.single.ms),
  }));
}

export async function run({ rows }) {
  const sizes = LADDER.map((share) => Math.round(share * rows)).filter((size) => size >= 1000);
  const lines = [];
  const limits = [];
  for (const width of Object.keys(WIDTHS)) {
    const all = generate(DATA_SETS.balanced, width, sizes.at(-1));
    for (const size of sizes) {
      const columns = firstRows(all, size);
      const timings = await race({ single: () => aucOf(columns, { threads: 1 }), pool: () => aucOf(columns) });
      checkAgreement(`${size} rows`, timings, 0);
      lines.push({
        rows: `${count(size)} ${width}`,
        '`threads: 1`, ms': figure(timings.single.ms),
        'default, ms': figure(timings.pool.ms),
        'times as fast': ratio(timings.single.ms / timings.pool.ms),
      });
    }
    limits.push(...(await limitsOf(all, width)));
  }
  printTable('`evaluate` for the AUC of balanced rows. Both routes give the same bits.', lines);
  printTable(`The pool of ${ON_POOL.threads} threads at the largest size.`, limits);
}

// Whether the pool pays on large inputs, and costs nothing on small ones.
import { checkAgreement, race } from '../../dist/bench/race.js';
import { aucOf } from '../harness/auc-of.mjs';
import { DATA_SETS, firstRows, generate, WIDTHS } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

const LADDER = [0.001, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5];

export async function run({ rows }) {
  const sizes = LADDER.map((share) => Math.round(share * rows)).filter((size) => size >= 1000);
  const lines = [];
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
  }
  printTable('`evaluate` for the AUC of balanced rows. Both routes give the same bits.', lines);
}

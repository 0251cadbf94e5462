import { availableParallelism } from 'node:os';
import { rocAuc } from '../api/functions/auc.js';
import { option, RanksumError } from '../errors.js';
import { evaluate } from '../index.js';
import { indexSortAuc, tunedAuc } from './baselines.js';
import { eachDataSet } from './data.js';
import { count, figure, machine, ratio, table } from './markdown.js';
import { checkAgreement, method, race } from './race.js';

// The index sort keeps 16 bytes a row on the JavaScript heap, and takes minutes at this size.
const MOST_ROWS = 50_000_000;

/** Times exact AUC on one thread and on the pool beside both JavaScript baselines, and prints Markdown. */
export async function runBench({ rows }: { rows: number }, print: (line: string) => void): Promise<void> {
  if (!Number.isInteger(rows) || rows < 1)
    throw new RanksumError(
      'INVALID_OPTION',
      `${option('rows')} must be a whole number above 0, such as 1000000 or 1e6`,
    );
  if (rows > MOST_ROWS) {
    throw new RanksumError('LIMIT_EXCEEDED', `The baselines take at most ${count(MOST_ROWS)} rows, got ${count(rows)}`);
  }
  print(`Exact AUC of ${count(rows)} rows on ${machine()}.`);
  print(method());
  print('');
  const times = [];
  const ratios = [];
  for (const { name, width, labels, scores } of eachDataSet(rows)) {
    const data = `${name} ${width}`;
    const timings = await race({
      rocAuc: () => rocAuc(labels, scores),
      pool: async () =>
        (await evaluate({ labels, scores }, { metrics: ['rocAuc'], threads: availableParallelism() })).metrics.rocAuc,
      tuned: () => tunedAuc(labels, scores),
      indexSort: () => indexSortAuc(labels, scores),
    });
    checkAgreement(data, timings);
    const { rocAuc: single, pool, tuned, indexSort } = timings;
    print(`- ${data}: all four give ${single.result}`);
    times.push({
      ms: data,
      'rocAuc, one thread': figure(single.ms),
      'evaluate, pool': figure(pool.ms),
      'tuned JS': figure(tuned.ms),
      'JS index sort': figure(indexSort.ms),
    });
    ratios.push({
      'times as fast': data,
      'rocAuc / tuned JS': ratio(tuned.ms / single.ms),
      'rocAuc / index sort': ratio(indexSort.ms / single.ms),
      'pool / tuned JS': ratio(tuned.ms / pool.ms),
    });
  }
  const footnote = 'Tuned JS splits by class, sorts each typed array and merges. Small inputs skip the pool.';
  for (const line of ['', ...table(times), '', ...table(ratios), '', footnote]) print(line);
}

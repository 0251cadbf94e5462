// What the heavier questions cost beside the simplest of their kind.
import { compareRocAuc, evaluateFiles, groupAuc, ndcg, rocAuc } from 'ranksum';
import { checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate, hashedIds, ROWS_PER_GROUP, randomKeys } from '../harness/data.mjs';
import { checkExpected } from '../harness/expected.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

function costLines(heading, timings) {
  const [unit] = Object.values(timings);
  return Object.entries(timings).map(([name, { ms }]) => ({
    [heading]: name,
    ms: figure(ms),
    cost: ratio(ms / unit.ms),
  }));
}

async function inUnitsOfAuc(rows) {
  const { labels, scores } = generate(DATA_SETS.balanced, 'f32', rows);
  const noise = generate(DATA_SETS.balanced, 'f32', rows, 2).scores;
  const worse = scores.map((score, row) => 0.8 * score + 0.2 * noise[row]);
  const groupCount = Math.ceil(rows / ROWS_PER_GROUP);
  const denseKeys = randomKeys(rows, groupCount);
  const groups = hashedIds(denseKeys);
  const timings = await race({
    rocAuc: () => rocAuc(labels, scores),
    compareRocAuc: () => compareRocAuc(labels, worse, scores).difference,
    groupAuc: () => groupAuc(labels, scores, { groups }),
    'ndcg@10': () => ndcg(labels, scores, { groups, k: 10 }),
  });
  for (const [name, expected] of Object.entries({
    compareRocAuc: timings.rocAuc.result - rocAuc(labels, worse),
    groupAuc: groupAuc(labels, scores, { groups: denseKeys }),
    'ndcg@10': ndcg(labels, scores, { groups: denseKeys, k: 10 }),
  })) {
    checkResult(name, timings[name].result, expected, 1e-10);
  }
  printTable(
    `${count(rows)} balanced f32 rows on one thread. The groups are ${count(groupCount)} 64-bit keys, in no order.`,
    costLines('function', timings),
  );
}

async function classColumns({ rows, input }) {
  const contenderOf = (classes) => {
    const path = input(`classes_${classes}.parquet`);
    const score = Array.from({ length: classes }, (_, n) => `p${n}`);
    return [count(classes), async () => checkExpected(path, await evaluateFiles(path, { score, classes }))];
  };
  printTable(
    `The default multiclass report of ${count(2 * rows)} scores, from Parquet with a column for each class.`,
    costLines('classes', await race(Object.fromEntries([1000, 10_000].map(contenderOf)))),
  );
}

export async function run(options) {
  if (options.wanted('functions')) await inUnitsOfAuc(options.rows);
  if (options.wanted('classes')) await classColumns(options);
}

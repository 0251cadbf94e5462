// Predictions as people hold them: with their labels in another file, or as row objects.
import { evaluate } from 'ranksum';
import { checkAgreement, checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate } from '../harness/data.mjs';
import { count, figure, megabytes, printTable, ratio, seconds } from '../harness/output.mjs';
import { runPython } from '../harness/python.mjs';
import { raceSelfTimed, ranksum } from '../harness/ranksum.mjs';

async function join({ rows, input }) {
  const lines = [];
  for (const [format, ending] of Object.entries({ Parquet: 'parquet', CSV: 'csv' })) {
    const [predictions, labels] = ['predictions', 'labels'].map((name) => input(`${name}.${ending}`));
    const { ours, polars } = await raceSelfTimed({
      ours: () => ranksum('eval', predictions, `--join=truth=${labels}`, '--on=id', '--metrics=rocAuc'),
      polars: () => runPython('file_peers.py', ['polars', 'join', predictions, labels]),
    });
    checkResult(`the join of ${format}`, ours.report.metrics.rocAuc, polars.values[0], 1e-10);
    lines.push({
      format,
      'ranksum, s': seconds(ours.ms),
      'polars, s': seconds(polars.ms),
      'times as fast': ratio(polars.ms / ours.ms),
      'ranksum, MB': megabytes(ours.peak),
      'polars, MB': megabytes(polars.peak),
    });
  }
  const subject = `${count(rows)} predictions joined to as many shuffled labels on 64-bit ids, from the files to the AUC.`;
  printTable(`${subject} Only ranksum's times include a start-up.`, lines);
}

function copied(objects) {
  const [labels, scores] = [new Uint8Array(objects.length), new Float64Array(objects.length)];
  for (let row = 0; row < objects.length; row++) {
    labels[row] = objects[row].clicked;
    scores[row] = objects[row].p;
  }
  return { labels, scores };
}

async function objects({ rows }) {
  const { labels, scores } = generate(DATA_SETS.balanced, 'f64', Math.ceil(rows / 10));
  const table = Array.from(scores, (p, row) => ({ id: row, clicked: labels[row], p }));
  const timings = await race({
    'a plain loop into typed arrays, then `evaluate`': async () => (await evaluate(copied(table))).metrics.rocAuc,
    '`evaluate` on the objects': async () => (await evaluate(table, { label: 'clicked', score: 'p' })).metrics.rocAuc,
  });
  checkAgreement('row objects', timings);
  const [loop] = Object.values(timings);
  printTable(
    `The default report of ${count(table.length)} row objects.`,
    Object.entries(timings).map(([route, { ms }]) => ({ route, ms: figure(ms), cost: ratio(ms / loop.ms) })),
  );
}

async function cursor({ rows }) {
  const { labels, scores } = generate(DATA_SETS.balanced, 'f64', Math.ceil(rows / 10));
  async function* oneByOne() {
    for (let row = 0; row < scores.length; row++) yield { label: labels[row], score: scores[row] };
  }
  const meanScore = async (options) =>
    (await evaluate(oneByOne(), { metrics: ['meanScore', 'rocAuc'], ...options })).metrics.meanScore;
  const timings = await race({
    async 'a bare `for await`'() {
      let sum = 0;
      for await (const { score } of oneByOne()) sum += score;
      return sum / scores.length;
    },
    '`evaluate`': () => meanScore(),
    '`evaluate` with a signal': () => meanScore({ signal: new AbortController().signal }),
  });
  checkAgreement('an async iterable', timings);
  const [bare] = Object.values(timings);
  printTable(
    `The mean score and the AUC of ${count(scores.length)} rows from an async generator. The bare loop takes only the mean.`,
    Object.entries(timings).map(([route, { ms }]) => ({ route, ms: figure(ms), cost: ratio(ms / bare.ms) })),
  );
}

export async function run(options) {
  for (const measure of [join, objects, cursor]) if (options.wanted(measure.name)) await measure(options);
}

// What it costs to give an Evaluator its rows a few at a time, as a training loop does.
import { Evaluator } from 'ranksum';
import { checkAgreement, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

const [SHORT, LONG] = [32, 100_000];

function cut(columns, from, to) {
  if (Array.isArray(columns)) return columns.slice(from, to);
  const own = ([name, column]) => [name, name === 'by' ? cut(column, from, to) : column.slice(from, to)];
  return Object.fromEntries(Object.entries(columns).map(own));
}

/** Times only the updates: the batches are made before, and the report after. */
function contender(options, columns, size) {
  const length = Math.ceil((columns.labels ?? columns).length / size);
  const batches = Array.from({ length }, (_, batch) => cut(columns, batch * size, (batch + 1) * size));
  return () => {
    const started = performance.now();
    const evaluator = new Evaluator(options);
    for (const batch of batches) evaluator.update(batch);
    const overriddenDuration = performance.now() - started;
    return { overriddenDuration, value: Object.values(evaluator.compute().metrics)[0] };
  };
}

export async function run({ rows: base, wanted }) {
  const rows = Math.ceil(base / 10);
  const { labels, scores } = generate(DATA_SETS.balanced, 'f32', rows);
  const numbers = (valueAt) => Array.from({ length: rows }, (_, row) => valueAt(row));
  const jobs = {
    'typed arrays': [{}, { labels, scores }],
    'plain arrays': [{}, { labels: [...labels], scores: [...scores] }],
    'weights, by country': [
      {},
      {
        labels,
        scores,
        weights: scores.map((score) => 1 + score),
        by: { country: numbers((row) => `c${(row * row) % 97}`) },
      },
    ],
    GAUC: [{ metrics: ['groupAuc'] }, { labels, scores, groups: Int32Array.from(numbers((row) => row >> 4)) }],
    'with where': [
      { where: ['age>=18'], slices: [] },
      { labels, scores, by: { age: Int32Array.from(numbers((row) => (row * 7) % 60)) } },
    ],
    rows: [{}, numbers((row) => ({ label: labels[row], score: scores[row] }))],
    'rows with where': [
      { where: ['country!=c1'] },
      numbers((row) => ({ label: labels[row], score: scores[row], country: `c${(row * row) % 97}` })),
    ],
  };
  const lines = [];
  for (const [job, [options, columns]] of Object.entries(jobs).filter(([name]) => wanted(name))) {
    const { long, short } = await race({
      long: contender(options, columns, LONG),
      short: contender(options, columns, SHORT),
    });
    checkAgreement(job, { long: { result: long.result.value }, short: { result: short.result.value } });
    lines.push({
      job,
      [`batches of ${count(LONG)}, ms`]: figure(long.ms),
      [`batches of ${SHORT}, ms`]: figure(short.ms),
      cost: ratio(short.ms / long.ms),
    });
  }
  printTable(`\`Evaluator.update\` of ${count(rows)} rows, without the report.`, lines);
}

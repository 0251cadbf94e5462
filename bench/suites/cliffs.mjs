// Inputs on which a sort might fall off a cliff: odd scores, weights, many rows and few. All on one thread.
import { rocAuc } from 'ranksum';
import { tunedAuc } from '../../dist/bench/baselines.js';
import { checkAgreement, checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, firstRows, generate, randomKeys, SATURATED, WIDTHS } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

const SMALL_ROWS = 1000;
const SMALL_INPUTS = 100;

/** Races `rocAuc` over named inputs, and holds each result to the tuned baseline's. */
async function raceInputs(inputs) {
  const entries = Object.entries(inputs);
  const timings = await race(
    Object.fromEntries(entries.map(([name, input]) => [name, () => rocAuc(input.labels, input.scores)])),
  );
  for (const [name, { labels, scores }] of entries) checkResult(name, timings[name].result, tunedAuc(labels, scores));
  return timings;
}

async function oddScores(width, rows) {
  const balanced = generate(DATA_SETS.balanced, width, rows);
  const { labels, scores } = balanced;
  const ascending = scores.toSorted();
  const following = ascending.map((score, row) => Number((row * Math.SQRT2) % 1 < score));
  const timings = await raceInputs({
    balanced,
    'all equal': { labels, scores: scores.slice().fill(0.5) },
    presorted: { labels: new Uint8Array(following), scores: ascending },
    saturated: generate(SATURATED, width, rows),
    'within 0.5 to 0.5001': { labels, scores: scores.map((score) => 0.5 + score * 1e-4) },
  });
  return Object.entries(timings).map(([name, { ms }]) => ({
    scores: `${name}, ${width}`,
    ms: figure(ms),
    'cost against balanced': ratio(ms / timings.balanced.ms),
  }));
}

async function weighted(width, rows) {
  const { labels, scores } = generate(DATA_SETS.balanced, width, rows);
  // Fractional, yet in whole proportions: so the baseline can check the result on repeated rows.
  const repeats = randomKeys(rows, 3).map((key) => 2 ** key);
  const weights = new WIDTHS[width](repeats).map((times) => times * 0.37);
  const { ours, tuned } = await race({
    ours: () => rocAuc(labels, scores, { weights }),
    tuned: () => tunedAuc(labels, scores),
  });
  const repeatedRows = repeats.reduce((sum, times) => sum + times);
  const repeated = (column) => {
    const longer = new column.constructor(repeatedRows);
    for (let row = 0, at = 0; row < rows; row++) for (let n = repeats[row]; n > 0; n--) longer[at++] = column[row];
    return longer;
  };
  checkResult('weighted AUC', ours.result, tunedAuc(repeated(labels), repeated(scores)));
  return {
    data: `balanced ${width}`,
    'weighted rocAuc, ms': figure(ours.ms),
    'unweighted tuned JS, ms': figure(tuned.ms),
    'times as fast': ratio(tuned.ms / ours.ms),
  };
}

async function scaling(width, rows) {
  const sizes = [Math.round(rows / 10), rows, rows * 10];
  const all = generate(DATA_SETS.balanced, width, sizes.at(-1));
  const timings = await raceInputs(Object.fromEntries(sizes.map((size) => [size, firstRows(all, size)])));
  return sizes.map((size, i) => ({
    rows: `${count(size)} ${width}`,
    ms: figure(timings[size].ms),
    'ns a row': figure((timings[size].ms * 1e6) / size),
    'cost against a tenth of the rows': i === 0 ? '' : ratio(timings[size].ms / timings[sizes[i - 1]].ms),
  }));
}

async function smallCalls(width) {
  const lines = [];
  for (const [name, shape] of Object.entries(DATA_SETS)) {
    // Many inputs, since a processor would learn the branches of one.
    const inputs = Array.from({ length: SMALL_INPUTS }, (_, seed) => generate(shape, width, SMALL_ROWS, seed));
    const overInputs = (auc) => () => inputs.reduce((sum, { labels, scores }) => sum + auc(labels, scores), 0);
    const timings = await race({ ours: overInputs(rocAuc), tuned: overInputs(tunedAuc) });
    checkAgreement(name, timings);
    lines.push({
      data: `${name} ${width}`,
      'rocAuc, µs': figure((timings.ours.ms * 1000) / SMALL_INPUTS),
      'tuned JS, µs': figure((timings.tuned.ms * 1000) / SMALL_INPUTS),
      'times as fast': ratio(timings.tuned.ms / timings.ours.ms),
    });
  }
  return lines;
}

export async function run({ rows, wanted }) {
  for (const [caption, measure] of [
    [`Calls on ${count(SMALL_ROWS)} rows.`, smallCalls],
    [`\`rocAuc\` on ${count(rows)} odd scores.`, oddScores],
    [`${count(rows)} rows with weights.`, weighted],
    ['`rocAuc` on ten times the balanced rows.', scaling],
  ]) {
    if (wanted(caption)) printTable(caption, [await measure('f32', rows), await measure('f64', rows)].flat());
  }
}

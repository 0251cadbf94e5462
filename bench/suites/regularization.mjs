// Each function of ranksum/regularization beside a plain loop.
import * as regularization from 'ranksum/regularization';
import { checkResult, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate, WIDTHS } from '../harness/data.mjs';
import { count, figure, printTable, ratio } from '../harness/output.mjs';

const FUNCTIONS = { ...regularization };
const OPTIONS = {
  l1Penalty: { strength: 0.01 },
  l2Penalty: { strength: 0.01 },
  sparsity: { tolerance: 0.125 },
  laplaceLogPrior: { scale: 2 },
  gaussianLogPrior: { sigma: 2 },
  softThreshold: { amount: 0.125 },
  weightDecay: { strength: 0.01, learningRate: 0.1 },
  dropout: { rate: 0.25, seed: 1 },
  clipByNorm: { maxNorm: 1 },
  clipByValue: { limit: 0.25 },
};

/** Two generators drop different values, so each result is held to the definition. */
function checkDropout(values, result) {
  const { rate } = OPTIONS.dropout;
  let dropped = 0;
  for (let i = 0; i < values.length; i++) {
    if (result[i] === 0) dropped++;
    else checkResult('dropout', result[i], values[i] / (1 - rate), 1e-6);
  }
  checkResult('the share dropped', dropped / values.length, rate, 6 / Math.sqrt(rate * values.length));
}

function check(name, values, ours, plain) {
  if (typeof ours === 'number') checkResult(name, ours, plain, 1e-9);
  else if (name === 'dropout') for (const result of [ours, plain]) checkDropout(values, result);
  else for (let i = 0; i < values.length; i++) checkResult(name, ours[i], plain[i], 1e-6);
}

export async function run({ rows, wanted }) {
  const lines = [];
  for (const [width, Width] of Object.entries(WIDTHS)) {
    // A copy of the loops for each width: having seen both would slow them down.
    const loops = await import(`../harness/plain-loops.mjs?${width}`);
    const values = generate(DATA_SETS.balanced, width, rows).scores.map((score) => score - 0.5);
    const [ourOut, plainOut] = [new Width(rows), new Width(rows)];
    for (const [name, options] of Object.entries(OPTIONS)) {
      if (!wanted(`${name}, ${width}`)) continue;
      const { ours, plain } = await race({
        ours: () => FUNCTIONS[name](values, { ...options, out: ourOut }),
        plain: () => loops[name](values, { ...options, out: plainOut }),
      });
      check(name, values, ours.result, plain.result);
      lines.push({
        function: `${name}, ${width}`,
        'ranksum, ms': figure(ours.ms),
        'plain loop, ms': figure(plain.ms),
        'times as fast': ratio(plain.ms / ours.ms),
      });
    }
  }
  printTable(`${count(rows)} values, written into \`out\`. Only ranksum checks them for NaN first.`, lines);
}

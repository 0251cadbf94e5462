// Whether intervals and gates are as sure as they say: a seeded simulation of users whose rows are alike.
import { compare, evaluate } from 'ranksum';
import { uniformSource } from '../../dist/bench/data.js';
import { count, figure, printTable } from '../harness/output.mjs';

const USERS = 800;
const MOST_ROWS_PER_USER = 39;
const SLICES = 40;
const METRICS = ['rocAuc', 'averagePrecision', 'logLoss', 'pcoc', 'groupAuc'];
// With fewer trials, chance alone would take a share outside its range.
const FULL_TRIALS = 500;
const COVERAGE = { least: 0.92, most: 0.98 };
const FALSE_ALARMS = { least: 0, most: 0.1 };

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

/** A user has a taste of their own, and each model misjudges it in its own way. `twin` is as good as `live`; `next` is better. */
function population(users, uniform) {
  const normal = (spread) => spread * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const types = {
    user: Int32Array,
    market: Int32Array,
    label: Uint8Array,
    live: Float64Array,
    twin: Float64Array,
    next: Float64Array,
  };
  const table = Object.fromEntries(
    Object.entries(types).map(([name, Type]) => [name, new Type(users * MOST_ROWS_PER_USER)]),
  );
  let row = 0;
  for (let user = 0; user < users; user++) {
    const [taste, live, twin, next] = [normal(1) - 1.5, normal(0.6), normal(0.6), normal(0.4)];
    // Zipf's law: the largest market has some 150 users, and the smallest five.
    const market = Math.floor((SLICES + 1) ** uniform());
    for (const end = row + Math.ceil(uniform() * MOST_ROWS_PER_USER); row < end; row++) {
      const logit = taste + normal(1);
      table.user[row] = user;
      table.market[row] = market;
      table.label[row] = Number(uniform() < sigmoid(logit));
      table.live[row] = sigmoid(logit + live + normal(0.6));
      table.twin[row] = sigmoid(logit + twin + normal(0.6));
      table.next[row] = sigmoid(logit + next + normal(0.4));
    }
  }
  return Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column.subarray(0, row)]));
}

/** The share of trials as text. At full size, one outside its range fails the suite. */
function judged(hits, trials, { least, most }) {
  const outside = trials >= FULL_TRIALS && !(hits / trials >= least && hits / trials <= most);
  if (outside) process.exitCode = 1;
  return `${figure((100 * hits) / trials)}%${outside ? ', OUTSIDE' : ''}`;
}

async function intervals(trials) {
  const uniform = uniformSource(1);
  const shared = { label: 'label', group: 'user', metrics: METRICS };
  const models = { ...shared, baseline: 'live', candidate: 'next' };
  // The truth comes from as many users as all the trials have together.
  const truth = await compare(population(USERS * trials, uniform), models);
  const held = Object.fromEntries(METRICS.map((metric) => [metric, { value: 0, difference: 0 }]));
  const holds = ({ low, high }, value) => Number(low <= value && value <= high);
  for (let trial = 0; trial < trials; trial++) {
    const table = population(USERS, uniform);
    const report = await evaluate(table, { ...shared, score: 'live', unit: 'user' });
    const comparison = await compare(table, { ...models, unit: 'user' });
    for (const metric of METRICS) {
      held[metric].value += holds(report.intervals[metric], truth.baseline.metrics[metric]);
      held[metric].difference += holds(comparison.intervals[metric], truth.differences[metric]);
    }
  }
  printTable(
    `The share of ${count(trials)} trials of ${USERS} users in which the 95% interval by user holds the truth.`,
    METRICS.map((metric) => ({
      metric,
      "one model's value": judged(held[metric].value, trials, COVERAGE),
      "two models' difference": judged(held[metric].difference, trials, COVERAGE),
    })),
  );
}

async function gates(trials) {
  const uniform = uniformSource(2);
  const requireEach = ['rocAuc.high>=0', 'logLoss.low<=0'];
  const options = { label: 'label', baseline: 'live', candidate: 'twin', unit: 'user', by: ['market'] };
  const counts = requireEach.map(() => ({ failed: 0, notJudged: 0 }));
  for (let trial = 0; trial < trials; trial++) {
    const { gates } = await compare(population(USERS, uniform), { ...options, metrics: ['rocAuc'], requireEach });
    for (const [i, { passed, notJudged }] of gates.entries()) {
      counts[i].failed += Number(!passed);
      counts[i].notJudged += notJudged;
    }
  }
  printTable(
    `\`requireEach\` over ${SLICES} slices of very unequal size, between two equally good models, in ${count(trials)} trials.`,
    counts.map(({ failed, notJudged }, i) => ({
      gate: `\`${requireEach[i]}\``,
      'fails in': judged(failed, trials, FALSE_ALARMS),
      'slices not judged, on average': figure(notJudged / trials),
    })),
  );
}

export async function run({ rows, wanted }) {
  const trials = Math.ceil((FULL_TRIALS * rows) / 1e7);
  for (const simulate of [intervals, gates]) if (wanted(simulate.name)) await simulate(trials);
}

// Whether intervals and gates are as sure as they say, by seeded simulation. One comparison a trial serves every metric.
// `--only` chooses among the names "POPULATION, CELL, METRIC", such as "clicks, 300 rows, ks", and "gates".
import { compare } from 'ranksum';
import { registry } from '../../dist/metrics/registry.js';
import { count, figure, printTable } from '../harness/output.mjs';
import { POPULATIONS, sampler } from '../harness/populations.mjs';

const CELLS = {
  '30 rows': { rows: 30 },
  '300 rows': { rows: 300 },
  '3,000 rows': { rows: 3000 },
  '10 units': { units: 10 },
  '100 units': { units: 100 },
};
const PARAMETERS = { k: 3, beta: 2, fpr: 0.05, precision: 0.8, recall: 0.8, maxFpr: 0.2, quantile: 0.9, power: 1.5 };
/** These depend on the number of rows, so their truth is their mean over the trials. */
const OF_SAMPLE_SIZE = /^(positives|totalWeight|precisionAtK|recallAtK)/;
/** With fewer trials, chance alone would take a share outside its range, so none is judged. */
const FULL_TRIALS = 1000;
const TRUTH_ROWS_PER_TRIAL = 2000;
const LEAST_COVERAGE = 0.91;
const MOST_FALSE_ALARMS = 0.1;
const MODELS = { label: 'label', baseline: 'live', candidate: 'next' };

function metricsOf({ task }) {
  const own = registry.filter(
    ({ tasks, family }) => tasks.includes(task) && (family === 'groups') === (task === 'ranking'),
  );
  return own.flatMap(({ name, family, parameter }) => {
    if (!parameter) return name;
    const value = parameter.option === 'k' && family === 'order' ? 20 : PARAMETERS[parameter.option];
    return parameter.required || family === 'groups' ? `${name}@${value}` : [name, `${name}@${value}`];
  });
}

const percent = (share) => `${Math.floor(100 * share)}%`;

function marked(text, isOutside, trials) {
  if (!isOutside || trials < FULL_TRIALS) return text;
  process.exitCode = 1;
  return `${text} OUTSIDE`;
}

/** The share of trials that were not misled, and in brackets the share that had no interval. */
function judge(found, truth, isNeeded) {
  const given = found.filter(({ interval }) => interval);
  const misses = given.filter(({ interval: { low, high } }) => !(low <= truth && truth <= high)).length;
  const [held, withheld] = [1 - misses / found.length, 1 - given.length / found.length];
  const text = given.length === 0 ? 'none' : `${percent(held)}${withheld >= 0.01 ? ` (${percent(withheld)})` : ''}`;
  return marked(text, held < LEAST_COVERAGE || (isNeeded && withheld >= 0.01), found.length);
}

function median(values) {
  return values.filter(Number.isFinite).sort((a, b) => a - b)[values.filter(Number.isFinite).length >> 1];
}

/** The median interval's width, over that of the middle 95% of the values. Any coverage can be had by being wide. */
function relativeWidth(found) {
  const values = found
    .map(({ value }) => value)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const spread = values[Math.floor(0.975 * values.length)] - values[Math.floor(0.025 * values.length)];
  return median(found.map(({ interval }) => interval?.high - interval?.low)) / spread;
}

/** The population's values, for units or for rows: a unit's rows are alike, and that shows in a list. */
function findTruth(population, metrics, { units }, trials) {
  const draw = sampler(population, 1);
  function* batches() {
    for (let batch = 0; batch < Math.max(5, trials); batch++) {
      const table = draw(units ? { units: TRUTH_ROWS_PER_TRIAL / 40 } : { rows: TRUTH_ROWS_PER_TRIAL });
      yield { ...table, list: table.list.map((list) => list + batch * 1e6) };
    }
  }
  return compare(batches(), { ...MODELS, ...population.options, metrics });
}

async function simulate(population, cell, metrics, truth, trials) {
  const draw = sampler(population, 2);
  const unit = cell.units && 'unit';
  const options = { ...MODELS, ...population.options, metrics, intervals: true, unit, threads: 1 };
  const found = Object.fromEntries(metrics.map((metric) => [metric, { values: [], differences: [] }]));
  for (let trial = 0; trial < trials; trial++) {
    const { candidate, differences, intervals } = await compare(draw(cell), options);
    for (const metric of metrics) {
      found[metric].values.push({ value: candidate.metrics[metric], interval: candidate.intervals[metric] });
      found[metric].differences.push({ value: differences[metric], interval: intervals[metric] });
    }
  }
  return metrics.map((metric) => {
    const isNeeded = population.ordinary && cell.rows === 3000 && metric !== 'expectedCalibrationError';
    const truths = { values: truth.candidate.metrics[metric], differences: truth.differences[metric] };
    const sides = Object.entries(found[metric]).map(([side, own]) => {
      const defined = own.filter(({ value }) => !Number.isNaN(value));
      const mean = defined.reduce((sum, { value }) => sum + value, 0) / defined.length;
      return judge(own, OF_SAMPLE_SIZE.test(metric) ? mean : truths[side], isNeeded);
    });
    return { metric, text: sides.join(' / '), widths: Object.values(found[metric]).map(relativeWidth) };
  });
}

async function intervals(name, population, trials, wanted) {
  const all = metricsOf(population.options);
  const rows = new Map();
  const truths = {};
  const widths = { metric: 'median width, over the ideal' };
  for (const [cellName, cell] of Object.entries(CELLS)) {
    const metrics = all.filter((metric) => wanted(`${name}, ${cellName}, ${metric}`));
    if (metrics.length === 0) continue;
    // Only a list tells the two kinds of cell apart.
    const kind = population.options.group && cell.units ? 'units' : 'rows';
    truths[kind] ??= await findTruth(population, all, kind === 'units' ? cell : {}, trials);
    const results = await simulate(population, cell, metrics, truths[kind], trials);
    for (const { metric, text } of results) rows.set(metric, { ...(rows.get(metric) ?? { metric }), [cellName]: text });
    const typical = [0, 1].map((side) => median(results.map(({ widths }) => widths[side]))?.toFixed(2) ?? 'none');
    widths[cellName] = typical.join(' / ');
  }
  if (rows.size > 0) rows.set('', widths);
  const shares = 'the share in which the 95% interval of a value / of a difference does not miss the truth';
  printTable(`${name}, in ${count(trials)} trials: ${shares}. In brackets is the share without one.`, [
    ...rows.values(),
  ]);
}

/** Two equally good models: in every other unit, they change places. */
async function gates(trials) {
  const draw = sampler(POPULATIONS.clicks, 3);
  const requireEach = ['rocAuc.high>=0', 'logLoss.low<=0'];
  const options = { ...MODELS, unit: 'unit', by: ['market'], metrics: ['rocAuc'], requireEach, maxUnjudged: 1 };
  const counts = requireEach.map(() => ({ failed: 0, notJudged: 0 }));
  for (let trial = 0; trial < trials; trial++) {
    const { label, unit, ...models } = draw({ units: 400 });
    const [live, next] = [0, 1].map((side) => unit.map((id, row) => models[(id + side) % 2 ? 'live' : 'next'][row]));
    // Zipf's law: the largest of the 40 markets has some 75 units, and the smallest three.
    const market = unit.map((id) => Math.floor(41 ** (((id >> 1) * 0.6180339887) % 1)));
    const result = await compare({ label, unit, live, next, market }, options);
    for (const [at, { passed, notJudged }] of result.gates.entries()) {
      counts[at].failed += Number(!passed);
      counts[at].notJudged += notJudged;
    }
  }
  printTable(
    `\`requireEach\` over 40 slices of very unequal size, between two equally good models, in ${count(trials)} trials.`,
    counts.map(({ failed, notJudged }, at) => ({
      gate: `\`${requireEach[at]}\``,
      'fails in': marked(percent(failed / trials), failed / trials > MOST_FALSE_ALARMS, trials),
      'slices not judged, on average': figure(notJudged / trials),
    })),
  );
}

export async function run({ rows, wanted }) {
  const trials = Math.ceil((FULL_TRIALS * rows) / 1e7);
  for (const [name, population] of Object.entries(POPULATIONS)) await intervals(name, population, trials, wanted);
  if (wanted('gates')) await gates(trials);
}

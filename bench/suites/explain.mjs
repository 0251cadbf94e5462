// Whether `explain` stays quiet on noise, whether its intervals hold, and what a search costs.
import { spawnSync } from 'node:child_process';
import { checkResult } from '../../dist/bench/race.js';
import { compare, explain } from '../../dist/index.js';
import { clickHouseCommand } from '../harness/clickhouse.mjs';
import { count, printTable, ratio, seconds } from '../harness/output.mjs';
import { plantedLog, QUESTIONS, SEARCH } from '../harness/planted.mjs';
import { raceSelfTimed, ranksum } from '../harness/ranksum.mjs';

const LOG_ROWS = 60_000;
/** The truth is taken from a log this many times as long. */
const TRUTH_FACTOR = 40;

const SHAPES = {
  'nothing is worse': {},
  'a change of mix alone': { moved: (_, draw) => draw < 0.4 },
  'a fault in 6% of the rows': {
    broken: ({ device, surface, app }) => device === 'android' && surface === 'feed' && app === 'v0',
  },
  // So weak that it can be missed, which is where a search is most likely to overstate what it finds.
  'a faint fault': { broken: ({ device, price }) => device === 'ios' && Math.round(100 * price) % 5 === 0 },
};

const percent = (part, whole) => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : '');

async function simulate(question, shape, trials, truthRows) {
  let population;
  const truths = new Map();
  async function truthOf(where) {
    population ??= plantedLog({ ...shape, rows: truthRows, seed: 1 });
    const options = { ...question, unit: undefined, where: [...(question.where ?? []), ...where], metrics: ['rocAuc'] };
    if (!truths.has(String(where))) truths.set(String(where), (await compare(population, options)).differences.rocAuc);
    return truths.get(String(where));
  }
  let [reporting, segments, held] = [0, 0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const rows = plantedLog({ ...shape, rows: LOG_ROWS, seed: 7919 * (trial + 2) });
    const found = (await explain(rows, { ...question, search: SEARCH })).segments;
    reporting += Number(found.length > 0);
    for (const { where, low, high } of found) {
      const truth = await truthOf(where);
      segments++;
      held += Number(low <= truth && truth <= high);
    }
  }
  return {
    'trials with a segment': percent(reporting, trials),
    segments: count(segments),
    'intervals that held': percent(held, segments),
  };
}

async function runSimulation(rows, wanted) {
  const trials = Math.max(2, Math.round(rows / 50_000));
  const lines = [];
  for (const [asked, question] of Object.entries(QUESTIONS)) {
    for (const [name, shape] of Object.entries(SHAPES)) {
      if (!wanted(`simulation: ${asked}, ${name}`) || (shape.moved && !question.baselineWhere)) continue;
      lines.push({
        question: asked,
        log: name,
        ...(await simulate(question, shape, trials, Math.min(TRUTH_FACTOR, trials) * LOG_ROWS)),
      });
    }
  }
  printTable(
    `${trials} trials of ${count(LOG_ROWS)} rows, correlated within users. ${SEARCH.length} columns, three deep.`,
    lines,
  );
}

const WORDS = ['country', 'device', 'app', 'surface', 'network', 'language', 'plan', 'browser', 'placement'];
/** ClickHouse is given their ranges, which ranksum has to find. */
const NUMBERS = {
  age: 'intDiv(age - 18, 6)',
  hour: 'hour',
  price: 'roundDown(price, [0, 0.3, 0.5, 0.7, 1, 1.3, 1.7, 2.3, 3.6])',
};
const COLUMNS = [...WORDS, ...Object.keys(NUMBERS)];

/** The same search as grouping sets: each row's change of log loss, and the cell with the greatest mean × √rows. */
function groupingSets(path) {
  const sets = COLUMNS.map((name, index) => [[name], index]);
  for (const [set, last] of sets)
    for (let next = last + 1; set.length < 3 && next < COLUMNS.length; next++)
      sets.push([[...set, COLUMNS[next]], next]);
  const loss = (score) => `-log(if(label = 1, ${score}, 1 - ${score}))`;
  const columns = [...WORDS, ...Object.entries(NUMBERS).map(([name, range]) => `${range} as ${name}_`)];
  const named = (set) => set.map((name) => (name in NUMBERS ? `${name}_` : name));
  const rows = `select ${columns}, ${loss('score')} - ${loss('old')} as loss from file('${path}')`;
  return `select count(), sum(loss) / sqrt(count()) as gain from (${rows})
    group by grouping sets (${sets.map(([set]) => `(${named(set)})`)}) order by gain desc limit 1`;
}

async function runTiming(rows, path) {
  const models = [path, '--baseline=old', '--candidate=score', '--unit=user'];
  const { comparing, explaining } = await raceSelfTimed({
    comparing: () => ranksum('compare', ...models, '--metrics=rocAuc'),
    explaining: () => ranksum('explain', ...models, `--search=${COLUMNS}`),
  });
  const [program, ...args] = clickHouseCommand(groupingSets(path));
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  const peer = performance.now() - started;
  if (status !== 0) throw new Error(`ClickHouse failed: ${stderr}`);
  // A small run has too few rows to show the fault.
  if (rows >= 1_000_000)
    checkResult('the rows of the first segment', explaining.report.segments[0].rows, Number.parseInt(stdout, 10), 0);
  const line = (job, ms) => ({ job, seconds: seconds(ms), 'times the comparison': ratio(ms / comparing.ms) });
  printTable(`${count(rows)} rows of Parquet, ${COLUMNS.length} columns, three deep. Whole processes.`, [
    line('compare, with intervals', comparing.ms),
    line(`explain (${count(explaining.report.searched)} segments)`, explaining.ms),
    line("ClickHouse's grouping sets, once: one segment by log loss, and no test", peer),
  ]);
}

export async function run({ rows, wanted, input }) {
  await runSimulation(rows, wanted);
  if (wanted('timing')) await runTiming(rows, input('segments.zstd.parquet'));
}

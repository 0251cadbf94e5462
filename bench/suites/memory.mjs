// Memory and start-up. Each figure comes from a process of its own, which imports ranksum only once it has its rows.
import { tunedAuc } from '../../dist/bench/baselines.js';
import { checkResult, median, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate, WIDTHS } from '../harness/data.mjs';
import { inFreshProcess, peakBytes } from '../harness/fresh-process.mjs';
import { grid, gridBatches } from '../harness/grid.mjs';
import { count, figure, megabytes, printTable, ratio } from '../harness/output.mjs';

const ROUTES = ['one thread', 'pool'];
const CALLS = 50;
const FRESH_PROCESSES = 3;

async function importRoute(route) {
  if (route === 'pool') {
    const { aucOf, ON_POOL } = await import('../harness/auc-of.mjs');
    return (columns) => aucOf(columns, ON_POOL);
  }
  const { rocAuc } = await import('ranksum');
  return ({ labels, scores }) => rocAuc(labels, scores);
}

async function firstCall(route, columns) {
  const started = performance.now();
  const auc = await importRoute(route);
  const imported = performance.now();
  const before = process.memoryUsage.rss();
  const result = await auc(columns);
  const ms = performance.now() - imported;
  const peak = peakBytes();
  return { auc, result, importMs: imported - started, ms, peak, bytesPerRow: (peak - before) / columns.labels.length };
}

export async function coldJob({ route, width, rows }) {
  return firstCall(route, generate(DATA_SETS.balanced, width, rows));
}

export async function repeatJob({ route, width, rows }) {
  const columns = generate(DATA_SETS.balanced, width, rows);
  const auc = await importRoute(route);
  const calls = [];
  for (let call = 0; call < CALLS; call++) {
    const started = performance.now();
    const result = await auc(columns);
    calls.push({ result, ms: performance.now() - started, rss: process.memoryUsage.rss() });
  }
  return { calls, peak: peakBytes() };
}

export async function referenceJob({ width, rows }) {
  const { labels, scores } = generate(DATA_SETS.balanced, width, rows);
  const [labelsCopy, scoresCopy] = [labels.slice(), scores.slice()];
  const { copy } = await race({
    copy() {
      labelsCopy.set(labels);
      scoresCopy.set(scores);
    },
  });
  return { copyMs: copy.ms, expected: tunedAuc(labels, scores) };
}

export async function largeJob({ route, shape }) {
  const [columns] = gridBatches(shape, shape.rows);
  return firstCall(route, columns);
}

const job = (name, argument) => inFreshProcess(import.meta.url, name, argument);

async function startAndRepeat(rows) {
  const starts = [];
  const repeats = [];
  for (const width of Object.keys(WIDTHS)) {
    const { copyMs, expected } = await job('referenceJob', { width, rows });
    for (const route of ROUTES) {
      const name = `${route}, ${width}`;
      const colds = [];
      while (colds.length < FRESH_PROCESSES) colds.push(await job('coldJob', { route, width, rows }));
      const { calls, peak } = await job('repeatJob', { route, width, rows });
      for (const { result } of [...colds, ...calls]) checkResult(name, result, expected);
      const cold = (key) => figure(median(colds.map((call) => call[key])));
      const warmMs = median(calls.map((call) => call.ms));
      starts.push({
        route: name,
        'import, ms': cold('importMs'),
        'first call, ms': cold('ms'),
        'later calls, ms': figure(warmMs),
        'one copy of the input, ms': figure(copyMs),
        'cost against the copy': ratio(warmMs / copyMs),
        'peak bytes a row': cold('bytesPerRow'),
      });
      const after = [1, 10, 20, 30, 40, CALLS].map((call) => [`after ${call}`, megabytes(calls[call - 1].rss)]);
      repeats.push({ route: name, ...Object.fromEntries(after), peak: megabytes(peak) });
    }
  }
  const memoryNote = 'Peak bytes are what the first call adds to the process, beyond its input.';
  printTable(`AUC of ${count(rows)} balanced rows in ${FRESH_PROCESSES} fresh processes. ${memoryNote}`, starts);
  printTable(`Process memory in MB over ${CALLS} calls in a row, input included, with no forced collection.`, repeats);
}

async function large(rows) {
  const lines = [];
  for (const width of Object.keys(WIDTHS)) {
    const shape = grid(rows, width);
    for (const route of ROUTES) {
      const { result, ms, peak, bytesPerRow } = await job('largeJob', { route, shape });
      checkResult(`${route}, ${width}`, result, shape.auc);
      lines.push({
        route: `${route}, ${width}`,
        rows: count(shape.rows),
        s: figure(ms / 1000),
        'peak MB, with input': megabytes(peak),
        'peak bytes a row': figure(bytesPerRow),
      });
    }
  }
  printTable('One call on rows held in memory, whose AUC is known in closed form.', lines);
}

export async function run({ rows, wanted }) {
  if (wanted('first and later calls')) await startAndRepeat(rows);
  if (wanted('large')) await large(rows * 20);
}

// The whole process, from a file to a report, beside pandas with scikit-learn. Needs Python, as bench:peers does.
import { fileURLToPath } from 'node:url';
import { checkResult, median } from '../../dist/bench/race.js';
import { DATA_SETS, generate, randomKeys } from '../harness/data.mjs';
import { count, figure, megabytes, printTable, ratio } from '../harness/output.mjs';
import { python, runPython, scriptPath, temporaryFolder, writeColumns } from '../harness/python.mjs';

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const METRICS = ['rocAuc', 'averagePrecision', 'logLoss'];
const SLICES = 1000;
const ROUNDS = 3;

const ranksum = (...args) => [process.execPath, COMMAND, 'eval', ...args, '--metrics', METRICS.join(), '--json'];

/** Runs two commands in turn, and checks that they report the same metrics. */
function raceCommands(...commands) {
  const rounds = Array.from({ length: ROUNDS }, () => commands.map((command) => runPython('measure.py', command)));
  const [first, second] = commands.map((_, i) => ({
    seconds: median(rounds.map((round) => round[i].seconds)),
    peak: median(rounds.map((round) => round[i].peakBytes)),
    report: JSON.parse(rounds[0][i].output),
  }));
  // pandas' default parser can miss the last digit of a score.
  for (const metric of METRICS) checkResult(metric, first.report.metrics[metric], second.report.metrics[metric], 1e-9);
  return [first, second];
}

function besidePandas([format, { plain }]) {
  const [ours, peer] = raceCommands(ranksum(plain), [python(), scriptPath('pandas_report.py'), plain]);
  return {
    format,
    'ranksum, s': figure(ours.seconds),
    'pandas, s': figure(peer.seconds),
    'times as fast': ratio(peer.seconds / ours.seconds),
    'ranksum, peak MB': megabytes(ours.peak),
    'pandas, peak MB': megabytes(peer.peak),
    'share of the memory': figure(ours.peak / peer.peak),
  };
}

function sliced([format, { segmented }], segments) {
  const [whole, parts] = raceCommands(ranksum(segmented), ranksum(segmented, '--by', 'segment'));
  const { slices } = parts.report;
  checkResult('the number of slices', slices.length, segments);
  const slicedRows = slices.reduce((sum, slice) => sum + slice.rows, 0);
  checkResult("the slices' rows", slicedRows, whole.report.rows);
  return {
    format,
    'unsliced, s': figure(whole.seconds),
    'sliced, s': figure(parts.seconds),
    cost: ratio(parts.seconds / whole.seconds),
    'sliced, peak MB': megabytes(parts.peak),
  };
}

export function run({ rows }) {
  const folder = temporaryFolder();
  const segments = randomKeys(rows, SLICES);
  const columns = writeColumns(folder, { ...generate(DATA_SETS.balanced, 'f64', rows), segments });
  const files = Object.entries(runPython('write_files.py', [folder, ...columns]));
  printTable(
    `\`ranksum eval\` beside pandas with scikit-learn: ${METRICS.join(', ')} of ${count(rows)} balanced f64 rows. ` +
      `Whole processes, medians of ${ROUNDS}.`,
    files.map(besidePandas),
  );
  const segmentCount = new Set(segments).size;
  printTable(
    `The same with a third column, and \`--by\` its ${count(segmentCount)} values.`,
    files.map((file) => sliced(file, segmentCount)),
  );
}

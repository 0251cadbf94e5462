// More rows than memory: exact under a limit, and the sketch.
import { Evaluator, rocAuc } from 'ranksum';
import { checkResult } from '../../dist/bench/race.js';
import { aucOf } from '../harness/auc-of.mjs';
import { DATA_SETS, generate, SATURATED, WIDTHS } from '../harness/data.mjs';
import { inFreshProcess, peakBytes } from '../harness/fresh-process.mjs';
import { grid, gridBatches } from '../harness/grid.mjs';
import { count, figure, megabytes, printTable } from '../harness/output.mjs';

const MIB = 2 ** 20;
const BATCH_ROWS = 2 ** 20;
const STREAMS = [
  { scores: 'f64, all distinct', width: 'f64', timesRows: 2 ** 28 / 1e7, memoryLimit: 256 * MIB },
  { scores: 'f32, each 16 times', width: 'f32', timesRows: 100, memoryLimit: 1024 * MIB },
];

export async function streamJob({ shape, memoryLimit }) {
  const started = performance.now();
  const result = await aucOf(gridBatches(shape, BATCH_ROWS), { memoryLimit });
  return { result, ms: performance.now() - started, peak: peakBytes() };
}

async function streams({ rows, wanted }) {
  const lines = [];
  for (const { scores, width, timesRows, memoryLimit } of STREAMS.filter(({ scores }) => wanted(scores))) {
    const shape = grid(Math.round(rows * timesRows), width);
    const { result, ms, peak } = await inFreshProcess(import.meta.url, 'streamJob', { shape, memoryLimit });
    checkResult(scores, result, shape.auc);
    lines.push({
      scores,
      rows: count(shape.rows),
      '`memoryLimit`, MiB': count(memoryLimit / MIB),
      'peak process memory, MB': megabytes(peak),
      s: figure(ms / 1000),
    });
  }
  printTable('Exact AUC of a stream, equal to its closed form. One run each, making the rows included.', lines);
}

function sketch(name, columns) {
  const evaluator = new Evaluator({ mode: 'sketch', metrics: ['rocAuc'] });
  evaluator.update(columns);
  const [low, high] = evaluator.compute().bounds.rocAuc;
  const exact = rocAuc(columns.labels, columns.scores);
  if (!(low <= exact && exact <= high)) throw new Error(`On ${name}, [${low}, ${high}] misses the exact AUC ${exact}`);
  return {
    data: name,
    'stored size, MiB': figure(evaluator.serialize().length / MIB),
    'width of the AUC interval': (high - low).toExponential(1),
  };
}

export async function run({ rows, wanted }) {
  await streams({ rows, wanted });
  if (!wanted('sketch')) return;
  const shapes = Object.entries({ balanced: DATA_SETS.balanced, CTR: DATA_SETS.CTR, saturated: SATURATED });
  printTable(
    `The default sketch of ${count(rows)} rows. Each interval holds the exact AUC.`,
    Object.keys(WIDTHS).flatMap((width) =>
      shapes.map(([name, shape]) => sketch(`${name} ${width}`, generate(shape, width, rows))),
    ),
  );
}

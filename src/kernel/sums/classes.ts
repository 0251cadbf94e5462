// Passes over classes, and over row-major matrices with a column for each. See assembly/sums/classes.ts.
import type { FloatArray } from '../../arrays.js';
import { rowsPerWindow } from '../kernel.js';
import { writeDoubles } from '../passes.js';
import { RAW, type RowWindow, SPARE, sumsKernel, type Values } from './row-window.js';

/** Each row's first highest column. */
export function highestColumns(matrix: FloatArray, width: number): Uint32Array {
  return sumsKernel.fill(
    new Uint32Array(matrix.length / width),
    ({ kernel, wasm, part, count }, out) => wasm.highestColumns(writeDoubles(kernel, part(matrix)), count, width, out),
    rowsPerWindow(width),
  );
}

/** Without `sectors`, every row is in sector 0. */
export type Predictions = { sectors?: Uint32Array; truth: Uint32Array; predicted: Uint32Array; weights?: FloatArray };

/** The table of `addOutcomes` in assembly/sums/classes.ts, which is valid until the next kernel runs. */
export function sumOutcomes(
  { sectors, truth, predicted, weights }: Predictions,
  sectorCount: number,
  classes: number,
  byPair: boolean,
): Float64Array {
  const cells = sectorCount * classes * (byPair ? classes : 3);
  return sumsKernel.use((kernel) => {
    const table = kernel.zeros(8 * cells);
    sumsKernel.eachWindow(truth.length, ({ wasm, load, part, count }) => {
      const [sectorsAt, factors] = [sectors ? load(sectors) : 0, writeDoubles(kernel, part(weights))];
      wasm.addOutcomes(sectorsAt, load(truth), load(predicted), factors, count, classes, byPair, table);
    });
    return kernel.doubles(table, cells);
  });
}

/** Puts each row's true class at RAW, as u32. */
function loadTruth(window: RowWindow): number {
  return window.kernel.write(window.part(window.rows.truth as Uint32Array, 1), RAW);
}

/** Each row's value in the column of its true class. */
export function trueClassValues(window: RowWindow, matrix: Values): Values {
  const { count, rows } = window;
  return window.step((wasm, out) => wasm.chooseColumns(matrix, loadTruth(window), count, rows.width, out));
}

/** Σ value × factor over each row of a matrix. `factors` may be 0. A factor of 0 removes even an infinite value. */
export function rowSums(window: RowWindow, matrix: Values, factors: Values): Values {
  return window.step((wasm, out) => wasm.sumRows(matrix, factors, window.count, window.rows.width, out));
}

/** Whether each row's true class is among its k highest scores. A tie across the cut-off earns its share. */
export function topHits(window: RowWindow, k: number): Values {
  const scores = window.scores();
  return window.step((wasm, out) => wasm.topHits(scores, loadTruth(window), window.count, window.rows.width, k, out));
}

/** 1 for each row of a multilabel task in which every class is decided rightly. */
export function rightRows(window: RowWindow): Values {
  const { kernel, rows, count } = window;
  const { width, positives, predicted } = rows;
  const load = (bytes: Uint8Array): number => kernel.writeAs('u8', window.part(bytes), RAW);
  if (predicted) kernel.wasm.widenLabels(load(predicted as Uint8Array), SPARE, count * width);
  const [values, threshold] = predicted ? [SPARE, 1] : window.cutoff();
  return window.step((wasm, out) =>
    wasm.rightRows(values, load(positives as Uint8Array), count, width, threshold, out),
  );
}

/** 1 for each row whose predicted label is none of the classes. Its code is the one after theirs. */
export function unknownRows(window: RowWindow): Values {
  const { width, predicted } = window.rows;
  return window.within(window.kernel.writeAs('f64', window.part(predicted as Uint32Array, 1), SPARE), width, width);
}

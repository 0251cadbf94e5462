// Passes over classes, and over row-major matrices with a column for each. See assembly/sums/classes.ts.
import { arrayLike, bytesIn, type FloatArray } from '../../arrays.js';
import { makeCopier } from '../copy.js';
import type { RowWindow, Values } from './row-window.js';
import { END, OUT, RAW, rowsPerWindow, SCORES, SPARE, scans, windows, withRoomIn } from './windows.js';

function eachWindow(rows: number, width: number, visit: (from: number, to: number) => void): void {
  const step = rowsPerWindow(width);
  for (let from = 0; from < rows; from += step) visit(from, Math.min(rows, from + step));
}

/** Each row's first highest column. */
export function highestColumns(matrix: FloatArray, width: number): Uint32Array {
  const kernels = windows();
  const columns = new Uint32Array(matrix.length / width);
  eachWindow(columns.length, width, (from, to) => {
    kernels.load(SCORES, matrix.subarray(from * width, to * width));
    kernels.wasm.highestColumns(SCORES, to - from, width, OUT);
    columns.set(new Uint32Array(kernels.u8.buffer, OUT, to - from), from);
  });
  return columns;
}

/** The matrix with one column after another. */
export function transposed<Cells extends FloatArray | Uint8Array>(matrix: Cells, width: number): Cells {
  const [rows, bytes] = [matrix.length / width, matrix.BYTES_PER_ELEMENT];
  const copy = makeCopier(matrix);
  return withRoomIn(scans(), matrix.byteLength, ({ wasm, u8 }) => {
    eachWindow(rows, width, (from, to) => {
      copy(from * width, to * width, u8, RAW);
      wasm.transpose(RAW, bytes, to - from, width, END + from * bytes, rows * bytes);
    });
    const columns = arrayLike(matrix, matrix.length);
    bytesIn(columns).set(u8.subarray(END, END + matrix.byteLength));
    return columns;
  });
}

/** The most pairs whose table fits a window. */
export const MOST_PAIRS = 65536;

/** The weight of each pair, at truth × classes + predicted, which is below `pairs`. It is valid until the next kernel runs. */
export function pairWeights(
  truth: Uint32Array,
  predicted: Uint32Array,
  weights: FloatArray | undefined,
  classes: number,
  pairs: number,
): Float64Array {
  const kernels = windows();
  const table = kernels.f64.subarray(OUT / 8, OUT / 8 + pairs).fill(0);
  const [copyTruth, copyPredicted] = [makeCopier(truth), makeCopier(predicted)];
  eachWindow(truth.length, 1, (from, to) => {
    const factors = kernels.loadWeights(weights, from, to);
    copyTruth(from, to, kernels.u8, SCORES);
    copyPredicted(from, to, kernels.u8, SPARE);
    kernels.wasm.addPairs(SCORES, SPARE, factors, to - from, classes, OUT);
  });
  return table;
}

/** Puts each row's true class at RAW, as u32. */
function loadTruth({ kernels, rows, from, count }: RowWindow): number {
  makeCopier(rows.truth as Uint32Array)(from, from + count, kernels.u8, RAW);
  return RAW;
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
  const { kernels, rows, from, count } = window;
  const { width, positives, predicted } = rows;
  const load = (bytes: Uint8Array): void => kernels.u8.set(bytes.subarray(from * width, (from + count) * width), RAW);
  if (predicted) {
    load(predicted as Uint8Array);
    kernels.wasm.widenLabels(RAW, SPARE, count * width);
  }
  const [values, threshold] = predicted ? [SPARE, 1] : window.cutoff();
  load(positives as Uint8Array);
  return window.step((wasm, out) => wasm.rightRows(values, RAW, count, width, threshold, out));
}

/** 1 for each row whose predicted label is none of the classes. Its code is the one after theirs. */
export function unknownRows(window: RowWindow): Values {
  const { rows, from, count } = window;
  window.view(SPARE).set((rows.predicted as Uint32Array).subarray(from, from + count));
  return window.within(SPARE, rows.width, rows.width);
}

import type { FloatArray } from '../../arrays.js';
import {
  END,
  emptyRange,
  extendRange,
  RAW,
  type Range,
  RESULT,
  SCORES,
  scans,
  WINDOW_CAPACITY,
  WINDOW_ROWS,
  windows,
  withRoomIn,
} from './windows.js';

const SCAN_BYTES = 16384;

/** NaN at both ends if a value is NaN. */
export function findRange(values: FloatArray): Range {
  const range = emptyRange();
  const step = SCAN_BYTES / values.BYTES_PER_ELEMENT;
  for (let from = 0; from < values.length; from += step)
    scans().copy(SCORES, values.subarray(from, from + step), range);
  return range;
}

export function findByteRange(values: Uint8Array): Range {
  const kernels = scans();
  const range = emptyRange();
  for (let from = 0; from < values.length; from += SCAN_BYTES) {
    const block = values.subarray(from, from + SCAN_BYTES);
    kernels.u8.set(block, RAW);
    kernels.wasm.byteRange(RAW, block.length, RESULT);
    extendRange(range, kernels.result(0), kernels.result(1));
  }
  return range;
}

export function findWordRange(values: Uint32Array): Range {
  const kernels = scans();
  const range = emptyRange();
  const words = new Uint32Array(kernels.u8.buffer, RAW, SCAN_BYTES);
  for (let from = 0; from < values.length; from += words.length) {
    const block = values.subarray(from, from + words.length);
    words.set(block);
    kernels.wasm.wordRange(RAW, block.length, RESULT);
    extendRange(range, kernels.result(0), kernels.result(1));
  }
  return range;
}

/** For each value, how many of the ascending edges it reaches. NaN gets one more than there are edges. */
export function findBins(values: FloatArray, edges: readonly number[]): Int32Array {
  const bins = new Int32Array(values.length);
  return withRoomIn(scans(), 8 * edges.length, (kernels) => {
    kernels.f64.set(edges, END / 8);
    for (let from = 0; from < values.length; from += WINDOW_ROWS) {
      const block = values.subarray(from, from + WINDOW_ROWS);
      kernels.load(SCORES, block);
      kernels.wasm.findBins(SCORES, block.length, END, edges.length, RAW);
      bins.set(new Int32Array(kernels.u8.buffer, RAW, block.length), from);
    }
    return bins;
  });
}

/** 1 for each label of `least` or more, and 1 for each that is neither 0 nor 1. */
export function flagLabels(labels: FloatArray, least: number): { positives: Uint8Array; otherLabels: Uint8Array } {
  const kernels = scans();
  const [positives, otherLabels] = [new Uint8Array(labels.length), new Uint8Array(labels.length)];
  for (let from = 0; from < labels.length; from += WINDOW_ROWS) {
    const block = labels.subarray(from, from + WINDOW_ROWS);
    kernels.load(SCORES, block);
    kernels.wasm.flagLabels(SCORES, block.length, least, RAW, RAW + block.length);
    positives.set(kernels.u8.subarray(RAW, RAW + block.length), from);
    otherLabels.set(kernels.u8.subarray(RAW + block.length, RAW + 2 * block.length), from);
  }
  return { positives, otherLabels };
}

/** For each score, the highest sketch level at which it is apart from the one before it. The first always is. */
export function separationsOf(scores: Float64Array): Uint8Array {
  const kernels = windows();
  const levels = new Uint8Array(scores.length).fill(255, 0, 1);
  for (let from = 1; from < scores.length; from += WINDOW_CAPACITY - 1) {
    const block = scores.subarray(from - 1, from - 1 + WINDOW_CAPACITY);
    kernels.load(SCORES, block);
    kernels.wasm.separations(SCORES, block.length, RAW);
    levels.set(kernels.u8.subarray(RAW, RAW + block.length - 1), from);
  }
  return levels;
}

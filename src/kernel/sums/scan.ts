import type { FloatArray } from '../../arrays.js';
import {
  emptyRange,
  extendRange,
  RAW,
  type Range,
  RESULT,
  SCORES,
  scans,
  WINDOW_CAPACITY,
  windows,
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

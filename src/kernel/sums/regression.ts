import type { FloatArray } from '../../arrays.js';
import type { AddSum } from './losses.js';
import {
  emptyRange,
  extendRange,
  type Range,
  RESULT,
  SCORES,
  SPARE,
  TARGETS,
  TERMS,
  WINDOW_ROWS,
  windows,
} from './windows.js';

export interface TargetRows {
  scores: FloatArray;
  targets: FloatArray;
  weights?: FloatArray;
}

/** Copying is most of the work here, and long copies are faster. */
const ERROR_ROWS = 4 * WINDOW_ROWS;

/** Returns ranges that hold the values. They are tight where RMSLE needs them, or where a value is not finite. */
export function sumErrors(rows: TargetRows, sums: readonly string[], add: AddSum): { scores: Range; targets: Range } {
  const kernels = windows();
  const { wasm, f32 } = kernels;
  const [absolute, squared, logSquared, relative] = ['absolute', 'squared', 'logSquared', 'relative'].map((name) =>
    sums.includes(name),
  );
  const narrow = rows.scores.BYTES_PER_ELEMENT + rows.targets.BYTES_PER_ELEMENT === 8 && !logSquared && !relative;
  const ranges = { scores: emptyRange(), targets: emptyRange() };
  if (!logSquared) for (const range of Object.values(ranges)) extendRange(range, -Number.MAX_VALUE, Number.MAX_VALUE);
  for (let from = 0; from < rows.scores.length; from += ERROR_ROWS) {
    const to = Math.min(rows.scores.length, from + ERROR_ROWS);
    const count = to - from;
    const scores = rows.scores.subarray(from, to);
    const targets = rows.targets.subarray(from, to);
    const factors = kernels.loadWeights(rows.weights, from, to);
    if (narrow) {
      f32.set(scores, SCORES / 4);
      f32.set(targets, TARGETS / 4);
      wasm.errorTotals32(SCORES, TARGETS, factors, count, RESULT);
    } else {
      kernels.load(SCORES, scores, logSquared ? ranges.scores : undefined);
      kernels.load(TARGETS, targets, logSquared ? ranges.targets : undefined);
      wasm.errorTotals64(SCORES, TARGETS, factors, count, RESULT);
    }
    if (absolute) add('absolute', kernels.result(0));
    if (squared) add('squared', kernels.result(1));
    // A finite total vouches for every value in it.
    if (!Number.isFinite(kernels.result(0))) {
      kernels.load(SCORES, scores, ranges.scores);
      kernels.load(TARGETS, targets, ranges.targets);
    }
    if (logSquared) {
      wasm.logErrors(SCORES, TARGETS, TERMS, count);
      add('logSquared', wasm.total(TERMS, factors, count));
    }
    if (relative) {
      wasm.relativeErrors(SCORES, TARGETS, TERMS, count, SPARE);
      add('relative', wasm.total(TERMS, factors, count));
      add('relativeWeight', wasm.total(SPARE, factors, count));
      add('zeroTargets', count - wasm.total(SPARE, 0, count));
    }
  }
  return ranges;
}

export function sumWeights(weights: FloatArray, add: AddSum): void {
  const kernels = windows();
  for (let from = 0; from < weights.length; from += WINDOW_ROWS) {
    const to = Math.min(weights.length, from + WINDOW_ROWS);
    add('weight', kernels.wasm.total(kernels.loadWeights(weights, from, to), 0, to - from));
  }
}

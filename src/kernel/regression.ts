import type { FloatArray } from '../columns/types.js';
import type { AddSum } from './losses.js';
import { emptyRange, type Range, SCORES, SPARE, TARGETS, TERMS, WINDOW_ROWS, windows } from './windows.js';

export interface TargetRows {
  scores: FloatArray;
  targets: FloatArray;
  weights?: FloatArray;
}

const PLAIN_SUMS = [
  ['absolute', 'absoluteErrors'],
  ['squared', 'squaredErrors'],
  ['logSquared', 'logErrors'],
] as const;

export function sumErrors(rows: TargetRows, sums: readonly string[], add: AddSum): { scores: Range; targets: Range } {
  const kernels = windows();
  const { wasm } = kernels;
  const plain = PLAIN_SUMS.filter(([name]) => sums.includes(name));
  const relative = sums.includes('relative');
  const ranges = { scores: emptyRange(), targets: emptyRange() };
  for (let from = 0; from < rows.scores.length; from += WINDOW_ROWS) {
    const to = Math.min(rows.scores.length, from + WINDOW_ROWS);
    const count = to - from;
    kernels.load(SCORES, rows.scores.subarray(from, to), ranges.scores);
    kernels.load(TARGETS, rows.targets.subarray(from, to), ranges.targets);
    const factors = kernels.loadWeights(rows.weights, from, to);
    for (const [name, kernel] of plain) {
      wasm[kernel](SCORES, TARGETS, TERMS, count);
      add(name, wasm.total(TERMS, factors, count));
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

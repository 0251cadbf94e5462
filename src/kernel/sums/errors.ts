// Each row's regression errors.
import type { FloatArray } from '../../arrays.js';
import type { RowWindow, Values } from './row-window.js';
import { RAW, RESULT, SCORES, SPARE, TARGETS, windows } from './windows.js';

/** |ŷ − y| */
export function errors(window: RowWindow): Values {
  return window.distance(window.scores(), window.labels());
}

/** |y| */
export function magnitudes(window: RowWindow): Values {
  return window.distance(window.labels(), window.constant(0));
}

/** first − second where that is above 0, else 0. */
export function excess(window: RowWindow, first: Values, second: Values): Values {
  return window.step((wasm, out) => wasm.excess(first, second, out, window.count));
}

/** (ln(1 + ŷ) − ln(1 + y))² */
export function logErrors(window: RowWindow): Values {
  return window.step((wasm, out) => wasm.logErrors(window.scores(), window.labels(), out, SPARE, window.count));
}

/** |ŷ − y| / |y|, and 0 where y is 0. */
export function relativeErrors(window: RowWindow): Values {
  return window.step((wasm, out) => wasm.relativeErrors(window.scores(), window.labels(), out, window.count));
}

/** The Tweedie deviance of any power but 0. */
export function deviances(window: RowWindow, power: number): Values {
  return window.step((wasm, out) => wasm.deviances(window.scores(), window.labels(), power, out, SPARE, window.count));
}

/** Of at most a window's rows: those whose |ŷ − y| is in a range, valid until the next kernel runs, and the weight of the others. */
export function errorsWithin(
  [scores, targets, weights]: [FloatArray, FloatArray, FloatArray?],
  [lowest, highest]: readonly number[],
): { inside: Uint32Array; below: number; above: number } {
  const kernels = windows();
  kernels.load(SCORES, scores);
  kernels.load(TARGETS, targets);
  const factors = kernels.loadWeights(weights, 0, scores.length);
  const count = kernels.wasm.errorsWithin(SCORES, TARGETS, factors, scores.length, lowest, highest, RAW, RESULT);
  return { inside: new Uint32Array(kernels.u8.buffer, RAW, count), below: kernels.result(0), above: kernels.result(1) };
}

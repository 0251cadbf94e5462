// Each row's regression errors.
import type { FloatArray } from '../../arrays.js';
import { RESULT } from '../kernel.js';
import { writeDoubles } from '../passes.js';
import { type RowWindow, SPARE, sumsKernel, type Values } from './row-window.js';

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
  columns: [scores: FloatArray, targets: FloatArray, weights?: FloatArray],
  [lowest, highest]: readonly number[],
): { inside: Uint32Array; below: number; above: number } {
  return sumsKernel.use((kernel) => {
    const [scores, targets, weights = 0] = columns.map((column) => writeDoubles(kernel, column));
    const [{ length }] = columns;
    const out = kernel.allocate(4 * length);
    const found = kernel.wasm.errorsWithin(scores, targets, weights, length, lowest, highest, out, RESULT);
    return { inside: kernel.u32.subarray(out / 4, out / 4 + found), below: kernel.result(0), above: kernel.result(1) };
  });
}

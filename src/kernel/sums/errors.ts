// Each row's regression errors.
import type { RowWindow, Values } from './row-window.js';
import { RAW, SPARE, TERMS } from './windows.js';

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
  window.kernels.wasm.excess(first, second, TERMS, window.count);
  return TERMS;
}

/** (ln(1 + ŷ) − ln(1 + y))² */
export function logErrors(window: RowWindow): Values {
  window.kernels.wasm.logErrors(window.scores(), window.labels(), TERMS, window.count);
  return TERMS;
}

/** |ŷ − y| / |y|, and 0 where y is 0. */
export function relativeErrors(window: RowWindow): Values {
  window.kernels.wasm.relativeErrors(window.scores(), window.labels(), TERMS, window.count);
  return TERMS;
}

/** The Tweedie deviance of any power but 0. */
export function deviances(window: RowWindow, power: number): Values {
  window.kernels.wasm.deviances(window.scores(), window.labels(), power, TERMS, SPARE, window.count);
  return TERMS;
}

/** The window's rows whose value is from `lowest` to `highest`. They are valid until the next kernel runs. */
export function rowsWithin(window: RowWindow, values: Values, lowest: number, highest: number): Uint32Array {
  const { wasm, u8 } = window.kernels;
  return new Uint32Array(u8.buffer, RAW, wasm.rowsWithin(values, lowest, highest, RAW, window.count));
}

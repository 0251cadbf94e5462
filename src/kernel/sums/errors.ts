// Each row's regression errors.
import type { RowWindow, Values } from './row-window.js';
import { TERMS } from './windows.js';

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

import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { SharedKernel } from './kernel.js';
import { type RegularizationKernels, regularizationWasm } from './wasm/regularization.js';

/** Where a kernel finds its values. The length is padded with zeros to a multiple of four. */
type Window = [wide: boolean, pointer: number, length: number];

/** Work on one window, whose first value has the index `start` in the whole array. */
export type WindowStep<Result = void> = (kernels: RegularizationKernels, window: Window, start: number) => Result;

// Small enough to stay in the first-level cache, and a power of two, which dropout relies on.
const WINDOW_LENGTH = 4096;

const kernels = new SharedKernel(regularizationWasm);

/** Runs `step` on a copy of each window of `values`, refusing NaN, and writes what it leaves there into `out`. */
export function eachWindow(values: FloatArray, step: WindowStep, out?: FloatArray): void {
  const { kernel } = kernels;
  const wide = values.BYTES_PER_ELEMENT === 8;
  kernel.reserve(kernel.start + 8 * WINDOW_LENGTH);
  const view = (wide ? kernel.f64 : kernel.f32).subarray(kernel.start / values.BYTES_PER_ELEMENT);
  for (let start = 0; start < values.length; start += WINDOW_LENGTH) {
    const part = values.subarray(start, start + WINDOW_LENGTH);
    const padded = (part.length + 3) & ~3;
    view.set(part);
    view.fill(0, part.length, padded);
    const window: Window = [wide, kernel.start, padded];
    if (kernel.wasm.hasNaN(...window)) {
      throw new RanksumError('INVALID_SCORE', 'A value is NaN', { row: start + part.findIndex(Number.isNaN) });
    }
    step(kernel.wasm, window, start);
    out?.set(view.subarray(0, part.length), start);
  }
}

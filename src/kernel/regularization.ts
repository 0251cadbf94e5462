import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { instantiate } from './instantiate.js';
import { type RegularizationKernels, regularizationWasm } from './wasm/regularization.js';

/** Where a kernel finds its values. The length is padded with zeros to a multiple of four. */
type Window = [wide: boolean, pointer: number, length: number];

/** Work on one window, whose first value has the index `start` in the whole array. */
export type WindowStep<Result = void> = (kernels: RegularizationKernels, window: Window, start: number) => Result;

// Small enough to stay in the first-level cache, and a power of two, which dropout relies on.
const WINDOW_LENGTH = 4096;
const PAGE_BYTES = 65_536;

function load() {
  const kernels = instantiate(regularizationWasm);
  const pointer = kernels.memory.grow(1) * PAGE_BYTES;
  const { buffer } = kernels.memory;
  const f32 = new Float32Array(buffer, pointer, WINDOW_LENGTH);
  const f64 = new Float64Array(buffer, pointer, WINDOW_LENGTH);
  return { kernels, pointer, f32, f64 };
}

let loaded: ReturnType<typeof load> | undefined;

/** Runs `step` on a copy of each window of `values`, refusing NaN, and writes what it leaves there into `out`. */
export function eachWindow(values: FloatArray, step: WindowStep, out?: FloatArray): void {
  loaded ??= load();
  const { kernels, pointer } = loaded;
  const wide = values.BYTES_PER_ELEMENT === 8;
  const view = wide ? loaded.f64 : loaded.f32;
  for (let start = 0; start < values.length; start += WINDOW_LENGTH) {
    const part = values.subarray(start, start + WINDOW_LENGTH);
    const padded = (part.length + 3) & ~3;
    view.set(part);
    view.fill(0, part.length, padded);
    const window: Window = [wide, pointer, padded];
    if (kernels.hasNaN(...window)) {
      throw new RanksumError('INVALID_SCORE', 'A value is NaN', { row: start + part.findIndex(Number.isNaN) });
    }
    step(kernels, window, start);
    out?.set(view.subarray(0, part.length), start);
  }
}

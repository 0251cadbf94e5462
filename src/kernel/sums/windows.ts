import type { FloatArray } from '../../arrays.js';
import { growTo, type Instance, instantiate, type Wasm } from '../instantiate.js';
import { type ScanKernels, scanWasm } from '../wasm/scan.js';
import { type SumsKernels, sumsWasm } from '../wasm/sums.js';

export interface Range {
  lowest: number;
  highest: number;
}

export function emptyRange(): Range {
  return { lowest: Infinity, highest: -Infinity };
}

export function extendRange(range: Range, lowest: number, highest: number): void {
  range.lowest = Math.min(range.lowest, lowest);
  range.highest = Math.max(range.highest, highest);
}

/** Rows at a time: enough to hide the cost of a call, and few enough to stay in cache and to sum plainly. */
export const WINDOW_ROWS = 4096;
/** For a pass that makes many calls for each window. With fewer windows, V8 sees no need to optimize those calls. */
export const LONG_WINDOW_ROWS = 4 * WINDOW_ROWS;
/** The most values that a window takes, and so the most classes in a row of a matrix. */
export const WINDOW_CAPACITY = 65536;

/** The rows of a long window, where each has `width` values. */
export function rowsPerWindow(width: number): number {
  return Math.min(LONG_WINDOW_ROWS, Math.max(1, Math.floor(WINDOW_CAPACITY / 2 / width)));
}

/** The room for so many values. The slack holds the kernels' overrun, and keeps buffers out of each other's cache sets. */
export const bufferBytes = (values: number): number => 64 * Math.ceil(values / 8) + 704;
const WINDOW_BYTES = bufferBytes(WINDOW_CAPACITY);
export const RESULT = 4096;
/** RAW, SPARE and OUT are scratch: any step may overwrite them, so none hands them on. */
export const [RAW, SPARE, OUT, SCORES, TARGETS, WEIGHTS, PROBABILITIES, REPEATS, FIRST_STEP] = Array.from(
  { length: 9 },
  (_, index) => RESULT + 64 + index * WINDOW_BYTES,
);
/** Room for the results of one term's steps. It is small, since V8 collects garbage whenever the memories grow by much. */
export const END = FIRST_STEP + 12 * WINDOW_BYTES;

/** The sums module, or that of the scans. Their kernels keep nothing between calls, so a thread needs one of each. */
export class Windows<Own extends Pick<SumsKernels, 'widen' | 'range32' | 'range64'> = SumsKernels> {
  readonly wasm: Instance<Own>;
  u8 = new Uint8Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);

  constructor(wasm: Wasm<Own>) {
    this.wasm = instantiate(wasm);
    this.reserve(0);
  }

  /** Makes room for `bytes` from END on. The views may be new afterwards. */
  reserve(bytes: number): void {
    if (END + bytes <= this.u8.length) return;
    // Growing is slow, so it takes more than is asked for.
    growTo(this.wasm.memory, END + bytes + Math.min(bytes, 2 ** 23));
    const { buffer } = this.wasm.memory;
    this.u8 = new Uint8Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }

  /** Copies values in at their own width, f32 to RAW. A NaN among them makes the range NaN. */
  copy(window: number, values: FloatArray, range?: Range): void {
    const narrow = values.BYTES_PER_ELEMENT === 4;
    if (narrow) this.f32.set(values, RAW / 4);
    else this.f64.set(values, window / 8);
    if (!range) return;
    const valid = narrow
      ? this.wasm.range32(RAW, values.length, RESULT)
      : this.wasm.range64(window, values.length, RESULT);
    extendRange(range, valid ? this.result(0) : Number.NaN, valid ? this.result(1) : Number.NaN);
  }

  /** Puts values in a window as f64. */
  load(window: number, values: FloatArray, range?: Range): void {
    this.copy(window, values, range);
    if (values.BYTES_PER_ELEMENT === 4) this.wasm.widen(RAW, window, values.length);
  }

  /** Returns what `total` takes as its weights: their window, or 0 for none. */
  loadWeights(weights: FloatArray | undefined, from: number, to: number): number {
    if (!weights) return 0;
    this.load(WEIGHTS, weights.subarray(from, to));
    return WEIGHTS;
  }

  result(index: number): number {
    return this.f64[RESULT / 8 + index];
  }
}

let instance: Windows | undefined;
let scanInstance: Windows<ScanKernels> | undefined;

export function windows(): Windows {
  instance ??= new Windows(sumsWasm);
  return instance;
}

export function scans(): Windows<ScanKernels> {
  scanInstance ??= new Windows(scanWasm);
  return scanInstance;
}

/** WASM memory never shrinks, so an instance that has grown past this is not kept. */
const MOST_KEPT_BYTES = 2 ** 26;

/** Runs `use` with room for `bytes` from END on, where nothing stays afterwards. */
export function withRoomIn<Own extends Windows | Windows<ScanKernels>, Result>(
  kernels: Own,
  bytes: number,
  use: (kernels: Own) => Result,
): Result {
  kernels.reserve(bytes);
  try {
    return use(kernels);
  } finally {
    const isLarge = kernels.u8.length > MOST_KEPT_BYTES;
    if (isLarge && kernels === instance) instance = undefined;
    if (isLarge && kernels === scanInstance) scanInstance = undefined;
  }
}

export function withRoom<Result>(bytes: number, use: (kernels: Windows) => Result): Result {
  return withRoomIn(windows(), bytes, use);
}

import type { FloatArray } from '../../arrays.js';
import { growTo, instantiate, type WasmMemory } from '../instantiate.js';
import { scanWasm } from '../wasm/scan.js';
import { sumsWasm } from '../wasm/sums.js';

type ErrorTotals = (
  scores: number,
  targets: number,
  weights: number,
  count: number,
  sides: boolean,
  out: number,
) => void;

export interface Kernels {
  widen(from: number, to: number, count: number): void;
  widenLabels(bytes: number, labels: number, count: number): void;
  subtract(values: number, count: number, amount: number): void;
  sum(first: number, second: number, out: number, count: number): void;
  product(first: number, second: number, out: number, count: number): void;
  distance(first: number, second: number, out: number, count: number): void;
  complement(values: number, out: number, count: number): void;
  within(values: number, lowest: number, highest: number, out: number, count: number): void;
  range32(values: number, count: number, result: number): number;
  range64(values: number, count: number, result: number): number;
  total(terms: number, weights: number, count: number): number;
  sigmoid(values: number, count: number): void;
  correct(probabilities: number, count: number, rate: number): void;
  logLosses(probabilities: number, labels: number, terms: number, spare: number, count: number, together: number): void;
  logitLosses(logits: number, labels: number, terms: number, count: number, offset: number): void;
  softmaxLosses(logits: number, terms: number, rows: number, classes: number): void;
  decide(scores: number, labels: number, weights: number, count: number, threshold: number, result: number): void;
  errorTotals32: ErrorTotals;
  errorTotals64: ErrorTotals;
  logErrors(predictions: number, targets: number, terms: number, spare: number, count: number): void;
  relativeErrors(predictions: number, targets: number, terms: number, count: number): void;
  deviances(means: number, targets: number, power: number, terms: number, spare: number, count: number): void;
  excess(first: number, second: number, out: number, count: number): void;
  errorsWithin(
    predictions: number,
    targets: number,
    weights: number,
    count: number,
    lowest: number,
    highest: number,
    out: number,
    result: number,
  ): number;
  highestColumns(scores: number, rows: number, width: number, out: number): void;
  chooseColumns(matrix: number, columns: number, rows: number, width: number, out: number): void;
  sumRows(matrix: number, factors: number, rows: number, width: number, out: number): void;
  addPairs(truth: number, predicted: number, weights: number, count: number, classes: number, table: number): void;
  topHits(scores: number, truth: number, rows: number, width: number, k: number, out: number): void;
  rightRows(values: number, labels: number, rows: number, width: number, threshold: number, out: number): void;
  countCodes(codes: number, count: number, counts: number): void;
  placeCodes(codes: number, count: number, next: number): void;
  put(values: number, bytes: number, places: number, count: number, out: number): void;
  translateCodes(codes: number, count: number, table: number, size: number, firstRow: number, missed: number): number;
  combineCodes(first: number, second: number, count: number, width: number): void;
  addByCode(values: number, codes: number, count: number, sums: number, stride: number): void;
  addTwoByCode(
    first: number,
    second: number,
    codes: number,
    count: number,
    sums: number,
    stride: number,
    gap: number,
  ): void;
  widenByCode(values: number, width: number, codes: number, count: number, ranges: number, stride: number): void;
  addOffsetsByCode(values: number, weights: number, codes: number, count: number, table: number): void;
  addSquaresByCode(values: number, weights: number, codes: number, count: number, table: number): void;
  flagEmpty(offsets: number, count: number, flags: number): void;
  separations(scores: number, count: number, levels: number): void;
}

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

// The slack holds the kernels' overrun, and keeps the windows out of each other's cache sets.
export const WINDOW_BYTES = WINDOW_CAPACITY * 8 + 704;
export const RESULT = 4096;
/** RAW, SPARE and OUT are scratch: any step may overwrite them, so none hands them on. */
export const [RAW, SPARE, OUT, SCORES, TARGETS, WEIGHTS, PROBABILITIES, REPEATS, FIRST_STEP] = Array.from(
  { length: 9 },
  (_, index) => RESULT + 64 + index * WINDOW_BYTES,
);
/** Room for the results of one term's steps. A buffer that is never touched costs nothing. */
const MOST_STEPS = 24;
export const END = FIRST_STEP + MOST_STEPS * WINDOW_BYTES;

/** The kernels of assembly/scan. The sums module has all but the last four too. */
export type ScanKernels = Pick<
  Kernels,
  'widen' | 'range32' | 'range64' | 'subtract' | 'total' | 'product' | 'sigmoid' | 'correct'
> & {
  byteRange(values: number, count: number, result: number): void;
  wordRange(values: number, count: number, result: number): void;
  transpose(matrix: number, bytes: number, rows: number, width: number, out: number, stride: number): void;
  pick(entries: number, width: number, indices: number, count: number, out: number): void;
};

/** The sums module, or that of the scans. Their kernels keep nothing between calls, so a thread needs one of each. */
export class Windows<Own extends Pick<Kernels, 'widen' | 'range32' | 'range64'> = Kernels> {
  readonly wasm: Own & { memory: WasmMemory };
  u8 = new Uint8Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);

  constructor(base64: string) {
    this.wasm = instantiate<Own>(base64);
    this.reserve(0);
  }

  /** Makes room for `bytes` from END on. The views may be new afterwards. */
  reserve(bytes: number): void {
    if (END + bytes <= this.u8.length) return;
    // Growing is slow, and pages that are never touched cost nothing.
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

import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { copierOf } from '../copy.js';
import { growTo, instantiate } from '../instantiate.js';
import { IDLE_MILLISECONDS, Spares } from '../spares.js';
import { sortWasm } from '../wasm/sort.js';

interface Kernels {
  encode(layout: number, count: number, low: number, high: number): number;
  scatter(layout: number, count: number): void;
  nextFull(from: number, buckets: number): number;
  addRowMasses(weighted: number, count: number, masses: number): void;
  addMasses(layout: number, records: number, count: number, masses: number): void;
  bin(layout: number, records: number, spare: number, count: number, bins: number): number;
  countPairs(layout: number, records: number, spare: number, count: number, bins: number): number;
  rankSum(layout: number, bins: number, count: number, negativeScale: number, positiveScale: number): number;
  cumulate(layout: number, bins: number, count: number, negative: number, fpBefore: number, tpBefore: number): void;
  precisionSum(count: number): number;
  recordSteps(count: number, records: number): number;
  keyPairs(pairs: number, count: number): void;
}

// The sizes and addresses in assembly/sort/memory.ts.
const CONSTANTS = [
  'BLOCK_ROWS',
  'PLAN_CELLS',
  'MAX_BUCKETS',
  'WINDOW_BINS',
  'RESULT',
  'ROW_SCORES',
  'ROW_WEIGHTS',
  'ROW_LABELS',
  'ROW_SLOTS',
  'SLOT_CURSORS',
  'CURSORS',
  'PAGE_LIMITS',
  'BUCKET_MASSES',
  'STEP_SCORES',
  'STEP_NEGATIVES',
  'STEP_POSITIVES',
  'STEP_FP',
  'STEP_TP',
  'FREE',
] as const;
type Constant = (typeof CONSTANTS)[number];

/** Distinct scores from the highest down. `fp` and `tp` are the masses at or above each. Only `count` entries are valid. */
export interface Steps {
  count: number;
  scores: Float64Array;
  negatives: Float64Array;
  positives: Float64Array;
  fp: Float64Array;
  tp: Float64Array;
  fpBefore: number;
  tpBefore: number;
}

type Writer = (address: number, from: number, to: number) => void;

const GROWTH_SLACK_BYTES = 32 * 2 ** 20;

/** An instance of the sort module, with views that follow its memory as it grows. */
export class Sorter {
  readonly wasm = instantiate<Kernels & Record<Constant, { value: number }>>(sortWasm);
  readonly at = Object.fromEntries(CONSTANTS.map((name) => [name, this.wasm[name].value])) as Record<Constant, number>;
  u8 = new Uint8Array(0);
  u16 = new Uint16Array(0);
  u32 = new Uint32Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);
  steps!: Steps;
  #wanted = 0;
  #lastNeeded = 0;

  constructor() {
    this.reserve(0);
  }

  /** After a use: whether its memory has been far more than was wanted for a while. */
  isOversized(): boolean {
    const now = performance.now();
    if (this.u8.length <= GROWTH_SLACK_BYTES + 4 * this.#wanted) this.#lastNeeded = now;
    this.#wanted = 0;
    return now - this.#lastNeeded > IDLE_MILLISECONDS;
  }

  /** Copies ranges of the values in, as floats of `width` bytes unless they are bytes. */
  writerOf(values: FloatArray | Uint8Array, width: 1 | 4 | 8): Writer {
    if (values.BYTES_PER_ELEMENT !== width) {
      return (address, from, to) => (width === 8 ? this.f64 : this.f32).set(values.subarray(from, to), address / width);
    }
    const copy = copierOf(values);
    return (address, from, to) => copy(from, to, this.u8, address);
  }

  /** Makes room for `bytes` from FREE on. */
  reserve(bytes: number): void {
    const { at, wasm } = this;
    if (bytes > this.#wanted) this.#wanted = bytes;
    if (at.FREE + bytes <= this.u8.length) return;
    // Growing costs the same for any size, and pages that are never touched cost nothing.
    growTo(wasm.memory, at.FREE + bytes + Math.min(bytes >>> 2, GROWTH_SLACK_BYTES));
    const { buffer } = wasm.memory;
    this.u8 = new Uint8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
    const column = (address: number): Float64Array => new Float64Array(buffer, address, at.WINDOW_BINS);
    this.steps = {
      count: 0,
      scores: column(at.STEP_SCORES),
      negatives: column(at.STEP_NEGATIVES),
      positives: column(at.STEP_POSITIVES),
      fp: column(at.STEP_FP),
      tp: column(at.STEP_TP),
      fpBefore: 0,
      tpBefore: 0,
    };
  }
}

/** WASM memory never shrinks, so instances are dropped once idle or oversized. Until then they spare the next call fresh memory. */
const idle = new Spares(() => new Sorter());

function release(sorter: Sorter): void {
  if (!sorter.isOversized()) idle.give([sorter]);
}

export function useSorter<Result>(use: (sorter: Sorter) => Result): Result {
  const sorter = idle.take();
  const result = use(sorter);
  release(sorter);
  return result;
}

/**
 * Paused work keeps state in its instance, so each sort in progress has its own. `use` should call a named generator:
 * one written inline gets a new prototype on every call, which costs more than a small sort.
 */
export function* withSorter<Result>(use: (sorter: Sorter) => Work<Result>): Work<Result> {
  const sorter = idle.take();
  try {
    return yield* use(sorter);
  } finally {
    release(sorter);
  }
}

import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { isShared, makeCopier } from '../copy.js';
import { growTo, type Instance, instantiate, type Wasm } from '../instantiate.js';
import { IDLE_MILLISECONDS, Spares } from '../spares.js';
import type { OrderKernels } from '../wasm/order.js';
import type { SortKernels } from '../wasm/sort.js';

/** Both sorting modules have the kernels that read sorted bins, and the fixed memory of assembly/sort/memory.ts. */
type CommonKernels = Pick<SortKernels, Exclude<keyof SortKernels & keyof OrderKernels, 'scatter' | 'countPairs'>>;

/** Distinct scores from the highest down. `fp` and `tp` are the weights at or above each. Only `count` entries are valid. */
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

/** Copies a range of rows into WASM memory. */
type Loader = (from: number, to: number) => void;

const GROWTH_SLACK_BYTES = 32 * 2 ** 20;

/** An instance of a sorting module, with views that follow its memory as it grows. */
export class Workspace<Kernels extends CommonKernels = CommonKernels> {
  readonly wasm: Instance<Kernels>;
  /** The sizes and addresses that the module exports. */
  readonly at: Record<keyof CommonKernels | keyof Kernels, number>;
  u8 = new Uint8Array(0);
  u16 = new Uint16Array(0);
  u32 = new Uint32Array(0);
  f32 = new Float32Array(0);
  f64 = new Float64Array(0);
  steps!: Steps;
  readonly #shared: boolean;
  #wanted = 0;
  #lastNeeded = 0;

  constructor(module: Wasm<Kernels>) {
    this.wasm = instantiate(module);
    const constants = Object.entries(this.wasm as object).filter(([, exported]) => 'value' in exported);
    this.at = Object.fromEntries(constants.map(([name, { value }]) => [name, value])) as typeof this.at;
    this.#shared = isShared(this.wasm.memory.buffer);
    this.reserve(this.at.FREE);
  }

  /** Called after each use. True once its memory has been several times what its uses needed, for some seconds. */
  isOversized(): boolean {
    const now = performance.now();
    if (this.u8.length <= GROWTH_SLACK_BYTES + 4 * this.#wanted) this.#lastNeeded = now;
    this.#wanted = 0;
    return now - this.#lastNeeded > IDLE_MILLISECONDS;
  }

  /** One of the f64 values that the last kernel left at RESULT. */
  result(index: number): number {
    return this.f64[this.at.RESULT / 8 + index];
  }

  /** Loads values to an address, `width` bytes each. Floats are converted, and absent values are 0. */
  loader(values: FloatArray | Uint8Array | Uint16Array | undefined, address: number, width: number): Loader {
    if (!values) return (from, to) => this.u8.fill(0, address, address + width * (to - from));
    if (values.BYTES_PER_ELEMENT !== width)
      return (from, to) => (width === 8 ? this.f64 : this.f32).set(values.subarray(from, to), address / width);
    const copy = makeCopier(values, this.#shared);
    return (from, to) => copy(from, to, this.u8, address);
  }

  /** Loads weights to ROW_WEIGHTS. Without them, each row weighs 1. */
  weightLoader(weights: FloatArray | undefined): Loader {
    const address = this.at.ROW_WEIGHTS;
    if (weights) return this.loader(weights, address, 8);
    return (from, to) => this.f64.fill(1, address / 8, address / 8 + to - from);
  }

  /** Grows the memory to reach an address. */
  reserve(end: number): void {
    const { at, wasm } = this;
    this.#wanted = Math.max(this.#wanted, end);
    if (end <= this.u8.length) return;
    // Growing costs the same for any size, and pages that are never touched cost nothing.
    growTo(wasm.memory, end + Math.min((end - at.FREE) / 4, GROWTH_SLACK_BYTES));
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

/** Instances are kept for the next call, since fresh memory is slow. It never shrinks, so an oversized one is dropped. */
export class Workspaces<Space extends Workspace> extends Spares<Space> {
  use<Result>(step: (space: Space) => Result): Result {
    const space = this.take();
    const result = step(space);
    if (!space.isOversized()) this.give([space]);
    return result;
  }

  /**
   * Paused work keeps state in its instance, so each sort in progress has its own. `use` should call a named generator:
   * one written inline gets a new prototype on every call, which costs more than a small sort.
   */
  *lend<Result>(use: (space: Space) => Work<Result>): Work<Result> {
    const space = this.take();
    try {
      return yield* use(space);
    } finally {
      if (!space.isOversized()) this.give([space]);
    }
  }
}

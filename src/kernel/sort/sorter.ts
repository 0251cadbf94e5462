import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { makeCopier } from '../copy.js';
import type { Wasm } from '../instantiate.js';
import { Kernel, MOST_SLACK_BYTES } from '../kernel.js';
import { IDLE_MILLISECONDS, Spares } from '../spares.js';
import type { OrderKernels } from '../wasm/order.js';
import { type SortKernels, sortWasm } from '../wasm/sort.js';

/** Both sorting modules have the kernels that read sorted bins, and the fixed memory of assembly/sort/memory.ts. */
export type CommonKernels = Pick<
  SortKernels,
  Exclude<keyof SortKernels & keyof OrderKernels, 'scatter' | 'countPairs'>
>;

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

/** An instance of assembly/sort, or of assembly/order. */
export class Sorter<Kernels extends CommonKernels = SortKernels> extends Kernel<Kernels> {
  /** The sizes and addresses that the module exports. */
  readonly at = Object.fromEntries(
    Object.entries(this.wasm as object).flatMap(([name, { value }]) => (value === undefined ? [] : [[name, value]])),
  ) as Record<keyof CommonKernels | keyof Kernels, number>;
  /** The plan's table that was last copied to SLOT_CURSORS. */
  slotCursors: Uint16Array | undefined;
  #steps: Steps | undefined;
  #wanted = 0;
  #lastNeeded = 0;

  /** The STEP columns. */
  get steps(): Steps {
    // Growth empties their views.
    if (this.#steps?.scores.length) return this.#steps;
    const { STEP_SCORES, STEP_NEGATIVES, STEP_POSITIVES, STEP_FP, STEP_TP, WINDOW_BINS } = this.at;
    const addresses = [STEP_SCORES, STEP_NEGATIVES, STEP_POSITIVES, STEP_FP, STEP_TP];
    const [scores, negatives, positives, fp, tp] = addresses.map((at) => this.doubles(at, WINDOW_BINS));
    this.#steps = { count: 0, scores, negatives, positives, fp, tp, fpBefore: 0, tpBefore: 0 };
    return this.#steps;
  }

  override reserve(end: number): void {
    this.#wanted = Math.max(this.#wanted, end);
    super.reserve(end);
  }

  /** Called after each use. True once its memory has been several times what its uses needed, for some seconds. */
  isOversized(): boolean {
    const now = performance.now();
    if (this.u8.length <= MOST_SLACK_BYTES + 4 * this.#wanted) this.#lastNeeded = now;
    this.#wanted = 0;
    return now - this.#lastNeeded > IDLE_MILLISECONDS;
  }

  /** Loads values to an address, `width` bytes each. Floats are converted, and absent values are 0. */
  loader(values: FloatArray | Uint8Array | Uint16Array | undefined, address: number, width: number): Loader {
    if (!values) return (from, to) => this.u8.fill(0, address, address + width * (to - from));
    if (values.BYTES_PER_ELEMENT !== width)
      return (from, to) => this.writeAs(width === 8 ? 'f64' : 'f32', values.subarray(from, to), address);
    const copy = makeCopier(values, this.isShared);
    return (from, to) => copy(from, to, this.u8, address);
  }

  /** Loads weights to ROW_WEIGHTS. Without them, each row weighs 1. */
  weightLoader(weights: FloatArray | undefined): Loader {
    const address = this.at.ROW_WEIGHTS;
    if (weights) return this.loader(weights, address, 8);
    return (from, to) => this.doubles(address, to - from).fill(1);
  }
}

/** Instances are kept for the next call, since fresh memory is slow. It never shrinks, so an oversized one is dropped. */
export class Sorters<Kernels extends CommonKernels> extends Spares<Sorter<Kernels>> {
  constructor(module: Wasm<Kernels>) {
    super(() => new Sorter(module));
  }

  use<Result>(step: (sorter: Sorter<Kernels>) => Result): Result {
    const sorter = this.take();
    const result = step(sorter);
    if (!sorter.isOversized()) this.give([sorter]);
    return result;
  }

  /**
   * Paused work keeps state in its instance, so each sort in progress has its own. `use` should call a named generator:
   * one written inline gets a new prototype on every call, which costs more than a small sort.
   */
  *lend<Result>(use: (sorter: Sorter<Kernels>) => Work<Result>): Work<Result> {
    const sorter = this.take();
    try {
      return yield* use(sorter);
    } finally {
      if (!sorter.isOversized()) this.give([sorter]);
    }
  }
}

export const sorters = new Sorters(sortWasm);

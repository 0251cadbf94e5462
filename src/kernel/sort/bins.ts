import { GENERAL_LAYOUT, type RecordLayout } from './layout.js';
import type { Sorter } from './sorter.js';
import type { Steps, Workspace } from './workspace.js';

export interface Visit {
  /** Takes every bin, from the highest score down, a window at a time. The window is only valid during the call. */
  (bins: Bins): void;
  /** A visitor that only wants `rankSum` may take it here, in a window's place: counted rows then need no bins. */
  pairs?: (within: number, negative: number, positive: number) => void;
}

/** A window of sorted bins in WASM memory. One object serves all of a sort's windows. */
export class Bins {
  readonly #space: Workspace;
  readonly #layout: RecordLayout;
  #address = 0;
  #negativeScores = false;
  count = 0;
  /** The window's weights, once `rankSum` has run. */
  negative = 0;
  positive = 0;

  constructor(space: Workspace, layout: RecordLayout = GENERAL_LAYOUT) {
    this.#space = space;
    this.#layout = layout;
  }

  /** Moves the window. `negativeScores` restores the sign that counted records lose. */
  moveTo(address: number, count: number, negativeScores = false): this {
    this.#address = address;
    this.count = count;
    this.#negativeScores = negativeScores;
    return this;
  }

  visitHalves(visit: Visit): void {
    const { count } = this;
    const address = this.#address;
    this.count = count >> 1;
    visit(this);
    this.#address += this.count * this.#layout.binBytes;
    this.count = count - this.count;
    visit(this);
    this.#address = address;
    this.count = count;
  }

  /** Twice the window's own pairs in the right order, times both scales. */
  rankSum(negativeScale: number, positiveScale: number): number {
    const { at, wasm, f64 } = this.#space;
    const pairs = wasm.rankSum(this.#layout.id, this.#address, this.count, negativeScale, positiveScale);
    this.negative = f64[at.RESULT / 8];
    this.positive = f64[at.RESULT / 8 + 1];
    return pairs;
  }

  steps(fpBefore: number, tpBefore: number): Steps {
    const { wasm, steps } = this.#space;
    wasm.cumulate(this.#layout.id, this.#address, this.count, Number(this.#negativeScores), fpBefore, tpBefore);
    steps.count = this.count;
    steps.fpBefore = fpBefore;
    steps.tpBefore = tpBefore;
    return steps;
  }

  /** Σ positive × precision, once `steps` has run. */
  precisionSum(): number {
    return this.#space.wasm.precisionSum(this.count);
  }
}

/** Sorts records in a sorter's memory into bins. */
export class Binner {
  readonly #sorter: Sorter;
  readonly #layout: RecordLayout;
  readonly #free: number;
  readonly #bins: Bins;

  /** The memory from `free` on is this object's to work in. */
  constructor(sorter: Sorter, layout: RecordLayout = GENERAL_LAYOUT, free = sorter.at.FREE) {
    this.#free = free;
    this.#sorter = sorter;
    this.#layout = layout;
    this.#bins = new Bins(sorter, layout);
  }

  /** Makes room to sort this many records, which the caller then writes from `free` on. */
  reserve(records: number): void {
    this.#sorter.reserve(
      this.#free - this.#sorter.at.FREE + 2 * records * (this.#layout.recordBytes + this.#layout.binBytes) + 128,
    );
  }

  sort(records: number, negativeScores: boolean, visit: Visit, address = this.#free): void {
    const { at, wasm, f64 } = this.#sorter;
    const { id, weighted, recordBytes, binBytes } = this.#layout;
    const spare = this.#free + records * recordBytes;
    const first = Math.ceil((spare + records * recordBytes) / 16) * 16;
    if (visit.pairs && !weighted) {
      const within = wasm.countPairs(id, address, spare, records, first);
      visit.pairs(within, f64[at.RESULT / 8], f64[at.RESULT / 8 + 1]);
      return;
    }
    const count = wasm.bin(id, address, spare, records, first);
    for (let from = 0; from < count; from += at.WINDOW_BINS) {
      visit(this.#bins.moveTo(first + from * binBytes, Math.min(at.WINDOW_BINS, count - from), negativeScores));
    }
  }
}

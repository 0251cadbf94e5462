import { GENERAL_LAYOUT } from './layout.js';
import type { CommonKernels, Sorter, Steps } from './sorter.js';

/** Some records' bytes: in the sorter's own memory, unless another is given. */
export interface RecordExtent {
  memory?: Uint8Array;
  start: number;
  end: number;
}

export interface Visit {
  /** Takes every bin, from the highest score down, a window at a time. The window is only valid during the call. */
  (bins: Bins): void;
  /** A visitor that needs only `rankSum` sets this. Unweighted rows then skip the bins, and give their pairs here. */
  pairs?: (within: number, negative: number, positive: number) => void;
}

/** A window of sorted bins in WASM memory. One object serves all of a sort's windows. */
export class Bins {
  #address = 0;
  #negativeScores = false;
  count = 0;
  /** The window's weights, once `rankSum` has run. */
  negative = 0;
  positive = 0;

  constructor(
    private readonly sorter: Sorter<CommonKernels>,
    private readonly layout = GENERAL_LAYOUT,
  ) {}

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
    this.#address += this.count * this.layout.binBytes;
    this.count = count - this.count;
    visit(this);
    this.#address = address;
    this.count = count;
  }

  /** Twice the window's own pairs in the right order, times both scales. */
  rankSum(negativeScale: number, positiveScale: number): number {
    const pairs = this.sorter.wasm.rankSum(this.layout.id, this.#address, this.count, negativeScale, positiveScale);
    this.negative = this.sorter.result(0);
    this.positive = this.sorter.result(1);
    return pairs;
  }

  steps(fpBefore: number, tpBefore: number): Steps {
    const { wasm, steps } = this.sorter;
    wasm.cumulate(this.layout.id, this.#address, this.count, this.#negativeScores, fpBefore, tpBefore);
    steps.count = this.count;
    steps.fpBefore = fpBefore;
    steps.tpBefore = tpBefore;
    return steps;
  }

  /** Σ positive × precision, once `steps` has run. */
  precisionSum(): number {
    return this.sorter.wasm.precisionSum(this.count);
  }
}

/** Sorts records in a sorter's memory into bins. */
export class Binner {
  readonly #bins: Bins;

  /** The memory from `free` on is this object's to work in. */
  constructor(
    private readonly sorter: Sorter,
    private readonly layout = GENERAL_LAYOUT,
    private readonly free = sorter.at.FREE,
  ) {
    this.#bins = new Bins(sorter, layout);
  }

  /** Sorts the records of some extents together, and returns their number. They may be overwritten. */
  sort(extents: readonly RecordExtent[], negativeScores: boolean, visit: Visit): number {
    const { sorter } = this;
    const { at, wasm } = sorter;
    const { id, weighted, recordBytes, binBytes } = this.layout;
    const bytes = extents.reduce((sum, { start, end }) => sum + end - start, 0);
    const records = bytes / recordBytes;
    if (records === 0) return 0;
    // From `free` on lie room to gather the records, as much again for the sort, and the bins.
    const spare = this.free + bytes;
    const first = Math.ceil((spare + bytes) / 16) * 16;
    sorter.reserve(first + 2 * records * binBytes + 128);
    const address = extents.length === 1 && !extents[0].memory ? extents[0].start : this.#gather(extents);
    if (visit.pairs && !weighted) {
      visit.pairs(wasm.countPairs(id, address, spare, records, first), sorter.result(0), sorter.result(1));
      return records;
    }
    const count = wasm.bin(id, address, spare, records, first);
    for (let from = 0; from < count; from += at.WINDOW_BINS)
      visit(this.#bins.moveTo(first + from * binBytes, Math.min(at.WINDOW_BINS, count - from), negativeScores));
    return records;
  }

  #gather(extents: readonly RecordExtent[]): number {
    let to = this.free;
    for (const { memory = this.sorter.u8, start, end } of extents) {
      this.sorter.loader(memory, to, 1)(start, end);
      to += end - start;
    }
    return this.free;
  }
}

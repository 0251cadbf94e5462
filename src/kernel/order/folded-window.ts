import { scaleFor } from '../scale.js';
import { Bins } from '../sort/bins.js';
import type { ClassWeights } from '../sort/layout.js';
import type { Bucket, Orderer } from './sort.js';

/** All that the AUC and average precision need of a window. The arrays are valid until the next call of a kernel. */
export interface FoldSums extends ClassWeights {
  /** Twice the window's own pairs in the right order, times both scales. */
  pairs: number;
  scales: ClassWeights;
  /** For each fold, its negative and then its positive weight. */
  weights: Float64Array;
  /** For each fold, its part of `pairs`, and then 1 if subtracting it would lose too many digits. */
  shares: Float64Array;
  /** For each fold, the sum of precisions without it. */
  precisions?: Float64Array;
}

export function viewFoldSums({ at, f64 }: Orderer): Pick<FoldSums, 'weights' | 'shares'> {
  return { weights: f64.subarray(at.FOLD_WEIGHTS / 8), shares: f64.subarray(at.FOLD_SUMS / 8) };
}

const NO_FOLD = -1;

/** Sorted entries in WASM memory, one for each score and fold. One object serves all of a sort's windows. */
export class FoldedWindow {
  readonly #orderer: Orderer;
  readonly #bins: Bins;
  #entries = 0;

  constructor(orderer: Orderer) {
    this.#orderer = orderer;
    this.#bins = new Bins(orderer);
  }

  /** Visits the windows of records that are tagged with their fold and label. */
  slide({ weighted, start, end }: Bucket, visit: (window: FoldedWindow) => void): void {
    const { at, wasm, u32 } = this.#orderer;
    for (let next = start; next < end; ) {
      this.#entries = wasm.gather(weighted, next, end);
      next = u32[at.RESULT / 4];
      visit(this);
    }
  }

  /** The bins of all folds, or of all but one, which may leave none. They are valid until the next call. */
  bins(without = NO_FOLD): Bins {
    const { at, wasm } = this.#orderer;
    return this.#bins.moveTo(at.BINS, wasm.binsWithout(this.#entries, without));
  }

  /** Begins to pool the sort's entries into cells: see assembly/order/halves.ts. */
  startPooling(totals: ClassWeights, grain: ClassWeights): void {
    this.#orderer.wasm.startPooling(totals.negative, totals.positive, grain.negative, grain.positive);
  }

  /** Pools this window's entries. `onFull` must read the cells, since they are then cleared. */
  pool(onFull: () => void): void {
    const { wasm } = this.#orderer;
    for (let next = wasm.pool(0, this.#entries); next < this.#entries; next = wasm.pool(next, this.#entries)) {
      onFull();
      wasm.clearCells();
    }
  }

  /** The cells as bins, of the groups of folds whose bits are set. They are valid until the next call. */
  pooledBins(groups: number, factor: number): Bins {
    const { at, wasm } = this.#orderer;
    return this.#bins.moveTo(at.BINS, wasm.binsOfGroups(groups, factor));
  }

  /** Hands over the entries as columns of scores, negative weights, positive weights and folds. */
  spread(write: (columns: Float64Array[], count: number) => void): void {
    const { at, wasm, steps } = this.#orderer;
    for (let from = 0; from < this.#entries; from += at.WINDOW_BINS) {
      const count = Math.min(at.WINDOW_BINS, this.#entries - from);
      wasm.spreadEntries(from, count);
      write([steps.scores, steps.negatives, steps.positives, steps.fp], count);
    }
  }

  /**
   * The bins of all folds must be the last ones made, with their weights known. `above` has, for each fold, the other
   * folds' negative and then positive weight above the window.
   */
  sumsByFold(above: Float64Array, wantsPrecisions: boolean): FoldSums {
    const { at, wasm, f64 } = this.#orderer;
    const bins = this.#bins;
    const scales = { negative: scaleFor(bins.negative), positive: scaleFor(bins.positive) };
    const pairs = bins.rankSum(scales.negative, scales.positive);
    const { negative, positive } = bins;
    f64.set(above, at.FOLD_INPUTS / 8);
    wasm.leaveOut(this.#entries, above.length / 2, negative, scales.negative, scales.positive, wantsPrecisions);
    const precisions = wantsPrecisions ? f64.subarray(at.FOLD_PRECISIONS / 8) : undefined;
    return { negative, positive, pairs, scales, precisions, ...viewFoldSums(this.#orderer) };
  }
}

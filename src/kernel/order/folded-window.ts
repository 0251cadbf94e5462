import { scaleFor } from '../scale.js';
import { Bins } from '../sort/bins.js';
import type { Masses } from '../sort/layout.js';
import type { Orderer } from './orderer.js';
import type { Bucket } from './sort.js';

/** All that the AUC and average precision need of a window. */
export interface WindowSums extends Masses {
  /** Twice the window's own pairs in the right order, times both scales. */
  pairs: number;
  scales: Masses;
  precisionSum: number;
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
  startPooling(totals: Masses, grain: Masses): void {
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

  /** Hands over the entries as columns of scores, negative masses, positive masses and folds. */
  spread(write: (columns: Float64Array[], count: number) => void): void {
    const { at, wasm, steps } = this.#orderer;
    for (let from = 0; from < this.#entries; from += at.WINDOW_BINS) {
      const count = Math.min(at.WINDOW_BINS, this.#entries - from);
      wasm.spreadEntries(from, count);
      write([steps.scores, steps.negatives, steps.positives, steps.fp], count);
    }
  }

  /**
   * The window's sums without each fold, or nothing for a fold whose subtraction would lose too many digits. The bins of all
   * folds must be the last ones made, with their masses known. `above` is each leave-out's mass above the window.
   */
  sumsWithout(above: readonly Masses[], precisions: boolean): (WindowSums | undefined)[] {
    const { at, wasm, f64 } = this.#orderer;
    const bins = this.#bins;
    const scales = { negative: scaleFor(bins.negative), positive: scaleFor(bins.positive) };
    const pairs = bins.rankSum(scales.negative, scales.positive);
    for (let fold = 0; fold < above.length; fold++) {
      f64[at.FOLD_INPUTS / 8 + 2 * fold] = above[fold].negative;
      f64[at.FOLD_INPUTS / 8 + 2 * fold + 1] = above[fold].positive;
    }
    wasm.leaveOut(this.#entries, above.length, bins.negative, scales.negative, scales.positive, precisions);
    const [masses, sums, precisionSums] = [at.FOLD_MASSES / 8, at.FOLD_SUMS / 8, at.FOLD_PRECISIONS / 8];
    return above.map((_, fold) => {
      if (f64[sums + 2 * fold + 1] !== 0) return undefined;
      return {
        scales,
        // Rounding can take a difference just below zero.
        pairs: Math.max(0, pairs - f64[sums + 2 * fold]),
        negative: bins.negative - f64[masses + 2 * fold],
        positive: bins.positive - f64[masses + 2 * fold + 1],
        precisionSum: Math.max(0, f64[precisionSums + fold]),
      };
    });
  }
}

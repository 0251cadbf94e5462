// The AUC and average precision without each fold. One pass over a window gives its sums for all folds at once.
import type { FoldedWindow, FoldSums } from '../kernel/order/folded-window.js';
import { scaleFor } from '../kernel/scale.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Swept } from './sweep.js';

export class LeaveOuts {
  /** For each fold, the other folds' negative and then positive weight above the next window. */
  readonly #above: Float64Array;
  /** Laid out alike: their total weights, and the powers of two that keep a product of those finite. */
  readonly #totals: Float64Array;
  readonly #scales: Float64Array;
  /** Twice the pairs in the right order, times both scales. Floats hold them well enough for a standard error. */
  readonly #pairs: Float64Array;
  readonly #precisions: Float64Array;

  /** Counted rows need no `totals`, since their sums are exact. */
  constructor(folds: number, totals?: Float64Array) {
    this.#above = new Float64Array(2 * folds);
    this.#totals = totals ?? this.#above;
    this.#scales = totals?.map(scaleFor) ?? new Float64Array(2 * folds).fill(1);
    this.#pairs = new Float64Array(folds);
    this.#precisions = new Float64Array(folds);
  }

  /** Takes the next window without a fold. Its own pairs are times `scales`. */
  #add(fold: number, pairs: number, scales: ClassWeights, negative: number, positive: number): void {
    const [above, negativeScale, positiveScale] = [this.#above, this.#scales[2 * fold], this.#scales[2 * fold + 1]];
    const within = pairs * (negativeScale / scales.negative) * (positiveScale / scales.positive);
    this.#pairs[fold] += within + 2 * (above[2 * fold + 1] * positiveScale) * (negative * negativeScale);
    above[2 * fold] += negative;
    above[2 * fold + 1] += positive;
  }

  /** Takes the next window by its sums. `addDominant` is called for a fold that cannot be subtracted from them. */
  addSums(sums: FoldSums, addDominant?: (fold: number) => void): void {
    const { scales, weights, shares, precisions } = sums;
    const dominant: number[] = [];
    for (let fold = 0; fold < this.#pairs.length; fold++) {
      if (shares[2 * fold + 1] !== 0) {
        dominant.push(fold);
        continue;
      }
      // Rounding can take a difference just below zero.
      const pairs = Math.max(0, sums.pairs - shares[2 * fold]);
      this.#add(fold, pairs, scales, sums.negative - weights[2 * fold], sums.positive - weights[2 * fold + 1]);
      if (precisions) this.#precisions[fold] += Math.max(0, precisions[fold]);
    }
    for (const fold of dominant) addDominant?.(fold);
  }

  /** Takes the next window, whose bins of all folds have just been read. */
  addWindow(window: FoldedWindow, wantsPrecisions: boolean): void {
    this.addSums(window.sumsByFold(this.#above, wantsPrecisions), (fold) => {
      const bins = window.bins(fold);
      if (bins.count === 0) return;
      if (wantsPrecisions) {
        bins.steps(this.#above[2 * fold], this.#above[2 * fold + 1]);
        this.#precisions[fold] += bins.precisionSum();
      }
      const scales = { negative: this.#scales[2 * fold], positive: this.#scales[2 * fold + 1] };
      this.#add(fold, bins.rankSum(scales.negative, scales.positive), scales, bins.negative, bins.positive);
    });
  }

  /** Its only finding is the sum of precisions. */
  without(fold: number): Swept {
    const [above, scales] = [this.#above, this.#scales];
    const all = 2 * (above[2 * fold] * scales[2 * fold]) * (above[2 * fold + 1] * scales[2 * fold + 1]);
    return {
      totals: { negative: this.#totals[2 * fold], positive: this.#totals[2 * fold + 1] },
      auc: () => Math.min(1, this.#pairs[fold] / all),
      find: () => this.#precisions[fold] as never,
    };
  }
}

// The AUC and average precision without each fold. One pass over a window gives its sums for all folds at once.
import type { FoldedWindow, FoldSums } from '../kernel/order/folded-window.js';
import { scaleFor } from '../kernel/scale.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Query, Swept } from './sweep.js';

export class LeaveOuts {
  /** For each fold, the other folds' negative and then positive weight above the next window. */
  readonly #above: Float64Array;
  /** Laid out alike: the other folds' total weights, and the powers of two that keep a product of those finite. */
  readonly #totals: ArrayLike<number>;
  readonly #scales: ArrayLike<number>;
  /** Twice the pairs in the right order, times both scales. Floats hold them well enough for a standard error. */
  readonly #pairs: Float64Array;
  readonly #precisions: Float64Array;

  /** Counted rows need no `totals`, since their sums are exact. */
  constructor(folds: number, totals?: number[]) {
    this.#above = new Float64Array(2 * folds);
    this.#totals = totals ?? this.#above;
    this.#scales = totals?.map(scaleFor) ?? new Array(2 * folds).fill(1);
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

  /** Takes the next window, by subtracting each fold from its sums. Returns the folds that are too heavy for that. */
  addSums({ pairs, negative, positive, scales, weights, shares, precisions }: FoldSums): number[] {
    const dominant: number[] = [];
    for (let fold = 0; fold < this.#pairs.length; fold++) {
      if (shares[2 * fold + 1] !== 0) {
        dominant.push(fold);
        continue;
      }
      // Rounding can take a difference just below zero.
      const others = Math.max(0, pairs - shares[2 * fold]);
      this.#add(fold, others, scales, negative - weights[2 * fold], positive - weights[2 * fold + 1]);
      if (precisions) this.#precisions[fold] += Math.max(0, precisions[fold]);
    }
    return dominant;
  }

  /** Takes the next window, whose bins of all folds have just been read. */
  addWindow(window: FoldedWindow, wantsPrecisions: boolean): void {
    for (const fold of this.addSums(window.sumsByFold(this.#above, wantsPrecisions))) {
      const bins = window.bins(fold);
      if (bins.count === 0) continue;
      if (wantsPrecisions) {
        bins.steps(this.#above[2 * fold], this.#above[2 * fold + 1]);
        this.#precisions[fold] += bins.precisionSum();
      }
      const scales = { negative: this.#scales[2 * fold], positive: this.#scales[2 * fold + 1] };
      this.#add(fold, bins.rankSum(scales.negative, scales.positive), scales, bins.negative, bins.positive);
    }
  }

  /** `queries` has that of the sum of precisions, if it was wanted. */
  finish(queries: Query[]): Swept[] {
    const [above, totals, scales] = [this.#above, this.#totals, this.#scales];
    return Array.from(this.#pairs, (pairs, fold) => {
      const at = 2 * fold;
      const auc = Math.min(1, pairs / (2 * (above[at] * scales[at]) * (above[at + 1] * scales[at + 1])));
      return { negative: totals[at], positive: totals[at + 1], auc, queries, findings: [this.#precisions[fold]] };
    });
  }
}

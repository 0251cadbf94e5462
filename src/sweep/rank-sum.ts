import { scaleFor } from '../kernel/scale.js';
import type { Bins } from '../kernel/sort/bins.js';
import type { ClassWeights } from '../kernel/sort/layout.js';

export { scaleFor };

/** Twice the pairs in the right order, a tied pair counting half. Those of disjoint score ranges add. */
export interface Pairs {
  /** Of counted rows: exact, since the total passes 2^53 near 134 million rows. */
  counted: bigint;
  /** Of weighted rows, times both scales. */
  weighted: number;
}

/** Σ negative × (2 × positives above + positive), over windows of bins from the highest score down. */
export class RankSum implements Pairs {
  counted = 0n;
  weighted = 0;
  /** The weights above the next window. */
  fp = 0;
  tp = 0;
  readonly #exact: boolean;
  readonly #negativeScale: number;
  readonly #positiveScale: number;

  /** `totals` gives the rough size of weighted rows. Without it, bins hold counts. */
  constructor(totals?: ClassWeights) {
    this.#exact = !totals;
    this.#negativeScale = scaleFor(totals?.negative ?? 1);
    this.#positiveScale = scaleFor(totals?.positive ?? 1);
  }

  restart(fp: number, tp: number): void {
    this.counted = 0n;
    this.weighted = 0;
    this.fp = fp;
    this.tp = tp;
  }

  readonly add = (bins: Bins): void => {
    const within = bins.rankSum(this.#negativeScale, this.#positiveScale);
    const { negative, positive } = bins;
    if (!this.#exact || 2 * negative * positive < 2 ** 53) this.addPairs(within, negative, positive);
    // Past 2^53 the window's own sum has been rounded.
    else if (bins.count === 1) this.addPairs(BigInt(negative) * BigInt(positive), negative, positive);
    else bins.visitHalves(this.add);
  };

  /** Takes the next window's own pairs, times both scales, and its weights. */
  readonly addPairs = (within: number | bigint, negative: number, positive: number): void => {
    if (this.#exact) this.counted += BigInt(within) + 2n * BigInt(this.tp) * BigInt(negative);
    else this.weighted += Number(within) + 2 * (this.tp * this.#positiveScale) * (negative * this.#negativeScale);
    this.fp += negative;
    this.tp += positive;
  };

  /** The share of pairs in the right order, once every bin has been added. NaN with one class. */
  auc(): number {
    if (this.#exact) return Number(this.counted) / Number(2n * BigInt(this.fp) * BigInt(this.tp));
    return Math.min(1, this.weighted / (2 * (this.fp * this.#negativeScale) * (this.tp * this.#positiveScale)));
  }
}

import type { ClassWeights, ScoreRows } from '../kernel/sort/layout.js';
import { PAGE_BINS, type Page } from '../kernel/sort/pages.js';

function addBlock(block: Float64Array, { positives, weights, folds }: ScoreRows, from: number, to: number): void {
  for (let row = from; row < to; row++)
    block[2 * (folds ? folds[row] : 0) + positives[row]] += weights ? weights[row] : 1;
}

/** Each fold's negative and positive weight. They are summed in blocks, which keeps the digits of many equal weights. */
export class FoldTotals {
  /** For each fold, its negative and then its positive weight: those of the present block, and those before it. */
  readonly #block: Float64Array;
  readonly #sums: Float64Array;
  #rows = 0;

  constructor(folds: number) {
    this.#block = new Float64Array(2 * folds);
    this.#sums = new Float64Array(2 * folds);
  }

  #count(rows: number): void {
    this.#rows += rows;
    if (this.#rows < PAGE_BINS) return;
    for (let at = 0; at < this.#sums.length; at++) this.#sums[at] += this.#block[at];
    this.#block.fill(0);
    this.#rows = 0;
  }

  addRows(rows: ScoreRows): void {
    const { positives } = rows;
    for (let from = 0; from < positives.length; from += PAGE_BINS) {
      const to = Math.min(positives.length, from + PAGE_BINS);
      addBlock(this.#block, rows, from, to);
      this.#count(to - from);
    }
  }

  addPage({ negatives, positives, folds }: Page): void {
    const block = this.#block;
    for (let entry = 0; entry < negatives.length; entry++) {
      const at = 2 * (folds ? folds[entry] : 0);
      block[at] += negatives[entry];
      block[at + 1] += positives[entry];
    }
    this.#count(negatives.length);
  }

  /**
   * `byFold` has each fold's negative and then positive weight, and `without` the other folds'. Those are the folds before
   * it plus those after it, since taking it from the whole could cancel.
   */
  finish(): { whole: ClassWeights; byFold: Float64Array; without: Float64Array } {
    const byFold = this.#sums.map((sum, at) => sum + this.#block[at]);
    const without = new Float64Array(byFold.length);
    const [before, after] = [new Float64Array(2), new Float64Array(2)];
    for (let at = 0, back = byFold.length - 1; back >= 0; at++, back--) {
      without[at] += before[at % 2];
      before[at % 2] += byFold[at];
      without[back] += after[back % 2];
      after[back % 2] += byFold[back];
    }
    return { whole: { negative: before[0], positive: before[1] }, byFold, without };
  }
}

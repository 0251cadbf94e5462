// Checks the sorted bins of a stored histogram or sketch.
import type { TypedArray } from '../arrays.js';
import type { Page } from '../kernel/sort/pages.js';
import { ANY_SCORE, type ArrayRule, checkArray, expectThat, isWeightOfRows } from './checks.js';
import type { ScoredSpec } from './scored-rows.js';

const BIN_WEIGHT: ArrayRule = [[Uint8Array, Uint32Array, Float64Array], 0, Number.MAX_VALUE];

export function decodePage([scores, negatives, positives]: TypedArray[], bins: number): Page {
  return {
    scores: checkArray(scores, ANY_SCORE, bins, 'a score is'),
    negatives: checkArray(negatives, BIN_WEIGHT, bins, 'a weight is'),
    positives: checkArray(positives, BIN_WEIGHT, bins, 'a weight is'),
  };
}

/** Follows lists of bins that come one after another, each from its highest score down. */
export class BinChecker {
  readonly #spec: ScoredSpec;
  readonly #hasTies: boolean;
  /** By part. */
  readonly #weights = new Map<number, number>();
  #list = -1;
  #above = NaN;

  /** With `hasTies`, a score may come more than once in a list. */
  constructor(spec: ScoredSpec, hasTies: boolean) {
    this.#spec = spec;
    this.#hasTies = hasTies;
  }

  /** Takes the next bins of a list, which belongs to a part. */
  add(list: number, part: number, { scores, negatives, positives }: Page, from: number, to: number): void {
    expectThat(list >= this.#list && from < to, 'the order of its bins is');
    // No score is above NaN or equal to it, so any may come first.
    let [above, total] = [list > this.#list ? NaN : this.#above, 0];
    for (let bin = from; bin < to; above = scores[bin++]) {
      expectThat(!(scores[bin] > above) && (this.#hasTies || scores[bin] !== above), 'the order of its scores is');
      const areWhole = Number.isSafeInteger(negatives[bin]) && Number.isSafeInteger(positives[bin]);
      expectThat(negatives[bin] + positives[bin] > 0 && (areWhole || this.#spec.weighted), 'a weight is');
      total += negatives[bin] + positives[bin];
    }
    this.#weights.set(part, (this.#weights.get(part) ?? 0) + total);
    [this.#list, this.#above] = [list, above];
  }

  finish(rows: Float64Array): void {
    const { classes, hasGaps } = this.#spec;
    const expected = classes * rows.filter((count) => count > 0).length;
    expectThat(hasGaps || this.#weights.size === expected, 'the number of its histograms is');
    for (const [part, weight] of this.#weights)
      expectThat(isWeightOfRows(weight, rows[Math.floor(part / classes)] ?? 0, this.#spec), "a histogram's total is");
  }
}

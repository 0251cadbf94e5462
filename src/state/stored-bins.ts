// Checks the sorted bins of a stored histogram or sketch.
import { isFloatArray, type TypedArray } from '../arrays.js';
import type { Page, WeightArray } from '../kernel/sort/pages.js';
import { expectThat, isWeightOfRows } from './checks.js';
import type { ScoredSpec } from './scored-rows.js';

function isWeightArray(array: TypedArray | undefined): array is WeightArray {
  return array instanceof Uint8Array || array instanceof Uint32Array || array instanceof Float64Array;
}

export function decodePage([scores, negatives, positives]: TypedArray[]): Page {
  expectThat(isFloatArray(scores) && isWeightArray(negatives) && isWeightArray(positives), "a page's types are");
  const { length } = scores;
  expectThat(length > 0 && negatives.length === length && positives.length === length, "a page's lengths are");
  return { scores, negatives, positives };
}

/** Follows lists of bins that come one after another, each from its highest score down. */
export class BinChecker {
  readonly #spec: ScoredSpec;
  /** By part. */
  readonly #weights = new Map<number, number>();
  #list = -1;
  #above = Infinity;

  constructor(spec: ScoredSpec) {
    this.#spec = spec;
  }

  /** Takes the next bins of a list, which belongs to a part. With `ties`, a score may come more than once. */
  add(
    list: number,
    part: number,
    { scores, negatives, positives }: Page,
    from: number,
    to: number,
    ties: boolean,
  ): void {
    expectThat(list >= this.#list && from < to && to <= scores.length, 'the order of its bins is');
    const isWeight = this.#spec.weighted ? Number.isFinite : Number.isSafeInteger;
    let [descends, hasWeight, total] = [true, true, 0];
    for (let bin = from, above = this.#above; bin < to; above = scores[bin++]) {
      const isFirst = bin === from && list > this.#list;
      descends &&= isFirst ? !Number.isNaN(scores[bin]) : scores[bin] < above || (ties && scores[bin] === above);
      const [negative, positive] = [negatives[bin], positives[bin]];
      hasWeight &&=
        negative >= 0 && positive >= 0 && negative + positive > 0 && isWeight(negative) && isWeight(positive);
      total += negative + positive;
    }
    expectThat(descends, 'the order of its scores is');
    expectThat(hasWeight, 'a mass is');
    this.#weights.set(part, (this.#weights.get(part) ?? 0) + total);
    this.#list = list;
    this.#above = scores[to - 1];
  }

  finish(rows: Float64Array): void {
    const { classes, hasGaps } = this.#spec;
    const expected = classes * rows.reduce((slices, count) => slices + Number(count > 0), 0);
    const fits = ([part, weight]: [number, number]): boolean =>
      isWeightOfRows(weight, rows[Math.floor(part / classes)] ?? 0, this.#spec);
    expectThat(
      (hasGaps || this.#weights.size === expected) && [...this.#weights].every(fits),
      "a histogram's total is",
    );
  }
}

import type { Bins } from '../kernel/sort/bins.js';
import type { PairSorter } from '../kernel/sort/pairs.js';
import { RankSum } from '../sweep/rank-sum.js';

/** A list's ties from the top down: the rows in each, and their total gain. */
export class Ties {
  count = 0;
  rows = new Float64Array(64);
  gains = new Float64Array(64);

  readonly add = (bins: Bins): void => {
    const { count, negatives, positives } = bins.steps(0, 0);
    if (this.count + count > this.rows.length) {
      [this.rows, this.gains] = [this.rows, this.gains].map((column) => {
        const longer = new Float64Array(2 * (this.count + count));
        longer.set(column);
        return longer;
      });
    }
    for (let step = 0; step < count; step++, this.count++) {
      this.rows[this.count] = negatives[step];
      this.gains[this.count] = positives[step];
    }
  };
}

/** 'relevance' gives each relevant row a gain of 1. */
export type Gain = 'relevance' | 'linear' | 'exponential';

/** The rows of one group after another. It is one object, moved along, and it sorts only what is asked of it. */
export class Group {
  readonly #sorter: PairSorter;
  /** Those of a GroupBlock. */
  #pairs: Float64Array = new Float64Array(0);
  readonly #rankSum: RankSum;
  readonly #ties = new Ties();
  #scratch = new Float64Array(256);
  #first = 0;
  #count = 0;
  /** What `#ties` holds, if it is the group's ranking. */
  #ranked: Gain | undefined;
  #highestGrade = 0;
  #relevant = -1;

  constructor(sorter: PairSorter, totalWeight: number) {
    this.#sorter = sorter;
    this.#rankSum = new RankSum({ negative: totalWeight, positive: totalWeight });
  }

  moveTo(pairs: Float64Array, first: number, count: number): void {
    this.#pairs = pairs;
    this.#first = first;
    this.#count = count;
    this.#ranked = undefined;
    this.#relevant = -1;
  }

  /** The weights of the negative and the positive rows, once `auc` has run. */
  get masses(): { fp: number; tp: number } {
    return this.#rankSum;
  }

  auc(): number {
    this.#rankSum.restart(0, 0);
    this.#sorter.sort(this.#pairs, this.#first, this.#count, this.#rankSum.add);
    return this.#rankSum.auc();
  }

  /** The relevant rows, retrieved or not. */
  relevant(): number {
    if (this.#relevant >= 0) return this.#relevant;
    this.#relevant = 0;
    this.#highestGrade = 0;
    for (let row = this.#first; row < this.#first + this.#count; row++) {
      this.#relevant += Number(this.#pairs[2 * row + 1] > 0);
      this.#highestGrade = Math.max(this.#highestGrade, this.#pairs[2 * row + 1]);
    }
    return this.#relevant;
  }

  /** Only ratios of gains matter, so huge ones are scaled down before they can overflow. */
  #gainOf(grade: number, gain: Gain): number {
    if (gain === 'relevance') return 1;
    if (gain === 'linear') return this.#highestGrade > 2 ** 512 ? grade / 2 ** 512 : grade;
    const excess = this.#highestGrade > 512 ? this.#highestGrade : 0;
    return grade < 1 && excess === 0 ? Math.expm1(grade * Math.LN2) : 2 ** (grade - excess) - 2 ** -excess;
  }

  /** Every row goes to the sort as a negative of weight 1, and a relevant one again as a positive weighing its gain. */
  #sort(gain: Gain, ideal: boolean): Ties {
    const needed = 2 * (this.#count + this.relevant());
    if (this.#scratch.length < needed) this.#scratch = new Float64Array(2 * needed);
    const scratch = this.#scratch;
    let at = 0;
    for (let row = this.#first; row < this.#first + this.#count; row++) {
      const grade = this.#pairs[2 * row + 1];
      const key = ideal ? grade : this.#pairs[2 * row];
      if (ideal ? grade <= 0 : key === -Infinity) continue;
      scratch[at++] = key;
      scratch[at++] = -1;
      const earned = grade > 0 ? this.#gainOf(grade, gain) : 0;
      if (earned === 0) continue;
      scratch[at++] = key;
      scratch[at++] = earned;
    }
    this.#ties.count = 0;
    this.#sorter.sort(scratch, 0, at / 2, this.#ties.add);
    this.#ranked = ideal ? undefined : gain;
    return this.#ties;
  }

  /** The retrieved rows by score. Valid until the next ranking is asked for. */
  ranking(gain: Gain): Ties {
    return this.#ranked === gain ? this.#ties : this.#sort(gain, false);
  }

  /** The relevant rows by grade. */
  idealRanking(gain: Gain): Ties {
    return this.#sort(gain, true);
  }
}

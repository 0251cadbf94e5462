import { joinMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import { emptyRange, extendRange, type Range } from '../kernel/sums/windows.js';
import { joinOthers, sumsOfOthers } from '../state/sectors.js';
import { foldSums, type Sums, type SumsSpec, sliceRanges, sliceSum } from '../state/sums.js';
import { sumName, type TermName } from '../state/terms.js';

/** The sums of some rows. A metric can name only the terms that it has declared, and the weight. */
export interface Totals<Name extends TermName> {
  sum(term: Name | 'weight'): number;
  mean(term: Name): number;
  /** They hold any value that a metric would refuse, and may otherwise be empty. */
  scoreRange: Range;
  labelRange: Range;
  /** Of the regression targets, for a metric that has declared them. */
  moments(): Moments;
}

/** The sums of several classes' cells together. */
export function pooledTotals(parts: readonly Totals<TermName>[]): Totals<TermName> {
  const sum = (term: TermName): number => parts.reduce((total, part) => total + part.sum(term), 0);
  const scoreRange = emptyRange();
  for (const { scoreRange: own } of parts) extendRange(scoreRange, own.lowest, own.highest);
  return { ...parts[0], sum, mean: (term) => sum(term) / sum('weight'), scoreRange };
}

/** One slice's sums, whole or without a fold. */
export class SliceSums {
  readonly #data: Sums;
  readonly #spec: SumsSpec;
  readonly #slice: number;
  readonly #moments: Moments[] | undefined;
  #othersSums: Map<string, number[]> | undefined;
  #othersMoments: Moments[] | undefined;

  /** `moments` are by fold. */
  constructor(data: Sums, spec: SumsSpec, slice: number, moments?: Moments[]) {
    this.#data = data;
    this.#spec = spec;
    this.#slice = slice;
    this.#moments = moments;
  }

  byFold(name: string): number[] {
    return foldSums(this.#data, this.#spec, this.#slice, name);
  }

  #sum(name: string, without: number | undefined): number {
    if (without === undefined) return sliceSum(this.#data, this.#spec, this.#slice, name);
    this.#othersSums ??= new Map();
    const others = this.#othersSums.get(name) ?? sumsOfOthers(this.byFold(name));
    this.#othersSums.set(name, others);
    return others[without];
  }

  #momentsOf(without: number | undefined): Moments {
    if (!this.#moments) throw new Error('the moments were read, but never asked for');
    if (without === undefined) return this.#moments.reduce(joinMoments);
    this.#othersMoments ??= joinOthers(this.#moments, NO_MOMENTS, joinMoments);
    return this.#othersMoments[without];
  }

  totals(parameter?: number, without?: number): Totals<TermName> {
    const sum = (term: TermName): number => this.#sum(sumName(term, parameter), without);
    const { scores, labels } = sliceRanges(this.#data, this.#slice);
    return {
      sum,
      mean: (term) => sum(term) / sum('weight'),
      scoreRange: scores,
      labelRange: labels,
      moments: () => this.#momentsOf(without),
    };
  }
}

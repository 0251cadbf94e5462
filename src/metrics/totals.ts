import type { Range } from '../kernel/passes.js';
import { sumAt } from '../kernel/sums/compensated.js';
import { joinMoments, type Moments, NO_MOMENTS } from '../kernel/sums/moments.js';
import { joinOthers, sumsOfOthers } from '../state/sectors.js';
import type { Sums, SumsSpec } from '../state/sums.js';
import { sumName, type TermName } from '../state/terms.js';

/** The sums of some rows. A metric can name only the terms that it has declared, and the weight. */
export interface Totals<Name extends TermName = TermName> {
  sum(term: Name | 'weight', parameter?: number): number;
  /** It has any value that a metric would refuse, and may otherwise be empty. */
  range(column: 'scores' | 'labels'): Range;
  /** Σ weight × (target − mean target)², for a metric that has declared `moments`. */
  squares(): number;
  /** In a multilabel task: each class's own, of which these are the sum. */
  classes: readonly Totals<Name>[];
}

export function mean<Name extends TermName>(totals: Totals<Name>, term: Name, parameter?: number): number {
  return totals.sum(term, parameter) / totals.sum('weight');
}

export function poolTotals(classes: readonly Totals[]): Totals {
  const join = (a: Range, b: Range): Range => ({
    lowest: Math.min(a.lowest, b.lowest),
    highest: Math.max(a.highest, b.highest),
  });
  return {
    classes,
    sum: (term) => classes.reduce((sum, own) => sum + own.sum(term), 0),
    range: (column) => classes.map((own) => own.range(column)).reduce(join),
    squares: () => Number.NaN,
  };
}

/** The totals of one slice at a time, whole or without a fold. It moves, so that a slice needs no object of its own. */
export class SumsCursor implements Totals {
  readonly classes = [];
  #slice = 0;
  #without: number | undefined;
  /** By name: this slice's sums without each fold, which are found all at once. */
  #others: Record<string, number[]> | undefined;

  /** `findMoments` gives a slice's moments by fold. */
  constructor(
    private readonly data: Sums,
    private readonly spec: Pick<SumsSpec, 'terms' | 'folds'>,
    private readonly findMoments?: (slice: number) => Moments[],
  ) {}

  moveTo(slice: number, without?: number): this {
    if (slice !== this.#slice) this.#others = undefined;
    this.#slice = slice;
    this.#without = without;
    return this;
  }

  #read(name: string, fold: number): number {
    const { terms, folds } = this.spec;
    const term = terms.indexOf(name);
    if (term < 0) throw new Error(`the sum ${name} was read, but never asked for`);
    return sumAt(this.data.values, 2 * ((this.#slice * folds + fold) * terms.length + term)) ?? 0;
  }

  byFold(name: string): number[] {
    const sums: number[] = [];
    for (let fold = 0; fold < this.spec.folds; fold++) sums.push(this.#read(name, fold));
    return sums;
  }

  #leaveOut(name: string, fold: number, findAll: () => number[]): number {
    this.#others ??= {};
    this.#others[name] ??= findAll();
    return this.#others[name][fold];
  }

  sum(term: TermName, parameter?: number): number {
    const name = parameter === undefined ? term : sumName(term, parameter);
    if (this.#without !== undefined) return this.#leaveOut(name, this.#without, () => sumsOfOthers(this.byFold(name)));
    return this.spec.folds === 1 ? this.#read(name, 0) : this.byFold(name).reduce((sum, own) => sum + own);
  }

  range(column: 'scores' | 'labels'): Range {
    const at = 4 * this.#slice + (column === 'scores' ? 0 : 2);
    return { lowest: this.data.ranges[at] ?? Infinity, highest: this.data.ranges[at + 1] ?? -Infinity };
  }

  squares(): number {
    const byFold = (): Moments[] => this.findMoments?.(this.#slice) as Moments[];
    if (this.#without === undefined) return byFold().reduce(joinMoments).squares;
    const findAll = (): number[] => joinOthers(byFold(), NO_MOMENTS, joinMoments).map(({ squares }) => squares);
    return this.#leaveOut('squares', this.#without, findAll);
  }
}

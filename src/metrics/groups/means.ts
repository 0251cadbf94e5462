import { CELL, cellLength, type GroupQuestion, TOTAL } from '../../kernel/groups.js';
import type { KeyedRowsSpec } from '../../state/keyed-rows.js';
import type { GroupTotals } from './run.js';

/** Adds one compensated sum to another. Each is the rounded sum, and then what rounding has lost (Knuth's TwoSum). */
function addSum(into: Float64Array, at: number, from: Float64Array, fromAt: number): void {
  const before = into[at];
  const term = from[fromAt];
  const added = before + term - before;
  into[at] = before + term;
  into[at + 1] += before - (into[at] - added) + (term - added) + from[fromAt + 1];
}

function addTotal(into: Float64Array, at: number, from: Float64Array, fromAt: number): void {
  addSum(into, at + TOTAL.value, from, fromAt + TOTAL.value);
  addSum(into, at + TOTAL.weight, from, fromAt + TOTAL.weight);
  into[at + TOTAL.valued] += from[fromAt + TOTAL.valued];
}

function meanOf(total: Float64Array): number {
  return (total[TOTAL.value] + total[TOTAL.value + 1]) / (total[TOTAL.weight] + total[TOTAL.weight + 1]);
}

/** The means over groups of each model and question, in each slice. A question is its index in the list. */
export class GroupMeans {
  readonly #folds: number;
  readonly #questions: number;
  readonly #cellLength: number;
  /** By cell id: where the cell is. The first cell stays empty, and stands for all that have no group. */
  readonly #places: Uint32Array;
  #cells: Float64Array;
  #end: number;
  /** The means without each fold, for the total and slice that were last asked for. */
  #leftOut: { total: number; slice: number; means: Float64Array } | undefined;

  constructor(spec: KeyedRowsSpec, questions: readonly GroupQuestion[], sliceCount: number) {
    this.#folds = spec.folds;
    this.#questions = questions.length;
    this.#end = this.#cellLength = cellLength(spec.models, questions.length);
    this.#places = new Uint32Array(sliceCount * spec.folds);
    this.#cells = new Float64Array(2 * this.#cellLength);
  }

  add({ cells }: GroupTotals): void {
    this.#leftOut = undefined;
    for (let from = 0; from < cells.length; from += this.#cellLength) {
      const id = cells[from + CELL.id];
      this.#places[id] ||= this.#newCell();
      const cell = this.#places[id];
      this.#cells[cell + CELL.groups] += cells[from + CELL.groups];
      for (let total = CELL.totals; total < this.#cellLength; total += TOTAL.length) {
        addTotal(this.#cells, cell + total, cells, from + total);
      }
    }
  }

  #newCell(): number {
    if (this.#end === this.#cells.length) {
      const cells = new Float64Array(2 * this.#end);
      cells.set(this.#cells);
      this.#cells = cells;
    }
    this.#end += this.#cellLength;
    return this.#end - this.#cellLength;
  }

  #totalOf(model: number, question: number): number {
    return CELL.totals + (model * this.#questions + question) * TOTAL.length;
  }

  #cellOf(slice: number, fold: number): number {
    return this.#places[slice * this.#folds + fold];
  }

  /** `groups` counts all the slice's groups, and `skipped` those of them that have no value. */
  mean(model: number, question: number, slice: number): { value: number; groups: number; skipped: number } {
    const sum = new Float64Array(TOTAL.length);
    let groups = 0;
    for (let fold = 0; fold < this.#folds; fold++) {
      const cell = this.#cellOf(slice, fold);
      groups += this.#cells[cell + CELL.groups];
      addTotal(sum, 0, this.#cells, cell + this.#totalOf(model, question));
    }
    return { value: meanOf(sum), groups, skipped: groups - sum[TOTAL.valued] };
  }

  /** The mean with one fold's groups left out. */
  without(model: number, question: number, slice: number, fold: number): number {
    const total = this.#totalOf(model, question);
    if (this.#leftOut?.total !== total || this.#leftOut.slice !== slice) {
      this.#leftOut = { total, slice, means: this.#meansWithout(total, slice) };
    }
    return this.#leftOut.means[fold];
  }

  /** Adds the folds before each one to those after it. Subtracting a fold that outweighs the rest would lose them. */
  #meansWithout(total: number, slice: number): Float64Array {
    const folds = this.#folds;
    const after = new Float64Array(TOTAL.length * folds);
    for (let fold = folds - 2; fold >= 0; fold--) {
      addTotal(after, TOTAL.length * fold, after, TOTAL.length * (fold + 1));
      addTotal(after, TOTAL.length * fold, this.#cells, this.#cellOf(slice, fold + 1) + total);
    }
    const [before, others] = [new Float64Array(TOTAL.length), new Float64Array(TOTAL.length)];
    return new Float64Array(folds).map((_, fold) => {
      others.set(before);
      addTotal(others, 0, after, TOTAL.length * fold);
      addTotal(before, 0, this.#cells, this.#cellOf(slice, fold) + total);
      return meanOf(others);
    });
  }

  /** By fold, the weight of the groups that have a value. */
  foldWeights(model: number, question: number, slice: number): number[] {
    const weight = this.#totalOf(model, question) + TOTAL.weight;
    return Array.from({ length: this.#folds }, (_, fold) => this.#cells[this.#cellOf(slice, fold) + weight]);
  }
}

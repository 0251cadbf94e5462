// The means over groups. The kernel in assembly/groups scores each group, and adds the scores up in cells.

import { CELL, cellLength, TOTAL } from '../kernel/groups.js';
import { addSum, sumAt } from '../kernel/sums/compensated.js';
import { lengthen, sumsOfOthers } from '../state/sectors.js';
import { BINARY, type GroupMetric, UNIT_RANGE } from './metric.js';

const OF_GROUPS = { family: 'groups', tasks: BINARY, direction: 'higher', range: UNIT_RANGE, sketch: false } as const;

const TOP_K: GroupMetric = {
  ...OF_GROUPS,
  weighted: false,
  binary: false,
  parameter: { option: 'k', required: false },
  skips: 'nothing relevant',
};

export const listMetrics = {
  groupAuc: { ...OF_GROUPS, weighted: true, binary: true, skips: 'only one class' },
  groupPrecision: TOP_K,
  groupRecall: TOP_K,
  ndcg: TOP_K,
  meanAveragePrecision: TOP_K,
  mrr: TOP_K,
  hitRate: TOP_K,
} satisfies Record<string, GroupMetric>;

/** One question's mean over the groups of a slice. */
export interface GroupMean {
  value: number;
  groups: number;
  /** The groups that have no value. */
  skipped: number;
  /** By fold: the weight of the groups that have a value. */
  weights: number[];
  /** The mean without each fold. */
  leaveOut(): number[];
}

/** Adds up the cells of all tasks, and takes each slice's mean from them. */
export class GroupMeans {
  readonly #folds: number;
  readonly #questions: number;
  readonly #cellLength: number;
  /** By sector: where its cell is. The first cell stays empty, and stands for every sector without groups. */
  readonly #places: Uint32Array;
  #cells: Float64Array;
  #last = 0;

  constructor({ models, folds }: { models: number; folds: number }, questions: readonly unknown[], slices: number) {
    this.#folds = folds;
    this.#questions = questions.length;
    this.#cellLength = cellLength(models, questions.length);
    this.#places = new Uint32Array(slices * folds);
    this.#cells = new Float64Array(this.#cellLength);
  }

  add(added: Float64Array): void {
    const length = this.#cellLength;
    this.#cells = lengthen(this.#cells, this.#last + length + added.length);
    const [cells, places] = [this.#cells, this.#places];
    for (let from = 0; from < added.length; from += length) {
      places[added[from + CELL.id]] ||= this.#last += length;
      const to = places[added[from + CELL.id]];
      cells[to + CELL.groups] += added[from + CELL.groups];
      for (let total = CELL.totals; total < length; total += TOTAL.length) {
        addSum(cells, to + total + TOTAL.value, added, from + total + TOTAL.value);
        addSum(cells, to + total + TOTAL.weight, added, from + total + TOTAL.weight);
        cells[to + total + TOTAL.valued] += added[from + total + TOTAL.valued];
      }
    }
  }

  /** A question is its index in the list. */
  mean(model: number, question: number, slice: number): GroupMean {
    const [cells, total] = [this.#cells, CELL.totals + (model * this.#questions + question) * TOTAL.length];
    const [values, weights, sums]: number[][] = [[], [], [0, 0, 0, 0]];
    let [groups, valued] = [0, 0];
    for (let fold = 0; fold < this.#folds; fold++) {
      const cell = this.#places[slice * this.#folds + fold];
      groups += cells[cell + CELL.groups];
      valued += cells[cell + total + TOTAL.valued];
      values.push(sumAt(cells, cell + total + TOTAL.value));
      weights.push(sumAt(cells, cell + total + TOTAL.weight));
      addSum(sums, 0, cells, cell + total + TOTAL.value);
      addSum(sums, 2, cells, cell + total + TOTAL.weight);
    }
    const leaveOut = (): number[] => {
      const others = sumsOfOthers(weights);
      return sumsOfOthers(values).map((sum, fold) => sum / others[fold]);
    };
    return { value: sumAt(sums, 0) / sumAt(sums, 2), groups, skipped: groups - valued, weights, leaveOut };
  }
}

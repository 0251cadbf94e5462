// Per-group metrics in WASM: see assembly/groups. It takes blocks of whole groups, and adds them to cells of totals.
import type { TypedArray } from '../arrays.js';
import { Kernel, type NumberType } from './kernel.js';
import { Spares } from './spares.js';
import { groupsWasm } from './wasm/groups.js';

// Both are in the kernel's order.
const METRICS = [
  'groupAuc',
  'groupPrecision',
  'groupRecall',
  'ndcg',
  'meanAveragePrecision',
  'mrr',
  'hitRate',
] as const;
/** See assembly/groups/list.ts. */
const IN_RANKING = 4;
const GROUP_WEIGHTS = ['rows', 'equal', 'positives'] as const;

export interface GroupQuestion {
  metric: (typeof METRICS)[number];
  k?: number;
  gain?: 'linear' | 'exponential';
  groupWeight?: (typeof GROUP_WEIGHTS)[number];
  /** The least grade that is relevant, or positive. By default any grade above 0 is. NDCG keeps the grades. */
  relevantFrom?: number;
  /** Whether a score of −Infinity marks an item as not retrieved, for the AUC too. */
  isRanking?: boolean;
}

/**
 * A cell holds the groups of one slice and fold: its id (slice × folds + fold), their number, and a total for each model
 * and, within that, each question. A total is Σ weight × value and Σ weight, each followed by what rounding has lost,
 * and then the number of groups that have a value.
 */
export const CELL = { id: 0, groups: 1, totals: 2 } as const;
export const TOTAL = { value: 0, weight: 2, valued: 4, length: 5 } as const;

export function cellLength(models: number, questions: number): number {
  return CELL.totals + models * questions * TOTAL.length;
}

export interface GroupShape {
  questions: readonly GroupQuestion[];
  models: number;
  folds: number;
  sliceCount: number;
  /** The most lists that all the blocks can have. */
  mostLists: number;
}

/** Each row's code. Every code below `count` is used. */
interface KeyCodes {
  codes: Uint32Array;
  count: number;
}

/** Each column comes as arrays that follow one another, and as none where the rows lack it. */
export interface GroupBlock extends Record<'grades' | 'weights' | 'folds' | 'apart', TypedArray[]> {
  groups: KeyCodes;
  items?: KeyCodes;
  /** One model after another. */
  scores: TypedArray[];
  /** One cross after another: each row's slice, or 0 for none. No row is in one slice twice. */
  slices: TypedArray[];
}

/** A row whose group is also in another fold, or has the row's item twice. */
export interface GroupFault {
  kind: 'fold' | 'item';
  row: number;
}

const HUGE_GROUP_ROWS = 2 ** 16;

const kernels = new Spares(() => new Kernel(groupsWasm));

function leastGrade({ metric, relevantFrom }: GroupQuestion): number {
  return relevantFrom === undefined || metric === 'ndcg' ? Number.MIN_VALUE : relevantFrom;
}

/** See assembly/groups/memory.ts. The last two numbers are the kernel's own. */
function encodeQuestion(question: GroupQuestion): number[] {
  const { metric, k = Infinity, gain, groupWeight = 'rows', isRanking } = question;
  const weighing = GROUP_WEIGHTS.indexOf(groupWeight) + (isRanking ? IN_RANKING : 0);
  const choice = metric === 'groupAuc' ? weighing : Number(gain === 'exponential');
  return [METRICS.indexOf(metric), k, leastGrade(question), choice, 0, 0];
}

const countValues = (arrays: TypedArray[]): number => arrays.reduce((count, { length }) => count + length, 0);

/** It holds an instance until `release`. */
export class GroupKernel {
  readonly #kernel = kernels.take();
  readonly #sliceCount: number;
  readonly #cellBytes: number;
  readonly #cells: number;
  #cellsEnd: number;
  /** Where each block's memory starts. */
  readonly #blockStart: number;

  constructor({ questions, models, folds, sliceCount, mostLists }: GroupShape) {
    const kernel = this.#kernel;
    kernel.free = kernel.start;
    const asked = kernel.writeAs('f64', questions.flatMap(encodeQuestion));
    const [index, cursors] = [kernel.zeros(4 * sliceCount * folds), kernel.zeros(4 * sliceCount)];
    const least = Math.min(...questions.map(leastGrade));
    kernel.wasm.setQuestions(asked, questions.length, models, folds, least, index, cursors);
    this.#sliceCount = sliceCount;
    this.#cellBytes = 8 * cellLength(models, questions.length);
    this.#cells = this.#cellsEnd = kernel.allocate(this.#cellBytes * Math.min(mostLists, sliceCount * folds));
    this.#blockStart = kernel.free;
  }

  /** Loads arrays one after another, and returns their address, or 0 if there are none. */
  #load(type: NumberType, arrays: TypedArray[]): number {
    if (arrays.length === 0) return 0;
    const kernel = this.#kernel;
    const bytes = kernel[type].BYTES_PER_ELEMENT;
    const start = kernel.allocate(bytes * countValues(arrays));
    arrays.reduce((at, array) => kernel.writeAs(type, array as Float64Array, at) + bytes * array.length, start);
    return start;
  }

  /** Adds a block to the cells, unless it has a fault. */
  add({ groups, items, grades, weights, scores, folds, apart, slices }: GroupBlock): GroupFault | undefined {
    const kernel = this.#kernel;
    const { wasm } = kernel;
    const rows = groups.codes.length;
    const crosses = countValues(slices) / rows;
    kernel.free = this.#blockStart;
    const [order, starts] = [kernel.allocate(4 * rows), kernel.allocate(4 * (groups.count + 1))];
    const largest = wasm.orderRows(kernel.write(groups.codes), rows, groups.count, order, starts);
    const [gradesAt, weightsAt, scoresAt] = [grades, weights, scores].map((arrays) => this.#load('f64', arrays));
    const [foldsAt, apartAt, slicesAt] = [this.#load('u16', folds), this.#load('u8', apart), this.#load('u32', slices)];
    wasm.setColumns(rows, gradesAt, weightsAt, scoresAt, foldsAt, apartAt, slicesAt, crosses);

    const spanning = foldsAt ? wasm.findSpanningRow(starts, groups.count) : -1;
    if (spanning >= 0) return { kind: 'fold', row: spanning };
    if (items) {
      const marks = kernel.allocate(4 * items.count);
      const repeated = wasm.findRepeatedItem(starts, groups.count, kernel.write(items.codes), marks, items.count);
      if (repeated >= 0) return { kind: 'item', row: repeated };
    }

    const members = kernel.allocate(4 * largest * Math.max(crosses, apartAt ? 1 : 0));
    const [groupSlices, listRows] = [kernel.allocate(4 * (this.#sliceCount + 1)), kernel.allocate(4 * largest)];
    // For a huge group, it is worth a pass to ask for less of the 4 GB that an instance can have.
    const marked = largest < HUGE_GROUP_ROWS ? largest : Math.min(largest, wasm.countMarked());
    const [pairs, spare, gaps] = [16, 16, 32].map((bytes) => kernel.allocate(bytes * (marked + 1)));
    wasm.setScratch(members, groupSlices, listRows, pairs, spare, gaps);
    this.#cellsEnd = wasm.readGroups(starts, groups.count, this.#cellsEnd, this.#cellBytes) >>> 0;
    return undefined;
  }

  /** The cells that have a group, one after another. */
  cells(): Float64Array {
    return this.#kernel.f64.slice(this.#cells / 8, this.#cellsEnd / 8);
  }

  release(): void {
    if (!this.#kernel.isLarge) kernels.give([this.#kernel]);
  }
}

// Per-group metrics in WASM: see assembly/groups. It takes blocks of whole groups, and adds them to cells of totals.
import type { TypedArray } from '../arrays.js';
import { growTo, instantiate } from './instantiate.js';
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

const QUESTION_LENGTH = 6;
const HUGE_GROUP_ROWS = 2 ** 16;
/** WASM memory never shrinks, so an instance that has grown past this is not kept. */
const MOST_IDLE_BYTES = 2 ** 26;

const instances = new Spares(() => instantiate(groupsWasm));

function leastGrade({ metric, relevantFrom }: GroupQuestion): number {
  return relevantFrom === undefined || metric === 'ndcg' ? Number.MIN_VALUE : relevantFrom;
}

const countValues = (arrays: TypedArray[]): number => arrays.reduce((count, { length }) => count + length, 0);

/** It holds an instance until `release`. */
export class GroupKernel {
  readonly #wasm = instances.take();
  readonly #shape: GroupShape;
  readonly #cellBytes: number;
  readonly #cells: number;
  #cellsEnd: number;
  /** Where each block's memory starts, and how far it has been handed out. */
  readonly #blockStart: number;
  #free = 0;

  constructor(shape: GroupShape) {
    const { questions, models, folds, sliceCount, mostLists } = shape;
    this.#shape = shape;
    this.#cellBytes = 8 * cellLength(models, questions.length);
    this.#claim(this.#wasm.firstFree());
    const asked = this.#claim(8 * QUESTION_LENGTH * questions.length);
    const index = this.#claim(4 * sliceCount * folds);
    const cursors = this.#claim(4 * sliceCount);
    this.#cells = this.#cellsEnd = this.#claim(this.#cellBytes * Math.min(mostLists, sliceCount * folds));
    this.#blockStart = this.#free;

    const buffer = this.#grow();
    new Uint8Array(buffer).fill(0, index, this.#cells);
    const numbers = new Float64Array(buffer, asked);
    for (const [at, question] of questions.entries()) {
      const { metric, k = Infinity, gain, groupWeight = 'rows', isRanking } = question;
      const weighing = GROUP_WEIGHTS.indexOf(groupWeight) + (isRanking ? IN_RANKING : 0);
      const choice = metric === 'groupAuc' ? weighing : Number(gain === 'exponential');
      numbers.set([METRICS.indexOf(metric), k, leastGrade(question), choice], QUESTION_LENGTH * at);
    }
    const least = Math.min(...questions.map(leastGrade));
    this.#wasm.setQuestions(asked, questions.length, models, folds, least, index, cursors);
  }

  #claim(bytes: number): number {
    const at = this.#free;
    this.#free += Math.ceil(bytes / 16) * 16;
    return at;
  }

  #grow(): ArrayBuffer {
    growTo(this.#wasm.memory, this.#free);
    return this.#wasm.memory.buffer;
  }

  /** Loads arrays one after another, and returns their address, or 0 if there are none. */
  #load(
    Type: typeof Uint8Array | typeof Uint16Array | typeof Uint32Array | typeof Float64Array,
    arrays: TypedArray[],
  ): number {
    if (arrays.length === 0) return 0;
    const address = this.#claim(Type.BYTES_PER_ELEMENT * countValues(arrays));
    const values = new Type(this.#grow(), address);
    let at = 0;
    for (const array of arrays) {
      values.set(array as Float64Array, at);
      at += array.length;
    }
    return address;
  }

  /** Adds a block to the cells, unless it has a fault. */
  add({ groups, items, grades, weights, scores, folds, apart, slices }: GroupBlock): GroupFault | undefined {
    const wasm = this.#wasm;
    const [rows, groupCount] = [groups.codes.length, groups.count];
    const crosses = countValues(slices) / rows;
    this.#free = this.#blockStart;
    const order = this.#claim(4 * rows);
    const starts = this.#claim(4 * (groupCount + 1));
    const largest = wasm.orderRows(this.#load(Uint32Array, [groups.codes]), rows, groupCount, order, starts);
    wasm.setColumns(
      rows,
      this.#load(Float64Array, grades),
      this.#load(Float64Array, weights),
      this.#load(Float64Array, scores),
      this.#load(Uint16Array, folds),
      this.#load(Uint8Array, apart),
      this.#load(Uint32Array, slices),
      crosses,
    );

    const spanning = folds.length > 0 ? wasm.findSpanningRow(starts, groupCount) : -1;
    if (spanning >= 0) return { kind: 'fold', row: spanning };
    if (items) {
      const [marks, codes] = [this.#claim(4 * items.count), this.#load(Uint32Array, [items.codes])];
      const repeated = wasm.findRepeatedItem(starts, groupCount, codes, marks, items.count);
      if (repeated >= 0) return { kind: 'item', row: repeated };
    }

    const members = this.#claim(4 * largest * Math.max(crosses, apart.length > 0 ? 1 : 0));
    const groupSlices = this.#claim(4 * (this.#shape.sliceCount + 1));
    const listRows = this.#claim(4 * largest);
    // For a huge group, it is worth a pass to ask for less of the 4 GB that an instance can have.
    const marked = largest < HUGE_GROUP_ROWS ? largest : Math.min(largest, wasm.countMarked());
    const [pairs, spare, gaps] = [16, 16, 32].map((bytes) => this.#claim(bytes * (marked + 1)));
    this.#grow();
    wasm.setScratch(members, groupSlices, listRows, pairs, spare, gaps);
    this.#cellsEnd = wasm.readGroups(starts, groupCount, this.#cellsEnd, this.#cellBytes) >>> 0;
    return undefined;
  }

  /** The cells that have a group, one after another. */
  cells(): Float64Array {
    return new Float64Array(this.#wasm.memory.buffer, this.#cells, (this.#cellsEnd - this.#cells) / 8).slice();
  }

  release(): void {
    if (this.#wasm.memory.buffer.byteLength <= MOST_IDLE_BYTES) instances.give([this.#wasm]);
  }
}

// The weight of each class's hits and misses in each sector, where classes are predicted. Only what occurs is kept.
import type { FloatArray } from '../arrays.js';
import { checkClassCount, MAX_CLASSES } from '../columns/classes.js';
import { MOST_PAIRED_CLASSES, pairWeights } from '../kernel/sums/classes.js';
import { addSum, addTo, sumAt } from '../kernel/sums/compensated.js';
import { expectThat, isCount, isTexts, pieceRanges } from './checks.js';
import { type ChunkColumns, chunkOfPart, groupRows, loadRows } from './chunks.js';
import { findSectors, translateSectors } from './sectors.js';
import type { StateKind } from './state.js';

export interface ClassCountsSpec {
  kind: 'classCounts';
  model: number;
  folds: number;
  /** Whether it also keeps which class each class was mistaken for. */
  confusion: boolean;
}

export interface ClassCounts {
  /** Each class's index, in order of arrival. */
  classes: Map<string, number>;
  /** By sector, then by key: where the compensated sum is in `sums`. */
  sectors: Map<number, Map<number, number>>;
  sums: number[];
}

/** The outcomes that have sums. A mistake's sum is for one pair of a true and a predicted class. */
export const [TP, FP, FN, MISTAKE] = [0, 1, 2, 3];
const OUTCOMES = 4;
/** Measured at the peak, with the garbage that growing maps leave. A class's bytes include its row in each fold's table. */
const [SUM_BYTES, FOLDED_CLASS_BYTES] = [200, 2000];
const SECTOR_BYTES = 250;
/** A sector, a key and a compensated sum. */
const STORED_VALUES = 4;

export function packKey(outcome: number, own: number, predicted = 0): number {
  return (predicted * MAX_CLASSES + own) * OUTCOMES + outcome;
}

export function splitKey(key: number): [outcome: number, own: number, predicted: number] {
  const pair = Math.floor(key / OUTCOMES);
  return [key % OUTCOMES, pair % MAX_CLASSES, Math.floor(pair / MAX_CLASSES)];
}

/** The key with each class c renumbered as `classes[c]`. */
function translateKey(key: number, classes: readonly number[]): number {
  const [outcome, own, predicted] = splitKey(key);
  return packKey(outcome, classes[own], outcome === MISTAKE ? classes[predicted] : 0);
}

/** Where a sum is in `sums`. A new one starts at 0. */
function findSum({ sectors, sums }: ClassCounts, sector: number, key: number): number {
  const places = sectors.get(sector) ?? new Map<number, number>();
  if (places.size === 0) sectors.set(sector, places);
  const known = places.get(key);
  if (known !== undefined) return known;
  places.set(key, sums.length);
  return sums.push(0, 0) - 2;
}

function findClass({ classes }: ClassCounts, name: string): number {
  if (!classes.has(name)) classes.set(name, classes.size);
  return classes.get(name) as number;
}

/** A slice's sums by key, whole or without a fold. */
export class SliceCounts {
  readonly #data: ClassCounts;
  readonly #firstSector: number;
  /** By key, where its entry is in `#totals`. */
  readonly #places = new Map<number, number>();
  /** Each entry is a compensated sum, and the number of folds that have a share in it. */
  readonly #totals: number[] = [];

  constructor(data: ClassCounts, slice: number, folds: number) {
    this.#data = data;
    this.#firstSector = slice * folds;
    const [places, totals] = [this.#places, this.#totals];
    for (let fold = 0; fold < folds; fold++) {
      data.sectors.get(this.#firstSector + fold)?.forEach((at, key) => {
        if (!places.has(key)) places.set(key, totals.push(0, 0, 0) - 3);
        const place = places.get(key) as number;
        addSum(totals, place, data.sums, at);
        totals[place + 2]++;
      });
    }
  }

  keys(): Iterable<number> {
    return this.#places.keys();
  }

  /** Gives a key's weight. The sums are compensated, so taking a fold from them does not cancel. */
  without(fold: number | undefined): (key: number) => number {
    const [totals, { sectors, sums }] = [this.#totals, this.#data];
    const inFold = fold === undefined ? undefined : sectors.get(this.#firstSector + fold);
    return (key) => {
      const [place, at] = [this.#places.get(key), inFold?.get(key)];
      if (place === undefined) return 0;
      if (at === undefined) return sumAt(totals, place);
      return totals[place + 2] === 1 ? 0 : totals[place] - sums[at] + (totals[place + 1] - sums[at + 1]);
    };
  }
}

/** Plain sums of this many weights keep their digits. */
const BLOCK_ROWS = 4096;

/** Some rows of one sector, with their classes numbered as their batch does. */
interface Predictions {
  truth: Uint32Array;
  predicted: Uint32Array;
  weights?: FloatArray;
}

/** Adds rows to their classes' outcomes. Mistakes go to `add` at once, if they are kept. */
function addOutcomes(totals: Float64Array, { truth, predicted, weights }: Predictions, add?: AddWeight): void {
  for (let row = 0; row < truth.length; row++) {
    const weight = weights ? weights[row] : 1;
    const isMiss = Number(truth[row] !== predicted[row]);
    totals[OUTCOMES * truth[row] + FN * isMiss] += weight;
    totals[OUTCOMES * predicted[row] + FP] += weight * isMiss;
    if (add && isMiss) add(packKey(MISTAKE, truth[row], predicted[row]), weight);
  }
}

type AddWeight = (key: number, weight: number) => void;

/** Many rows of few classes as one weighted row for each pair of classes. A kernel finds those faster. */
function toPairs(rows: Predictions, classes: number): Predictions {
  if (classes > MOST_PAIRED_CLASSES || 16 * classes ** 2 > rows.truth.length) return rows;
  const table = pairWeights(rows.truth, rows.predicted, rows.weights, classes);
  const pairs = Uint32Array.from(table.keys()).filter((pair) => table[pair] > 0);
  const weights = Float64Array.from(pairs, (pair) => table[pair]);
  return { truth: pairs.map((pair) => pair / classes), predicted: pairs.map((pair) => pair % classes), weights };
}

/** `totals` has room for each class's outcomes, and is all 0 before and after. */
function addBlock(block: Predictions, totals: Float64Array, add: AddWeight, confusion: boolean): void {
  const rows = toPairs(block, totals.length / OUTCOMES);
  addOutcomes(totals, rows, confusion ? add : undefined);
  const take = (own: number): void => {
    for (let key = OUTCOMES * own; key < OUTCOMES * own + MISTAKE; totals[key++] = 0)
      if (totals[key] > 0) add(key, totals[key]);
  };
  // A small sector has few of many classes.
  if (rows.truth.length >= totals.length) for (let own = 0; OUTCOMES * own < totals.length; own++) take(own);
  else for (const column of [rows.truth, rows.predicted]) column.forEach(take);
}

const empty = (): ClassCounts => ({ classes: new Map(), sectors: new Map(), sums: [] });

export const classCounts: StateKind<ClassCountsSpec, ClassCounts> = {
  empty,
  readsKeys: true,

  update(data, rows, { model, folds, confusion }) {
    const classes = rows.classes.map((name) => findClass(data, name));
    checkClassCount(data.classes.size, false);
    const totals = new Float64Array(OUTCOMES * rows.classes.length);
    const step = rows.weights ? Math.max(BLOCK_ROWS, totals.length) : Infinity;
    const given = { truth: rows.truth, predicted: rows.predicted[model], weights: rows.weights };
    for (const sectors of findSectors(rows, folds)) {
      const { parts, starts, columns } = sectors
        ? groupRows(sectors, rows.sliceCount * folds, given)
        : chunkOfPart(0, rows.count, given as ChunkColumns);
      for (const [entry, sector] of parts.entries()) {
        const add: AddWeight = (key, weight) =>
          addTo(data.sums, findSum(data, sector, translateKey(key, classes)), weight);
        for (let from = starts[entry]; from < starts[entry + 1]; from += step) {
          const block = loadRows(columns, rows.count, from, Math.min(starts[entry + 1], from + step));
          addBlock(block as unknown as Predictions, totals, add, confusion);
        }
      }
    }
  },

  admit({ classes }, added) {
    let count = classes.size;
    for (const name of added.classes.keys()) count += Number(!classes.has(name));
    checkClassCount(count, false);
  },

  merge(into, from, slices, { folds }, order) {
    const classes = Array.from(from.classes.keys(), (name) => findClass(into, name));
    const sectors = translateSectors(slices, folds, order);
    for (const [sector, places] of from.sectors)
      for (const [key, at] of places)
        addSum(into.sums, findSum(into, sectors[sector], translateKey(key, classes)), from.sums, at);
  },

  footprint: ({ classes, sectors, sums }, { folds }) => ({
    movable: 0,
    fixed: 0,
    heap:
      (folds > 1 ? FOLDED_CLASS_BYTES : SUM_BYTES) * classes.size +
      (SUM_BYTES * sums.length) / 2 +
      SECTOR_BYTES * sectors.size,
  }),

  *encode({ classes, sectors, sums }) {
    const names = [...classes.keys()];
    for (const [from, to] of pieceRanges(names.length)) yield { head: { classes: names.slice(from, to) }, arrays: [] };
    const numbers: number[] = [];
    for (const [sector, places] of sectors) {
      for (const [key, at] of places) {
        if (numbers.push(sector, key, sums[at], sums[at + 1]) < 2 ** 16) continue;
        yield { head: {}, arrays: [Float64Array.from(numbers.splice(0))] };
      }
    }
    if (numbers.length > 0) yield { head: {}, arrays: [Float64Array.from(numbers)] };
  },

  decoder({ folds }, sliceCount) {
    const data = empty();
    return {
      data,
      add({ head: { classes = [] }, arrays: [numbers = new Float64Array(0)] }) {
        expectThat(isTexts(classes) && data.classes.size + classes.length <= MAX_CLASSES, 'its classes are');
        for (const name of classes) expectThat(data.classes.size === findClass(data, name), 'a class is');
        expectThat(numbers instanceof Float64Array && numbers.length % STORED_VALUES === 0, 'its class counts are');
        for (let at = 0; at < numbers.length; at += STORED_VALUES) {
          const [sector, key] = [numbers[at], numbers[at + 1]];
          const [, own, predicted] = splitKey(key);
          const isKnown = isCount(key) && Math.max(own, predicted) < data.classes.size;
          const isWeight = sumAt(numbers, at + 2) > 0;
          expectThat(isCount(sector) && sector < sliceCount * folds && isKnown && isWeight, 'a class count is');
          addSum(data.sums, findSum(data, sector, key), numbers, at + 2);
        }
      },
      finish(rows) {
        const counted = new Set(Array.from(data.sectors.keys(), (sector) => Math.floor(sector / folds)));
        for (const [slice, count] of rows.entries())
          expectThat(counted.has(slice) === count > 0, "a slice's class counts are");
      },
    };
  },
};

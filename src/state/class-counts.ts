// The weight of each class's hits and misses in each sector, where classes are predicted. Only what occurs is kept.
import { checkClassCount, MAX_CLASSES } from '../columns/classes.js';
import { combineCodes } from '../kernel/codes.js';
import { MOST_PAIRS, pairWeights } from '../kernel/sums/classes.js';
import { addSum, addTo, sumAt } from '../kernel/sums/compensated.js';
import { expectThat, isCount, isTable, isTexts, pieceRanges } from './checks.js';
import { findSectors, lengthen, translateSectors } from './sectors.js';
import type { Rows, StateKind } from './state.js';

export interface ClassCountsSpec {
  kind: 'classCounts';
  model: number;
  folds: number;
  /** Whether it also keeps which class each class was mistaken for. */
  confusion: boolean;
}

/** A hash table of compensated sums. */
export interface ClassCounts {
  /** Each class's index, in order of arrival. */
  classes: Map<string, number>;
  /** For each entry: its sector, its key and its sum. */
  entries: Float64Array;
  /** Where the unused entries start. */
  end: number;
  /** Where an entry's sum is, or 0 in a free slot. At least half are free. */
  slots: Uint32Array;
}

/** The outcomes that have sums. A mistake's sum is for one pair of a true and a predicted class. */
export const [TP, FP, FN, MISTAKE] = [0, 1, 2, 3];
const OUTCOMES = 4;
const [KEY, SUM, WIDTH] = [1, 2, 4];
/** Measured at the peak. With folds, a class's bytes include its row in each fold's table. */
const [CLASS_BYTES, FOLDED_CLASS_BYTES] = [600, 2400];
/** Plain sums of this many weights keep their digits. */
const BLOCK_ROWS = 4096;

export function packKey(outcome: number, own: number, predicted = 0): number {
  return (predicted * MAX_CLASSES + own) * OUTCOMES + outcome;
}

export function splitKey(key: number): [outcome: number, own: number, predicted: number] {
  const pair = Math.floor(key / OUTCOMES);
  return [key % OUTCOMES, pair % MAX_CLASSES, Math.floor(pair / MAX_CLASSES)];
}

function empty(): ClassCounts {
  return { classes: new Map(), entries: new Float64Array(4 * WIDTH), end: 0, slots: new Uint32Array(8) };
}

function findClass({ classes }: ClassCounts, name: string): number {
  if (!classes.has(name)) classes.set(name, classes.size);
  return classes.get(name) as number;
}

/** The slot that has an entry, or else the free one where it belongs. */
function findSlot({ entries, slots }: ClassCounts, sector: number, key: number): number {
  const mask = slots.length - 1;
  for (let slot = Math.imul(Math.imul(sector, 0x85ebca6b) ^ key, 0x9e3779b1) >>> Math.clz32(mask); ; ) {
    const at = slots[slot] - SUM;
    if (at < 0 || (entries[at] === sector && entries[at + KEY] === key)) return slot;
    slot = (slot + 1) & mask;
  }
}

function addEntry(data: ClassCounts, sector: number, key: number): number {
  const isFull = data.end === data.entries.length;
  if (isFull)
    [data.entries, data.slots] = [lengthen(data.entries, 2 * data.end), new Uint32Array(2 * data.slots.length)];
  const { entries, slots, end } = data;
  entries[end] = sector;
  entries[end + KEY] = key;
  for (let at = isFull ? 0 : end; at <= end; at += WIDTH)
    slots[findSlot(data, entries[at], entries[at + KEY])] = at + SUM;
  data.end += WIDTH;
  return end + SUM;
}

/** Where a sum is in `entries`. A new one starts at 0, and may replace that array. */
function findSum(data: ClassCounts, sector: number, key: number): number {
  return data.slots[findSlot(data, sector, key)] || addEntry(data, sector, key);
}

function addWeight(data: ClassCounts, sector: number, key: number, weight: number): void {
  const at = findSum(data, sector, key);
  addTo(data.entries, at, weight);
}

/** Adds other entries, with each sector as `place` gives it and, with `classes`, each class c as `classes[c]`. */
function addEntries(
  into: ClassCounts,
  entries: Float64Array,
  place: (sector: number) => number,
  classes?: number[],
): void {
  for (let at = 0; at < entries.length; at += WIDTH) {
    const [outcome, own, predicted] = splitKey(entries[at + KEY]);
    const key = classes
      ? packKey(outcome, classes[own], outcome === MISTAKE ? classes[predicted] : 0)
      : entries[at + KEY];
    const to = findSum(into, place(entries[at]), key);
    addSum(into.entries, to, entries, at + SUM);
  }
}

const listEntries = ({ entries, end }: ClassCounts): Float64Array => entries.subarray(0, end);

/** Reads the sums of each slice, whole or without a fold. */
export class SliceCounts {
  readonly #data: ClassCounts;
  readonly #folds: number;
  /** Its sectors are slices. */
  readonly #totals: ClassCounts;

  constructor(data: ClassCounts, folds: number) {
    this.#data = data;
    this.#folds = folds;
    this.#totals = folds === 1 ? data : empty();
    if (folds > 1) addEntries(this.#totals, listEntries(data), (sector) => Math.floor(sector / folds));
  }

  /** By slice, the keys that have weight. */
  listKeys(): number[][] {
    const { entries, end } = this.#totals;
    const keys: number[][] = [];
    for (let at = 0; at < end; at += WIDTH) {
      keys[entries[at]] ??= [];
      keys[entries[at]].push(entries[at + KEY]);
    }
    return keys;
  }

  /** The sums are compensated, so taking a fold from them does not cancel. */
  weigh(slice: number, key: number, without?: number): number {
    const [totals, data] = [this.#totals, this.#data];
    const total = totals.slots[findSlot(totals, slice, key)];
    const own = without === undefined ? 0 : data.slots[findSlot(data, slice * this.#folds + without, key)];
    if (!own) return total && sumAt(totals.entries, total);
    return totals.entries[total] - data.entries[own] + (totals.entries[total + 1] - data.entries[own + 1]);
  }
}

/** Takes the weight of a sector's rows that have one pair of classes, numbered as in their batch. */
type AddPair = (sector: number, truth: number, predicted: number, weight: number) => void;

/** `sectors` has a number below `sectorCount` for each row. Without it, all rows are in sector 0. */
function addPairs(
  rows: Rows,
  model: number,
  sectors: Uint32Array | undefined,
  sectorCount: number,
  add: AddPair,
): void {
  const [truth, predicted] = [rows.truth as Uint32Array, rows.predicted[model] as Uint32Array];
  const { weights, count } = rows;
  const classes = rows.classes.length;
  const pairs = sectorCount * classes ** 2;
  if (pairs > Math.min(MOST_PAIRS, count)) {
    for (let row = 0; row < count; row++)
      add(sectors ? sectors[row] : 0, truth[row], predicted[row], weights ? weights[row] : 1);
    return;
  }
  // Many rows have each pair, so a kernel sums them first.
  const parts = sectors ? combineCodes(sectors, truth, classes) : truth;
  for (const range of pieceRanges(count, weights ? Math.max(BLOCK_ROWS, pairs) : count)) {
    const table = pairWeights(
      parts.subarray(...range),
      predicted.subarray(...range),
      weights?.subarray(...range),
      classes,
      pairs,
    );
    for (let pair = 0; pair < pairs; pair++) {
      const part = Math.floor(pair / classes);
      if (table[pair] > 0) add(Math.floor(part / classes), part % classes, pair % classes, table[pair]);
    }
  }
}

export const classCounts: StateKind<ClassCountsSpec, ClassCounts> = {
  empty,
  readsKeys: true,

  update(data, rows, { model, folds, confusion }) {
    const classes = rows.classes.map((name) => findClass(data, name));
    checkClassCount(data.classes.size, false);
    const add: AddPair = (sector, truth, predicted, weight) => {
      addWeight(data, sector, packKey(truth === predicted ? TP : FN, classes[truth]), weight);
      if (truth === predicted) return;
      addWeight(data, sector, packKey(FP, classes[predicted]), weight);
      if (confusion) addWeight(data, sector, packKey(MISTAKE, classes[truth], classes[predicted]), weight);
    };
    for (const sectors of findSectors(rows, folds))
      addPairs(rows, model, sectors, sectors ? rows.sliceCount * folds : 1, add);
  },

  admit({ classes }, added) {
    checkClassCount(new Set([...classes.keys(), ...added.classes.keys()]).size, false);
  },

  merge(into, from, slices, { folds }, order) {
    const classes = Array.from(from.classes.keys(), (name) => findClass(into, name));
    const sectors = translateSectors(slices, folds, order);
    addEntries(into, listEntries(from), (sector) => sectors[sector], classes);
  },

  // The table is counted again for the one that it grows into, and its keys for the lists that they are read from.
  footprint: ({ classes, entries, end }, { folds }) => ({
    movable: 0,
    fixed: 3 * entries.byteLength,
    heap: (folds > 1 ? FOLDED_CLASS_BYTES : CLASS_BYTES) * classes.size + 4 * end,
  }),

  *encode({ classes, entries, end }) {
    const names = [...classes.keys()];
    for (const range of pieceRanges(names.length)) yield { head: { classes: names.slice(...range) }, arrays: [] };
    for (const range of pieceRanges(end, 2 ** 16)) yield { head: {}, arrays: [entries.subarray(...range)] };
  },

  decode(data, { head: { classes = [] }, arrays: [entries = new Float64Array(0)] }, { folds }, sliceCount) {
    expectThat(isTexts(classes) && data.classes.size + classes.length <= MAX_CLASSES, 'its classes are');
    for (const name of classes) expectThat(data.classes.size === findClass(data, name), 'a class is');
    expectThat(isTable(entries, WIDTH), 'its class counts are');
    for (let at = 0; at < entries.length; at += WIDTH) {
      const [, own, predicted] = splitKey(entries[at + KEY]);
      const isKey = isCount(entries[at + KEY]) && Math.max(own, predicted) < data.classes.size;
      const isSector = isCount(entries[at]) && entries[at] < sliceCount * folds;
      expectThat(isSector && isKey && sumAt(entries, at + SUM) > 0, 'a class count is');
    }
    addEntries(data, entries, (sector) => sector);
  },

  check(data, { folds }, rows) {
    const keys = new SliceCounts(data, folds).listKeys();
    expectThat(
      rows.every((count, slice) => slice in keys === count > 0),
      "a slice's class counts are",
    );
  },
};

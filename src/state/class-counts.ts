// The weight of each class's hits and misses in each sector, where classes are predicted. Only what occurs is kept.
import { checkClassCount, MAX_CLASSES } from '../columns/classes.js';
import { type Predictions, sumOutcomes } from '../kernel/sums/classes.js';
import { addSum, addTo, sumAt } from '../kernel/sums/compensated.js';
import { expectThat, isCount, isTable, isTexts, pieceRanges } from './checks.js';
import { mapColumns } from './chunks.js';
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

/** Gives a function that visits where each of a sector's sums is, along a chain of its entries. */
function chainEntries({
  entries,
  end,
}: ClassCounts): (sector: number, visit: (at: number, key: number) => void) => void {
  let lasts = new Uint32Array(1);
  const earlier = new Uint32Array(end / WIDTH);
  for (let at = 0; at < end; at += WIDTH) {
    lasts = lengthen(lasts, entries[at] + 1);
    earlier[at / WIDTH] = lasts[entries[at]];
    lasts[entries[at]] = at + SUM;
  }
  return (sector, visit) => {
    for (let at = lasts[sector]; at > 0; at = earlier[(at - SUM) / WIDTH]) visit(at, entries[at - SUM + KEY]);
  };
}

/** Reads the sums of each slice, whole or without a fold. */
export class SliceCounts {
  readonly #data: ClassCounts;
  readonly #folds: number;
  /** Its sectors are slices. */
  readonly #totals: ClassCounts;
  readonly #eachOfSlice: ReturnType<typeof chainEntries>;
  #eachOfSector: ReturnType<typeof chainEntries> | undefined;

  constructor(data: ClassCounts, folds: number) {
    this.#data = data;
    this.#folds = folds;
    this.#totals = folds === 1 ? data : empty();
    if (folds > 1) addEntries(this.#totals, listEntries(data), (sector) => Math.floor(sector / folds));
    this.#eachOfSlice = chainEntries(this.#totals);
  }

  /** Visits a slice's mistakes, or else its other outcomes. A key may come again, with the weight that the fold leaves. */
  forEach(
    slice: number,
    without: number | undefined,
    ofMistakes: boolean,
    visit: (key: number, weight: number) => void,
  ): void {
    const [{ entries, slots }, own] = [this.#totals, this.#data.entries];
    const isWanted = (key: number): boolean => ofMistakes === (key % OUTCOMES === MISTAKE);
    this.#eachOfSlice(slice, (at, key) => isWanted(key) && visit(key, sumAt(entries, at)));
    if (without === undefined) return;
    this.#eachOfSector ??= chainEntries(this.#data);
    this.#eachOfSector(slice * this.#folds + without, (at, key) => {
      if (!isWanted(key)) return;
      const total = slots[findSlot(this.#totals, slice, key)];
      // The sums are compensated, so taking a fold from them does not cancel.
      visit(key, entries[total] - own[at] + (entries[total + 1] - own[at + 1]));
    });
  }
}

/** Adds the rows of a batch, which numbers the classes in its own way. */
function update(data: ClassCounts, rows: Rows, { model, folds, confusion }: ClassCountsSpec): void {
  const classes = rows.classes.map((name) => findClass(data, name));
  checkClassCount(data.classes.size, false);
  const addPair = (sector: number, own: number, predicted: number, weight: number): void => {
    addWeight(data, sector, packKey(own === predicted ? TP : FN, classes[own]), weight);
    if (own === predicted) return;
    addWeight(data, sector, packKey(FP, classes[predicted]), weight);
    if (confusion) addWeight(data, sector, packKey(MISTAKE, classes[own], classes[predicted]), weight);
  };
  const addOutcome: typeof addPair = (sector, own, outcome, weight) =>
    addWeight(data, sector, packKey(outcome, classes[own]), weight);

  const [truth, predicted, { weights, count }] = [
    rows.truth as Uint32Array,
    rows.predicted[model] as Uint32Array,
    rows,
  ];
  for (const sectors of findSectors(rows, folds)) {
    const sectorCount = sectors ? rows.sliceCount * folds : 1;
    // A table of pairs is quicker to fill, but longer.
    const byPair = confusion || 16 * sectorCount * classes.length ** 2 <= Math.min(count, 2 ** 16);
    const [width, add] = byPair ? [classes.length, addPair] : [MISTAKE, addOutcome];
    const cells = sectorCount * classes.length * width;
    if (cells > 2 * count) {
      for (let row = 0; row < count; row++)
        addPair(sectors?.[row] ?? 0, truth[row], predicted[row], weights?.[row] ?? 1);
      continue;
    }
    // Many rows share each sum, so a kernel adds them up first.
    for (const range of pieceRanges(count, weights ? Math.max(BLOCK_ROWS, cells) : count)) {
      const block = mapColumns({ sectors, truth, predicted, weights }, (column) => column.subarray(...range));
      const table = sumOutcomes(block as Predictions, sectorCount, classes.length, byPair);
      for (let cell = 0; cell < cells; cell++) {
        const part = Math.floor(cell / width);
        if (table[cell] > 0) add(Math.floor(part / classes.length), part % classes.length, cell % width, table[cell]);
      }
    }
  }
}

export const classCounts: StateKind<ClassCountsSpec, ClassCounts> = {
  empty,
  readsKeys: true,
  update,

  admit({ classes }, added) {
    checkClassCount(new Set([...classes.keys(), ...added.classes.keys()]).size, false);
  },

  merge(into, from, slices, { folds }, order) {
    const classes = Array.from(from.classes.keys(), (name) => findClass(into, name));
    const sectors = translateSectors(slices, folds, order);
    addEntries(into, listEntries(from), (sector) => sectors[sector], classes);
  },

  // The table is counted again for the one that it grows into.
  footprint: ({ classes, entries }, { folds }) => ({
    movable: 0,
    fixed: 3 * entries.byteLength,
    heap: (folds > 1 ? FOLDED_CLASS_BYTES : CLASS_BYTES) * classes.size,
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

  check({ entries, end }, { folds }, rows) {
    const isCounted = new Uint8Array(rows.length);
    for (let at = 0; at < end; at += WIDTH) isCounted[Math.floor(entries[at] / folds)] = 1;
    expectThat(
      rows.every((count, slice) => isCounted[slice] === Number(count > 0)),
      "a slice's class counts are",
    );
  },
};

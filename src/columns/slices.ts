// Numbers slices in order of arrival. Their values stay bytes until a report or a stored partial needs them as text.
import { isBigIntArray, isFloatArray, isTypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { gather } from '../kernel/keys/arrays.js';
import { spellKeys } from '../kernel/keys/packed.js';
import { KeyTable } from '../kernel/keys/table.js';
import { keyTexts } from '../kernel/keys/text.js';
import { combineCodes, translateCodes } from '../kernel/sums/codes.js';
import { numberRows } from './distinct.js';
import { takeRange, takeRows } from './select.js';
import { isCodedColumn, isTextColumn, type KeyColumn, type TextColumn } from './types.js';

export const MAX_SLICES = 100_000;

/** A slice's column names with their values. */
export type SliceValues = [name: string, value: string | null][];

/** Slices of one cross that have consecutive numbers. It never changes, so tallies may share it. */
export interface SliceBlock {
  cross: readonly string[];
  /** For each column of the cross, each slice's value. */
  keys: TextColumn[];
}

/** Plain data, which another thread can take. */
export interface Slices {
  /** Includes slice 0, which holds all rows and is in no block. */
  count: number;
  blocks: SliceBlock[];
  /** The memory that the blocks take. */
  bytes: number;
}

/** The objects of one column of a block. */
const COLUMN_BYTES = 400;

export function noSlices(): Slices {
  return { count: 1, blocks: [], bytes: 0 };
}

/** `count` leaves out the slice of all rows. */
export function checkSliceCount(count: number): void {
  if (count <= MAX_SLICES) return;
  throw new RanksumError('LIMIT_EXCEEDED', `more than ${MAX_SLICES} slices: slice by fewer or coarser columns`);
}

function appendBlock(slices: Slices, block: SliceBlock): void {
  slices.blocks.push(block);
  slices.count += block.keys[0].length;
  for (const { bytes, offsets } of block.keys) slices.bytes += COLUMN_BYTES + bytes.length + offsets.byteLength;
}

/** Each first × width + second, where that may not fit 32 bits. */
function pairNumbers(first: Uint32Array, second: Uint32Array, width: number): Float64Array {
  const pairs = new Float64Array(first.length);
  for (let at = 0; at < pairs.length; at++) pairs[at] = first[at] * width + second[at];
  return pairs;
}

/** More than an index ever has keys, and small enough that a pair of codes is an exact float. */
const MOST_CODES = 2 ** 26;

/** Finds slices by their values. One table gives a code to each value, and then to each pair of codes in a cross. */
class SliceIndex {
  readonly #table = new KeyTable();
  /** By cross, then by code: the slice, or 0 if there is none yet. */
  readonly #numbers = new Map<string, Uint32Array>();
  #count = 1;
  /** The slices of small integers, by what those stand for. See `findShortcut`. */
  readonly shortcuts = new Map<string, Uint32Array>();
  /** For a column of a cross, its values as slices of their own. */
  readonly columns = new Map<string, Slices>();

  /** The code of each row of the columns together, and the cross's slices by code. */
  #lookUp(cross: readonly string[], columns: readonly KeyColumn[]): [codes: Uint32Array, numbers: Uint32Array] {
    const table = this.#table;
    const codes = columns
      .map((column, at) => table.add(column, cross[at]))
      .reduce((first, second) => table.add(pairNumbers(first, second, MOST_CODES), ''));
    const name = JSON.stringify(cross);
    const known = this.#numbers.get(name) ?? new Uint32Array(0);
    if (known.length >= table.size) return [codes, known];
    const numbers = new Uint32Array(Math.ceil(1.5 * table.size));
    numbers.set(known);
    this.#numbers.set(name, numbers);
    return [codes, numbers];
  }

  has(cross: readonly string[]): boolean {
    return this.#numbers.has(JSON.stringify(cross));
  }

  /** Each key's slice in a cross of one column, or 0 if it has none yet. */
  find(cross: readonly string[], keys: KeyColumn): Uint32Array {
    const numbers = this.#numbers.get(JSON.stringify(cross));
    return numbers ? translateCodes(this.#table.find(keys, cross[0]), numbers).entries : new Uint32Array(0);
  }

  /** How many of a block's slices have no number yet. */
  countNew({ cross, keys }: SliceBlock): number {
    const [codes, numbers] = this.#lookUp(cross, keys);
    return codes.reduce((count, code) => count + Number(numbers[code] === 0), 0);
  }

  /** Each row's slice, and the first row of each slice that is new. */
  add(cross: readonly string[], columns: readonly KeyColumn[]): [slices: Uint32Array, newRows: number[]] {
    const [codes, numbers] = this.#lookUp(cross, columns);
    const newRows: number[] = [];
    for (let row = 0; row < codes.length; row++) {
      if (numbers[codes[row]] === 0) numbers[codes[row]] = this.#count + newRows.push(row) - 1;
      codes[row] = numbers[codes[row]];
    }
    this.#count += newRows.length;
    return [codes, newRows];
  }
}

/** An index lives in WASM memory, so each thread makes its own when it first needs it. */
const indexes = new WeakMap<Slices, SliceIndex>();

function getIndex(slices: Slices): SliceIndex {
  const known = indexes.get(slices);
  if (known) return known;
  const index = new SliceIndex();
  for (const { cross, keys } of slices.blocks) index.add(cross, keys);
  indexes.set(slices, index);
  return index;
}

/** The slice of each row of the columns. Slices that are new are added. */
export function addSlices(slices: Slices, cross: readonly string[], columns: readonly KeyColumn[]): Uint32Array {
  const [numbers, newRows] = getIndex(slices).add(cross, columns);
  if (newRows.length === 0) return numbers;
  checkSliceCount(slices.count - 1 + newRows.length);
  const rows = new Uint32Array(newRows);
  appendBlock(slices, { cross, keys: columns.map((column, at) => spellKeys(takeRows(column, rows), cross[at])) });
  return numbers;
}

/** Numbers a batch's own combinations of values, so that each is looked up once however many rows have it. */
function numberCombinations(cross: readonly string[], columns: readonly KeyColumn[]): ReturnType<typeof numberRows> {
  const number = (column: KeyColumn, name: string): ReturnType<typeof numberRows> => {
    const numbering = numberRows(column, name, MAX_SLICES);
    if (numbering.isDistinct) checkSliceCount(numbering.firstRows.length);
    return numbering;
  };
  return columns
    .map((column, at) => number(column, cross[at]))
    .reduce((first, second) => {
      const width = second.firstRows.length;
      const combine = first.firstRows.length * width < 2 ** 31 ? combineCodes : pairNumbers;
      return number(combine(first.codes, second.codes, width), '');
    });
}

/** Like `addSlices`, for rows in which values repeat. */
function addRepeated(slices: Slices, cross: readonly string[], columns: readonly KeyColumn[]): Uint32Array {
  const { codes, firstRows } = numberCombinations(cross, columns);
  const rows = new Uint32Array(firstRows);
  const distinct = columns.map((column) => takeRows(column, rows));
  return gather(addSlices(slices, cross, distinct), codes, codes);
}

/** A table of slices is copied for each batch, so its length follows the number of slices, between these two. */
const [LEAST_SHORTCUTS, MOST_SHORTCUTS] = [2 ** 10, 2 ** 18];
const SHORTCUTS_PER_SLICE = 4;

/** A small integer for each row, and the slices of those that have come before. */
interface Shortcut {
  codes: Uint32Array;
  known: Uint32Array;
  /** Set where the integers mean the same in later batches. */
  name?: string;
}

function findShortcut(
  index: SliceIndex,
  cross: readonly string[],
  columns: readonly KeyColumn[],
): Shortcut | undefined {
  const lasting = (codes: Uint32Array, width: number): Shortcut => {
    const name = JSON.stringify([cross, width]);
    return { codes, name, known: index.shortcuts.get(name) ?? new Uint32Array(0) };
  };
  if (columns.length === 2) {
    const values = cross.map((name) => index.columns.get(name) ?? noSlices());
    for (const [at, name] of cross.entries()) index.columns.set(name, values[at]);
    if (values[0].count * values[1].count > MOST_SHORTCUTS) return undefined;
    const [first, second] = cross.map((name, at) => sliceRows(values[at], [name], [columns[at]]));
    // A power of two, so that new values seldom change what the pairs stand for.
    const width = 2 ** (32 - Math.clz32(values[1].count - 1));
    return values[0].count * width < 2 ** 32 ? lasting(combineCodes(first, second, width), width) : undefined;
  }
  const [column] = columns;
  if (columns.length > 1 || isBigIntArray(column) || isFloatArray(column)) return undefined;
  if (isTypedArray(column)) return lasting(column as Uint32Array, 1);
  if (!(isTextColumn(column) || isCodedColumn(column)) || !column.codes) return undefined;
  const dictionary = isTextColumn(column)
    ? { length: column.offsets.length - 1, bytes: column.bytes, offsets: column.offsets }
    : column.values;
  return dictionary.length > column.length ? undefined : { codes: column.codes, known: index.find(cross, dictionary) };
}

/** Writes the slices of the rows that were missed to their places, and to the table as far as their codes fit it. */
function fillMissed(
  missed: Uint32Array,
  added: Uint32Array,
  slices: Uint32Array,
  codes: Uint32Array,
  table: Uint32Array,
): void {
  for (let at = 0; at < missed.length; at++) {
    const code = codes[missed[at]] >>> 0;
    slices[missed[at]] = added[at];
    if (code < table.length) table[code] = added[at];
  }
}

/** A tally's first batch takes these ahead, so that most of its other rows are in slices that have come before. */
const FIRST_ROWS = 2 ** 12;

/**
 * Each row's slice in a batch. Most rows are in slices that have come before, and find them in one pass by their
 * integers or their dictionary's codes. If it throws, the slices are unfit for use.
 */
export function sliceRows(slices: Slices, cross: readonly string[], columns: readonly KeyColumn[]): Uint32Array {
  const index = getIndex(slices);
  if (!index.has(cross) && columns[0].length > 4 * FIRST_ROWS) {
    const first = columns.map((column) => takeRange(column, 0, FIRST_ROWS));
    sliceRows(slices, cross, first);
  }
  const shortcut = findShortcut(index, cross, columns);
  if (!shortcut) return addRepeated(slices, cross, columns);
  const { entries, missed } = translateCodes(shortcut.codes, shortcut.known);
  if (missed.length === 0) return entries;
  const isAll = missed.length === entries.length;
  const added = addRepeated(slices, cross, isAll ? columns : columns.map((column) => takeRows(column, missed)));
  const { codes, known, name } = shortcut;
  const wanted = name ? Math.min(MOST_SHORTCUTS, LEAST_SHORTCUTS + SHORTCUTS_PER_SLICE * slices.count) : 0;
  const table = wanted > known.length ? new Uint32Array(2 ** Math.ceil(Math.log2(wanted))) : known;
  if (table !== known) table.set(known);
  fillMissed(missed, added, entries, codes, table);
  if (name) index.shortcuts.set(name, table);
  return entries;
}

/** Throws if the two have too many slices together. */
export function admitSlices(into: Slices, from: Slices): void {
  if (into.count - 1 + from.count - 1 <= MAX_SLICES) return;
  checkSliceCount(from.blocks.reduce((count, block) => count + getIndex(into).countNew(block), into.count - 1));
}

/** Adds the slices of another tally, and returns the number that each has here. */
export function mergeSlices(into: Slices, from: Slices): Uint32Array {
  const numbers = new Uint32Array(from.count);
  if (into.count === 1) {
    indexes.delete(into);
    for (const block of from.blocks) appendBlock(into, block);
    return numbers.map((_, slice) => slice);
  }
  let first = 1;
  for (const { cross, keys } of from.blocks) {
    numbers.set(addSlices(into, cross, keys), first);
    first += keys[0].length;
  }
  return numbers;
}

/** Each slice's values, by its number. */
export function listSlices({ blocks }: Slices): SliceValues[] {
  const list: SliceValues[] = [[]];
  for (const { cross, keys } of blocks) {
    const texts = keys.map(keyTexts);
    for (let at = 0; at < keys[0].length; at++) list.push(cross.map((name, column) => [name, texts[column][at]]));
  }
  return list;
}

/** The slices of one cross that are wanted: their numbers, and for each column their values. */
export function listCross(
  { blocks }: Slices,
  cross: readonly string[],
  isWanted: (slice: number) => boolean,
): { numbers: number[]; columns: (string | null)[][] } {
  const numbers: number[] = [];
  const columns = cross.map((): (string | null)[] => []);
  let first = 1;
  for (const { cross: own, keys } of blocks) {
    const texts = JSON.stringify(own) === JSON.stringify(cross) ? keys.map(keyTexts) : undefined;
    for (let at = 0; texts && at < keys[0].length; at++) {
      if (!isWanted(first + at)) continue;
      numbers.push(first + at);
      for (let column = 0; column < cross.length; column++) columns[column].push(texts[column][at]);
    }
    first += keys[0].length;
  }
  return { numbers, columns };
}

/** The reverse of `listSlices`, for slices that are all different. */
export function slicesFromList(list: readonly SliceValues[]): Slices {
  const slices = noSlices();
  const crosses = list.map((values) => JSON.stringify(values.map(([name]) => name)));
  for (let from = 1, to = 1; from < list.length; from = to) {
    while (crosses[to] === crosses[from]) to++;
    const cross = list[from].map(([name]) => name);
    const columns = cross.map((_, at) => list.slice(from, to).map((values) => values[at][1]));
    appendBlock(slices, { cross, keys: columns.map((column, at) => spellKeys(column, cross[at])) });
  }
  return slices;
}

// Numbers slices in order of arrival. Their values stay bytes until a report or a stored partial needs them as text.

import { filled, isBigIntArray, isFloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { combineCodes, translateCodes } from '../kernel/codes.js';
import { spellKeys } from '../kernel/keys/packed.js';
import { KeyTable } from '../kernel/keys/table.js';
import { keyTexts } from '../kernel/keys/text.js';
import { gather } from '../kernel/passes.js';
import { numberIntegers } from './distinct.js';
import type { Strings, Vector } from './vector.js';
import { asCodes, numberVector, objectVector, pick, rowNumbers, stringStore, toVector } from './vector.js';

export const MAX_SLICES = 100_000;

/** A slice's column names with their values. */
export type SliceValues = [name: string, value: string | null][];

/** Slices of one cross that have consecutive numbers. It never changes, so tallies may share it. */
export interface SliceBlock {
  cross: readonly string[];
  /** For each column of the cross, each slice's value. */
  keys: Strings[];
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

/** More than a table ever has keys, and small enough that a pair of codes is an exact float. */
const MOST_CODES = 2 ** 26;

/** Finds a cross's slices by their values, and by small integers that stand for those. */
interface CrossIndex {
  /** By a code of the table: its slice, or 0. */
  byCode: Uint32Array;
  /** The same by a shortcut's integer, while those have this `meaning`. */
  byShortcut: Uint32Array;
  meaning?: unknown;
  /** In a cross of several columns: the values of all but the last, and those of the last, as slices of their own. */
  parts?: [Slices, Slices];
}

/** The table gives a code to each value, and then to each pair of codes in a cross. */
interface SliceIndex {
  table: KeyTable;
  crosses: Map<string, CrossIndex>;
}

/** An index lives in WASM memory, so each thread makes its own when it first needs it. */
const indexes = new WeakMap<Slices, SliceIndex>();

function openIndex(slices: Slices, cross: readonly string[]): [KeyTable, CrossIndex] {
  let index = indexes.get(slices);
  if (!index) {
    index = { table: new KeyTable(), crosses: new Map() };
    indexes.set(slices, index);
    let slice = 1;
    for (const block of slices.blocks) {
      const [codes, byCode] = encode(slices, block.cross, block.keys.map(toVector));
      for (const code of codes) byCode[code] = slice++;
    }
  }
  const name = JSON.stringify(cross);
  const own = index.crosses.get(name) ?? { byCode: new Uint32Array(0), byShortcut: new Uint32Array(0) };
  index.crosses.set(name, own);
  return [index.table, own];
}

function extended(values: Uint32Array, length: number): Uint32Array {
  if (values.length >= length) return values;
  const longer = new Uint32Array(2 ** Math.ceil(Math.log2(length)));
  longer.set(values);
  return longer;
}

/** The code of each row of the columns together, and the cross's slices by code. */
function encode(
  slices: Slices,
  cross: readonly string[],
  columns: readonly Vector[],
): [codes: Uint32Array, byCode: Uint32Array] {
  const [table, own] = openIndex(slices, cross);
  const pair = (first: Uint32Array, second: Uint32Array): Uint32Array =>
    table.add(numberVector(filled(new Float64Array(first.length), (row) => first[row] * MOST_CODES + second[row])));
  const codes = columns.map((column) => table.add(column)).reduce(pair);
  own.byCode = extended(own.byCode, table.size);
  return [codes, own.byCode];
}

/** Replaces each code by its slice. A code without one gets the next from `count` on, and its row is returned. */
function numberSlices(codes: Uint32Array, byCode: Uint32Array, count: number): number[] {
  const newRows: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    if (byCode[codes[row]] === 0) byCode[codes[row]] = count + newRows.push(row) - 1;
    codes[row] = byCode[codes[row]];
  }
  return newRows;
}

/** Each row's slice, by its values. Slices that are new are added. */
function addSlices(slices: Slices, cross: readonly string[], columns: readonly Vector[]): Uint32Array {
  const [codes, byCode] = encode(slices, cross, columns);
  const newRows = numberSlices(codes, byCode, slices.count);
  if (newRows.length === 0) return codes;
  checkSliceCount(slices.count - 1 + newRows.length);
  const rows = new Int32Array(newRows);
  appendBlock(slices, { cross, keys: columns.map((column) => stringStore(spellKeys(pick(column, rows)))) });
  return codes;
}

/** An integer for each row that stands for its values, and what such integers mean. */
function findShortcut(
  own: CrossIndex,
  cross: readonly string[],
  columns: readonly Vector[],
): [codes: Uint32Array, meaning: unknown] | undefined {
  if (columns.length === 1) {
    const [{ store, picks }] = columns;
    if (store.kind !== 'numbers' || (picks && store.isDictionary)) return picks && [asCodes(picks), store];
    const isSmall = !isBigIntArray(store.values) && !isFloatArray(store.values);
    return isSmall ? [rowNumbers(columns[0]), 'themselves'] : undefined;
  }
  own.parts ??= [noSlices(), noSlices()];
  const first = sliceRows(own.parts[0], cross.slice(0, -1), columns.slice(0, -1));
  const last = sliceRows(own.parts[1], cross.slice(-1), columns.slice(-1));
  // A power of two, so that new values seldom change what the pairs stand for.
  const width = 2 ** (32 - Math.clz32(own.parts[1].count - 1));
  return own.parts[0].count * width < 2 ** 32 ? [combineCodes(first, last, width), width] : undefined;
}

/** A shortcut's table is copied for each batch, so its length follows the number of slices, between these two. */
const [LEAST_SHORTCUTS, MOST_SHORTCUTS] = [2 ** 10, 2 ** 18];
const SHORTCUTS_PER_SLICE = 4;

/**
 * Each row's slice. Most rows are in slices that have come before, and find them in one pass by their shortcut.
 * If it throws, the slices are unfit for use.
 */
export function sliceRows(slices: Slices, cross: readonly string[], columns: readonly Vector[]): Uint32Array {
  const [table, own] = openIndex(slices, cross);
  const [shortcuts, meaning] = findShortcut(own, cross, columns) ?? [];
  if (!shortcuts) return addSlices(slices, cross, columns);
  if (meaning !== own.meaning) {
    const { store, length } = columns[0];
    // A new dictionary mostly holds values that have come before.
    const isLookedUp = meaning === store && store.length <= length;
    own.byShortcut = isLookedUp
      ? translateCodes(table.find(toVector(store)), own.byCode).entries.slice()
      : new Uint32Array(0);
    own.meaning = meaning;
  }
  const { entries, missed } = translateCodes(shortcuts, own.byShortcut);
  if (missed.length === 0) return entries;
  const isAll = missed.length === entries.length;
  const { codes, firstRows } = numberIntegers(isAll ? shortcuts : gather(shortcuts, missed));
  const rows = gather(missed, firstRows);
  const added = addSlices(
    slices,
    cross,
    columns.map((column) => pick(column, rows)),
  );
  own.byShortcut = extended(
    own.byShortcut,
    Math.min(MOST_SHORTCUTS, LEAST_SHORTCUTS + SHORTCUTS_PER_SLICE * slices.count),
  );
  scatter(added, gather(shortcuts, rows), own.byShortcut);
  gather(added, codes, 1, codes);
  return isAll ? codes : scatter(codes, missed, entries);
}

/** Writes each value to its place. A typed array ignores a place that it does not have. */
function scatter(values: Uint32Array, places: Uint32Array, out: Uint32Array): Uint32Array {
  for (let at = 0; at < values.length; at++) out[places[at]] = values[at];
  return out;
}

/** Throws if the two have too many slices together. */
export function admitSlices(into: Slices, from: Slices): void {
  if (into.count - 1 + from.count - 1 <= MAX_SLICES) return;
  let count = into.count - 1;
  for (const { cross, keys } of from.blocks) {
    const [codes, byCode] = encode(into, cross, keys.map(toVector));
    for (const code of codes) count += Number(byCode[code] === 0);
  }
  checkSliceCount(count);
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
    numbers.set(addSlices(into, cross, keys.map(toVector)), first);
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
    appendBlock(slices, { cross, keys: columns.map((column) => stringStore(spellKeys(objectVector(column)))) });
  }
  return slices;
}

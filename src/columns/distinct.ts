// Finds the distinct values of a column, so that each is read once however many rows have it.

import { isBigIntArray, isFloatArray, type TypedArray } from '../arrays.js';
import { capCodes, lowWords, type Numbering, numberSmall } from '../kernel/codes.js';
import { numberShortTexts } from '../kernel/keys/scan-texts.js';
import { KeyTable } from '../kernel/keys/table.js';
import { asWords, gather } from '../kernel/passes.js';
import { isMissing, keyAt, keyText } from './keys.js';
import type { Store, Vector } from './vector.js';
import {
  asCodes,
  asPicks,
  countUp,
  isFlat,
  NULL,
  numberVector,
  pick,
  rowNumbers,
  rowWidth,
  toVector,
} from './vector.js';

/** A Map seeds its hash only for strings, so it is trusted with only this many other values. */
const MOST_MAPPED = 1024;

/** By a few characters of a text, a row that may hold the same. Comparing with it is quicker than hashing all of it. */
const likelyRows = new Uint32Array(1024);

function findSlot(text: string): number {
  const last = text.length - 1;
  const ending = 31 * text.charCodeAt(last) + 101 * text.charCodeAt(Math.max(0, last - 1));
  return (last + 7 * text.charCodeAt(0) + 313 * text.charCodeAt(last >> 1) + ending) & (likelyRows.length - 1);
}

/** Numbers values of any type. A value may get several codes. */
export function numberValues(values: ArrayLike<unknown>): Numbering {
  const known = new Map<unknown, number>();
  const codes = new Uint32Array(values.length);
  const firstRows: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    const value = values[row];
    const slot = typeof value === 'string' && value !== '' ? findSlot(value) : 0;
    const earlier = likelyRows[slot];
    if (earlier < row && values[earlier] === value) {
      codes[row] = codes[earlier];
      continue;
    }
    const code = known.get(value) ?? firstRows.push(row) - 1;
    if (firstRows[code] === row && (code < MOST_MAPPED || typeof value === 'string')) known.set(value, code);
    codes[row] = code;
    likelyRows[slot] = firstRows[code];
  }
  return { codes, firstRows: new Uint32Array(firstRows) };
}

function numberInTable(keys: Vector): Numbering {
  const table = new KeyTable();
  try {
    const codes = table.add(keys);
    const firstRows = new Uint32Array(table.size);
    for (let row = 0, code = 0; code < firstRows.length; row++) if (codes[row] === code) firstRows[code++] = row;
    return { codes, firstRows };
  } finally {
    table.dispose();
  }
}

/** Its cost follows the number of values, and not their size. */
export function numberIntegers(values: TypedArray): Numbering {
  const words = isBigIntArray(values) ? lowWords(values) : values;
  return (words && numberSmall(words)) ?? numberInTable(numberVector(words ?? values));
}

function numberEntries(store: Store): Numbering {
  if (store.kind === 'objects') return numberValues(store.values);
  if (store.kind === 'strings') return numberShortTexts(store) ?? numberInTable(toVector(store));
  if (store.kind !== 'numbers' || store.width !== undefined) return numberIntegers(countUp(store.length));
  const { values, length } = store;
  if (!isFloatArray(values)) return numberIntegers(values);
  // Floats go by their bits, since numbering them as keys would spell each one.
  const isSingle = values.BYTES_PER_ELEMENT === 4;
  return numberIntegers(isSingle ? asWords(values) : new BigInt64Array(values.buffer, values.byteOffset, length));
}

/** Rows with one code hold the same value, but one value may have several codes. */
export function numberRows({ store, picks }: Vector): Numbering {
  return picks ? numberIntegers(picks) : numberEntries(store);
}

/** With this many rows for each entry, reading a whole dictionary costs less than finding the entries in use. */
const ROWS_PER_ENTRY = 16;

/** The picks as codes, with one past the store's entries for a null. */
export function codesWithNull({ store, picks, hasNulls }: Vector): Uint32Array {
  const codes = asCodes(picks as Int32Array);
  // As a code, a null is the highest that there is.
  return hasNulls ? capCodes(codes, store.length) : codes;
}

/** Row r of a column holds the cell `cells[codes[r]]`. A cell may come twice, and some may belong to no row. */
export function distinctCells(vector: Vector): { cells: Vector; codes: Uint32Array } {
  const { store, picks, length, hasNulls } = vector;
  const isDictionary = isFlat(vector) && vector.store.isDictionary;
  if (picks && (isDictionary || store.kind === 'objects') && ROWS_PER_ENTRY * store.length <= length) {
    const all = countUp(store.length + Number(hasNulls === true)).fill(NULL, store.length);
    return { cells: { length: all.length, store, picks: all, hasNulls }, codes: codesWithNull(vector) };
  }
  // Where the picks only place the nulls, the entries repeat as rows do.
  const { codes, firstRows } =
    picks && !isDictionary ? numberIntegers(gather(asPicks(numberEntries(store).codes), picks)) : numberRows(vector);
  return { cells: pick(vector, firstRows), codes };
}

/**
 * The canonical texts of a parsed column, in order of first appearance and with null for a missing key, and each row's
 * index among them, in a new array. Past `most` texts it stops: there are then `most` + 1, and the codes mean nothing.
 */
export function distinctKeys(
  given: Vector,
  column: string,
  most = Infinity,
): { codes: Uint32Array; texts: (string | null)[] } {
  const { store, picks, hasNulls } = given;
  // Picks that only choose rows, as a filter's do, would give each row a code of its own.
  const areChosen = store.kind === 'numbers' && picks && !hasNulls && !store.isDictionary;
  const keys = areChosen || rowWidth(given) > 1 ? numberVector(rowNumbers(given)) : given;
  const { codes, firstRows } = numberRows(keys);
  const known = new Map<string | null, number>();
  const merged = new Uint32Array(firstRows.length);
  for (let code = 0; code < merged.length && known.size <= most; code++) {
    const row = firstRows[code];
    const key = keyAt(keys, row);
    const text = isMissing(key) ? null : keyText(key, { row, column });
    merged[code] = known.get(text) ?? known.size;
    known.set(text, merged[code]);
  }
  return { codes: known.size < merged.length ? gather(merged, codes, 1, codes) : codes, texts: [...known.keys()] };
}

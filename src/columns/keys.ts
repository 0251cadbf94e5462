// Parsed keys: their values and their order.

import { type FloatArray, filled, isFloatArray } from '../arrays.js';
import { compareAll, emptyEntries, setRows } from '../kernel/codes.js';
import { type Column, isMissing, type Key } from '../kernel/keys/column.js';
import { keyTextAt } from '../kernel/keys/text.js';
import { findRange, gather } from '../kernel/passes.js';
import { type Objects, rowNumbers, rowWidth, type Vector } from './vector.js';

export { isMissing, keyText } from '../kernel/keys/column.js';

/** As a label, true is 1 and false is 0. */
export function asLabel(text: string): string {
  if (text === 'true') return '1';
  return text === 'false' ? '0' : text;
}

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/;

export function isNumeric(text: string): boolean {
  return DECIMAL.test(text);
}

/** Ascending order for these keys: by value if all are numbers, else by text. */
export function keyOrder(keys: Iterable<string>): (a: string, b: string) => number {
  const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
  for (const key of keys) if (!isNumeric(key)) return byText;
  // Ids past 2^53 can be equal as numbers. They then have equal lengths, and their text decides.
  return (a, b) => Number(a) - Number(b) || Math.sign(Number(a)) * byText(a, b);
}

/** The key in a row of a parsed column. */
export function keyAt({ store, picks }: Vector, row: number): Key | null | undefined {
  const entry = picks ? picks[row] : row;
  return store.kind === 'strings' ? keyTextAt(store, entry) : ((store as Objects).values[entry] as Key);
}

/** The keys of a parsed column, row by row. */
export function plainKeys(keys: Vector): Column {
  const { store, picks, length } = keys;
  if (store.kind === 'numbers') return rowNumbers(keys);
  if (store.kind === 'objects' && !picks) return store.values as Key[];
  return Array.from({ length }, (_, row) => keyAt(keys, row));
}

/** For a parsed column: 1 for each row with a missing value. Undefined if there is none. */
export function missingRows(vector: Vector): Uint8Array | undefined {
  const { store, picks } = vector;
  const hasAny = (flags: Uint8Array): boolean => findRange(flags).highest > 0;
  if (store.kind === 'numbers') {
    const values = isFloatArray(store.values) && rowNumbers<FloatArray>(vector);
    if (!values || !Number.isNaN(findRange(values).lowest)) return undefined;
    const [areNaN, width] = [compareAll(values, 0, [0, 0, 0, 1]), rowWidth(vector)];
    if (width === 1) return areNaN;
    const flags = new Uint8Array(vector.length);
    for (const cell of setRows(areNaN)) flags[Math.floor(cell / width)] = 1;
    return flags;
  }
  const ofEntries =
    store.kind === 'strings'
      ? emptyEntries(store.offsets)
      : filled(new Uint8Array(store.length), (entry) => Number(isMissing((store as Objects).values[entry])));
  const flags = picks && hasAny(ofEntries) ? gather(ofEntries, picks) : ofEntries;
  return hasAny(flags) ? flags : undefined;
}

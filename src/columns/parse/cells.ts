// Labels, slices and conditions have few distinct cells, so each of those is read once.
import { isFloatArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { asWords, gather } from '../../kernel/keys/arrays.js';
import { numberRows, numberValues } from '../distinct.js';
import { type Flaw, INVALID } from '../flaws.js';
import { ADVICE_ON_LISTS } from '../labels.js';
import { listed } from '../paths.js';
import { type ColumnRequest, cellName, invalidCell } from '../request.js';
import { Time, timeText } from '../time/time.js';
import { NOT_TEXT } from '../values.js';
import { asCodes, asPicks, isFlat, NULL, pick, type Store, type Vector } from '../vector.js';

/** With this many rows for each entry, reading a whole dictionary costs less than finding the entries in use. */
const ROWS_PER_ENTRY = 16;

/** Row r holds the cell `cells[codes[r]]`. A cell may come twice, and some may belong to no row. */
export interface DistinctCells {
  cells: Vector;
  codes: Uint32Array;
}

/** Entries with one code are equal. Undefined where that is not worth finding out. */
function numberEntries(store: Store): ReturnType<typeof numberValues> | undefined {
  if (store.kind === 'objects') return numberValues(store.values);
  if (store.kind === 'strings') return numberRows(store, '');
  if (store.kind !== 'numbers' || store.width !== undefined) return undefined;
  const { values, length } = store;
  if (!isFloatArray(values)) return numberRows(values, '');
  // Floats go by their bits, since numbering them as keys would spell each one.
  const bits =
    values.BYTES_PER_ELEMENT === 4 ? asWords(values) : new BigInt64Array(values.buffer, values.byteOffset, length);
  return numberRows(bits, '');
}

/** The picks as codes, with one past the store's entries for a null. */
export function codesWithNull({ store, picks, hasNulls }: Vector): Uint32Array {
  const codes = asCodes(picks as Int32Array);
  if (!hasNulls) return codes;
  const replaced = new Uint32Array(codes.length);
  for (let row = 0; row < codes.length; row++) replaced[row] = Math.min(codes[row], store.length);
  return replaced;
}

export function countUp(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}

export function distinctCells(vector: Vector): DistinctCells {
  const { store, picks, length, hasNulls } = vector;
  const isDictionary = isFlat(vector) && vector.store.isDictionary;
  if (picks && (isDictionary || store.kind === 'objects') && ROWS_PER_ENTRY * store.length <= length) {
    const all = countUp(store.length + Number(hasNulls === true)).fill(NULL, store.length);
    return { cells: { length: all.length, store, picks: all, hasNulls }, codes: codesWithNull(vector) };
  }
  const entries = picks && isDictionary ? undefined : numberEntries(store);
  const rows = picks ? numberRows(entries ? gather(asPicks(entries.codes), picks) : picks, '') : entries;
  if (!rows) return { cells: vector, codes: asCodes(countUp(length)) };
  return { cells: pick(vector, Int32Array.from(rows.firstRows)), codes: rows.codes };
}

/** What has been made of each dictionary, by its purpose. */
const made = new WeakMap<Store, Map<string, unknown>>();

/** Makes something of a store's entries, and for a dictionary makes it only once. */
export function oncePerDictionary<Made>(store: Store, purpose: string, make: () => Made): Made {
  if (!('isDictionary' in store && store.isDictionary)) return make();
  const known = made.get(store) ?? new Map<string, unknown>();
  made.set(store, known);
  if (!known.has(purpose)) known.set(purpose, make());
  return known.get(purpose) as Made;
}

export function usesDecimalComma(store: Store): boolean {
  return store.kind === 'strings' && store.meaning.as === 'text' && store.meaning.decimalComma === true;
}

/** A cell for a message. */
export function quoteCell(cell: unknown): string {
  return quote(cell instanceof Time ? timeText(cell) : cell);
}

export const ADVICE_ON_ROWS = `for a row at each position, name the lists in ${option('explode')}`;

/** The flaw of a cell that is no single value of any kind, such as a list. Undefined for any other cell. */
export function shapeFlaw(cell: unknown, request: ColumnRequest, store: Store): Flaw | undefined {
  if (cell === NOT_TEXT) {
    const reason = `the text is not UTF-8: for a text file, set ${option('encoding')} to its own`;
    return { level: INVALID, code: 'INVALID_FILE', reason, option: 'encoding' };
  }
  if (cell === null || cell instanceof Time || !['object', 'function', 'symbol'].includes(typeof cell))
    return undefined;
  const advice = request.role === 'label' && Array.isArray(cell) ? `: ${ADVICE_ON_LISTS}; ${ADVICE_ON_ROWS}` : '';
  if (store.kind !== 'records' || store.names.includes('values'))
    return invalidCell(request, `${cellName(request)} is ${quote(cell)}, not a single value${advice}`);
  // One of a struct's fields is likely what was meant.
  const { name } = request;
  const paths = store.names.map((field) => (/[.[]/.test(field) ? `${name}['${field}']` : `${name}.${field}`));
  return invalidCell(request, `${cellName(request)} is a struct: read one of ${listed(paths)}`);
}

import { isBigIntArray, isFloatArray, isTypedArray } from '../arrays.js';
import { KeyTable } from '../kernel/keys/table.js';
import { keyTextAt } from '../kernel/keys/text.js';
import { narrowest } from './cells/integers.js';
import { isMissing, keyText } from './keys.js';
import { type Column, isCodedColumn, isTextColumn, type Key, type KeyColumn } from './types.js';

/** Rows numbered by their values, in order of first appearance. */
export interface Numbering {
  codes: Uint32Array;
  /** The first row with each code. */
  firstRows: number[];
  /** Set where it is known that no key has two codes. */
  isDistinct?: true;
}

/** Integers that span less than this index an array. */
const MOST_SPAN = 2 ** 22;
/** Up to this many strings, a Map is quicker than turning each row into bytes. */
const MOST_MAPPED = 1024;

/** All zeros between calls, so that a call's cost follows its rows and not its dictionary. */
let keptMarks = new Uint32Array(256);

/** Writes to `codes`, which may be the memory of `values`. Each value less `least` is below `span`. */
function renumber(values: Int32Array, least: number, span: number, codes: Uint32Array): Numbering {
  const marks = span <= keptMarks.length ? keptMarks : new Uint32Array(2 * span);
  const firstRows: number[] = [];
  const marked: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    const value = values[row] - least;
    let mark = marks[value];
    if (mark === 0) {
      mark = marks[value] = firstRows.push(row);
      marked.push(value);
    }
    codes[row] = mark - 1;
  }
  for (const value of marked) marks[value] = 0;
  if (span <= MOST_SPAN) keptMarks = marks;
  return { codes, firstRows };
}

/** Numbers the entries that rows really point to, in a dictionary of this size. */
export function numberEntries(codes: Uint32Array, size: number): Numbering {
  return renumber(new Int32Array(codes.buffer, codes.byteOffset, codes.length), 0, size, new Uint32Array(codes.length));
}

/** A new array of the values, if they are all 32-bit integers. A Uint32Array may wrap, which keeps them distinct. */
function copyOfIntegers(column: Column): Int32Array | undefined {
  if (isBigIntArray(column)) {
    const narrow = narrowest(column);
    return narrow && new Int32Array(narrow);
  }
  if (isTypedArray(column) && !isFloatArray(column)) return new Int32Array(column);
  if (typeof column[0] !== 'number') return undefined;
  const integers = new Int32Array(column.length);
  for (let row = 0; row < integers.length; row++) {
    const value = column[row];
    if (typeof value !== 'number' || (value | 0) !== value) return undefined;
    integers[row] = value;
  }
  return integers;
}

function numberSmallIntegers(column: Column): Numbering | undefined {
  const integers = copyOfIntegers(column);
  if (!integers) return undefined;
  // Every value lies from −1 − bits to bits.
  let bits = 0;
  for (let row = 0; row < integers.length; row++) bits |= integers[row] ^ (integers[row] >> 31);
  if (2 * bits >= MOST_SPAN) return undefined;
  return renumber(integers, ~bits, 2 * bits + 2, new Uint32Array(integers.buffer));
}

/** Numbers values of any type. A value may get several codes. It gives up past `most` codes. */
export function numberValues(column: ArrayLike<unknown>): Numbering;
export function numberValues(column: ArrayLike<unknown>, most: number): Numbering | undefined;
export function numberValues(column: ArrayLike<unknown>, most = Infinity): Numbering | undefined {
  const known = new Map<unknown, number>();
  const codes = new Uint32Array(column.length);
  const firstRows: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    let code = known.get(column[row]);
    if (code === undefined) {
      if (firstRows.length === most) return undefined;
      code = firstRows.push(row) - 1;
      // A Map seeds its hash only for strings, so it is not trusted with many numbers.
      if (code < MOST_MAPPED || typeof column[row] === 'string') known.set(column[row], code);
    }
    codes[row] = code;
  }
  return { codes, firstRows };
}

function numberInTable(column: KeyColumn, name: string, most: number): Numbering {
  const table = new KeyTable();
  try {
    const codes = table.add(column, name, most);
    const firstRows: number[] = [];
    for (let row = 0, { size } = table; firstRows.length < size; row++) {
      if (codes[row] === firstRows.length) firstRows.push(row);
    }
    return { codes, firstRows, isDistinct: true };
  } finally {
    table.dispose();
  }
}

/** Rows with one code hold the same key, but one key may have several codes. Past `most` keys it may stop early. */
export function numberRows(column: KeyColumn, name: string, most = Infinity): Numbering {
  if (isCodedColumn(column)) return numberEntries(column.codes, column.values.length);
  if (!isTextColumn(column)) {
    const quick = numberSmallIntegers(column) ?? (isTypedArray(column) ? undefined : numberValues(column, MOST_MAPPED));
    return quick ?? numberInTable(column, name, most);
  }
  return column.codes ? numberEntries(column.codes, column.offsets.length - 1) : numberInTable(column, name, most);
}

export function keyAt(column: KeyColumn, row: number): Key | null | undefined {
  if (isTextColumn(column)) return keyTextAt(column, row);
  return isCodedColumn(column) ? column.values[column.codes[row]] : column[row];
}

/**
 * The canonical texts that the rows hold, in order of first appearance and with null for a missing value, and each
 * row's index among them, in a new array. Past `most` texts it stops: there are then `most` + 1, and the codes mean nothing.
 */
export function distinctKeys(
  column: KeyColumn,
  name: string,
  most = Infinity,
): { codes: Uint32Array; texts: (string | null)[] } {
  const { codes, firstRows, isDistinct } = numberRows(column, name, most);
  const texts: (string | null)[] = [];
  const known = new Map<string | null, number>();
  const merged = new Uint32Array(firstRows.length);
  for (const [code, row] of firstRows.entries()) {
    const value = keyAt(column, row);
    const text = isMissing(value) ? null : keyText(value, { row, column: name });
    merged[code] = known.get(text) ?? texts.push(text) - 1;
    if (texts.length > most) return { codes, texts };
    if (!isDistinct) known.set(text, merged[code]);
  }
  if (texts.length < merged.length) for (let row = 0; row < codes.length; row++) codes[row] = merged[codes[row]];
  return { codes, texts };
}

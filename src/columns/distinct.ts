import { isBigIntArray, isFloatArray, isTypedArray } from '../arrays.js';
import { gather, lowWords, type Numbering, numberShortTexts, numberSmall } from '../kernel/keys/arrays.js';
import { KeyTable } from '../kernel/keys/table.js';
import { keyTextAt } from '../kernel/keys/text.js';
import { isMissing, keyText } from './keys.js';
import { type Column, isCodedColumn, isTextColumn, type Key, type KeyColumn } from './types.js';

/** Up to this many strings, a Map is quicker than turning each row into bytes. */
const MOST_MAPPED = 1024;

/** Numbers the entries of a dictionary that rows really point to. Its cost follows the rows, not the dictionary. */
export function numberEntries(codes: Uint32Array): Numbering {
  const { codes: renumbered, firstRows } = numberSmall(codes) ?? numberInTable(codes, 'codes', Infinity);
  return { codes: renumbered, firstRows };
}

/** The values in a typed array of up to 32 bits, if they are all integers that fit one. */
function asIntegers(column: Column): Int32Array | undefined {
  if (isBigIntArray(column)) return lowWords(column);
  if (isTypedArray(column) && !isFloatArray(column)) return column as Int32Array;
  if (typeof column[0] !== 'number') return undefined;
  const integers = new Int32Array(column.length);
  for (let row = 0; row < integers.length; row++) {
    const value = column[row];
    if (typeof value !== 'number' || (value | 0) !== value) return undefined;
    integers[row] = value;
  }
  return integers;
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
  if (isCodedColumn(column)) return numberEntries(column.codes);
  if (isTextColumn(column))
    return column.codes ? numberEntries(column.codes) : (numberShortTexts(column) ?? numberInTable(column, name, most));
  const integers = asIntegers(column);
  const quick = integers ? numberSmall(integers) : isTypedArray(column) ? undefined : numberValues(column, MOST_MAPPED);
  return quick ?? numberInTable(integers ?? column, name, most);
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
  return { codes: texts.length < merged.length ? gather(merged, codes, codes) : codes, texts };
}

/** A value for each row. */
export function plainKeys(column: KeyColumn): Column {
  if (isTextColumn(column)) return Array.from({ length: column.length }, (_, row) => keyTextAt(column, row));
  return isCodedColumn(column) ? Array.from(column.codes, (code) => column.values[code]) : column;
}

import { types } from 'node:util';
import { type KeyTable, NEGATIVE, NON_NEGATIVE } from './key-table.js';
import { isMissing, keyText } from './keys.js';
import type { Column } from './types.js';

export interface KeyRules {
  column: string;
  /** Changes a key that is not a whole number before it is looked up. */
  rename?: (text: string) => string;
  /** The code of a missing value. Without it, one is an error. */
  missing?: number;
  /** Is told of each key that the table did not have, and may refuse it. */
  admit?: (code: number, row: number) => void;
}

/** Reads 64-bit ids as pairs of words, since every bigint read from the array would be an allocation. */
function encodeWords(
  column: BigInt64Array | BigUint64Array,
  table: KeyTable,
  codes: Uint32Array,
  rules: KeyRules,
): void {
  const words = new Int32Array(column.buffer, column.byteOffset, 2 * column.length);
  const signed = types.isBigInt64Array(column);
  for (let row = 0, known = table.list.count; row < codes.length; row++) {
    const low = words[2 * row];
    const high = words[2 * row + 1];
    const code =
      signed && high < 0
        ? table.ofWords(-low | 0, low === 0 ? -high | 0 : ~high, NEGATIVE)
        : table.ofWords(low, high, NON_NEGATIVE);
    if (code === known) rules.admit?.(known++, row);
    codes[row] = code;
  }
}

function codeOf(value: unknown, table: KeyTable, row: number, { column, rename }: KeyRules): number {
  if (typeof value === 'bigint') return table.ofBigInt(value);
  const text = typeof value === 'string' ? value : keyText(value, { row, column });
  return table.ofText(rename ? rename(text) : text);
}

/** Each row's key as its code in the table. */
export function encodeKeys(column: Column, table: KeyTable, rules: KeyRules): Uint32Array {
  const codes = new Uint32Array(column.length);
  if (types.isBigInt64Array(column) || types.isBigUint64Array(column)) {
    encodeWords(column, table, codes, rules);
    return codes;
  }
  for (let row = 0, known = table.list.count; row < codes.length; row++) {
    const value = column[row];
    let code: number;
    if (Number.isSafeInteger(value)) code = table.ofInteger(value as number);
    else if (rules.missing !== undefined && isMissing(value)) code = rules.missing;
    else code = codeOf(value, table, row, rules);
    if (code === known) rules.admit?.(known++, row);
    codes[row] = code;
  }
  return codes;
}

/** A counting sort's offsets: where each code's rows start, and at the end their total. */
export function startsOfCodes(columns: readonly Uint32Array[], count: number): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (const codes of columns) for (let row = 0; row < codes.length; row++) starts[codes[row] + 1]++;
  for (let code = 0; code < count; code++) starts[code + 1] += starts[code];
  return starts;
}

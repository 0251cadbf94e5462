import type { TypedArray } from '../../arrays.js';
import { type Place, quote, RanksumError } from '../../errors.js';

/** A label, group or slice value. Keys compare by their text: 1, 1n and "1" are one key. */
export type Key = string | number | bigint | boolean;

export type Column = TypedArray | readonly (Key | null | undefined)[];

/**
 * Text that has not been made into strings. Entry e is the UTF-8 bytes from `offsets[e]` to `offsets[e + 1]`, and an
 * empty entry is a missing value. Row r holds entry `codes[r]` or, without codes, entry r. Entries may repeat, and
 * a dictionary may have far more of them than there are rows. ./text.ts says how a string that has no such bytes
 * is written.
 */
export interface TextColumn {
  length: number;
  bytes: Uint8Array;
  offsets: Uint32Array;
  codes?: Uint32Array;
}

/** Row r holds `values[codes[r]]`. Values may repeat, and some may belong to no row. */
export interface CodedColumn {
  length: number;
  values: readonly (Key | null)[];
  codes: Uint32Array;
}

/** Keys in any form that a caller or a file's reader gives them. */
export type KeyColumn = Column | TextColumn | CodedColumn;

export function isTextColumn(column: object): column is TextColumn {
  return 'offsets' in column;
}

export function isCodedColumn(column: object): column is CodedColumn {
  return 'codes' in column && !isTextColumn(column);
}

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** A key's canonical text. Large whole numbers are written out, so that they match their bigints. */
export function keyText(value: unknown, place: Place): string {
  if (isMissing(value)) throw new RanksumError('INVALID_LABEL', `a value is missing: found ${quote(value)}`, place);
  if (typeof value === 'number' && Number.isInteger(value)) return BigInt(value).toString();
  if (['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new RanksumError('INVALID_LABEL', `expected a number, string, bigint or boolean, found ${quote(value)}`, place);
}

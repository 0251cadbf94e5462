import type { TypedArray } from '../../arrays.js';
import { type Place, quote, RanksumError } from '../../errors.js';

/** A label, group or slice value. Keys compare by their text: 1, 1n and "1" are one key. */
export type Key = string | number | bigint | boolean;

export type Column = TypedArray | readonly (Key | null | undefined)[];

/** Text that has not been made into strings. Entry e is the UTF-8 bytes from `offsets[e]` to `offsets[e + 1]`. */
export interface Texts {
  bytes: Uint8Array;
  offsets: Uint32Array;
}

/** The part of a `Vector` that the kernels read. It has been parsed, so a missing key is an empty text, null or NaN. */
export interface Keys {
  length: number;
  store: Partial<Texts> & { length: number; values?: ArrayLike<unknown> };
  picks?: Int32Array;
}

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** A key's canonical text. Large whole numbers are written out, so that they match their bigints. */
export function keyText(value: unknown, place?: Place): string {
  if (isMissing(value)) throw new RanksumError('INVALID_LABEL', `a value is missing: found ${quote(value)}`, place);
  if (typeof value === 'number' && Number.isInteger(value)) return BigInt(value).toString();
  if (['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new RanksumError('INVALID_LABEL', `expected a number, string, bigint or boolean, found ${quote(value)}`, place);
}

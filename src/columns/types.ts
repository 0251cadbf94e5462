import type { TypedArray } from '../arrays.js';

/** A label, group or slice value. Keys compare by their text: 1, 1n and "1" are one key. */
export type Key = string | number | bigint | boolean;

export type NumberColumn = TypedArray | readonly (number | bigint | null | undefined)[];
export type Column = TypedArray | readonly (Key | null | undefined)[];

export interface Columns {
  labels: Column;
  /** One score per row or, with the `classes` option, a row-major matrix. */
  scores?: NumberColumn;
  predicted?: Column;
  weights?: NumberColumn;
  groups?: Column;
  by?: Record<string, Column>;
}

/**
 * Text that has not been made into strings. Entry e is the UTF-8 bytes from `offsets[e]` to `offsets[e + 1]`, and an
 * empty entry is a missing value. Row r holds entry `codes[r]` or, without codes, entry r. Entries may repeat, and
 * a dictionary may have far more of them than there are rows.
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

import type { TypedArray } from '../arrays.js';
import type { Column } from '../kernel/keys/column.js';

export type { CodedColumn, Column, Key, KeyColumn, TextColumn } from '../kernel/keys/column.js';
export { isCodedColumn, isTextColumn } from '../kernel/keys/column.js';

export type NumberColumn = TypedArray | readonly (number | bigint | null | undefined)[];

export interface Columns {
  labels: Column;
  /** One score per row or, with the `classes` option, a row-major matrix. */
  scores?: NumberColumn;
  predicted?: Column;
  weights?: NumberColumn;
  groups?: Column;
  by?: Record<string, Column>;
}

import type { TypedArray } from '../arrays.js';
import type { Column, KeyColumn } from '../kernel/keys/column.js';

export type { CodedColumn, Column, Key, KeyColumn, TextColumn } from '../kernel/keys/column.js';
export { isCodedColumn, isTextColumn } from '../kernel/keys/column.js';

export type NumberColumn = TypedArray | readonly (number | bigint | null | undefined)[];

/** A matrix as a list of its rows. */
export type Matrix = readonly NumberColumn[];

export interface Columns {
  labels: Column;
  /** One score per row or, with the `classes` option, a row-major matrix. */
  scores?: NumberColumn;
  predicted?: Column;
  weights?: NumberColumn;
  groups?: Column;
  /** The values that are independent of each other, such as users. They imply `intervals`. */
  units?: Column;
  /** The items in a group's list. An item twice in a group is an error. */
  items?: Column;
  by?: Record<string, Column>;
}

/** Columns as `evaluate` and an `Evaluator` take them: a matrix may also be a list of its rows. */
export interface GivenColumns extends Omit<Columns, 'labels' | 'scores' | 'predicted'> {
  labels: Column | readonly Column[];
  scores?: NumberColumn | Matrix;
  predicted?: Column | readonly Column[];
}

/** A batch of one target's columns, all of `count` rows, not yet validated. */
export interface TargetColumns {
  count: number;
  labels: KeyColumn;
  /** By model. */
  scores: (NumberColumn | undefined)[];
  predicted: (KeyColumn | undefined)[];
  /** By model: whether its scores were stored as float16, so that a threshold must be rounded as they were. */
  halfPrecision?: boolean[];
  weights?: NumberColumn;
  /** How many equal rows each one stands for: a whole number above 0. */
  repeats?: Float64Array;
  groups?: KeyColumn;
  units?: KeyColumn;
  items?: KeyColumn;
  by: Record<string, KeyColumn>;
}

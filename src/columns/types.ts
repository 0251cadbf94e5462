import type { TypedArray } from '../arrays.js';
import type { Column, KeyColumn } from '../kernel/keys/column.js';
import type { ArrowVector } from './arrow-types.js';
import type { Vector } from './vector.js';

export type { CodedColumn, Column, Key, KeyColumn, TextColumn } from '../kernel/keys/column.js';
export { isCodedColumn, isTextColumn } from '../kernel/keys/column.js';

export type NumberColumn = TypedArray | readonly (number | bigint | null | undefined)[];

/** Keys, or numbers, wherever a caller gives a column. */
export type GivenKeys = Column | ArrowVector;
export type GivenNumbers = NumberColumn | ArrowVector;

/** A matrix as a list of its rows. */
export type Matrix = readonly (NumberColumn | null | undefined)[];

/** Labels: one for each row, a matrix or, in a multilabel task, each row's list of classes. */
export type GivenLabels = GivenKeys | readonly (Column | string | null | undefined)[];

/** Plain columns, as `evaluate` and an `Evaluator` take them. Each may be an Arrow vector, and a matrix a list of its rows. */
export interface Columns {
  labels: GivenLabels;
  /** One score per row or, with the `classes` option, a matrix. */
  scores?: GivenNumbers | Matrix;
  predicted?: GivenLabels;
  weights?: GivenNumbers;
  groups?: GivenKeys;
  /** The values that are independent of each other, such as users. They imply `intervals`. */
  units?: GivenKeys;
  /** The items in a group's list. An item twice in a group is an error. */
  items?: GivenKeys;
  /** A row with a list is in the slice of each of its values. */
  by?: Record<string, GivenKeys | readonly (Column | null | undefined)[]>;
}

/** A list of keys for each row. Row r has list `codes[r]`, and list l the items from `starts[l]` to `starts[l + 1]`. */
export interface KeyLists {
  codes: Uint32Array;
  starts: Uint32Array;
  items: KeyColumn;
}

/** Query q has the entries from `starts[q]` to `starts[q + 1]`, one for each of its ids. */
export interface Queries {
  starts: Uint32Array;
  grades: Uint8Array;
  /** By model. They fall with the id's place, and are −Infinity for one that was not retrieved. */
  scores: Float32Array[];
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
  /** Set where each row is a query. The codes of `groups` say which. */
  queries?: Queries;
  /** The columns that `explain` searches. */
  search?: Vector[];
  /** The `by` columns that hold lists. A row is in the slice of each of its values or, with none, in the null one. */
  byLists?: Record<string, KeyLists>;
}

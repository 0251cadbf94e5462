import type { FloatArray, TypedArray } from '../arrays.js';
import type { Column } from '../kernel/keys/column.js';
import type { ArrowVector } from './arrow-types.js';
import type { Vector } from './vector.js';

export type { Column, Key } from '../kernel/keys/column.js';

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

/** Query q has the entries from `starts[q]` to `starts[q + 1]`, one for each of its ids. */
export interface Queries {
  starts: Uint32Array;
  grades: Uint8Array;
  /** By model. They fall with the id's place, and are −Infinity for one that was not retrieved. */
  scores: Float32Array[];
}

/** One target's parsed columns, all of `count` rows, not yet validated. */
export interface TargetColumns {
  count: number;
  /** Numbers or JavaScript's values, or a matrix. */
  labels: Vector;
  /** By model. With classes, each is a row-major matrix. */
  scores: (FloatArray | undefined)[];
  predicted: (Vector | undefined)[];
  /** By model: whether its scores were stored as float16, so that a threshold must be rounded as they were. */
  halfPrecision?: boolean[];
  weights?: FloatArray;
  /** How many equal rows each one stands for: a whole number above 0. */
  repeats?: Float64Array;
  groups?: Vector;
  units?: Vector;
  items?: Vector;
  /** A row with a list is in the slice of each of its values or, with none, in the null one. */
  by: Record<string, Vector>;
  /** Set where each row is a query. The picks of `groups` say which. */
  queries?: Queries;
  /** The columns that `explain` searches. */
  search?: Vector[];
}

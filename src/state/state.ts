import type { FloatArray, TypedArray } from '../arrays.js';
import type { Queries } from '../columns/types.js';
import type { Vector } from '../columns/vector.js';
import type { Work } from '../work.js';

/** A batch of validated rows, in the forms that its states asked for. Every row has a weight above 0. */
export interface Rows {
  count: number;
  /** By model. With classes, each is a row-major matrix. */
  scores: FloatArray[];
  /** By model: whether its scores were stored as float16. */
  halfPrecision?: boolean[];
  /** What each row weighs, `repeats` included. */
  weights?: FloatArray;
  /** How many equal rows each one counts as: a whole number. */
  repeats?: Float64Array;
  /** 1 for a positive or relevant row, else 0. In a multilabel task it is a row-major matrix. */
  positives?: Uint8Array;
  /** The labels as numbers: regression targets, grades or soft labels. */
  targets?: FloatArray;
  /** The true class, as an index in `classes`. */
  truth?: Uint32Array;
  /** By model: the predicted class, as an index in `classes`. In a multilabel task, a matrix like `positives`. */
  predicted: (Uint32Array | Uint8Array)[];
  classes: readonly string[];
  /** No group or item is missing. */
  groups?: Vector;
  items?: Vector;
  /** See `TargetColumns.queries`. */
  queries?: Queries;
  /** The columns that `explain` searches. */
  search?: Vector[];
  /** Each row's fold, where there are intervals. */
  folds?: Uint16Array;
  /** For each cross without lists, each row's slice. No two crosses share one. A state must not keep these arrays. */
  slicings: Uint32Array[];
  /** Set where the rows count only toward their slices, and not toward slice 0. */
  apart?: boolean;
  /** All slices so far, also those that none of these rows is in. */
  sliceCount: number;
  /** Each row's place in its batch, where rows may have been left out or split since. */
  origins?: Uint32Array;
}

export interface FillContext {
  /** Whether the rows' arrays stay as they are for as long as the state lives, so that it need not copy them. */
  borrow: boolean;
  /** Whether arrays that other threads will read are best made in shared memory. */
  shared: boolean;
}

/** Estimated bytes, divided by whether they can be spilled. */
export interface Footprint {
  /** What `spill` would free. */
  movable: number;
  /** Typed arrays that must stay, with what reading them will take. */
  fixed: number;
  /** Objects and strings that must stay. They count against the JS heap too. */
  heap: number;
}

export function addFootprints(parts: readonly Footprint[]): Footprint {
  const total = { movable: 0, fixed: 0, heap: 0 };
  for (const { movable, fixed, heap } of parts) {
    total.movable += movable;
    total.fixed += fixed;
    total.heap += heap;
  }
  return total;
}

/** An array on disk. */
export interface Spilled<Values extends TypedArray = TypedArray> {
  length: number;
  read(from: number, to: number): Values;
}

/** Writes an array to disk. Where there is no disk, it throws LIMIT_EXCEEDED. */
export type Spill = <Values extends TypedArray>(values: Values) => Spilled<Values>;

/** A piece of a stored state: JSON, and at most 16 arrays of u8, u16, u32, i32, f32 or f64, of a few megabytes in all. */
export interface Piece {
  head: Record<string, unknown>;
  arrays: TypedArray[];
}

/**
 * One kind of thing that a partial keeps about rows, for all their slices and folds. `Spec` is JSON that says what
 * exactly is kept: states with equal specs merge. `Data` is a plain object, which can be sent to another thread
 * until it has spilled. The rows and bins that it holds are never changed, so a merge shares them and copies none.
 */
export interface StateKind<Spec, Data> {
  empty(spec: Spec): Data;
  /** Adds rows in place. Their slices are numbered as the state's are. If it throws, the state is unfit for use. */
  update(data: Data, rows: Rows, spec: Spec, context: FillContext): void;
  /** Set where it reads the rows' groups, items or class names. Batches are not joined for it: see partial/waiting.ts. */
  readsKeys?: true;
  /** Throws if the two would pass a limit together. */
  admit?(into: Data, from: Data): void;
  /**
   * Adds `from`, which stays as it is. Its slice s is slice `slices[s]` of `into` and, where the units have no ids,
   * its fold f may become fold `order[f]`. It cannot fail, and it is quick.
   */
  merge(into: Data, from: Data, slices: Uint32Array, spec: Spec, order?: Uint16Array): void;
  /** It is called after every batch, so it must be quick. `slices` is the number of the tally's slices. */
  footprint(data: Data, spec: Spec, slices?: number): Footprint;
  /** Frees what is movable. The state means the same afterwards, also if this throws or is stopped. */
  spill?(data: Data, spec: Spec, spill: Spill): Work;
  /**
   * Puts the state in order if it has grown untidy, with the same promise. It is called after each batch, and with
   * `thoroughly` for a copy that is about to be merged. Once a job has spilled, it is given `spill` for what it writes.
   */
  tidy?(data: Data, spec: Spec, spill: Spill | undefined, thoroughly: boolean): Work;
  encode(data: Data, spec: Spec): Iterable<Piece>;
  /** Adds a stored piece. The state may be spilled between two pieces. A fault is thrown as `damaged(reason)`. */
  decode(data: Data, piece: Piece, spec: Spec, sliceCount: number): void;
  /**
   * Follows the last piece. It and `decode` check all that a kernel relies on. `rows` is the number of rows with weight
   * in each slice, `repeats` counted.
   */
  check(data: Data, spec: Spec, rows: Float64Array): void;
}

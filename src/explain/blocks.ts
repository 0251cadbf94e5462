// The rows that `explain` passes over many times, and how some of them are selected.
import { isTypedArray, type TypedArray } from '../arrays.js';
import { takeRows } from '../columns/select.js';
import { asPicks } from '../columns/vector.js';
import { pick, setRows } from '../kernel/keys/arrays.js';
import type { SearchChunk } from '../state/search-rows.js';
import type { Rows, Spilled } from '../state/state.js';

const MODELS = [0, 1];

/** An array in memory or on disk. */
export type Stored<Values extends TypedArray = TypedArray> = Values | Spilled<Values>;

/** Keeps an array in memory while the job's limit allows, and else on disk. */
export type Keep = <Values extends TypedArray>(values: Values) => Stored<Values>;

export function load<Values extends TypedArray>(stored: Stored<Values>): Values {
  return isTypedArray(stored) ? (stored as Values) : stored.read(0, stored.length);
}

/** The values of some rows. */
export function take<Values extends TypedArray>(stored: Stored<Values>, rows: Uint32Array): Values {
  return pick(load(stored), asPicks(rows));
}

/** A search column's codes. In a column of lists, row r has those from `offsets[r]` to `offsets[r + 1]`. */
export interface Codes {
  codes: Stored<Uint16Array>;
  offsets?: Stored<Uint32Array>;
}

export interface Block extends Pick<SearchChunk, 'count' | 'columns' | 'classes' | 'halfPrecision'> {
  /** 1 for the candidate's rows where two sets of rows are compared, and else 0. */
  side: number;
  /** By search column. */
  codes: Codes[];
}

/**
 * Segments are found in one half of the units and tested in the other, which is what keeps their intervals honest.
 * A unit's half is the lowest bit of its fold.
 */
export const [SEARCH_HALF, TEST_HALF] = [0, 1];

/** The rows whose code in a search column is from `first` to `last`. */
export interface Clause {
  column: number;
  first: number;
  last: number;
}

/** The rows that meet all its clauses. */
export type Segment = readonly Clause[];

/** Scales each row's weight by a factor for its side and its code in one column. */
export interface Reweighting {
  column: number;
  factors: number[][];
}

export interface Selection {
  half?: number;
  within?: Segment;
  outside?: readonly Segment[];
  reweightings?: readonly Reweighting[];
}

/** Some rows of a block. */
export interface Selected {
  block: Block;
  rows: Uint32Array;
}

function keepMeeting(flags: Uint8Array, block: Block, { column, first, last }: Clause): void {
  const { offsets: stored } = block.codes[column];
  const [codes, offsets] = [load(block.codes[column].codes), stored && load(stored)];
  // One unsigned comparison tests both ends, and has no branch to mispredict.
  const span = last - first;
  if (!offsets) {
    for (let row = 0; row < flags.length; row++) flags[row] &= Number((codes[row] - first) >>> 0 <= span);
    return;
  }
  for (let row = 0; row < flags.length; row++) {
    let meets = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) meets |= Number((codes[at] - first) >>> 0 <= span);
    flags[row] &= meets;
  }
}

/** 1 for each row of the segment. */
function flagSegment(block: Block, segment: Segment): Uint8Array {
  const flags = new Uint8Array(block.count).fill(1);
  for (const clause of segment) keepMeeting(flags, block, clause);
  return flags;
}

export function* select(blocks: readonly Block[], { half, within = [], outside = [] }: Selection): Iterable<Selected> {
  for (const block of blocks) {
    const flags = flagSegment(block, within);
    if (half !== undefined) {
      const folds = load(block.columns.folds) as Uint16Array;
      for (let row = 0; row < flags.length; row++) flags[row] &= ~(folds[row] ^ half);
    }
    for (const segment of outside) {
      const inside = flagSegment(block, segment);
      for (let row = 0; row < flags.length; row++) flags[row] &= 1 - inside[row];
    }
    const rows = setRows(flags);
    if (rows.length > 0) yield { block, rows };
  }
}

export function takeWeights({ block, rows }: Selected, { reweightings = [] }: Selection): Float64Array {
  const stored = block.columns.weights as Stored<Float64Array> | undefined;
  const weights = stored ? new Float64Array(take(stored, rows)) : new Float64Array(rows.length).fill(1);
  for (const { column, factors } of reweightings) {
    const [codes, own] = [take(block.codes[column].codes, rows), factors[block.side]];
    for (let row = 0; row < weights.length; row++) weights[row] *= own[codes[row]];
  }
  return weights;
}

/** A block's rows, or some of them, as the states take them. */
export function toRows({ columns, count, classes, halfPrecision }: Block, rows?: Uint32Array): Rows {
  const read = <Values extends TypedArray>(name: string): Values => {
    const values = columns[name] && load(columns[name]);
    return (values && rows ? takeRows(values, rows, values.length / count) : values) as Values;
  };
  return {
    count: rows?.length ?? count,
    scores: MODELS.map((model) => read(`scores${model}`)),
    predicted: MODELS.map((model) => read(`predicted${model}`)),
    weights: read('weights'),
    repeats: read('repeats'),
    positives: read('positives'),
    targets: read('targets'),
    truth: read('truth'),
    folds: read('folds'),
    classes,
    halfPrecision,
    slicings: [],
    sliceCount: 1,
  };
}

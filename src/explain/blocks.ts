// The rows that `explain` passes over many times, and how some of them are selected.

import type { TypedArray } from '../arrays.js';
import { asPicks } from '../columns/vector.js';
import { gather } from '../kernel/keys/arrays.js';
import { findRows } from '../kernel/segments.js';
import { loadValues } from '../state/chunks.js';
import type { SearchChunk } from '../state/search-rows.js';
import type { Rows, Spilled } from '../state/state.js';

const MODELS = [0, 1];

/** An array in memory or on disk. */
export type Stored<Values extends TypedArray = TypedArray> = Values | Spilled<Values>;

/** Keeps an array in memory while the job's limit allows, and else on disk. */
export type Keep = <Values extends TypedArray>(values: Values) => Stored<Values>;

export function load<Values extends TypedArray>(stored: Stored<Values>): Values {
  return loadValues(stored, 0, stored.length) as Values;
}

/** The values of some rows. */
export function take<Values extends TypedArray>(stored: Stored<Values>, rows: Uint32Array): Values {
  return gather(load(stored), asPicks(rows));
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

/** Keeps, in place, the rows that have this flag. */
function keepRows(rows: Uint32Array, flags: Uint8Array, wanted: number): Uint32Array {
  let kept = 0;
  for (let at = 0; at < rows.length; at++) {
    rows[kept] = rows[at];
    kept += Number(flags[at] === wanted);
  }
  return rows.subarray(0, kept);
}

/** 1 for each of the rows that is in the segment. */
function flagSegment(block: Block, rows: Uint32Array, segment: Segment): Uint8Array {
  const flags = new Uint8Array(rows.length).fill(1);
  for (const { column, first, last } of segment) {
    const { offsets: stored } = block.codes[column];
    const [codes, offsets] = [load(block.codes[column].codes), stored && load(stored)];
    // One unsigned comparison tests both ends, and has no branch to mispredict.
    const span = last - first;
    if (!offsets) {
      for (let at = 0; at < rows.length; at++) flags[at] &= Number((codes[rows[at]] - first) >>> 0 <= span);
      continue;
    }
    for (let at = 0; at < rows.length; at++) {
      let any = 0;
      for (let item = offsets[rows[at]]; item < offsets[rows[at] + 1]; item++)
        any |= Number((codes[item] - first) >>> 0 <= span);
      flags[at] &= any;
    }
  }
  return flags;
}

/** Only the first test looks at all of a block's rows. */
function selectRows(block: Block, { half, within = [], outside = [] }: Selection): Uint32Array {
  const folds = (): Uint16Array => load(block.columns.folds) as Uint16Array;
  const start = within.find(({ column }) => !block.codes[column].offsets);
  let rows = start
    ? findRows(load(block.codes[start.column].codes), start.first, start.last)
    : findRows(folds(), half ?? 0, half ?? 1, 1);
  const others = within.filter((clause) => clause !== start);
  if (others.length > 0) rows = keepRows(rows, flagSegment(block, rows, others), 1);
  if (start && half !== undefined) {
    const halves = new Uint8Array(take(folds(), rows));
    for (let at = 0; at < halves.length; at++) halves[at] &= 1;
    rows = keepRows(rows, halves, half);
  }
  for (const segment of outside) rows = keepRows(rows, flagSegment(block, rows, segment), 0);
  return rows;
}

export function* select(blocks: readonly Block[], selection: Selection): Iterable<Selected> {
  for (const block of blocks) {
    const rows = selectRows(block, selection);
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
    return (values && rows ? gather(values, rows, values.length / count) : values) as Values;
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

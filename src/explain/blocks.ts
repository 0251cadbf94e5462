// The rows that `explain` passes over many times, and how some of them are selected.
import type { TypedArray } from '../arrays.js';
import { gather } from '../kernel/passes.js';
import { findRows } from '../kernel/segments.js';
import { loadValues } from '../state/chunks.js';
import type { SearchChunk } from '../state/search-rows.js';
import type { Rows, Spilled } from '../state/state.js';

/** An array in memory or on disk. */
export type Stored<Values extends TypedArray = TypedArray> = Values | Spilled<Values>;

/** Keeps an array in memory while the job's limit allows, and else on disk. */
export type Keep = <Values extends TypedArray>(values: Values) => Stored<Values>;

/** The values of all rows, or of the given ones. */
export function load<Values extends TypedArray>(stored: Stored, rows?: Uint32Array): Values {
  const values = loadValues(stored, 0, stored.length) as Values;
  return rows ? gather(values, rows) : values;
}

export interface Block extends SearchChunk {
  /** 1 for the candidate's rows where two sets of rows are compared, and else 0. */
  side: number;
  /** By search column. In a column of lists, row r has the codes from `offsets[r]` to `offsets[r + 1]`. */
  searched: { codes: Stored; offsets?: Stored }[];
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

/** Keeps, in place, the rows whose flag has this lowest bit. */
function keepFlagged(rows: Uint32Array, flags: Uint8Array, wanted: number): Uint32Array {
  let kept = 0;
  for (let at = 0; at < rows.length; at++) {
    rows[kept] = rows[at];
    kept += Number((flags[at] & 1) === wanted);
  }
  return rows.subarray(0, kept);
}

/** 1 for each of the rows that is in the segment. */
function flagSegment({ searched }: Block, rows: Uint32Array, segment: Segment): Uint8Array {
  const flags = new Uint8Array(rows.length).fill(1);
  for (const { column, first, last } of segment) {
    const codes = load<Uint16Array>(searched[column].codes);
    const offsets = searched[column].offsets && load<Uint32Array>(searched[column].offsets);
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

/** Each block that has rows of the selection, with those rows. Only the first test looks at all of a block's rows. */
export function* select(blocks: readonly Block[], selection: Selection): Iterable<[Block, rows: Uint32Array]> {
  const { half, within = [], outside = [] } = selection;
  for (const block of blocks) {
    const { columns, searched } = block;
    const start = within.find(({ column }) => !searched[column].offsets);
    let rows = start
      ? findRows(load(searched[start.column].codes), start.first, start.last)
      : findRows(load(columns.folds), half ?? 0, half ?? 1, 1);
    const others = within.filter((clause) => clause !== start);
    if (others.length > 0) rows = keepFlagged(rows, flagSegment(block, rows, others), 1);
    if (start && half !== undefined)
      rows = keepFlagged(rows, new Uint8Array(load<Uint16Array>(columns.folds, rows)), half);
    for (const segment of outside) rows = keepFlagged(rows, flagSegment(block, rows, segment), 0);
    if (rows.length > 0) yield [block, rows];
  }
}

export function loadWeights(block: Block, rows: Uint32Array, reweightings: readonly Reweighting[] = []): Float64Array {
  const stored = block.columns.weights;
  const weights = stored ? new Float64Array(load<Float64Array>(stored, rows)) : new Float64Array(rows.length).fill(1);
  for (const { column, factors } of reweightings) {
    const [codes, own] = [load<Uint16Array>(block.searched[column].codes, rows), factors[block.side]];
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
    scores: [read('scores0'), read('scores1')],
    predicted: [read('predicted0'), read('predicted1')],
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

/** The pieces that have rows, in bundles that end once they have `enough`. */
export function* bundle<Piece>(pieces: Iterable<Piece>, enough: number, countRows: (piece: Piece) => number) {
  let waiting: Piece[] = [];
  let rows = 0;
  for (const piece of pieces) {
    if (countRows(piece) > 0) waiting.push(piece);
    rows += countRows(piece);
    if (rows < enough) continue;
    yield waiting;
    [waiting, rows] = [[], 0];
  }
  if (rows > 0) yield waiting;
}

// What histograms and sketches share: which scores they are of, and how a batch becomes their unsorted rows.

import type { FloatArray, TypedArray } from '../arrays.js';
import { labelledCells } from '../columns/truth.js';
import { gather } from '../kernel/keys/arrays.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { transposed } from '../kernel/sums/classes.js';
import { appendChunk, type Chunk, type Chunks, chunksBySlice, concatenated, rowsIn } from './chunks.js';
import { countExtents, type PartIndex } from './part-index.js';
import type { Rows } from './state.js';

export interface ScoredSpec {
  model: number;
  /** The scores against the labels or, in a regression, each ŷ − y as a negative row. */
  of: 'scores' | 'residuals';
  /** Above 1, each class is kept against the rest. */
  classes: number;
  folds: number;
  /** Whether rows have weights of their own. If not, a bin holds whole counts. */
  weighted: boolean;
  /** Set where a class leaves out the rows that have no label for it. */
  hasGaps?: boolean;
}

function residualsOf(scores: FloatArray, targets: FloatArray): Float64Array {
  const residuals = new Float64Array(scores.length);
  for (let row = 0; row < scores.length; row++) residuals[row] = scores[row] - targets[row];
  return residuals;
}

/** Turns a chunk with a matrix of scores into one with a part for each slice and class, one class after another. */
function byClass(chunk: Chunk, classes: number): Chunk {
  const { scores: matrix, truth, positives: labels, ...shared } = chunk.columns as Record<string, TypedArray>;
  const rows = rowsIn(chunk);
  const scores = transposed(matrix as FloatArray, classes);
  const positives = labels ? transposed(labels as Uint8Array, classes) : new Uint8Array(matrix.length);
  for (let row = 0; truth && row < rows; row++) positives[(truth[row] as number) * rows + row] = 1;
  const entries = chunk.parts.length;
  const parts = new Uint32Array(classes * entries);
  const starts = new Uint32Array(classes * entries + 1);
  for (let own = 0, at = 0; own < classes; own++) {
    for (let entry = 0; entry < entries; entry++) {
      parts[at++] = chunk.parts[entry] * classes + own;
      starts[at] = own * rows + chunk.starts[entry + 1];
    }
  }
  const repeated = Object.entries(shared).map(([name, column]) => [name, concatenated(Array(classes).fill(column))]);
  return { parts, starts, columns: { scores, positives, ...Object.fromEntries(repeated) } };
}

/** A chunk by class, without the cells that have no label and the parts that those leave empty. */
function withoutGaps(chunk: Chunk): Chunk {
  const labelled = labelledCells(chunk.columns.positives as Uint8Array);
  if (!labelled) return chunk;
  const [parts, starts] = [[] as number[], [0]];
  let end = 0;
  for (const [entry, part] of chunk.parts.entries()) {
    while (labelled[end] < chunk.starts[entry + 1]) end++;
    if (end === starts.at(-1)) continue;
    parts.push(part);
    starts.push(end);
  }
  const columns = Object.entries(chunk.columns).map(([name, column]) => [name, gather(column as TypedArray, labelled)]);
  return { parts: Uint32Array.from(parts), starts: Uint32Array.from(starts), columns: Object.fromEntries(columns) };
}

/** Adds a batch to the unsorted rows. */
export function appendScores(
  chunks: Chunks,
  rows: Rows,
  { model, of, classes, hasGaps, folds }: ScoredSpec,
  borrow: boolean,
  shared = false,
): void {
  const residuals = of === 'residuals';
  const scores = residuals ? residualsOf(rows.scores[model], rows.targets as FloatArray) : rows.scores[model];
  const truth =
    classes > 1 && rows.truth ? { truth: rows.truth } : { positives: rows.positives ?? new Uint8Array(rows.count) };
  const columns = { scores, ...truth, weights: rows.weights, folds: folds > 1 ? rows.folds : undefined };
  for (const chunk of chunksBySlice(rows, columns, borrow || classes > 1, shared && classes === 1)) {
    const own = classes > 1 ? byClass(chunk, classes) : chunk;
    const kept = hasGaps ? withoutGaps(own) : own;
    if (kept.parts.length > 0) appendChunk(chunks, kept);
  }
}

/** The sort has a fixed cost for each chunk, so extents shorter than this on average are copied together first. */
const LONG_ROWS = 1024;

/** A part's unsorted rows, for the sort. */
export function readScoreRows(index: PartIndex, part: number): ScoreRows[] {
  const extents = index.extentsOf(part);
  const areLong = extents.length <= 1 || countExtents(extents) >= LONG_ROWS * extents.length;
  return (areLong
    ? extents.map((extent) => index.read(extent))
    : [index.gather(extents, true)]) as unknown as ScoreRows[];
}

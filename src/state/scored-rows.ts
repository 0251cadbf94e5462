// What histograms and sketches share: which scores they are of, how a batch becomes their unsorted rows, and
// what their stored bins must be like.
import { arrayLike, bytesIn, type FloatArray, type TypedArray } from '../arrays.js';
import { labelledCells } from '../columns/truth.js';
import { makeCopier } from '../kernel/copy.js';
import { gather, transposed } from '../kernel/passes.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import type { Page } from '../kernel/sort/pages.js';
import { type ArrayRule, expectThat, isWeightOfRows } from './checks.js';
import { appendChunk, type Chunks, concatenated, type LoadedChunk, mapColumns, rowsIn } from './chunks.js';
import { chunksBySlice } from './group-rows.js';
import type { PartIndex } from './part-index.js';
import type { FillContext, Rows } from './state.js';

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

function subtract(scores: FloatArray, targets: FloatArray): Float64Array {
  const residuals = new Float64Array(scores.length);
  for (let row = 0; row < scores.length; row++) residuals[row] = scores[row] - targets[row];
  return residuals;
}

/** Turns a chunk with a matrix of scores into one with a part for each slice and class, one class after another. */
function byClass(chunk: LoadedChunk, classes: number): LoadedChunk {
  const { scores: matrix, truth, positives: labels, ...others } = chunk.columns;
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
  const repeated = mapColumns(others, (column) => concatenated(Array(classes).fill(column)));
  return { parts, starts, columns: { scores, positives, ...repeated } };
}

/** A chunk by class, without the cells that have no label and the parts that those leave empty. */
function withoutGaps(chunk: LoadedChunk): LoadedChunk {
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
  const columns = mapColumns(chunk.columns, (column) => gather(column, labelled));
  return { parts: new Uint32Array(parts), starts: new Uint32Array(starts), columns };
}

function copyToShared(column: TypedArray): TypedArray {
  const copy = arrayLike(column, column.length, true);
  makeCopier(column, true)(0, column.length, bytesIn(copy), 0);
  return copy;
}

/** Adds a batch to the unsorted rows. */
export function appendScores(chunks: Chunks, rows: Rows, spec: ScoredSpec, context: FillContext): void {
  const { model, of, classes, hasGaps, folds } = spec;
  const scores = of === 'residuals' ? subtract(rows.scores[model], rows.targets as FloatArray) : rows.scores[model];
  const truth = classes > 1 ? rows.truth : undefined;
  const positives = truth ? undefined : (rows.positives ?? new Uint8Array(rows.count));
  const columns = { scores, truth, positives, weights: rows.weights, folds: folds > 1 ? rows.folds : undefined };
  // `byClass` makes its own copy.
  const [borrow, shared] = [context.borrow || classes > 1, context.shared && classes === 1];
  // With folds, one worker sorts all the rows, so it too must be able to read them where they are.
  const keep = (column: TypedArray) => (shared && folds > 1 ? copyToShared(column) : borrow ? column : column.slice());
  for (const chunk of chunksBySlice(rows, columns, keep, shared)) {
    const own = classes > 1 ? byClass(chunk, classes) : chunk;
    const kept = hasGaps ? withoutGaps(own) : own;
    if (kept.parts.length > 0) appendChunk(chunks, kept);
  }
}

/** The sort has a fixed cost for each chunk, so extents shorter than this on average are copied together first. */
const LONG_ROWS = 1024;

/** A part's unsorted rows, for the sort. */
export function readScoreRows(index: PartIndex, part: number): ScoreRows[] {
  const extents = index.countExtents(part);
  const areLong = extents <= 1 || index.countRows(part) >= LONG_ROWS * extents;
  return (areLong ? [...index.pieces(part)] : [index.gather([part]).columns]) as unknown as ScoreRows[];
}

export const BIN_WEIGHT: ArrayRule = ['a weight is', [Uint8Array, Uint32Array, Float64Array], 0, Number.MAX_VALUE];

/** Checks that stored bins descend, and returns their weight. With `hasTies`, a score may come more than once. */
export function weighBins(pages: Iterable<Page>, { weighted }: ScoredSpec, hasTies: boolean): number {
  // No score is above NaN or equal to it, so any may come first.
  let [above, total] = [NaN, 0];
  for (const { scores, negatives, positives } of pages) {
    for (let bin = 0; bin < scores.length; above = scores[bin++]) {
      expectThat(!(scores[bin] > above) && (hasTies || scores[bin] !== above), 'the order of its scores is');
      const areWhole = Number.isSafeInteger(negatives[bin]) && Number.isSafeInteger(positives[bin]);
      expectThat(negatives[bin] + positives[bin] > 0 && (areWhole || weighted), 'a weight is');
      total += negatives[bin] + positives[bin];
    }
  }
  return total;
}

/** Checks the stored weight of each part against the rows of its slice. */
export function checkPartWeights(weigh: (part: number) => number, spec: ScoredSpec, rows: Float64Array): void {
  for (let part = 0; part < rows.length * spec.classes; part++)
    expectThat(isWeightOfRows(weigh(part), rows[Math.floor(part / spec.classes)], spec), "a histogram's total is");
}

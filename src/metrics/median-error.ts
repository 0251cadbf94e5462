// The weighted median of |ŷ − y|. Where exactly half the weight lies on each side, it is the mean of the two nearest.
// As in Floyd and Rivest's selection (1975), a sample brackets it, so that only the errors in the bracket are sorted.

import type { FloatArray } from '../arrays.js';
import { rowsWhere } from '../columns/vector.js';
import { gather } from '../kernel/keys/arrays.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { addTo, sumAt } from '../kernel/sums/compensated.js';
import { errorsWithin } from '../kernel/sums/errors.js';
import { WINDOW_ROWS } from '../kernel/sums/windows.js';
import { concatenated } from '../state/chunks.js';
import { sweepScores } from '../sweep/scores.js';
import { getFinding, type Query } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import type { RowColumns, WholeRows } from './metric.js';
import type { Outcome } from './outcome.js';

const SAMPLE_ROWS = 2 ** 14;
/** The share of the sample on each side of its median that a bracket takes. The first is five standard errors. */
const REACHES = [0.02, 0.2];
/** Errors outside the bracket are moved to these. No error is below 0, and one that is infinite is in no bracket. */
const [BELOW, ABOVE] = [-1, Infinity];
const MIDDLES: Query<'upperMiddle' | 'lowerMiddle'>[] = [{ reader: 'upperMiddle' }, { reader: 'lowerMiddle' }];

type Bracket = [lowest: number, highest: number];

/** From the narrowest to the one that holds every error. */
function listBrackets(rows: WholeRows): Bracket[] {
  // Half-samples pool the scores by the weight above them, which a bracket would make depend on the rows' order.
  if (rows.count < 4 * SAMPLE_ROWS || rows.resampling) return [[0, Infinity]];
  const [sample, keptWeights]: number[][] = [[], []];
  const stride = rows.count / SAMPLE_ROWS;
  let first = 0;
  // The golden ratio moves each pick within its stride, so that no period in the rows can bias the sample.
  const next = (): number => Math.floor((sample.length + ((sample.length * 0.6180339887498949) % 1)) * stride) - first;
  for (const { scores, targets, weights } of rows.pieces()) {
    for (let row = next(); row < scores.length; row = next()) {
      sample.push(Math.abs(scores[row] - targets[row]));
      if (weights) keptWeights.push(weights[row]);
    }
    first += scores.length;
  }
  const sorted = Float64Array.from(sample).sort();
  const total = keptWeights.reduce((sum, weight) => sum + weight, 0);
  const weightBelow = (error: number): number => {
    let sum = 0;
    for (let at = 0; at < sample.length; at++) sum += Number(sample[at] < error) * keptWeights[at];
    return sum;
  };
  let centre = total > 0 ? 0 : SAMPLE_ROWS / 2;
  for (let step = SAMPLE_ROWS / 2; total > 0 && step >= 16; step /= 2)
    if (weightBelow(sorted[centre + step]) <= total / 2) centre += step;
  const at = (reach: number): number | undefined => sorted[centre + Math.round(reach * SAMPLE_ROWS)];
  return [...REACHES.map((reach): Bracket => [at(-reach) ?? 0, at(reach) ?? Infinity]), [0, Infinity]];
}

/** The errors of some rows, as negative rows for the sort. */
function takeErrors({ scores, targets, weights, folds }: RowColumns, rows: Uint32Array): ScoreRows {
  const errors = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) errors[at] = Math.abs(scores[rows[at]] - targets[rows[at]]);
  return {
    scores: errors,
    positives: new Uint8Array(rows.length),
    weights: weights ? gather(weights, rows) : new Float32Array(rows.length).fill(1),
    folds: folds && gather(folds, rows),
  };
}

/** A piece's errors in the bracket. The weights below and above it are added to the two sums in `outside`. */
function narrowed(piece: RowColumns, bracket: Bracket, outside: Float64Array): ScoreRows {
  const { scores, targets, weights } = piece;
  const kept: Uint32Array[] = [];
  for (let from = 0; from < scores.length; from += WINDOW_ROWS) {
    const part = (column: FloatArray): FloatArray => column.subarray(from, from + WINDOW_ROWS);
    const { inside, below, above } = errorsWithin([part(scores), part(targets), weights && part(weights)], bracket);
    for (let at = 0; at < inside.length; at++) inside[at] += from;
    kept.push(inside.slice());
    addTo(outside, 0, below);
    addTo(outside, 2, above);
  }
  return takeErrors(piece, concatenated(kept) as Uint32Array);
}

/** A row for each sum in `outside` that has weight. */
function standIns(outside: Float64Array): ScoreRows {
  const sums = rowsWhere(outside.length / 2, (sum) => sumAt(outside, 2 * sum) > 0);
  return {
    scores: Float64Array.from(sums, (sum) => (sum === 0 ? BELOW : ABOVE)),
    positives: new Uint8Array(sums.length),
    weights: Float64Array.from(sums, (sum) => sumAt(outside, 2 * sum)),
  };
}

export function* medianError(rows: WholeRows): Work<Outcome> {
  const { folds, sampleSize } = rows.resampling ?? {};
  let middles: number[][] = [];
  for (const bracket of listBrackets(rows)) {
    const found: ScoreRows[] = [];
    const outside = new Float64Array(4);
    for (const piece of rows.pieces()) {
      found.push(narrowed(piece, bracket, outside));
      yield 0;
    }
    const chunks = [...found, standIns(outside)].filter(({ scores }) => scores.length > 0);
    const questions = { queries: MIDDLES, options: {}, weighted: true, folds, rows: sampleSize };
    const sweep = yield* sweepScores({ chunks, runs: [] }, questions);
    const sweeps = sweep.halves ? [sweep, sweep.halves.pooled, ...sweep.halves.sweeps] : [sweep];
    middles = sweeps.map((swept) => MIDDLES.map((query) => getFinding(swept, query)?.threshold as number));
    if (!middles.flat().some((error) => error === BELOW || error === ABOVE)) break;
  }
  const [value, pooled, ...halves] = middles.map(([upper, lower]) => upper / 2 + lower / 2);
  return folds ? { value, replicates: halves.map((half) => value + (half - pooled)), inHalves: true } : { value };
}

// The regression metrics that sort whole rows. They stand apart, so that the sums of errors bundle without a sort.
import type { FloatArray } from '../arrays.js';
import { WINDOW_ROWS } from '../kernel/kernel.js';
import { concordance, concordanceWithout } from '../kernel/order/concordance.js';
import { gather } from '../kernel/passes.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import { addTo, sumAt } from '../kernel/sums/compensated.js';
import { errorsWithin } from '../kernel/sums/errors.js';
import { concatenated } from '../state/chunks.js';
import { sweepScores } from '../sweep/scores.js';
import { getFinding, type Query } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { FROM_ZERO, type RowColumns, type RowsMetric, UNIT_RANGE, type WholeRows } from './metric.js';
import type { Outcome } from './outcome.js';
import { CONSTANT_TARGET, checkFinite } from './regression.js';

const SAMPLE_ROWS = 2 ** 14;
/** The percent of the sample on each side of its median that a bracket takes. The first is five standard errors. */
const REACHES = [2, 20];
const PERCENTILES = { reader: 'quantileBands', parameter: 100 } as const;
/** Errors outside the bracket are moved to these. No error is below 0, and one that is infinite is in no bracket. */
const [BELOW, ABOVE] = [-1, Infinity];
const MIDDLES: Query<'upperMiddle' | 'lowerMiddle'>[] = [{ reader: 'upperMiddle' }, { reader: 'lowerMiddle' }];

type Bracket = [lowest: number, highest: number];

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

/** From the narrowest to the one that holds every error. */
function* listBrackets(rows: WholeRows): Work<Bracket[]> {
  // Half-samples pool the scores by the weight above them, which a bracket would make depend on the rows' order.
  if (rows.count < 4 * SAMPLE_ROWS || rows.resampling) return [[0, Infinity]];
  // The golden ratio moves each pick within its stride, so that no period in the rows can bias the sample.
  const pick = (at: number): number => Math.floor((at + ((at * 0.6180339887498949) % 1)) * (rows.count / SAMPLE_ROWS));
  const sample: ScoreRows[] = [];
  let [first, picked] = [0, 0];
  for (const piece of rows.pieces()) {
    const own: number[] = [];
    while (pick(picked) < first + piece.scores.length) own.push(pick(picked++) - first);
    if (own.length > 0) sample.push(takeErrors(piece, Uint32Array.from(own)));
    first += piece.scores.length;
  }
  const swept = yield* sweepScores(
    { chunks: sample, runs: [] },
    { queries: [PERCENTILES], options: {}, weighted: true },
  );
  const { bands } = getFinding(swept, PERCENTILES);
  const narrow = REACHES.map(
    (reach): Bracket => [
      bands.find(({ index }) => index <= 50 - reach)?.lowest ?? 0,
      bands.findLast(({ index }) => index >= 50 + reach)?.lowest ?? Infinity,
    ],
  );
  return [...narrow, [0, Infinity]];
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

/** One row that stands for all the errors on one side of the bracket. */
function standIn(error: number, weight: number): ScoreRows[] {
  const row = { scores: Float64Array.of(error), positives: new Uint8Array(1), weights: Float64Array.of(weight) };
  return weight > 0 ? [row] : [];
}

/**
 * The weighted median of |ŷ − y|. Where exactly half the weight lies on each side, it is the mean of the two nearest.
 * As in Floyd and Rivest's selection (1975), a sample brackets it, so that only the errors in the bracket are sorted.
 */
function* median(rows: WholeRows): Work<Outcome> {
  const { folds, sampleSize } = rows.resampling ?? {};
  let middles: number[][] = [];
  for (const bracket of yield* listBrackets(rows)) {
    const found: ScoreRows[] = [];
    const outside = new Float64Array(4);
    for (const piece of rows.pieces()) {
      found.push(narrowed(piece, bracket, outside));
      yield 0;
    }
    found.push(...standIn(BELOW, sumAt(outside, 0)), ...standIn(ABOVE, sumAt(outside, 2)));
    const chunks = found.filter(({ scores }) => scores.length > 0);
    const questions = { queries: MIDDLES, options: {}, weighted: true, folds, rows: sampleSize };
    const sweep = yield* sweepScores({ chunks, runs: [] }, questions);
    const sweeps = sweep.halves ? [sweep, sweep.halves.pooled, ...sweep.halves.sweeps] : [sweep];
    middles = sweeps.map((swept) => MIDDLES.map((query) => getFinding(swept, query)?.threshold as number));
    if (!middles.flat().some((error) => error === BELOW || error === ABOVE)) break;
  }
  const [value, pooled, ...halves] = middles.map(([upper, lower]) => upper / 2 + lower / 2);
  return folds ? { value, replicates: halves.map((half) => value + (half - pooled)), inHalves: true } : { value };
}

function* finishConcordance({ all, resampling }: WholeRows): Work<Outcome> {
  const { targets, scores, weights, folds } = all();
  const { value, without } = resampling
    ? yield* concordanceWithout(targets, scores, weights, folds as Uint16Array, resampling.folds)
    : { value: yield* concordance(targets, scores, weights), without: undefined };
  return Number.isNaN(value) ? CONSTANT_TARGET : { value, replicates: without };
}

const OF_ROWS = { family: 'rows', tasks: ['regression'], weighted: true, sketch: false } as const;

export const regressionRowMetrics = {
  medianAbsoluteError: { ...OF_ROWS, direction: 'lower', range: FROM_ZERO, checkScores: checkFinite, finish: median },
  concordance: { ...OF_ROWS, direction: 'higher', range: UNIT_RANGE, finish: finishConcordance },
} satisfies Record<string, RowsMetric>;

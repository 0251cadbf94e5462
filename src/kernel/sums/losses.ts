import type { FloatArray } from '../../arrays.js';
import type { ScoreRows } from '../sort/layout.js';
import { emptyRange, RAW, type Range, RESULT, SCORES, SPARE, TARGETS, TERMS, WINDOW_ROWS, windows } from './windows.js';

/** Takes a window's part of a named sum. */
export type AddSum = (name: string, value: number) => void;

/** How scores become probabilities. */
export interface Scale {
  logits?: boolean;
  trainSampleRate?: number;
}

export interface LossRequest extends Scale {
  sums: readonly string[];
  threshold?: number;
}

function convertScores(count: number, { logits, trainSampleRate }: Scale): void {
  const { wasm } = windows();
  if (logits) wasm.sigmoid(SCORES, count);
  if (trainSampleRate !== undefined) wasm.correct(SCORES, count, trainSampleRate);
}

/** The probabilities of at most a window's scores, valid until the next kernel runs. */
export function probabilitiesOf(scores: Float64Array, scale: Scale): Float64Array {
  windows().load(SCORES, scores);
  convertScores(scores.length, scale);
  return windows().f64.subarray(SCORES / 8, SCORES / 8 + scores.length);
}

/** Rows without weights share a logarithm, which costs ten times what a product does. */
const FOLDED_ROWS = 16;

/**
 * Leaves the log losses in TERMS and, unless they are logits and not needed, the probabilities in SCORES.
 * Returns the number of terms: one for each row, unless only their total is wanted.
 */
function findLogLosses(count: number, scale: Scale, keepProbabilities: boolean, totalOnly = false): number {
  const { wasm } = windows();
  if (scale.logits) wasm.logitLosses(SCORES, TARGETS, TERMS, count, Math.log(scale.trainSampleRate ?? 1));
  if (keepProbabilities || !scale.logits) convertScores(count, scale);
  if (scale.logits) return count;
  const fold = totalOnly && count % (2 * FOLDED_ROWS) === 0 ? FOLDED_ROWS : 1;
  wasm.logLosses(SCORES, TARGETS, TERMS, count, fold);
  return count / fold;
}

/** What `decide` leaves, in order. */
const CELLS = ['tn', 'fp', 'fn', 'tp'];

/** The sums over binary rows. Returns the scores' range. */
export function sumLosses({ scores, positives, weights }: ScoreRows, request: LossRequest, add: AddSum): Range {
  const kernels = windows();
  const { wasm } = kernels;
  const [logLoss, masses, probability, brier] = ['logLoss', 'positive', 'probability', 'brier'].map((name) =>
    request.sums.includes(name),
  );
  const { threshold } = request;
  const cutoff = threshold !== undefined && scores.BYTES_PER_ELEMENT === 4 ? Math.fround(threshold) : threshold;
  const range = emptyRange();
  for (let from = 0; from < scores.length; from += WINDOW_ROWS) {
    const to = Math.min(scores.length, from + WINDOW_ROWS);
    const count = to - from;
    const { lowest, highest } = loadScores(scores.subarray(from, to), range);
    kernels.u8.set(positives.subarray(from, to), RAW);
    wasm.widenLabels(RAW, TARGETS, count);
    const factors = kernels.loadWeights(weights, from, to);
    if (logLoss) {
      const terms = findLogLosses(count, request, probability || brier || cutoff !== undefined, !weights);
      add('logLoss', wasm.total(TERMS, factors, terms));
      const mayClip = request.trainSampleRate !== undefined || lowest < Number.EPSILON || highest > 1 - Number.EPSILON;
      if (!request.logits && mayClip) add('clipped', wasm.countClipped(SCORES, count));
    } else {
      convertScores(count, request);
    }
    if (probability) add('probability', wasm.total(SCORES, factors, count));
    if (brier) {
      wasm.errorTotals64(SCORES, TARGETS, factors, count, RESULT);
      add('brier', kernels.result(1));
    }
    if (cutoff !== undefined || masses) {
      wasm.decide(SCORES, TARGETS, factors, count, cutoff ?? 0, RESULT);
      add('negative', kernels.result(0) + kernels.result(1));
      add('positive', kernels.result(2) + kernels.result(3));
      if (cutoff !== undefined) for (let cell = 0; cell < CELLS.length; cell++) add(CELLS[cell], kernels.result(cell));
    }
  }
  return range;
}

/** Returns the window's own range, and extends the column's. */
function loadScores(scores: FloatArray, range: Range): Range {
  const kernels = windows();
  kernels.load(SCORES, scores, range);
  return { lowest: kernels.result(0), highest: kernels.result(1) };
}

/** Rows whose truth is a probability, or a distribution over `classes`. */
export interface SoftRows {
  scores: FloatArray;
  weights?: FloatArray;
  /** A row-major matrix like the scores, or each row's true class. */
  targets: FloatArray | Uint32Array;
  classes?: number;
}

/** Log loss as Σ target × loss over a row's cells, or over the two sides of a single probability. Returns the scores' range. */
export function sumCrossEntropy({ scores, weights, targets, classes }: SoftRows, scale: Scale, add: AddSum): Range {
  const kernels = windows();
  const { wasm, f64 } = kernels;
  const width = classes ?? 1;
  const rows = scores.length / width;
  const step = Math.ceil(WINDOW_ROWS / width);
  const range = emptyRange();
  for (let from = 0; from < rows; from += step) {
    const to = Math.min(rows, from + step);
    const cells = (to - from) * width;
    for (const side of classes === undefined ? [1, 0] : [1]) {
      kernels.load(SCORES, scores.subarray(from * width, to * width), range);
      f64.fill(side, TARGETS / 8, TARGETS / 8 + cells);
      if (classes !== undefined && scale.logits) wasm.softmaxLosses(SCORES, TERMS, to - from, classes);
      else findLogLosses(cells, scale, false);
      let clipped = 0;
      for (let row = from, cell = 0; row < to; row++) {
        let clippedCells = 0;
        for (let column = 0; column < width; column++, cell++) {
          const target =
            targets instanceof Uint32Array ? Number(targets[row] === column) : targets[row * width + column];
          const share = side === 1 ? target : 1 - target;
          f64[SPARE / 8 + cell] = share * (weights?.[row] ?? 1);
          const p = f64[SCORES / 8 + cell];
          if ((share > 0 || classes === undefined) && (p < Number.EPSILON || p > 1 - Number.EPSILON)) clippedCells++;
        }
        if (clippedCells > 0) clipped++;
      }
      add('logLoss', wasm.total(TERMS, SPARE, cells));
      if (side === 1 && !scale.logits) add('clipped', clipped);
    }
  }
  return range;
}

import type { FloatArray } from '../columns/types.js';
import type { ScoreRows } from './layout.js';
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

/** Leaves each row's log loss in TERMS and, unless they are logits and not needed, the probabilities in SCORES. */
function findLogLosses(count: number, scale: Scale, keepProbabilities: boolean): void {
  const { wasm } = windows();
  if (scale.logits) wasm.logitLosses(SCORES, TARGETS, TERMS, count, Math.log(scale.trainSampleRate ?? 1));
  if (keepProbabilities || !scale.logits) convertScores(count, scale);
  if (!scale.logits) wasm.logLosses(SCORES, TARGETS, TERMS, count);
}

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
      findLogLosses(count, request, probability || brier || cutoff !== undefined);
      add('logLoss', wasm.total(TERMS, factors, count));
      const mayClip = request.trainSampleRate !== undefined || lowest < Number.EPSILON || highest > 1 - Number.EPSILON;
      if (!request.logits && mayClip) add('clipped', wasm.countClipped(SCORES, count));
    } else {
      convertScores(count, request);
    }
    if (probability) add('probability', wasm.total(SCORES, factors, count));
    if (brier) {
      wasm.squaredErrors(SCORES, TARGETS, TERMS, count);
      add('brier', wasm.total(TERMS, factors, count));
    }
    if (cutoff !== undefined || masses) {
      wasm.decide(SCORES, TARGETS, factors, count, cutoff ?? 0, RESULT);
      const [tn, fp, fn, tp] = [kernels.result(0), kernels.result(1), kernels.result(2), kernels.result(3)];
      add('negative', tn + fp);
      add('positive', fn + tp);
      if (cutoff !== undefined) for (const [name, mass] of Object.entries({ tn, fp, fn, tp })) add(name, mass);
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

// Each row's log loss, for hard and soft labels, with one probability a row or one for each class.
import type { RowWindow, Values } from './row-window.js';
import { RAW, SCORES, SPARE, TARGETS, TERMS } from './windows.js';

/** Rows without weights share a logarithm, which costs ten times what a product does. */
const FOLDED_ROWS = 16;
const CLIP = Number.EPSILON;

/** The losses of `count` values against labels of 0 or 1. */
function lossesOf(window: RowWindow, labels: Values, out: Values, count: number): void {
  const { logits, trainSampleRate = 1 } = window.rows;
  const { wasm } = window.kernels;
  if (logits) wasm.logitLosses(window.scores(), labels, out, count, Math.log(trainSampleRate));
  else wasm.logLosses(window.probabilities(), labels, out, count, 1);
}

/** A share of 0 removes its loss, even an infinite one. */
function part(share: number, loss: number): number {
  return share > 0 ? share * loss : 0;
}

/** y × the loss of a positive row + (1 − y) × that of a negative one. */
function softLosses(window: RowWindow): void {
  const labels = window.view(window.labels());
  // Copying the scores in may use RAW, so it comes first.
  window.probabilities();
  lossesOf(window, window.constant(1, RAW), TERMS, window.count);
  lossesOf(window, window.constant(0, RAW), SPARE, window.count);
  const [ifPositive, ifNegative] = [window.view(TERMS), window.view(SPARE)];
  for (let row = 0; row < labels.length; row++)
    ifPositive[row] = part(labels[row], ifPositive[row]) + part(1 - labels[row], ifNegative[row]);
}

/** Each row's value in the column of its true class. */
function ofTrueClass(window: RowWindow, matrix: Values, out: Values): Values {
  const { width, truth } = window.rows as { width: number; truth: Uint32Array };
  const [values, chosen] = [window.view(matrix, window.count * width), window.view(out)];
  for (let row = 0; row < chosen.length; row++) chosen[row] = values[row * width + truth[window.from + row]];
  return out;
}

/** Σ target × value over each row of a matrix in SPARE. */
function weighByTargets(window: RowWindow): void {
  const { width } = window.rows;
  const length = window.count * width;
  const [targets, values, sums] = [window.view(TARGETS, length), window.view(SPARE, length), window.view(TERMS)];
  for (let row = 0, at = 0; row < sums.length; row++) {
    let sum = 0;
    for (const end = at + width; at < end; at++) sum += part(targets[at], values[at]);
    sums[row] = sum;
  }
}

function classLosses(window: RowWindow): void {
  const { width, logits, targets } = window.rows;
  const { wasm } = window.kernels;
  const length = window.count * width;
  window.scores();
  if (targets) window.labels();
  if (logits) {
    wasm.softmaxLosses(SCORES, SPARE, window.count, width);
  } else if (targets) {
    window.view(RAW, length).fill(1);
    lossesOf(window, RAW, SPARE, length);
  } else {
    wasm.logLosses(ofTrueClass(window, SCORES, SPARE), window.constant(1, RAW), TERMS, window.count, 1);
    return;
  }
  if (targets) weighByTargets(window);
  else ofTrueClass(window, SPARE, TERMS);
}

export function logLosses(window: RowWindow): Values {
  if (window.rows.width > 1) classLosses(window);
  else if (window.rows.targets) softLosses(window);
  else lossesOf(window, window.labels(), TERMS, window.count);
  return TERMS;
}

/** The window's total, where it can be had with fewer logarithms than rows. */
export function logLossTotal(window: RowWindow): number | undefined {
  const { width, targets, weights, logits } = window.rows;
  if (width > 1 || targets || weights || logits || window.count % (2 * FOLDED_ROWS) !== 0) return undefined;
  window.kernels.wasm.logLosses(window.probabilities(), window.labels(), TERMS, window.count, FOLDED_ROWS);
  return window.total(TERMS, 0, window.count / FOLDED_ROWS);
}

/** 1 for each row in which a probability that counts was clipped. Undefined where there is none. */
export function clippedRows(window: RowWindow): Values | undefined {
  const { width, logits, trainSampleRate, targets } = window.rows;
  const probabilities = logits ? undefined : window.probabilities();
  const { lowest = 0, highest = 1 } = window.scoreRange ?? {};
  if (!probabilities || (trainSampleRate === undefined && lowest >= CLIP && highest <= 1 - CLIP)) return undefined;
  if (width === 1 || !targets) {
    const counting = width === 1 ? probabilities : ofTrueClass(window, probabilities, TERMS);
    return window.complement(window.within(counting, CLIP, 1 - CLIP));
  }
  const { wasm } = window.kernels;
  window.labels();
  wasm.within(probabilities, CLIP, 1 - CLIP, SPARE, window.count * width);
  wasm.complement(SPARE, SPARE, window.count * width);
  weighByTargets(window);
  return window.within(TERMS, Number.MIN_VALUE, Infinity);
}

/** Probabilities that were rounded to two digits are this close to adding up. */
const SUM_TOLERANCE = 0.03;

/** 1 for each row whose class probabilities do not add up to 1. */
export function unnormalizedRows(window: RowWindow): Values | undefined {
  const { width, logits } = window.rows;
  if (width === 1 || logits) return undefined;
  const [values, sums] = [window.view(window.scores(), window.count * width), window.view(TERMS)];
  for (let row = 0, at = 0; row < sums.length; row++) {
    let sum = 0;
    for (const end = at + width; at < end; at++) sum += values[at];
    sums[row] = sum;
  }
  return window.complement(window.within(TERMS, 1 - SUM_TOLERANCE, 1 + SUM_TOLERANCE));
}

// Each row's log loss, for hard and soft labels, with one probability a row or one for each class.
import { rowSums, trueClassValues } from './classes.js';
import { OUT, type RowWindow, SPARE, type Values } from './row-window.js';

/** Rows without weights share a logarithm, which costs ten times what a product does. */
const FOLDED_ROWS = 16;
const CLIP = Number.EPSILON;

/** The losses of the window's scores against labels of 0 or 1. */
function binaryLosses(window: RowWindow, labels: Values): Values {
  const { logits, trainSampleRate = 1, width } = window.rows;
  const length = window.count * width;
  if (logits)
    return window.step((wasm, out) =>
      wasm.logitLosses(window.scores(), labels, out, length, Math.log(trainSampleRate)),
    );
  return window.step((wasm, out) => wasm.logLosses(window.probabilities(), labels, out, SPARE, length, 1));
}

/** y × the loss of a positive row + (1 − y) × that of a negative one. */
function softLosses(window: RowWindow): Values {
  const labels = window.labels();
  const ifPositive = rowSums(window, binaryLosses(window, window.constant(1)), labels);
  const ifNegative = rowSums(window, binaryLosses(window, window.constant(0)), window.complement(labels));
  return window.step((wasm, out) => wasm.sum(ifPositive, ifNegative, out, window.count));
}

function classLosses(window: RowWindow): Values {
  const { count } = window;
  const { width, logits, targets } = window.rows;
  if (!logits && !targets) {
    const likelihoods = trueClassValues(window, window.scores());
    return window.step((wasm, out) => wasm.logLosses(likelihoods, window.constant(1), out, SPARE, count, 1));
  }
  const losses = logits
    ? window.step((wasm, out) => wasm.softmaxLosses(window.scores(), out, count, width))
    : binaryLosses(window, window.constant(1, count * width));
  return targets ? rowSums(window, losses, window.labels()) : trueClassValues(window, losses);
}

export function logLosses(window: RowWindow): Values {
  if (window.rows.width > 1) return classLosses(window);
  return window.rows.targets ? softLosses(window) : binaryLosses(window, window.labels());
}

/** The window's total, where it can be had with fewer logarithms than rows. */
export function logLossTotal(window: RowWindow): number | undefined {
  const { width, targets, weights, logits } = window.rows;
  if (width > 1 || targets || weights || logits) return undefined;
  const { wasm } = window.kernel;
  const [probabilities, labels] = [window.probabilities(), window.labels()];
  const sumLosses = (from: number, count: number, together: number): number => {
    if (count === 0) return 0;
    wasm.logLosses(probabilities + 8 * from, labels + 8 * from, OUT, SPARE, count, together);
    return window.total(OUT, 0, count / together);
  };
  const rest = window.count % (2 * FOLDED_ROWS);
  return sumLosses(0, window.count - rest, FOLDED_ROWS) + sumLosses(window.count - rest, rest, 1);
}

/** 1 for each row in which a probability that counts was clipped. Undefined where there is none. */
export function clippedRows(window: RowWindow): Values | undefined {
  const { width, logits, trainSampleRate, targets } = window.rows;
  const probabilities = logits ? undefined : window.probabilities();
  const { lowest = 0, highest = 1 } = window.scoreRange ?? {};
  if (!probabilities || (trainSampleRate === undefined && lowest >= CLIP && highest <= 1 - CLIP)) return undefined;
  if (width === 1 || !targets) {
    const counting = width === 1 ? probabilities : trueClassValues(window, probabilities);
    return window.complement(window.within(counting, CLIP, 1 - CLIP));
  }
  const length = window.count * width;
  const clipped = window.complement(window.within(probabilities, CLIP, 1 - CLIP, length), length);
  return window.within(rowSums(window, clipped, window.labels()), Number.MIN_VALUE, Infinity);
}

/** How close to 1 so many probabilities add up, once each has been rounded to two digits. */
const sumTolerance = (classes: number): number => Math.min(0.2, Math.max(0.03, 0.005 * classes));

/** 1 for each row whose class probabilities do not add up to 1. */
export function unnormalizedRows(window: RowWindow): Values | undefined {
  const { width, logits } = window.rows;
  if (width === 1 || logits) return undefined;
  const sums = rowSums(window, window.scores(), 0);
  return window.complement(window.within(sums, 1 - sumTolerance(width), 1 + sumTolerance(width)));
}

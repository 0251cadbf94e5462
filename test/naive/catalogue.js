// Brute force for the metrics and tables that scikit-learn lacks. `weights` is always given.
import { range, sum } from './arithmetic.js';

export function decisionsAt(labels, scores, weights, threshold) {
  const weightOf = (label, flagged) =>
    sum(weights, (weight, row) => (labels[row] === label && scores[row] >= threshold === flagged ? weight : 0));
  const [tp, fp, fn, tn] = [weightOf(1, true), weightOf(0, true), weightOf(1, false), weightOf(0, false)];
  return { threshold, tp, fp, fn, tn, precision: tp / (tp + fp) || 0, recall: tp / (tp + fn), fpr: fp / (fp + tn) };
}

/** The highest threshold with the best value. `valueAt` gives NaN where a threshold is not allowed. */
function bestOf(labels, scores, weights, sign, valueAt) {
  const points = [Infinity, ...new Set(scores)]
    .sort((a, b) => b - a)
    .map((threshold) => ({ value: valueAt(decisionsAt(labels, scores, weights, threshold)), threshold }))
    .filter(({ value }) => !Number.isNaN(value));
  return points.reduce((best, point) => (sign * (point.value - best.value) > 1e-13 ? point : best));
}

const reaches = (point, recall) => point.recall >= recall - 1e-13;

export const precisionAtRecall = (labels, scores, { weights, recall }) =>
  bestOf(labels, scores, weights, 1, (point) => (reaches(point, recall) ? point.precision : NaN));

export const fprAtRecall = (labels, scores, { weights, recall }) =>
  bestOf(labels, scores, weights, -1, (point) => (reaches(point, recall) ? point.fpr : NaN));

export const minimumCost = (labels, scores, { weights, falsePositiveCost = 1, falseNegativeCost = 1 }) =>
  bestOf(labels, scores, weights, -1, ({ fp, fn }) => (falsePositiveCost * fp + falseNegativeCost * fn) / sum(weights));

export const thresholdTable = (labels, scores, { weights, thresholds }) =>
  thresholds.map((threshold) => decisionsAt(labels, scores, weights, threshold));

export function gainsTable(labels, scores, { weights, bins }) {
  const weightWhere = (holds) => sum(weights, (weight, row) => (holds(row) ? weight : 0));
  const places = Array.from(scores, (own) => [
    weightWhere((row) => scores[row] > own),
    weightWhere((row) => scores[row] === own),
  ]);
  return range(bins).map((bin) => {
    const share = (bin + 1) / bins;
    const taken = ([above, tied]) => Math.max(0, Math.min(1, (share * sum(weights) - above) / tied));
    const gain =
      sum(places, (place, row) => labels[row] * weights[row] * taken(place)) / weightWhere((row) => labels[row]);
    return { share, gain, lift: gain / share };
  });
}

export function concordance(targets, predictions, { weights }) {
  const overPairs = (term) =>
    sum(targets, (target, a) =>
      sum(targets, (other, b) => (target > other ? weights[a] * weights[b] * term(predictions[a], predictions[b]) : 0)),
    );
  return overPairs((high, low) => (Math.sign(high - low) + 1) / 2) / overPairs(() => 1);
}

export function oneAgainstOne(labels, scores, { weights, classes, average }) {
  const rowsOf = (...own) => range(labels.length).filter((row) => own.includes(labels[row]));
  const pairs = range(classes).flatMap((a) => range(classes).flatMap((b) => (a === b ? [] : [[a, b]])));
  const weightOf = (pair) => (average === 'weighted' ? sum(rowsOf(...pair), (row) => weights[row]) : 1);
  const aucOf = ([a, b]) => {
    const column = (valueAt) => rowsOf(a, b).map(valueAt);
    const own = { weights: column((row) => weights[row]) };
    return concordance(
      column((row) => +(labels[row] === a)),
      column((row) => scores[row * classes + a]),
      own,
    );
  };
  return sum(pairs, (pair) => weightOf(pair) * aucOf(pair)) / sum(pairs, weightOf);
}

export const wape = (targets, predictions, { weights }) =>
  (100 * sum(weights, (weight, row) => weight * Math.abs(predictions[row] - targets[row]))) /
  sum(weights, (weight, row) => weight * Math.abs(targets[row]));

export const totalWeight = (_labels, _scores, { weights }) => sum(weights);
export const positives = (labels, _scores, { weights }) => sum(weights, (weight, row) => weight * labels[row]);
export const meanLabel = (labels, scores, options) => positives(labels, scores, options) / sum(options.weights);
export const meanScore = (labels, scores, options) => meanLabel(scores, labels, options);
export const pcoc = (labels, scores, options) =>
  meanScore(labels, scores, options) / meanLabel(labels, scores, options);

/** For whole weights. */
export function medianAbsoluteError(targets, predictions, { weights }) {
  const errors = Float64Array.from(
    range(targets.length).flatMap((row) => Array(weights[row]).fill(Math.abs(predictions[row] - targets[row]))),
  ).sort();
  return (errors[(errors.length - 1) >> 1] + errors[errors.length >> 1]) / 2;
}

export function selectionRate(_labels, scores, { weights, threshold }) {
  return sum(weights, (weight, row) => (scores[row] >= threshold ? weight : 0)) / sum(weights, (weight) => weight);
}

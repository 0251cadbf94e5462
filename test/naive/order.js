import { accumulator, filled, sum } from './arithmetic.js';

/** What one pair adds to the AUC. */
export const pairCredit = (positive, negative) => (positive > negative ? 1 : positive === negative ? 0.5 : 0);

/** The AUC as it is defined: every positive against every negative. */
export function aucByPairs(labels, scores, { weights } = {}) {
  const mass = (label, row) => (labels[row] === label ? (weights?.[row] ?? 1) : 0);
  const wins = (score) => sum(scores, (other, row) => mass(0, row) * pairCredit(score, other));
  const total = (label) => sum(scores, (_, row) => mass(label, row));
  return sum(scores, (score, row) => mass(1, row) && mass(1, row) * wins(score)) / (total(1) * total(0));
}

function positionIn(descending, score) {
  let [low, high] = [0, descending.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (descending[middle] > score) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Per distinct score, descending: each class's weight at it (pos, neg), and at or above it (tp, fp). */
export function tally(labels, scores, weights) {
  const sorted = (weights ? scores.filter((_, row) => weights[row] > 0) : scores).slice();
  const descending = new Float64Array(sorted).sort().reverse();
  const thresholds = descending.filter((score, at) => score !== descending[at - 1]);
  const [pos, neg] = [new Float64Array(thresholds.length), new Float64Array(thresholds.length)];
  for (let row = 0; row < labels.length; row++) {
    (labels[row] === 1 ? pos : neg)[positionIn(thresholds, scores[row])] += weights ? weights[row] : 1;
  }
  const [tp, fp] = [pos, neg].map((masses) => masses.map(accumulator()));
  return { thresholds, pos, neg, tp, fp, positives: tp.at(-1), negatives: fp.at(-1) };
}

const after = (first, values) => filled(Float64Array, values.length + 1, (at) => (at ? values[at - 1] : first));

/** The area under the ROC polygon left of `maxFpr`, standardised as McClish does. At 1 it is the AUC. */
function area({ pos, neg, tp, fp, positives, negatives }, maxFpr) {
  const raw = sum(neg, (full, at) => {
    const width = Math.min(full, maxFpr * negatives - (fp[at - 1] ?? 0));
    return width > 0 ? width * ((tp[at - 1] ?? 0) + (pos[at] * width) / full / 2) : 0;
  });
  const [share, chance] = [raw / (positives * negatives), maxFpr ** 2 / 2];
  return maxFpr === 1 ? share : (1 + (share - chance) / (maxFpr - chance)) / 2;
}

/** The highest threshold with the best value. */
function best({ thresholds }, valueAt) {
  let point = { value: 0, threshold: Infinity };
  thresholds.forEach((threshold, at) => {
    if (valueAt(at) > point.value) point = { value: valueAt(at), threshold };
  });
  return point;
}

/** Every metric that depends on order, read from one tally. */
export function ordering(labels, scores, weights) {
  const steps = tally(labels, scores, weights);
  const { thresholds, pos, tp, fp, positives, negatives } = steps;
  const tpr = tp.map((mass) => mass / positives);
  const fpr = fp.map((mass) => mass / negatives);
  const precision = tp.map((mass, at) => mass / (mass + fp[at]));
  return {
    rocAuc: ({ maxFpr = 1 } = {}) => area(steps, maxFpr),
    averagePrecision: () => sum(pos, (mass, at) => mass * precision[at]) / positives,
    ks: () => tpr.reduce((widest, rate, at) => Math.max(widest, Math.abs(rate - fpr[at])), 0),
    rocCurve: () => ({ thresholds: after(Infinity, thresholds), fpr: after(0, fpr), tpr: after(0, tpr) }),
    precisionRecallCurve: () => ({ thresholds, precision, recall: tpr }),
    recallAtFpr: (limit) => best(steps, (at) => (fpr[at] <= limit.fpr ? tpr[at] : 0)),
    recallAtPrecision: (limit) => best(steps, (at) => (precision[at] >= limit.precision ? tpr[at] : 0)),
    bestFBeta: ({ beta = 1 } = {}) =>
      best(steps, (at) => ((1 + beta ** 2) * tp[at]) / (beta ** 2 * positives + tp[at] + fp[at])),
  };
}

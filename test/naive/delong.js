import { mean, sum } from './arithmetic.js';
import { pairCredit } from './order.js';

/** P(Z > x) for x ≥ 0: a power series near the centre, Laplace's continued fraction in the tail. */
function upperTail(x) {
  const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  let value = 0;
  for (let depth = 1000; depth > 0; depth--) {
    value = x < 1 ? 1 + (value * x * x) / (2 * depth + 1) : depth / (x + value);
  }
  return x < 1 ? 0.5 - density * x * value : density / (x + value);
}

function criticalValue(level) {
  let [low, high] = [0, 10];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (2 * upperTail(middle) > 1 - level) low = middle;
    else high = middle;
  }
  return low;
}

/** The mean of `credit` over all pairs of a positive and a negative row, and DeLong's variance of that mean. */
function overPairs(labels, credit) {
  const [negatives, positives] = [0, 1].map((label) => [...labels.keys()].filter((row) => labels[row] === label));
  const ofPositives = positives.map((positive) => mean(negatives, (negative) => credit(positive, negative)));
  const ofNegatives = negatives.map((negative) => mean(positives, (positive) => credit(positive, negative)));
  const value = mean(ofPositives);
  const spread = (parts) => sum(parts, (part) => (part - value) ** 2) / (parts.length - 1) / parts.length;
  return { value, variance: spread(ofPositives) + spread(ofNegatives) };
}

export function rocAucInterval(labels, scores, { level = 0.95 } = {}) {
  const { value, variance } = overPairs(labels, (high, low) => pairCredit(scores[high], scores[low]));
  const margin = criticalValue(level) * (Math.sqrt(variance) || NaN);
  return { value, variance, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
}

export function compareRocAuc(labels, baseline, candidate, { level = 0.95 } = {}) {
  const gain = (high, low) => pairCredit(candidate[high], candidate[low]) - pairCredit(baseline[high], baseline[low]);
  const { value: difference, variance } = overPairs(labels, gain);
  const z = difference / Math.sqrt(variance);
  const margin = criticalValue(level) * (Math.sqrt(variance) || NaN);
  return { difference, z, pValue: 2 * upperTail(Math.abs(z)), low: difference - margin, high: difference + margin };
}

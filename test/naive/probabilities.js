import { filled, mean, range, sigmoid, sum } from './arithmetic.js';

const clip = (probability) => Math.min(Math.max(probability, 2 ** -52), 1 - 2 ** -52);
const softplus = (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/** The probabilities and weights that the options stand for. */
export function corrected(labels, scores, { weights, logits, trainSampleRate: rate, evalSampleRate = 1 } = {}) {
  const correct = (p) => (rate === undefined ? p : p / (p + (1 - p) / rate));
  return {
    probabilities: filled(Float64Array, labels.length, (row) => correct(logits ? sigmoid(scores[row]) : scores[row])),
    weights: filled(Float64Array, labels.length, (row) => (weights?.[row] ?? 1) / (labels[row] ? 1 : evalSampleRate)),
  };
}

export function losses(labels, scores, options = {}) {
  const { probabilities, weights } = corrected(labels, scores, options);
  const shift = Math.log(options.trainSampleRate ?? 1);
  const lossOf = options.logits
    ? (label, row) => softplus((label ? -1 : 1) * (scores[row] + shift))
    : (label, row) => -(label ? Math.log(clip(probabilities[row])) : Math.log1p(-clip(probabilities[row])));
  const logLoss = mean(labels, lossOf, weights);
  const observed = mean(labels, undefined, weights);
  const base = options.baseRate ?? observed;
  return {
    logLoss,
    normalizedEntropy: logLoss / -(base * Math.log(base) + (1 - base) * Math.log1p(-base)),
    brierScore: mean(labels, (label, row) => (probabilities[row] - label) ** 2, weights),
    pcoc: mean(probabilities, undefined, weights) / observed,
  };
}

export function calibration(labels, scores, { bins = 10, binning = 'quantile', ...options } = {}) {
  const { probabilities, weights } = corrected(labels, scores, options);
  const total = sum(weights);
  const below = (score) => sum(scores, (other, row) => (other < score ? weights[row] : 0));
  const binOf = range(labels.length).map((row) =>
    binning === 'quantile'
      ? Math.floor((below(scores[row]) * bins) / total)
      : range(bins).findLast((bin) => probabilities[row] >= bin / bins),
  );
  const members = range(bins)
    .map((bin) => weights.map((weight, row) => (binOf[row] === bin ? weight : 0)))
    .filter((shares) => sum(shares) > 0);
  const predicted = members.map((shares) => mean(probabilities, undefined, shares));
  const observed = members.map((shares) => mean(labels, undefined, shares));
  const weight = members.map((shares) => sum(shares));
  return {
    calibrationCurve: { predicted, observed, weight },
    expectedCalibrationError: mean(predicted, (value, bin) => Math.abs(value - observed[bin]), weight),
  };
}

export function crossEntropy(targets, scores, { classes, logits, weights }) {
  function lossOf(row) {
    const values = scores.slice(row * classes, (row + 1) * classes);
    const top = Math.max(...values);
    const logTotal = Math.log(sum(values, (value) => Math.exp(value - top)));
    const surprise = (value) => (logits ? top - value + logTotal : -Math.log(clip(value)));
    return sum(values, (value, at) => targets[row * classes + at] && targets[row * classes + at] * surprise(value));
  }
  return mean(range(scores.length / classes), lossOf, weights);
}

export const oneHot = (labels, classes) => [...labels].flatMap((label) => range(classes).map((at) => +(at === label)));

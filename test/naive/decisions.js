import { mean, range, sum } from './arithmetic.js';

/** For numeric labels. */
export function confusionMatrix(labels, predicted, weights) {
  const weightOf = (row) => weights?.[row] ?? 1;
  const present = [...labels, ...predicted].filter((_, at) => weightOf(at % labels.length) > 0);
  const classes = [...new Set(present)].sort((a, b) => a - b);
  const cell = (truth, guess) =>
    sum(labels, (label, row) => (label === truth && predicted[row] === guess) * weightOf(row));
  return { classes: classes.map(String), counts: classes.map((truth) => classes.map((guess) => cell(truth, guess))) };
}

/** The first class with the highest score in each row. */
export function argmax(matrix, classes) {
  return range(matrix.length / classes).map((row) => {
    const scores = matrix.slice(row * classes, (row + 1) * classes);
    return scores.indexOf(Math.max(...scores));
  });
}

/** Every decision metric. Without `average`, the rates are those of class 1. */
export function decisions(labels, predicted, { weights, average, beta = 1, zeroDivision = 0 } = {}) {
  const { classes, counts } = confusionMatrix(labels, predicted, weights);
  const mass = (keep) => sum(counts, (row, truth) => sum(row, (count, guess) => (keep(truth, guess) ? count : 0)));
  const against = (own) => ({
    tp: mass((truth, guess) => truth === own && guess === own),
    fn: mass((truth, guess) => truth === own && guess !== own),
    fp: mass((truth, guess) => truth !== own && guess === own),
    tn: mass((truth, guess) => truth !== own && guess !== own),
  });
  const tables = range(classes.length).map(against);
  const pooled = Object.fromEntries(
    ['tp', 'fn', 'fp', 'tn'].map((cell) => [cell, sum(tables, (table) => table[cell])]),
  );

  function averaged(rate) {
    if (average === undefined) return rate(against(classes.indexOf('1')));
    if (average === 'micro') return rate(pooled);
    const defined = tables.filter((table) => !Number.isNaN(rate(table)));
    return mean(defined, rate, average === 'weighted' ? defined.map(({ tp, fn }) => tp + fn) : undefined);
  }
  const ratio = (part, whole) => (whole === 0 ? zeroDivision : part / whole);
  const fScore = (b) => averaged(({ tp, fn, fp }) => ratio((1 + b * b) * tp, (1 + b * b) * tp + b * b * fn + fp));

  // MCC is the correlation of the one-hot truth with the one-hot prediction.
  const covariance = sum(tables, ({ tp, fn, fp, tn }) => tp * tn - fp * fn);
  const truthSpread = sum(tables, ({ tp, fn, fp, tn }) => (tp + fn) * (fp + tn));
  const guessSpread = sum(tables, ({ tp, fn, fp, tn }) => (tp + fp) * (fn + tn));
  const seen = tables.filter(({ tp, fn }) => tp + fn > 0);
  return {
    confusionMatrix: { classes, counts },
    accuracy: pooled.tp / mass(() => true),
    balancedAccuracy: mean(seen, ({ tp, fn }) => tp / (tp + fn)),
    mcc: covariance / Math.sqrt(truthSpread * guessSpread),
    precision: averaged(({ tp, fp }) => ratio(tp, tp + fp)),
    recall: averaged(({ tp, fn }) => ratio(tp, tp + fn)),
    falsePositiveRate: averaged(({ fp, tn }) => fp / (fp + tn)),
    f1: fScore(1),
    fBeta: fScore(beta),
  };
}

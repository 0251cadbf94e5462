// What one would write in place of the kernels: one value at a time, with no checks and no care for rounding.

function mean(truth, scores, term) {
  let sum = 0;
  for (let row = 0; row < scores.length; row++) sum += term(truth[row], scores[row]);
  return sum / scores.length;
}

export const logLoss = (labels, scores) => mean(labels, scores, (y, p) => -Math.log(Math.abs(1 - y - p)));

export const logitLoss = (labels, scores) => mean(labels, scores, (y, z) => Math.log1p(Math.exp((1 - 2 * y) * z)));

export const brierScore = (labels, scores) => mean(labels, scores, (y, p) => (y - p) * (y - p));

export const accuracy = (labels, scores) => mean(labels, scores, (y, p) => 1 - (y ^ Number(p >= 0.5)));

export const mae = (targets, scores) => mean(targets, scores, (y, p) => Math.abs(y - p));

export const mape = (targets, scores) => 100 * mean(targets, scores, (y, p) => Math.abs((y - p) / y));

export const rmsle = (targets, scores) =>
  Math.sqrt(mean(targets, scores, (y, p) => (Math.log1p(y) - Math.log1p(p)) ** 2));

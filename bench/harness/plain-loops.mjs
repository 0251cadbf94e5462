// What one would write in place of ranksum/regularization: no checks, no care for overflow, no seed.

function sumMagnitudes(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += Math.abs(values[i]);
  return sum;
}

function sumSquares(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}

function multiply(values, factor, out) {
  for (let i = 0; i < values.length; i++) out[i] = values[i] * factor;
  return out;
}

export const l1Penalty = (values, { strength }) => strength * sumMagnitudes(values);

export const l2Penalty = (values, { strength }) => strength * sumSquares(values);

export function sparsity(values, { tolerance }) {
  let small = 0;
  for (let i = 0; i < values.length; i++) small += Number(Math.abs(values[i]) <= tolerance);
  return small / values.length;
}

export function laplaceLogPrior(values, { scale }) {
  return -sumMagnitudes(values) / scale - values.length * Math.log(2 * scale);
}

export function gaussianLogPrior(values, { sigma }) {
  return -sumSquares(values) / (2 * sigma * sigma) - values.length * Math.log(sigma * Math.sqrt(2 * Math.PI));
}

export function softThreshold(values, { amount, out }) {
  for (let i = 0; i < values.length; i++) out[i] = Math.sign(values[i]) * Math.max(Math.abs(values[i]) - amount, 0);
  return out;
}

export function weightDecay(values, { strength, learningRate, out }) {
  return multiply(values, 1 - 2 * learningRate * strength, out);
}

export function dropout(values, { rate, out }) {
  for (let i = 0; i < values.length; i++) out[i] = Math.random() < rate ? 0 : values[i] / (1 - rate);
  return out;
}

export function clipByNorm(values, { maxNorm, out }) {
  return multiply(values, Math.min(1, maxNorm / Math.sqrt(sumSquares(values))), out);
}

export function clipByValue(values, { limit, out }) {
  for (let i = 0; i < values.length; i++) out[i] = Math.min(Math.max(values[i], -limit), limit);
  return out;
}

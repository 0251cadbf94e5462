import { mean } from './arithmetic.js';

export function regression(targets, predictions, weights) {
  const average = (error) => mean(targets, (target, row) => error(target, predictions[row]), weights);
  const mse = average((target, prediction) => (prediction - target) ** 2);
  // Measured from the first target, so that a large common offset costs no digits.
  const centre = average((target) => target - targets[0]);
  return {
    mae: average((target, prediction) => Math.abs(prediction - target)),
    mape: 100 * average((target, prediction) => Math.abs((prediction - target) / target)),
    mse,
    rmse: Math.sqrt(mse),
    rmsle: Math.sqrt(average((target, prediction) => (Math.log1p(prediction) - Math.log1p(target)) ** 2)),
    r2: 1 - mse / average((target) => (target - targets[0] - centre) ** 2),
  };
}

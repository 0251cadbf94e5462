export { RanksumError } from '../errors.js';
export { clipByNorm, clipByValue } from './clipping.js';
export { dropout } from './dropout.js';
export { gaussianLogPrior, l1Penalty, l2Penalty, laplaceLogPrior, sparsity } from './penalties.js';
export { softThreshold, weightDecay } from './steps.js';

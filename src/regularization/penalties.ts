import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { readOptions } from './options.js';
import { scaledSum, total } from './passes.js';

/** C Σ|w|, where C is `strength`, by default 1. */
export function l1Penalty(weights: FloatArray, options?: { strength?: number }): number {
  const [strength] = readOptions(weights, options, 'strength');
  const { sum, unit } = scaledSum(weights, 'sumMagnitudes');
  return strength === 0 ? 0 : strength * sum * unit;
}

/** C Σw², where C is `strength`, by default 1. */
export function l2Penalty(weights: FloatArray, options?: { strength?: number }): number {
  const [strength] = readOptions(weights, options, 'strength');
  const { sum, unit } = scaledSum(weights, 'sumSquares');
  return strength === 0 ? 0 : strength * unit * sum * unit;
}

/** The share of weights with |w| ≤ `tolerance`, by default 0. */
export function sparsity(weights: FloatArray, options?: { tolerance?: number }): number {
  const [tolerance] = readOptions(weights, options, 'tolerance');
  if (weights.length === 0) throw new RanksumError('EMPTY_INPUT', 'Sparsity needs at least one weight');
  const above = total(weights, (kernels, window) => kernels.countAbove(...window, tolerance));
  return (weights.length - above) / weights.length;
}

/** The summed log density under Laplace(0, `scale`), by default 1: the prior that L1 stands for, with C = 1 / scale. */
export function laplaceLogPrior(weights: FloatArray, options?: { scale?: number }): number {
  const [scale] = readOptions(weights, options, 'scale');
  const { sum, unit } = scaledSum(weights, 'sumMagnitudes');
  return 0 - (sum / scale) * unit - weights.length * (Math.LN2 + Math.log(scale));
}

/** The summed log density under N(0, `sigma`²), by default 1: the prior that L2 stands for, with C = 1 / (2 sigma²). */
export function gaussianLogPrior(weights: FloatArray, options?: { sigma?: number }): number {
  const [sigma] = readOptions(weights, options, 'sigma');
  const { sum, unit } = scaledSum(weights, 'sumSquares');
  const perSigma = unit / sigma;
  return 0 - (sum / 2) * perSigma * perSigma - weights.length * (Math.log(2 * Math.PI) / 2 + Math.log(sigma));
}

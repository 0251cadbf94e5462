// WASM cannot export a generic function, so each kernel picks its width here: `wide` means f64.
import * as dropout from './dropout';
import * as steps from './steps';
import * as sums from './sums';

export function hasNaN(wide: bool, values: usize, length: usize): bool {
  return wide ? sums.hasNaN<f64>(values, length) : sums.hasNaN<f32>(values, length);
}

export function sumMagnitudes(wide: bool, values: usize, length: usize, factor: f64): f64 {
  return wide ? sums.sumMagnitudes<f64>(values, length, factor) : sums.sumMagnitudes<f32>(values, length, factor);
}

export function sumSquares(wide: bool, values: usize, length: usize, factor: f64): f64 {
  return wide ? sums.sumSquares<f64>(values, length, factor) : sums.sumSquares<f32>(values, length, factor);
}

export function countAbove(wide: bool, values: usize, length: usize, bound: f64): f64 {
  return wide ? sums.countAbove<f64>(values, length, bound) : sums.countAbove<f32>(values, length, bound);
}

export function multiply(wide: bool, values: usize, length: usize, factor: f64): void {
  if (wide) steps.multiply<f64>(values, length, factor);
  else steps.multiply<f32>(values, length, factor);
}

export function setNorm(wide: bool, values: usize, length: usize, factor: f64, norm: f64, target: f64): void {
  if (wide) steps.setNorm<f64>(values, length, factor, norm, target);
  else steps.setNorm<f32>(values, length, factor, norm, target);
}

export function clamp(wide: bool, values: usize, length: usize, limit: f64): void {
  if (wide) steps.clamp<f64>(values, length, limit);
  else steps.clamp<f32>(values, length, limit);
}

export function shrink(wide: bool, values: usize, length: usize, amount: f64): void {
  if (wide) steps.shrink<f64>(values, length, amount);
  else steps.shrink<f32>(values, length, amount);
}

export function drop(wide: bool, values: usize, length: usize, start: f64, seed: f64, rate: f64): void {
  if (wide) dropout.drop<f64>(values, length, start, seed, rate);
  else dropout.drop<f32>(values, length, start, seed, rate);
}

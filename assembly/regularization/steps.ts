import { loadPair, storePair } from './lanes';

export function multiply<T>(values: usize, length: usize, factor: f64): void {
  const factors = f64x2.splat(factor);
  for (let i: usize = 0; i < length; i += 2) storePair<T>(values, i, f64x2.mul(loadPair<T>(values, i), factors));
}

/** x × factor / norm × target, in that order, since the three as one number could overflow or vanish. */
export function setNorm<T>(values: usize, length: usize, factor: f64, norm: f64, target: f64): void {
  const factors = f64x2.splat(factor);
  const norms = f64x2.splat(norm);
  const targets = f64x2.splat(target);
  for (let i: usize = 0; i < length; i += 2) {
    storePair<T>(values, i, f64x2.mul(f64x2.div(f64x2.mul(loadPair<T>(values, i), factors), norms), targets));
  }
}

export function clamp<T>(values: usize, length: usize, limit: f64): void {
  const high = v128.splat<T>(<T>limit);
  const low = v128.neg<T>(high);
  for (let at = values, end = values + length * sizeof<T>(); at < end; at += 16) {
    v128.store(at, v128.pmin<T>(v128.pmax<T>(v128.load(at), low), high));
  }
}

export function shrink<T>(values: usize, length: usize, amount: f64): void {
  const amounts = f64x2.splat(amount);
  // Compared at the values' width, so that an f32 0.1 less 0.1 is zero.
  const bounds = f64x2.splat(<f64>(<T>amount));
  const signBits = f64x2.splat(-0.0);
  for (let i: usize = 0; i < length; i += 2) {
    const pair = loadPair<T>(values, i);
    const moved = f64x2.sub(pair, v128.or(amounts, v128.and(pair, signBits)));
    storePair<T>(values, i, v128.and(moved, f64x2.gt(f64x2.abs(pair), bounds)));
  }
}

// Each kernel writes one term a row.
import { log1p } from './logarithm';

@inline function errorAt(predictions: usize, targets: usize, at: usize): v128 {
  return f64x2.sub(v128.load(predictions + at), v128.load(targets + at));
}

export function absoluteErrors(predictions: usize, targets: usize, terms: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) v128.store(terms + at, f64x2.abs(errorAt(predictions, targets, at)));
}

export function squaredErrors(predictions: usize, targets: usize, terms: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const error = errorAt(predictions, targets, at);
    v128.store(terms + at, f64x2.mul(error, error));
  }
}

/** |error / target|, and 0 at a zero target. `defined` gets 1 where the target is not zero, else 0. */
export function relativeErrors(predictions: usize, targets: usize, terms: usize, count: i32, defined: usize): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const target = v128.load(targets + at);
    const nonzero = f64x2.ne(target, f64x2.splat(0));
    v128.store(terms + at, v128.and(f64x2.abs(f64x2.div(errorAt(predictions, targets, at), target)), nonzero));
    v128.store(defined + at, v128.and(f64x2.splat(1), nonzero));
  }
}

/** The squared difference of log(1 + value). Meaningless for a value of −1 or less: the caller checks the range. */
export function logErrors(predictions: usize, targets: usize, terms: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const error = f64x2.sub(log1p(v128.load(predictions + at)), log1p(v128.load(targets + at)));
    v128.store(terms + at, f64x2.mul(error, error));
  }
}

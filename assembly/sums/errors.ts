import { log1p } from './logarithm';

@inline function errorAt<F>(predictions: usize, targets: usize, row: usize): v128 {
  return f64x2.sub(pairAt<F>(predictions + row * sizeof<F>()), pairAt<F>(targets + row * sizeof<F>()));
}

@inline function pairAt<F>(at: usize): v128 {
  return sizeof<F>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
}

/**
 * Leaves Σ weight × |error| and Σ weight × error² at `result`. `weights` may be 0. It reads f32 as it stands and
 * writes no terms, since the copy of its input already costs more than the arithmetic.
 */
function errorTotals<F>(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  const zero = f64x2.splat(0);
  for (let at: usize = 0; at < 32; at += 16) {
    v128.store(predictions + <usize>count * sizeof<F>() + at, zero);
    v128.store(targets + <usize>count * sizeof<F>() + at, zero);
    if (weights) v128.store(weights + <usize>count * 8 + at, zero);
  }
  let absolute = zero;
  let squared = zero;
  let row: usize = 0;
  do {
    const first = f64x2.abs(errorAt<F>(predictions, targets, row));
    const second = f64x2.abs(errorAt<F>(predictions, targets, row + 2));
    let firstTerms = first;
    let secondTerms = second;
    if (weights) {
      firstTerms = f64x2.mul(first, v128.load(weights + row * 8));
      secondTerms = f64x2.mul(second, v128.load(weights + row * 8, 16));
    }
    absolute = f64x2.add(absolute, f64x2.add(firstTerms, secondTerms));
    squared = f64x2.add(squared, f64x2.add(f64x2.mul(firstTerms, first), f64x2.mul(secondTerms, second)));
    row += 4;
  } while (row < <usize>count);
  v128.store(result, f64x2.add(f64x2.shuffle(absolute, squared, 0, 2), f64x2.shuffle(absolute, squared, 1, 3)));
}

export function errorTotals32(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  errorTotals<f32>(predictions, targets, weights, count, result);
}

export function errorTotals64(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  errorTotals<f64>(predictions, targets, weights, count, result);
}

/** |error / target|, and 0 at a zero target. `defined` gets 1 where the target is not zero, else 0. */
export function relativeErrors(predictions: usize, targets: usize, terms: usize, count: i32, defined: usize): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const target = v128.load(targets + at);
    const nonzero = f64x2.ne(target, f64x2.splat(0));
    v128.store(terms + at, v128.and(f64x2.abs(f64x2.div(errorAt<f64>(predictions, targets, at / 8), target)), nonzero));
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

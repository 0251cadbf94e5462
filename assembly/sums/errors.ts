import { log1p } from './logarithm';

/** Rows 0 and 1 of the four from `at` on. */
@inline function firstPair<F>(at: usize): v128 {
  return sizeof<F>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
}

@inline function secondPair<F>(at: usize): v128 {
  return sizeof<F>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at, 8)) : v128.load(at, 16);
}

@inline function errorAt(predictions: usize, targets: usize, at: usize): v128 {
  return f64x2.sub(v128.load(predictions + at), v128.load(targets + at));
}

/**
 * Leaves Σ weight × |error| and Σ weight × error² at `result`. M is f64 where there are weights. It reads f32 as it
 * stands and writes no terms, since the copy of its input already costs more than the arithmetic.
 */
function errorTotals<F, M>(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  const end = predictions + <usize>count * sizeof<F>();
  memory.fill(end, 0, 32);
  memory.fill(targets + <usize>count * sizeof<F>(), 0, 32);
  if (isFloat<M>()) memory.fill(weights + <usize>count * 8, 0, 32);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  let absolute = f64x2.splat(0);
  let squared = absolute;
  do {
    const first = v128.and(f64x2.sub(firstPair<F>(predictions), firstPair<F>(targets)), magnitude);
    const second = v128.and(f64x2.sub(secondPair<F>(predictions), secondPair<F>(targets)), magnitude);
    const firstTerms = isFloat<M>() ? f64x2.mul(first, firstPair<f64>(weights)) : first;
    const secondTerms = isFloat<M>() ? f64x2.mul(second, secondPair<f64>(weights)) : second;
    absolute = f64x2.add(absolute, f64x2.add(firstTerms, secondTerms));
    squared = f64x2.add(squared, f64x2.add(f64x2.mul(firstTerms, first), f64x2.mul(secondTerms, second)));
    predictions += 4 * sizeof<F>();
    targets += 4 * sizeof<F>();
    weights += 32;
  } while (predictions < end);
  v128.store(result, f64x2.add(f64x2.shuffle(absolute, squared, 0, 2), f64x2.shuffle(absolute, squared, 1, 3)));
}

/** `weights` may be 0. */
export function errorTotals32(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  if (weights) errorTotals<f32, f64>(predictions, targets, weights, count, result);
  else errorTotals<f32, u32>(predictions, targets, weights, count, result);
}

export function errorTotals64(predictions: usize, targets: usize, weights: usize, count: i32, result: usize): void {
  if (weights) errorTotals<f64, f64>(predictions, targets, weights, count, result);
  else errorTotals<f64, u32>(predictions, targets, weights, count, result);
}

/** |error / target|, and 0 at a zero target. */
export function relativeErrors(predictions: usize, targets: usize, terms: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const target = v128.load(targets + at);
    const nonzero = f64x2.ne(target, f64x2.splat(0));
    v128.store(terms + at, v128.and(f64x2.abs(f64x2.div(errorAt(predictions, targets, at), target)), nonzero));
  }
}

/** The squared difference of log(1 + value). Meaningless for a value of −1 or less: the caller checks the range. */
export function logErrors(predictions: usize, targets: usize, terms: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const error = f64x2.sub(log1p(v128.load(predictions + at)), log1p(v128.load(targets + at)));
    v128.store(terms + at, f64x2.mul(error, error));
  }
}

import { addLogs, log } from './logarithm';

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
 * Leaves Σ weight × |error| and Σ weight × error² at `result` or, by `sides`, Σ weight × |error| of the predictions
 * that are too high and of those too low. M is f64 where there are weights. It reads f32 as it stands and writes no
 * terms, since the copy of its input already costs more than the arithmetic.
 */
function errorTotals<F, M>(predictions: usize, targets: usize, weights: usize, count: i32, sides: bool, result: usize): void {
  const end = predictions + <usize>count * sizeof<F>();
  memory.fill(end, 0, 32);
  memory.fill(targets + <usize>count * sizeof<F>(), 0, 32);
  if (isFloat<M>()) memory.fill(weights + <usize>count * 8, 0, 32);
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  let upper = f64x2.splat(0);
  let lower = upper;
  do {
    const firstError = f64x2.sub(firstPair<F>(predictions), firstPair<F>(targets));
    const secondError = f64x2.sub(secondPair<F>(predictions), secondPair<F>(targets));
    const first = v128.and(firstError, magnitude);
    const second = v128.and(secondError, magnitude);
    const firstTerms = isFloat<M>() ? f64x2.mul(first, firstPair<f64>(weights)) : first;
    const secondTerms = isFloat<M>() ? f64x2.mul(second, secondPair<f64>(weights)) : second;
    if (sides) {
      const firstHigh = f64x2.eq(first, firstError);
      const secondHigh = f64x2.eq(second, secondError);
      upper = f64x2.add(upper, f64x2.add(v128.and(firstTerms, firstHigh), v128.and(secondTerms, secondHigh)));
      lower = f64x2.add(lower, f64x2.add(v128.andnot(firstTerms, firstHigh), v128.andnot(secondTerms, secondHigh)));
    } else {
      upper = f64x2.add(upper, f64x2.add(firstTerms, secondTerms));
      lower = f64x2.add(lower, f64x2.add(f64x2.mul(firstTerms, first), f64x2.mul(secondTerms, second)));
    }
    predictions += 4 * sizeof<F>();
    targets += 4 * sizeof<F>();
    weights += 32;
  } while (predictions < end);
  v128.store(result, f64x2.add(f64x2.shuffle(upper, lower, 0, 2), f64x2.shuffle(upper, lower, 1, 3)));
}

/** `weights` may be 0. */
export function errorTotals32(scores: usize, targets: usize, weights: usize, count: i32, sides: bool, out: usize): void {
  if (weights) errorTotals<f32, f64>(scores, targets, weights, count, sides, out);
  else errorTotals<f32, u32>(scores, targets, weights, count, sides, out);
}

export function errorTotals64(scores: usize, targets: usize, weights: usize, count: i32, sides: bool, out: usize): void {
  if (weights) errorTotals<f64, f64>(scores, targets, weights, count, sides, out);
  else errorTotals<f64, u32>(scores, targets, weights, count, sides, out);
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
export function logErrors(predictions: usize, targets: usize, terms: usize, spare: usize, count: i32): void {
  const one = f64x2.splat(1);
  const end = <usize>count * 8;
  let at: usize = 0;
  do {
    // The difference is log(1 + x), with x = |error| / (1 + the lower value): one logarithm, and nothing cancels.
    const lower = f64x2.add(one, f64x2.pmin(v128.load(predictions + at), v128.load(targets + at)));
    const gap = f64x2.abs(errorAt(predictions, targets, at));
    const x = f64x2.div(gap, lower);
    const sum = f64x2.add(one, x);
    // What rounding took from 1 + x. The logarithm's slope is near 1 wherever that matters.
    const lost = v128.and(f64x2.sub(x, f64x2.sub(sum, one)), f64x2.lt(x, one));
    const overflows = f64x2.eq(x, f64x2.splat(Infinity));
    v128.store(spare + at, v128.bitselect(gap, sum, overflows));
    v128.store(terms + at, v128.any_true(overflows) ? v128.bitselect(f64x2.neg(slowLog(lower)), lost, overflows) : lost);
    at += 16;
  } while (at < end);
  addLogs(spare, terms, end);
  for (at = 0; at < end; at += 16) v128.store(terms + at, f64x2.mul(v128.load(terms + at), v128.load(terms + at)));
}

/** A call keeps the rare case's constants out of the loop's registers. */
function slowLog(x: v128): v128 {
  return log(x);
}

/**
 * Writes, as u32, the rows whose |error| is from `lowest` to `highest`, and returns their number. Leaves the weight of
 * the rows below and of those above at `result`. `weights` may be 0.
 */
export function errorsWithin(
  predictions: usize,
  targets: usize,
  weights: usize,
  count: i32,
  lowest: f64,
  highest: f64,
  out: usize,
  result: usize,
): i32 {
  let below = f64x2.splat(0);
  let above = below;
  let found = 0;
  // An error of NaN is nowhere, which takes care of the row after the last.
  store<f64>(targets + <usize>count * 8, NaN);
  for (let row = 0; row < count; row += 2) {
    const error = f64x2.abs(errorAt(predictions, targets, <usize>row * 8));
    const weight = weights ? v128.load(weights + <usize>row * 8) : f64x2.splat(1);
    const isAbove = f64x2.gt(error, f64x2.splat(highest));
    below = f64x2.add(below, v128.and(weight, f64x2.lt(error, f64x2.splat(lowest))));
    above = f64x2.add(above, v128.and(weight, isAbove));
    // Every row is written, and the next one overwrites it unless it was inside.
    const inside = i64x2.bitmask(v128.andnot(f64x2.ge(error, f64x2.splat(lowest)), isAbove));
    store<u32>(out + <usize>found * 4, row);
    found += inside & 1;
    store<u32>(out + <usize>found * 4, row + 1);
    found += inside >> 1;
  }
  v128.store(result, f64x2.add(f64x2.shuffle(below, above, 0, 2), f64x2.shuffle(below, above, 1, 3)));
  return found;
}

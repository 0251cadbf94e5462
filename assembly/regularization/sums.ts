import { addLanes, loadPair } from './lanes';

export function hasNaN<T>(values: usize, length: usize): bool {
  let found = i64x2.splat(0);
  for (let at = values, end = values + length * sizeof<T>(); at < end; at += 16) {
    const vector = v128.load(at);
    found = v128.or(found, v128.ne<T>(vector, vector));
  }
  return v128.any_true(found);
}

/** Σ |x × factor| */
export function sumMagnitudes<T>(values: usize, length: usize, factor: f64): f64 {
  const factors = f64x2.splat(factor);
  let low = f64x2.splat(0);
  let high = low;
  for (let i: usize = 0; i < length; i += 4) {
    low = f64x2.add(low, f64x2.abs(f64x2.mul(loadPair<T>(values, i), factors)));
    high = f64x2.add(high, f64x2.abs(f64x2.mul(loadPair<T>(values, i + 2), factors)));
  }
  return addLanes(f64x2.add(low, high));
}

/** Σ (x × factor)² */
export function sumSquares<T>(values: usize, length: usize, factor: f64): f64 {
  const factors = f64x2.splat(factor);
  let low = f64x2.splat(0);
  let high = low;
  for (let i: usize = 0; i < length; i += 4) {
    const first = f64x2.mul(loadPair<T>(values, i), factors);
    const second = f64x2.mul(loadPair<T>(values, i + 2), factors);
    low = f64x2.add(low, f64x2.mul(first, first));
    high = f64x2.add(high, f64x2.mul(second, second));
  }
  return addLanes(f64x2.add(low, high));
}

/** How many values have |x| > bound, the bound rounded to their width. */
export function countAbove<T>(values: usize, length: usize, bound: f64): f64 {
  const bounds = v128.splat<T>(<T>bound);
  let counts = i32x4.splat(0);
  for (let at = values, end = values + length * sizeof<T>(); at < end; at += 16) {
    counts = i32x4.sub(counts, v128.gt<T>(v128.abs<T>(v128.load(at)), bounds));
  }
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(counts), i64x2.extend_high_i32x4_u(counts));
  // An f64 fills two of the 32-bit counters.
  return <f64>(i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1)) / <f64>(sizeof<T>() / 4);
}

export function widen(from: usize, to: usize, count: i32): void {
  for (const end = from + <usize>count * 4; from < end; from += 16, to += 32) {
    v128.store(to, f64x2.promote_low_f32x4(v128.load64_zero(from)));
    v128.store(to, f64x2.promote_low_f32x4(v128.load64_zero(from, 8)), 16);
  }
}

export function subtract(values: usize, count: i32, amount: f64): void {
  for (let at = values, end = values + <usize>count * 8; at < end; at += 16) {
    v128.store(at, f64x2.sub(v128.load(at), f64x2.splat(amount)));
  }
}

/** Leaves the lowest and the highest value at `result`, as f64. Both are NaN if a value is. */
function range<F>(values: usize, count: i32, result: usize): void {
  const end = values + <usize>count * sizeof<F>();
  let lows = v128.splat<F>(load<F>(values));
  let highs = lows;
  let invalid = i32x4.splat(0);
  // Repeating the first value fills the last two vectors without changing the range.
  v128.store(end, lows);
  v128.store(end, lows, 16);
  for (let at = values; at < end; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    lows = v128.pmin<F>(lows, v128.pmin<F>(first, second));
    highs = v128.pmax<F>(highs, v128.pmax<F>(first, second));
    invalid = v128.or(invalid, v128.or(v128.ne<F>(first, first), v128.ne<F>(second, second)));
  }
  foldRange<F>(lows, highs, result);
  if (v128.any_true(invalid)) v128.store(result, f64x2.splat(NaN));
}

function foldRange<T>(lows: v128, highs: v128, result: usize): void {
  let lowest: f64 = Infinity;
  let highest: f64 = -Infinity;
  v128.store(result, lows);
  v128.store(result, highs, 16);
  for (let at = result; at < result + 16; at += sizeof<T>()) {
    lowest = min(lowest, <f64>load<T>(at));
    highest = max(highest, <f64>load<T>(at, 16));
  }
  store<f64>(result, lowest);
  store<f64>(result, highest, 8);
}

export function range32(values: usize, count: i32, result: usize): void {
  range<f32>(values, count, result);
}

export function range64(values: usize, count: i32, result: usize): void {
  range<f64>(values, count, result);
}

function unsignedRange<U>(values: usize, count: i32, result: usize): void {
  const end = values + <usize>count * sizeof<U>();
  let lows = v128.splat<U>(load<U>(values));
  let highs = lows;
  v128.store(end, lows);
  for (let at = values; at < end; at += 16) {
    lows = v128.min<U>(lows, v128.load(at));
    highs = v128.max<U>(highs, v128.load(at));
  }
  foldRange<U>(lows, highs, result);
}

export function byteRange(values: usize, count: i32, result: usize): void {
  unsignedRange<u8>(values, count, result);
}

export function wordRange(values: usize, count: i32, result: usize): void {
  unsignedRange<u32>(values, count, result);
}

@inline function weighted(terms: usize, weights: usize, at: usize): v128 {
  const factors = v128.load(weights + at);
  // A weight of zero removes its term, even an infinite one.
  return v128.and(f64x2.mul(v128.load(terms + at), factors), f64x2.ne(factors, f64x2.splat(0)));
}

/** Σ term × weight, or Σ term where `weights` is 0. */
export function total(terms: usize, weights: usize, count: i32): f64 {
  const end = <usize>count * 8;
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let at = end; at < end + 64; at += 16) {
    v128.store(terms + at, a);
    if (weights) v128.store(weights + at, a);
  }
  for (let at: usize = 0; at < end; at += 64) {
    if (weights) {
      a = f64x2.add(a, weighted(terms, weights, at));
      b = f64x2.add(b, weighted(terms, weights, at + 16));
      c = f64x2.add(c, weighted(terms, weights, at + 32));
      d = f64x2.add(d, weighted(terms, weights, at + 48));
    } else {
      a = f64x2.add(a, v128.load(terms + at));
      b = f64x2.add(b, v128.load(terms + at, 16));
      c = f64x2.add(c, v128.load(terms + at, 32));
      d = f64x2.add(d, v128.load(terms + at, 48));
    }
  }
  const sums = f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** Writes two bytes for each label: whether it is `least` or more, and whether it is neither 0 nor 1. */
export function flagLabels(labels: usize, count: usize, least: f64, positives: usize, others: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const label = load<f64>(labels + 8 * row);
    store<u8>(positives + row, u32(label >= least));
    store<u8>(others + row, u32(label != 0) & u32(label != 1));
  }
}

/** Adds `term` to each word but −1, which stands for a null. */
export function addToAll(values: usize, count: usize, term: u32, out: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const words = v128.load(values + at);
    v128.store(out + at, v128.or(i32x4.add(words, i32x4.splat(term)), i32x4.eq(words, i32x4.splat(-1))));
  }
}

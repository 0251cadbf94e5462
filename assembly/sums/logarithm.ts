// WASM has no vector logarithm or exponential. These are within a few units of the last place.

const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
/** Adding this to a small whole number leaves the number in the low bits of the sum. */
const INTEGER_BIAS = 6755399441055744.0;

@inline function step(sum: v128, x: v128, coefficient: f64): v128 {
  return f64x2.add(f64x2.mul(sum, x), f64x2.splat(coefficient));
}

/** Of a positive, normal x = 2^e × m with m in [√½, √2): e, as the bits of a float have it. */
@inline function exponentBits(x: v128): v128 {
  // The offset carries into the exponent exactly when the mantissa is at least √2.
  return i64x2.shr_u(i64x2.add(x, i64x2.splat(0x3ff0000000000000 - 0x3fe6a09e667f3bcd)), 52);
}

/** e log 2 */
@inline function logOfPower(exponent: v128): v128 {
  const e = f64x2.sub(v128.or(exponent, f64x2.splat(INTEGER_BIAS)), f64x2.splat(INTEGER_BIAS + 1023));
  return f64x2.mul(e, f64x2.splat(Math.LN2));
}

/** s = (m − 1) / (m + 1), for which log m = 2 atanh s. */
@inline function reduce(x: v128, exponent: v128): v128 {
  const one = f64x2.splat(1);
  const m = i64x2.add(i64x2.sub(x, i64x2.shl(exponent, 52)), one);
  return f64x2.div(f64x2.sub(m, one), f64x2.add(m, one));
}

@inline function twiceAtanh(s: v128): v128 {
  const s2 = f64x2.mul(s, s);
  const s4 = f64x2.mul(s2, s2);
  // The series' even and odd terms, as two chains that run side by side.
  const even = step(step(step(step(f64x2.splat(2.0 / 17), s4, 2.0 / 13), s4, 2.0 / 9), s4, 2.0 / 5), s4, 2);
  const odd = step(step(step(step(f64x2.splat(2.0 / 19), s4, 2.0 / 15), s4, 2.0 / 11), s4, 2.0 / 7), s4, 2.0 / 3);
  return f64x2.mul(s, f64x2.add(even, f64x2.mul(odd, s2)));
}

/** For positive, normal x. */
@inline export function log(x: v128): v128 {
  const exponent = exponentBits(x);
  return f64x2.add(logOfPower(exponent), twiceAtanh(reduce(x, exponent)));
}

/**
 * Adds each value's logarithm to its sum, and overwrites the values. One long loop would wait on its own chain of
 * steps, whereas the processor overlaps many rows of each short one.
 */
export function addLogs(values: usize, sums: usize, bytes: usize): void {
  let at: usize = 0;
  do {
    const x = v128.load(values + at);
    const exponent = exponentBits(x);
    v128.store(sums + at, f64x2.add(v128.load(sums + at), logOfPower(exponent)));
    v128.store(values + at, reduce(x, exponent));
    at += 16;
  } while (at < bytes);
  at = 0;
  do {
    v128.store(sums + at, f64x2.add(v128.load(sums + at), twiceAtanh(v128.load(values + at))));
    at += 16;
  } while (at < bytes);
}

/** log(1 + x) for x > −1. What rounding takes from 1 + x is added back, so a tiny x keeps its digits. */
@inline export function log1p(x: v128): v128 {
  const one = f64x2.splat(1);
  const sum = f64x2.add(one, x);
  return f64x2.add(log(sum), f64x2.div(f64x2.sub(x, f64x2.sub(sum, one)), sum));
}

/** e^x for x ≤ 709, as 2^n × e^r with |r| ≤ log 2 / 2. Results too small to be normal are 0. */
@inline export function exp(x: v128): v128 {
  const floor = f64x2.splat(-708);
  const bounded = f64x2.pmax(floor, x);
  const biased = step(bounded, f64x2.splat(Math.LOG2E), INTEGER_BIAS);
  const n = f64x2.sub(biased, f64x2.splat(INTEGER_BIAS));
  const r = f64x2.sub(f64x2.sub(bounded, f64x2.mul(n, f64x2.splat(LN2_HIGH))), f64x2.mul(n, f64x2.splat(LN2_LOW)));
  let sum = step(step(f64x2.splat(1.0 / 6227020800), r, 1.0 / 479001600), r, 1.0 / 39916800);
  sum = step(step(step(step(sum, r, 1.0 / 3628800), r, 1.0 / 362880), r, 1.0 / 40320), r, 1.0 / 5040);
  sum = step(step(step(step(sum, r, 1.0 / 720), r, 1.0 / 120), r, 1.0 / 24), r, 1.0 / 6);
  sum = step(step(step(sum, r, 0.5), r, 1), r, 1);
  return v128.and(i64x2.add(sum, i64x2.shl(biased, 52)), f64x2.ge(x, floor));
}

// The unit deviance of a Tweedie distribution (Jørgensen, 1997, "The theory of dispersion models").
import { exp, log } from './logarithm';

/** The logarithm of a positive number that may be subnormal. It is finite at 0. */
@inline function anyLog(x: v128): v128 {
  const tiny = f64x2.lt(x, f64x2.splat(f64.MIN_NORMAL_VALUE));
  const raised = v128.bitselect(f64x2.mul(x, f64x2.splat(18014398509481984.0)), x, tiny);
  return f64x2.sub(log(raised), v128.and(f64x2.splat(54 * Math.LN2), tiny));
}

/** log(y / mean). Where the ratio is too large or too small for a float, it takes two logarithms. */
@inline function logRatio(y: v128, mean: v128, ratio: v128): v128 {
  const small = v128.and(f64x2.lt(ratio, f64x2.splat(f64.MIN_NORMAL_VALUE)), f64x2.gt(y, f64x2.splat(0)));
  if (v128.any_true(v128.or(small, f64x2.eq(ratio, f64x2.splat(Infinity))))) return logDifference(y, mean);
  return log(ratio);
}

function logDifference(y: v128, mean: v128): v128 {
  return f64x2.sub(anyLog(y), anyLog(mean));
}

/** Writes x^power for each value x, or 0 where x is not above 0. */
function raise(values: usize, power: f64, out: usize, count: i32): void {
  // Two short loops keep more rows in flight than one long one.
  for (let at: usize = 0; at < <usize>count * 8; at += 16)
    v128.store(out + at, f64x2.mul(anyLog(v128.load(values + at)), f64x2.splat(power)));
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const exponent = v128.load(out + at);
    const raised = v128.bitselect(f64x2.splat(Infinity), exp(exponent), f64x2.gt(exponent, f64x2.splat(709)));
    v128.store(out + at, v128.and(raised, f64x2.gt(v128.load(values + at), f64x2.splat(0))));
  }
}

/** Rounding can take half the deviance of a perfect prediction just below 0. */
@inline function storeTwice(at: usize, half: v128): void {
  v128.store(at, f64x2.pmax(f64x2.add(half, half), f64x2.splat(0)));
}

/** For any power but 0. Meaningless outside the power's domain: the caller checks the ranges. */
export function deviances(means: usize, targets: usize, power: f64, terms: usize, spare: usize, count: i32): void {
  const end = <usize>count * 8;
  if (power == 1 || power == 2) {
    for (let at: usize = 0; at < end; at += 16) {
      const y = v128.load(targets + at);
      const mean = v128.load(means + at);
      const ratio = f64x2.div(y, mean);
      const logarithm = logRatio(y, mean, ratio);
      if (power == 1) storeTwice(terms + at, f64x2.sub(f64x2.mul(y, logarithm), f64x2.sub(y, mean)));
      else storeTwice(terms + at, f64x2.sub(f64x2.sub(ratio, f64x2.splat(1)), logarithm));
    }
  } else if (power == 1.5) {
    // The usual power needs no logarithm: half its deviance is 2 (√y − √mean)² / √mean.
    for (let at: usize = 0; at < end; at += 16) {
      const root = f64x2.sqrt(v128.load(means + at));
      const gap = f64x2.sub(f64x2.sqrt(v128.load(targets + at)), root);
      storeTwice(terms + at, f64x2.div(f64x2.mul(f64x2.add(gap, gap), gap), root));
    }
  } else {
    raise(targets, 2 - power, terms, count);
    raise(means, 1 - power, spare, count);
    const first = f64x2.splat(1 / (1 - power));
    const second = f64x2.splat(1 / (2 - power));
    for (let at: usize = 0; at < end; at += 16) {
      const gap = f64x2.sub(f64x2.mul(v128.load(means + at), second), f64x2.mul(v128.load(targets + at), first));
      const ofTarget = f64x2.mul(v128.load(terms + at), f64x2.mul(first, second));
      storeTwice(terms + at, f64x2.add(ofTarget, f64x2.mul(v128.load(spare + at), gap)));
    }
  }
}

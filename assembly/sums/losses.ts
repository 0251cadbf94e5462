// Labels are 0 or 1, as f64.
import { addLogs, exp, log1p } from './logarithm';

const CLIP = f64.EPSILON;

export function widenLabels(bytes: usize, labels: usize, count: i32): void {
  for (let row: usize = 0; row < <usize>count; row += 4) {
    const words = i32x4.extend_low_i16x8_u(v128.load8x8_u(bytes + row));
    v128.store(labels + row * 8, f64x2.convert_low_i32x4_s(words));
    v128.store(labels + row * 8, f64x2.convert_low_i32x4_s(i32x4.shuffle(words, words, 2, 3, 2, 3)), 16);
  }
}

export function sigmoid(values: usize, count: i32): void {
  const one = f64x2.splat(1);
  for (let at = values, end = values + <usize>count * 8; at < end; at += 16) {
    const logits = v128.load(at);
    const tail = exp(f64x2.neg(f64x2.abs(logits)));
    v128.store(at, f64x2.div(v128.bitselect(one, tail, f64x2.ge(logits, f64x2.splat(0))), f64x2.add(one, tail)));
  }
}

/** Undoes training on a share `rate` of the negatives. */
export function correct(probabilities: usize, count: i32, rate: f64): void {
  for (let at = probabilities, end = probabilities + <usize>count * 8; at < end; at += 16) {
    const p = v128.load(at);
    v128.store(at, f64x2.div(p, f64x2.add(p, f64x2.div(f64x2.sub(f64x2.splat(1), p), f64x2.splat(rate)))));
  }
}

/**
 * Writes the log loss of every `together` rows as one term: the logarithm of their likelihoods' product. `together` is 1,
 * or at most 16 with `count` a multiple of twice that. Sixteen clipped likelihoods multiply to 2^-832, which is still normal.
 */
export function logLosses(probabilities: usize, labels: usize, terms: usize, spare: usize, count: i32, together: i32): void {
  const one = f64x2.splat(1);
  const lowest = f64x2.splat(CLIP);
  const highest = f64x2.splat(1 - CLIP);
  let at: usize = 0;
  let written: usize = 0;
  do {
    let likelihood = one;
    // 1 − likelihood, summed from the rows' own misses. It keeps the digits that a likelihood near 1 has lost.
    let miss = f64x2.splat(0);
    const end = at + <usize>together * 16;
    do {
      const p = f64x2.pmin(f64x2.pmax(v128.load(probabilities + at), lowest), highest);
      const label = v128.load(labels + at);
      miss = f64x2.add(miss, f64x2.mul(likelihood, f64x2.abs(f64x2.sub(label, p))));
      likelihood = f64x2.mul(likelihood, f64x2.abs(f64x2.sub(f64x2.sub(one, label), p)));
      at += 16;
    } while (at < end);
    const nearOne = f64x2.lt(miss, f64x2.splat(0.5));
    const rest = f64x2.sub(one, miss);
    // What rounding took from 1 − miss. The logarithm's slope there is near 1.
    v128.store(terms + written, v128.and(f64x2.sub(f64x2.sub(one, rest), miss), nearOne));
    v128.store(spare + written, v128.bitselect(rest, likelihood, nearOne));
    written += 16;
  } while (at < <usize>count * 8);
  addLogs(spare, terms, written);
  for (at = 0; at < written; at += 16) v128.store(terms + at, f64x2.abs(v128.load(terms + at)));
}

/** softplus of the logit's distance to the wrong side. `offset` is added to each logit first. */
export function logitLosses(logits: usize, labels: usize, terms: usize, count: i32, offset: f64): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const z = f64x2.add(v128.load(logits + at), f64x2.splat(offset));
    const wrong = v128.bitselect(f64x2.neg(z), z, f64x2.eq(v128.load(labels + at), f64x2.splat(1)));
    v128.store(terms + at, f64x2.add(f64x2.pmax(f64x2.splat(0), wrong), log1p(exp(f64x2.neg(f64x2.abs(z))))));
  }
}

/** −log softmax of each row of a matrix of logits. */
export function softmaxLosses(logits: usize, terms: usize, rows: i32, classes: i32): void {
  const rowBytes = <usize>classes * 8;
  for (let row: usize = 0; row < <usize>rows * rowBytes; row += rowBytes) {
    const end = row + rowBytes;
    let top = row;
    for (let at = row; at < end; at += 8) top = select(at, top, load<f64>(logits + at) > load<f64>(logits + top));
    const highest = load<f64>(logits + top);
    let others: f64 = 0;
    for (let at = row; at < end; at += 8) {
      // Two equal infinities must differ by 0, where subtraction would give NaN.
      const gap = load<f64>(logits + at) == highest ? 0 : highest - load<f64>(logits + at);
      store<f64>(terms + at, gap);
      if (at != top) others += f64x2.extract_lane(exp(f64x2.splat(-gap)), 0);
    }
    const normalizer = f64x2.extract_lane(log1p(f64x2.splat(others)), 0);
    for (let at = row; at < end; at += 8) store<f64>(terms + at, load<f64>(terms + at) + normalizer);
  }
}

/** Leaves the true negatives, false positives, false negatives and true positives at `result`. `weights` may be 0. */
export function decide(scores: usize, labels: usize, weights: usize, count: i32, threshold: f64, result: usize): void {
  const one = f64x2.splat(1);
  let tn = f64x2.splat(0);
  let fp = tn;
  let fn = tn;
  let tp = tn;
  const cutoff = f64x2.splat(threshold);
  const end = <usize>count * 8;
  let at: usize = 0;
  do {
    let weight = weights ? v128.load(weights + at) : one;
    if (at + 8 == end) weight = f64x2.replace_lane(weight, 1, 0);
    const flagged = f64x2.ge(v128.load(scores + at), cutoff);
    const positive = v128.and(weight, f64x2.eq(v128.load(labels + at), one));
    const negative = v128.xor(weight, positive);
    tn = f64x2.add(tn, v128.andnot(negative, flagged));
    fp = f64x2.add(fp, v128.and(negative, flagged));
    fn = f64x2.add(fn, v128.andnot(positive, flagged));
    tp = f64x2.add(tp, v128.and(positive, flagged));
    at += 16;
  } while (at < end);
  v128.store(result, f64x2.add(f64x2.shuffle(tn, fp, 0, 2), f64x2.shuffle(tn, fp, 1, 3)));
  v128.store(result, f64x2.add(f64x2.shuffle(fn, tp, 0, 2), f64x2.shuffle(fn, tp, 1, 3)), 16);
}

// Reads sorted bins from the highest score down.
import { RESULT, STEP_FP, STEP_NEGATIVES, STEP_POSITIVES, STEP_SCORES, STEP_TP } from './memory';
import { binBytes, flip, keyOfScore, negativeAt, positiveAt } from './records';

/**
 * Returns Σ negative × (2 × positives above + positive): twice the pairs in the right order, a tied pair counting
 * half. Leaves the negative and the positive weight at RESULT. S is u64 for counts, where the sum is exact, or f64.
 * The scales are powers of two that keep a product of two weights from overflowing or vanishing; counts ignore them.
 */
export function rankSum<K, M, S>(bins: usize, count: i32, negativeScale: f64, positiveScale: f64): f64 {
  let pairs = <S>0;
  let negatives = <S>0;
  let above = <S>0;
  for (let bin = bins, end = bins + <usize>count * binBytes<K, M>(); bin < end; bin += binBytes<K, M>()) {
    let negative = <S>negativeAt<K, M>(bin);
    let positive = <S>positiveAt<K, M>(bin);
    if (isFloat<S>()) {
      negative *= <S>negativeScale;
      positive *= <S>positiveScale;
    }
    const through = above + positive;
    pairs += negative * (above + through);
    negatives += negative;
    above = through;
  }
  store<f64>(RESULT, isFloat<S>() ? <f64>negatives / negativeScale : <f64>negatives);
  store<f64>(RESULT, isFloat<S>() ? <f64>above / positiveScale : <f64>above, 8);
  return <f64>pairs;
}

/**
 * Spreads bins over the STEP columns: the score, its weights, and the false and true positives with it as the
 * threshold. `negative` restores the sign that counted records lose.
 */
export function cumulate<F, K, M>(bins: usize, count: i32, negative: bool, fpBefore: f64, tpBefore: f64): void {
  const sign = <K>negative << <K>(sizeof<K>() * 8 - 1);
  const before = f64x2(fpBefore, tpBefore);
  // The running sum starts from zero, so that small weights are not rounded against a large start.
  let running = f64x2.splat(0);
  for (let at: usize = 0, bin = bins; at < <usize>count * 8; at += 8, bin += binBytes<K, M>()) {
    store<f64>(at, <f64>reinterpret<F>(flip<K>(load<K>(bin) | sign)), STEP_SCORES);
    const weights = isFloat<M>() ? v128.load(bin, sizeof<K>()) : f64x2.convert_low_i32x4_s(v128.load64_zero(bin, sizeof<K>()));
    running = f64x2.add(running, weights);
    const through = f64x2.add(before, running);
    v128.store64_lane(at, weights, 0, STEP_NEGATIVES);
    v128.store64_lane(at, weights, 1, STEP_POSITIVES);
    v128.store64_lane(at, through, 0, STEP_FP);
    v128.store64_lane(at, through, 1, STEP_TP);
  }
}

/** Σ positive × precision over the steps that `cumulate` left. */
export function precisionSum(count: i32): f64 {
  const end = <usize>count * 8;
  // An odd count's spare lane adds 0 × 1/1.
  store<f64>(end, 0, STEP_POSITIVES);
  store<f64>(end, 0, STEP_FP);
  store<f64>(end, 1, STEP_TP);
  let sums = f64x2.splat(0);
  for (let at: usize = 0; at < end; at += 16) {
    const tp = v128.load(at, STEP_TP);
    const precision = f64x2.div(tp, f64x2.add(tp, v128.load(at, STEP_FP)));
    sums = f64x2.add(sums, f64x2.mul(v128.load(at, STEP_POSITIVES), precision));
  }
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/** The way back: writes an f64 weighted record for each nonzero weight in the STEP columns. Returns their number. */
export function recordSteps(count: i32, records: usize): i32 {
  let to = records;
  for (let at: usize = 0; at < <usize>count * 8; at += 8) {
    const key = keyOfScore(load<f64>(at, STEP_SCORES));
    const negative = load<f64>(at, STEP_NEGATIVES);
    const positive = load<f64>(at, STEP_POSITIVES);
    store<u64>(to, key);
    store<f64>(to, -negative, 8);
    to += <usize>(negative > 0) << 4;
    store<u64>(to, key);
    store<f64>(to, positive, 8);
    to += <usize>(positive > 0) << 4;
  }
  return <i32>((to - records) >> 4);
}

// The sort module's exports. A layout picks the record type: 1 for f64 scores, plus 2 for weights.
import { bin as binAs } from './bin';
import { countPairs as countPairsAs } from './pairs';
import { encode as encodeAs, scatter as scatterAs } from './partition';
import { countPairsByPart as countPairsByPartAs } from './parts';
import { addWeights as addWeightsAs } from './records';
import { cumulate as cumulateAs, rankSum as rankSumAs } from './sweep';

export { BLOCK_ROWS, FREE, MAX_BUCKETS, PLAN_CELLS, WINDOW_BINS } from './memory';
export { AREA_LIMITS, BUCKET_WEIGHTS, CURSORS, SLOT_CURSORS } from './memory';
export { RESULT, ROW_LABELS, ROW_SCORES, ROW_SLOTS, ROW_WEIGHTS } from './memory';
export { STEP_FP, STEP_NEGATIVES, STEP_POSITIVES, STEP_SCORES, STEP_TP } from './memory';
export { addRowWeights, nextFull } from './partition';
export { precisionSum, recordSteps } from './sweep';

export function encode(layout: i32, count: i32, low: f64, high: f64): bool {
  if (layout == 0) return encodeAs<f32, u32, u32>(count, <f32>low, <f32>high);
  if (layout == 1) return encodeAs<f64, u64, u32>(count, low, high);
  if (layout == 2) return encodeAs<f32, u32, f64>(count, <f32>low, <f32>high);
  return encodeAs<f64, u64, f64>(count, low, high);
}

export function scatter(layout: i32, count: i32): void {
  if (layout == 0) scatterAs<u32, u32>(count);
  else if (layout == 1) scatterAs<u64, u32>(count);
  else if (layout == 2) scatterAs<u32, f64>(count);
  else scatterAs<u64, f64>(count);
}

export function addWeights(layout: i32, records: usize, count: i32, weights: usize): void {
  if (layout == 0) addWeightsAs<u32, u32>(records, count, weights);
  else if (layout == 1) addWeightsAs<u64, u32>(records, count, weights);
  else if (layout == 2) addWeightsAs<u32, f64>(records, count, weights);
  else addWeightsAs<u64, f64>(records, count, weights);
}

export function bin(layout: i32, records: usize, spare: usize, count: i32, bins: usize): i32 {
  if (layout == 0) return binAs<u32, u32>(records, spare, count, bins, 0);
  if (layout == 1) return binAs<u64, u32>(records, spare, count, bins, 0);
  if (layout == 2) return binAs<u32, f64>(records, spare, count, bins, 0);
  return binAs<u64, f64>(records, spare, count, bins, 0);
}

/** For counted records only. */
export function countPairs(layout: i32, records: usize, spare: usize, count: i32, bins: usize): f64 {
  return layout == 0 ? countPairsAs<u32>(records, spare, count, bins, 0) : countPairsAs<u64>(records, spare, count, bins, 0);
}

export function countPairsByPart(layout: i32, scores: usize, labels: usize, starts: usize, parts: usize, spare: usize, bins: usize, out: usize): bool {
  if (layout == 0) return countPairsByPartAs<f32, u32>(scores, labels, starts, parts, spare, bins, out);
  return countPairsByPartAs<f64, u64>(scores, labels, starts, parts, spare, bins, out);
}

export function rankSum(layout: i32, bins: usize, count: i32, negativeScale: f64, positiveScale: f64): f64 {
  if (layout == 0) return rankSumAs<u32, u32, u64>(bins, count, negativeScale, positiveScale);
  if (layout == 1) return rankSumAs<u64, u32, u64>(bins, count, negativeScale, positiveScale);
  if (layout == 2) return rankSumAs<u32, f64, f64>(bins, count, negativeScale, positiveScale);
  return rankSumAs<u64, f64, f64>(bins, count, negativeScale, positiveScale);
}

export function cumulate(layout: i32, bins: usize, count: i32, negative: bool, fpBefore: f64, tpBefore: f64): void {
  if (layout == 0) cumulateAs<f32, u32, u32>(bins, count, negative, fpBefore, tpBefore);
  else if (layout == 1) cumulateAs<f64, u64, u32>(bins, count, negative, fpBefore, tpBefore);
  else if (layout == 2) cumulateAs<f32, u32, f64>(bins, count, negative, fpBefore, tpBefore);
  else cumulateAs<f64, u64, f64>(bins, count, negative, fpBefore, tpBefore);
}

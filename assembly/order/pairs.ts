// The AUC's pairs in a bucket of counted records, whole and by fold, without making entries or bins.
//
// One pass counts the pairs as if no two records tied. A tie of both classes is rare among fine scores, and is mended
// apart: its pairs count half, which is the mean of reading it downwards and upwards.
import { RESULT } from '../sort/memory';
import { FOLD_WEIGHTS, FOLD_SUMS, FOLD_TALLIES } from './memory';
import { keyAt, recordBytes, tagOfRecord } from './records';

// A fold's tally has two sums, and then its rows so far: the negatives in a word's low half, the positives in its high one.
const TALLY_BYTES: usize = 32;
/** For its negatives, the other folds' positives before them. For its positives, all negatives before them. */
const SUMS: usize = FOLD_TALLIES;
const COUNTS: usize = FOLD_TALLIES + 16;

@inline function tallyOf(tag: u32): usize {
  return <usize>(tag >> 1) * TALLY_BYTES;
}

/** Adds the records' terms to their folds' sums, times `factor`. The label picks the address and the mask, so nothing branches. */
@inline function addTerms<M>(first: usize, stop: usize, step: usize, factor: i64): void {
  let counts: u64 = 0;
  for (let at = first; at != stop; at += step) {
    const tag = tagOfRecord<M>(at);
    const label = <u64>(tag & 1);
    const tally = tallyOf(tag);
    const own = load<u64>(tally, COUNTS);
    const term = <u32>((counts - (own & (label - 1))) >> ((label ^ 1) << 5));
    const sum = tally + (<usize>label << 3);
    store<i64>(sum, load<i64>(sum, SUMS) + factor * <i64>term, SUMS);
    const one = (<u64>1) << (label << 5);
    store<u64>(tally, own + one, COUNTS);
    counts += one;
  }
}

@inline function clearCounts<M>(first: usize, end: usize): void {
  for (let at = first; at < end; at += recordBytes<M>()) store<u64>(tallyOf(tagOfRecord<M>(at)), 0, COUNTS);
}

/** Trades one of the two downward readings of each mixed tie, which the main pass will add, for an upward one. */
function mendTies<M>(records: usize, end: usize): void {
  const size = recordBytes<M>();
  for (let at = records + size; at < end; at += size) {
    const key = keyAt<M>(at);
    const sameLabel = ~(tagOfRecord<M>(at) ^ tagOfRecord<M>(at - size)) & 1;
    if (((key ^ keyAt<M>(at - size)) | <u64>sameLabel) != 0) continue;
    let first = at - size;
    while (first > records && keyAt<M>(first - size) == key) first -= size;
    while (at + size < end && keyAt<M>(at + size) == key) at += size;
    addTerms<M>(first, at + size, size, -1);
    clearCounts<M>(first, at + size);
    addTerms<M>(at, first - size, <usize>0 - size, 1);
    clearCounts<M>(first, at + size);
  }
}

/**
 * Returns twice the pairs in the right order, a tie counting half, and leaves the negatives and positives at RESULT.
 * FOLD_WEIGHTS and FOLD_SUMS are left as ./leave-outs.ts leaves them.
 */
export function countPairs<M>(records: usize, end: usize, folds: i32): f64 {
  const tallies = <usize>folds * TALLY_BYTES;
  memory.fill(FOLD_TALLIES, 0, tallies);
  mendTies<M>(records, end);
  addTerms<M>(records, end, recordBytes<M>(), 2);

  let counts: u64 = 0;
  for (let tally: usize = 0; tally < tallies; tally += TALLY_BYTES) counts += load<u64>(tally, COUNTS);
  const negatives = <i64>(<u32>counts);
  let pairs: i64 = 0;
  for (let tally: usize = 0; tally < tallies; tally += TALLY_BYTES) {
    const positives = <i64>load<u32>(tally, COUNTS + 4);
    const ofPositives = 2 * positives * negatives - load<i64>(tally, SUMS + 8);
    pairs += ofPositives;
    v128.store(tally >> 1, f64x2(<f64>load<u32>(tally, COUNTS), <f64>positives), FOLD_WEIGHTS);
    v128.store(tally >> 1, f64x2(<f64>(ofPositives + load<i64>(tally, SUMS)), 0), FOLD_SUMS);
  }
  v128.store(RESULT, f64x2(<f64>negatives, <f64>(counts >> 32)));
  return <f64>pairs;
}

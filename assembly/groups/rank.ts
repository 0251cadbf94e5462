// Ranks one list by one model's scores.
//
// Every metric depends only on where the relevant rows lie among the others. So only the marked rows are sorted, into
// `pairs`, and cut into ties of equal score. Each other row is then only counted, in a tie or in the gap above one.
import { addTo, clear, gaps, listRows, pairs, spare, sumAt, weightOf } from './memory';
import { sortRows } from './sort';

/** Unmarked rows are taken this many at a time. */
const BLOCK: usize = 128;
const SCORES = memory.data(8 * (<i32>BLOCK + 2), 16);
const WEIGHTS = memory.data(8 * (<i32>BLOCK + 2), 16);
const FOUND = memory.data(4 * <i32>BLOCK, 16);
/** Up to this many ties, comparing a row with each is quicker than a search. */
const FEW_TIES: usize = 12;

/** A tie is 16 bytes at `spare`: its score, and the end of its pairs. */
export let tieCount: usize = 0;

/** The unmarked weight in gap 2t lies between tie t and the one above it, and that in gap 2t + 1 is in tie t. */
@inline export function gapWeight(gap: usize): f64 {
  return sumAt(gaps + 16 * gap);
}

@inline function addLanes(gap: usize, weights: v128): void {
  addTo(gap, f64x2.extract_lane(weights, 0) + f64x2.extract_lane(weights, 1));
}

function compareBlock(bytes: usize): void {
  // A comparison with NaN is false, so every score is under the tie before the first, and none under that after the last.
  let previous = f64x2.splat(NaN);
  for (let tie: usize = 0; tie <= tieCount; tie++) {
    const score = v128.load64_splat(spare + 16 * tie);
    let between = f64x2.splat(0);
    let tied = f64x2.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) {
      const scores = v128.load(SCORES + at);
      const weights = v128.load(WEIGHTS + at);
      between = f64x2.add(between, v128.andnot(weights, v128.or(f64x2.ge(scores, previous), f64x2.le(scores, score))));
      tied = f64x2.add(tied, v128.and(weights, f64x2.eq(scores, score)));
    }
    addLanes(gaps + 32 * tie, between);
    addLanes(gaps + 32 * tie + 16, tied);
    previous = score;
  }
}

/** All rows take each step of a binary search together, so that they wait for memory at the same time. */
function searchBlock(count: usize): void {
  for (let row: usize = 0; row < count; row++) store<u32>(FOUND + 4 * row, <u32>spare);
  for (let span = tieCount + 1; span > 1; span -= span >> 1) {
    const step: u32 = 16 * <u32>(span >> 1);
    for (let row: usize = 0; row < count; row++) {
      const tie = load<u32>(FOUND + 4 * row);
      const isHigher = <u32>(load<f64>(tie + step - 16) > load<f64>(SCORES + 8 * row));
      store<u32>(FOUND + 4 * row, tie + (step & (0 - isHigher)));
    }
  }
  for (let row: usize = 0; row < count; row++) {
    const tie = <usize>load<u32>(FOUND + 4 * row);
    const isTied = <usize>(load<f64>(tie) == load<f64>(SCORES + 8 * row));
    addTo(gaps + ((tie - spare) << 1) + (isTied << 4), load<f64>(WEIGHTS + 8 * row));
  }
}

/** The list has `count` rows, of which the first `marked` are. */
export function rank(marked: usize, count: usize, scores: usize): void {
  sortRows(listRows, marked, scores, pairs, spare);
  let tie = spare;
  for (let pair = pairs, end = pairs + 16 * marked; pair < end; pair += 16) {
    store<f64>(tie, load<f64>(pair));
    store<u32>(tie, <u32>pair + 16, 8);
    tie += <usize>(<u32>(pair + 16 == end) | <u32>(load<f64>(pair, 16) != load<f64>(pair))) << 4;
  }
  store<f64>(tie, NaN);
  tieCount = (tie - spare) >> 4;
  for (let gap = gaps; gap <= gaps + 32 * tieCount; gap += 32) {
    clear(gap);
    clear(gap + 16);
  }
  for (let done = marked; done < count; done += BLOCK) {
    const rows = min(BLOCK, count - done);
    for (let index: usize = 0; index < rows; index++) {
      const row = <usize>load<u32>(listRows + 4 * (done + index));
      store<f64>(SCORES + 8 * index, load<f64>(scores + 8 * row));
      store<f64>(WEIGHTS + 8 * index, weightOf(row));
    }
    store<f64>(WEIGHTS + 8 * rows, 0);
    if (tieCount <= FEW_TIES) compareBlock(8 * rows);
    else searchBlock(rows);
  }
}

// Counts the pairs whose predictions order their targets rightly. Rows arrive from the highest prediction down, and a
// tree over the targets' ranks tells each one the weight of earlier rows with a higher target. It is Fenwick's (1994) idea
// with eight children to a node, so that a node is one cache line and takes a few vector additions to update.
//
// A node holds, for each child, the weight in the children before it. Where rows are weighted, its rounding errors follow.
// A record's tag is twice its row's number. `scale` keeps a product of two weights within range.
import { RESULT } from '../sort/memory';
import { FOLD_ERRORS, FOLD_INPUTS, FOLD_SUMS } from './memory';
import { addCompensated, endOfTie, weightAt, recordBytes, tagAt } from './records';

/** Eight f64 of no bits, then eight of all. Read from the right place, it picks the children after any one. */
const MASKS = FOLD_INPUTS;
/** The address of each level of the tree, from the leaves up, and then 0. */
const LEVELS = FOLD_INPUTS + 128;
/** The weight of the targets that have been ranked, and its rounding error. */
const ABOVE = FOLD_INPUTS + 192;
/** Rows whose nodes are fetched together, so that their cache misses overlap. */
const FETCHED_ROWS: usize = 128;

@inline function nodeBytes<M>(): usize {
  return isFloat<M>() ? 128 : 64;
}

/** Lays out a tree of nodes of `bytes` from `start` on, and returns their number. The caller clears them. */
export function planTree(start: usize, ranks: u32, bytes: usize): u32 {
  memory.fill(MASKS, 0, 64);
  memory.fill(MASKS + 64, 255, 64);
  let level = LEVELS;
  let nodes: u32 = 0;
  for (; ranks > 1; level += 4) {
    store<usize>(level, start + <usize>nodes * bytes);
    ranks = (ranks + 7) >> 3;
    nodes += ranks;
  }
  store<usize>(level, 0);
  return nodes;
}

@inline function nodeOf<M>(level: usize, rank: u32): usize {
  return load<usize>(level) + <usize>(rank >> 3) * nodeBytes<M>();
}

@inline function weightBefore<M>(rank: u32): f64 {
  let weight: f64 = 0;
  for (let level = LEVELS; load<usize>(level) != 0; level += 4, rank >>= 3) weight += load<f64>(nodeOf<M>(level, rank) + (<usize>(rank & 7) << 3));
  return weight;
}

@inline function addAt<M>(at: usize, term: v128): void {
  const sum = v128.load(at);
  v128.store(at, isFloat<M>() ? addCompensated(sum, v128.load(at, 64), term, at + 64) : f64x2.add(sum, term));
}

@inline function insert<M>(rank: u32, weight: f64): void {
  const weights = f64x2.splat(weight);
  for (let level = LEVELS; load<usize>(level) != 0; level += 4, rank >>= 3) {
    const node = nodeOf<M>(level, rank);
    const mask = <usize>(~rank & 7) << 3;
    addAt<M>(node, v128.and(weights, v128.load(mask, MASKS)));
    addAt<M>(node + 16, v128.and(weights, v128.load(mask, MASKS + 16)));
    addAt<M>(node + 32, v128.and(weights, v128.load(mask, MASKS + 32)));
    addAt<M>(node + 48, v128.and(weights, v128.load(mask, MASKS + 48)));
  }
}

/** `folds` is the address of a u16 for each row, or 0 if all rows are in fold 0. */
@inline function foldOf(folds: usize, row: usize): usize {
  return folds == 0 ? 0 : <usize>load<u16>(folds + row * 2);
}

/** Adds to a fold's two sums in FOLD_SUMS: twice its rightly ordered pairs, and twice all its pairs. */
@inline function credit(fold: usize, pairs: v128): void {
  const errorAt = FOLD_ERRORS + fold * 16;
  v128.store(fold * 16, addCompensated(v128.load(fold * 16, FOLD_SUMS), v128.load(errorAt), pairs, errorAt), FOLD_SUMS);
}

/**
 * The first pass, over records sorted by target. Writes to each row's u32 at `ranks` the number of distinct targets
 * above it, and credits its fold with its pairs with their rows. Takes and returns the number of targets so far.
 */
export function rankTargets<M>(records: usize, end: usize, ranks: usize, folds: usize, scale: f64, distinct: u32): u32 {
  const size = recordBytes<M>();
  if (distinct == 0) memory.fill(ABOVE, 0, 32);
  let through = v128.load(ABOVE);
  let above = through;
  let lastKey = ~load<u64>(records);
  // Each record's key is first replaced by its rank, so that the misses of the scattered writes overlap.
  for (let at = records; at < end; at += size) {
    const opens = i32(load<u64>(at) != lastKey);
    lastKey = load<u64>(at);
    distinct += opens;
    store<u32>(at, distinct - 1);
    above = v128.bitselect(through, above, i32x4.splat(-opens));
    const weight = f64x2(0, weightAt<M>(at) * scale);
    credit(foldOf(folds, tagAt(at) >> 1), f64x2.mul(weight, f64x2.add(above, above)));
    through = isFloat<M>() ? addCompensated(through, v128.load(ABOVE + 16), weight, ABOVE + 16) : f64x2.add(through, weight);
  }
  for (let at = records; at < end; at += size) store<u32>(ranks + (<usize>(tagAt(at) >> 1) << 2), load<u32>(at));
  v128.store(ABOVE, through);
  return distinct;
}

/** Reads the lowest two levels' nodes of some records. The sum is only stored so that the reads are not optimised away. */
function fetchNodes<M>(records: usize, end: usize): void {
  let sum: u32 = 0;
  for (let at = records; at < end; at += recordBytes<M>()) {
    const leaf = nodeOf<M>(LEVELS, tagAt(at));
    sum += load<u32>(leaf) + load<u32>(leaf + nodeBytes<M>() - 4) + load<u32>(nodeOf<M>(LEVELS + 4, tagAt(at) >> 3));
  }
  store<u32>(RESULT, sum);
}

/**
 * The second pass, over records sorted by prediction. Credits each rightly ordered pair to the fold of its row with the
 * lower target. It overwrites the records, and 2 bytes for each at `spare`.
 */
export function countConcordant<M>(records: usize, end: usize, spare: usize, ranks: usize, folds: usize, scale: f64): void {
  const size = recordBytes<M>();
  for (let at = records, fold = spare; at < end; at += size, fold += 2) {
    const row = <usize>(tagAt(at) >> 1);
    store<u32>(at, load<u32>(ranks + row * 4), 8);
    store<u16>(fold, foldOf(folds, row));
  }
  for (let first = records, fetched = records, fold = spare; first < end; ) {
    if (first >= fetched) fetchNodes<M>(first, (fetched = first + min(end - first, FETCHED_ROWS * size)));
    // A row asks before and after its tie goes into the tree, so equal predictions count half. Its key holds the first answer.
    const tieEnd = endOfTie<M>(first, end);
    const alone = tieEnd == first + size;
    if (!alone) for (let at = first; at < tieEnd; at += size) store<f64>(at, weightBefore<M>(tagAt(at)));
    for (let at = first; at < tieEnd; at += size) insert<M>(tagAt(at), weightAt<M>(at) * scale);
    for (; first < tieEnd; first += size, fold += 2) {
      const after = weightBefore<M>(tagAt(first));
      credit(load<u16>(fold), f64x2(weightAt<M>(first) * scale * (after + (alone ? after : load<f64>(first))), 0));
    }
  }
}

// Counts the pairs whose predictions order their targets rightly. Rows arrive from the highest prediction down, and a
// tree over the targets' ranks tells each one the mass of earlier rows with a higher target. It is Fenwick's (1994) idea
// with eight children to a node, so that a node is one cache line and takes a few vector additions to update.
//
// A node holds, for each child, the mass in the children before it. Where rows are weighted, its rounding errors follow.
import { RESULT, ROW_WEIGHTS } from '../sort/memory';
import { FOLD_ERRORS, FOLD_INPUTS, FOLD_SUMS } from './memory';
import { addCompensated, endOfTie, massAt, recordBytes, tagAt } from './records';

/** Eight f64 of no bits, then eight of all. Read from the right place, it picks the children after any one. */
const MASKS = FOLD_INPUTS;
/** The address of each level of the tree, from the leaves up, and then 0. */
const LEVELS = FOLD_INPUTS + 128;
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

@inline function massBefore<M>(rank: u32): f64 {
  let mass: f64 = 0;
  for (let level = LEVELS; load<usize>(level) != 0; level += 4, rank >>= 3) mass += load<f64>(nodeOf<M>(level, rank) + (<usize>(rank & 7) << 3));
  return mass;
}

@inline function addAt<M>(at: usize, term: v128): void {
  const sum = v128.load(at);
  v128.store(at, isFloat<M>() ? addCompensated(sum, v128.load(at, 64), term, at + 64) : f64x2.add(sum, term));
}

@inline function insert<M>(rank: u32, mass: f64): void {
  const masses = f64x2.splat(mass);
  for (let level = LEVELS; load<usize>(level) != 0; level += 4, rank >>= 3) {
    const node = nodeOf<M>(level, rank);
    const mask = <usize>(~rank & 7) << 3;
    addAt<M>(node, v128.and(masses, v128.load(mask, MASKS)));
    addAt<M>(node + 16, v128.and(masses, v128.load(mask, MASKS + 16)));
    addAt<M>(node + 32, v128.and(masses, v128.load(mask, MASKS + 32)));
    addAt<M>(node + 48, v128.and(masses, v128.load(mask, MASKS + 48)));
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
 * Credits each rightly ordered pair to the fold of its row with the lower target. The records are tagged as in rows.ts,
 * and are overwritten, as are 2 bytes for each at `spare`. `scale` keeps a product of two weights within range.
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
    if (!alone) for (let at = first; at < tieEnd; at += size) store<f64>(at, massBefore<M>(tagAt(at)));
    for (let at = first; at < tieEnd; at += size) insert<M>(tagAt(at), massAt<M>(at) * scale);
    for (; first < tieEnd; first += size, fold += 2) {
      const after = massBefore<M>(tagAt(first));
      credit(load<u16>(fold), f64x2(massAt<M>(first) * scale * (after + (alone ? after : load<f64>(first))), 0));
    }
  }
}

/** Once every row is in the tree: credits all pairs of different targets, for a block of rows with weights in ROW_WEIGHTS. */
export function countComparable<M>(first: usize, count: usize, ranks: usize, folds: usize, scale: f64): void {
  for (let row: usize = 0; row < count; row++) {
    const mass = isFloat<M>() ? load<f64>(row * 8, ROW_WEIGHTS) : 1;
    credit(foldOf(folds, first + row), f64x2(0, mass * scale * 2 * massBefore<M>(load<u32>(ranks + (first + row) * 4))));
  }
}

// Sorts records by key. One counting pass spreads them over a few cells a record, cut evenly from the keys' own range.
// Crowded cells are sorted in the same way, and an insertion sort settles the rest.
import { bitLength } from '../sort/range';
import { MOST_CELL_BITS } from './memory';
import { copyRecord, keyAt, recordBytes } from './records';

/** A cell of up to this many records is left to the insertion sort. */
const FEW_RECORDS: usize = 16;
/** More records than this do not fit the cache, and are first split into parts that do. */
const MANY_RECORDS: usize = 1 << 16;
const SPLIT_BITS = 9;

/** Sorts in place, overwriting as many bytes at `spare`. The counters from `ends` on are free. */
export function sort<M>(records: usize, spare: usize, bytes: usize, ends: usize): void {
  const size = recordBytes<M>();
  const end = records + bytes;
  let lowest = u64.MAX_VALUE;
  let highest: u64 = 0;
  for (let at = records; at < end; at += size) {
    lowest = min(lowest, keyAt<M>(at));
    highest = max(highest, keyAt<M>(at));
  }
  if (lowest >= highest) return;

  const count = bytes / size;
  const bits = count > MANY_RECORDS ? SPLIT_BITS : min(MOST_CELL_BITS, bitLength<usize>(count) + 1);
  const shift = <u64>max(0, bitLength<u64>(highest - lowest) - bits);
  // Whole vectors of counters.
  const frameEnd = ends + (((<usize>((highest - lowest) >> shift) << 2) + 16) & ~15);
  memory.fill(ends, 0, frameEnd - ends);
  for (let at = records; at < end; at += size) {
    const cell = ends + (<usize>((keyAt<M>(at) - lowest) >> shift) << 2);
    store<usize>(cell, load<usize>(cell) + size);
  }
  const crowded = startCells(ends, frameEnd, spare, FEW_RECORDS * size);
  for (let at = records; at < end; at += size) {
    const cell = ends + (<usize>((keyAt<M>(at) - lowest) >> shift) << 2);
    const to = load<usize>(cell);
    store<usize>(cell, to + size);
    copyRecord<M>(to, at);
  }
  if (crowded) {
    for (let cell = ends, start = spare; cell < frameEnd; start = load<usize>(cell), cell += 4) {
      const cellBytes = load<usize>(cell) - start;
      if (cellBytes > FEW_RECORDS * size) sort<M>(start, records, cellBytes, frameEnd);
    }
  }
  insertAll<M>(spare, records, bytes);
}

/** Turns each cell's bytes into its address. Returns whether any had more than `limit`. */
function startCells(cells: usize, end: usize, first: usize, limit: usize): bool {
  const zero = i32x4.splat(0);
  let start = i32x4.splat(<i32>first);
  let most = zero;
  for (let at = cells; at < end; at += 16) {
    const bytes = v128.load(at);
    most = i32x4.max_u(most, bytes);
    let through = i32x4.add(bytes, i32x4.shuffle(zero, bytes, 3, 4, 5, 6));
    through = i32x4.add(through, i32x4.shuffle(zero, through, 2, 3, 4, 5));
    v128.store(at, i32x4.add(start, i32x4.sub(through, bytes)));
    start = i32x4.add(start, i32x4.shuffle(through, through, 3, 3, 3, 3));
  }
  return v128.any_true(i32x4.gt_u(most, i32x4.splat(<i32>limit)));
}

/**
 * An insertion sort of nearly sorted records into another place. The record with the highest key so far is held back,
 * so two neighbours in the wrong order, which is the usual case, are swapped without a branch.
 */
function insertAll<M>(source: usize, target: usize, bytes: usize): void {
  const size = recordBytes<M>();
  let held = source;
  let heldKey = keyAt<M>(source);
  let lastKey: u64 = 0;
  let to = target;
  for (let at = source + size, end = source + bytes; at < end; at += size, to += size) {
    const next = keyAt<M>(at);
    // Both choices are made with a mask, since the compiler would turn a pair of selects into a branch.
    const keep = <u64>0 - <u64>(next < heldKey);
    const keys = (next ^ heldKey) & keep;
    const places = (at ^ held) & <usize>keep;
    const key = heldKey ^ keys;
    const record = held ^ places;
    heldKey = next ^ keys;
    held = at ^ places;
    let place = to;
    if (key >= lastKey) lastKey = key;
    else for (; place > target && keyAt<M>(place - size) > key; place -= size) copyRecord<M>(place, place - size);
    copyRecord<M>(place, record);
  }
  copyRecord<M>(to, held);
}

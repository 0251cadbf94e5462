// What `rankSum` gives for the bins of counted records, without making them.
//
// Only the order between a positive and a negative matters to it. So the keys' range is cut into a few cells a record,
// and each cell counts its two classes in a byte each. The counters settle all pairs in different cells. Where a cell
// is wider than one key, the few cells that hold both classes are then settled pair by pair.
import { FEW_RECORDS, bin, binRepeated } from './bin';
import { COUNTER_CELLS, COUNTERS, RESULT, ROW_LABELS, RUN_RECORDS } from './memory';
import { bitLength, doubledCells, endOfPart, findRange, lowWords, split } from './range';
import { rankSum } from './sweep';

/** Cells of one key need no second look, which is worth this many a record. Wider ones get at most the second number. */
const NARROW_CELLS = 16;
const WIDE_CELLS = 6;
/** With more records than this, wide cells would be too few, and a 16-bit link could not reach half of them. */
const MOST_RECORDS = 130000;
/** A tile is 8 stretches of 64 cells, stored one to a lane, so that running sums never cross lanes. */
const TILE_CELLS: usize = 512;

/** Takes `bin`'s arguments, and returns what `rankSum` does. At most 2^26 records, so the result is exact. */
export function countPairs<K>(records: usize, spare: usize, count: i32, bins: usize, depth: i32): f64 {
  let used = -1;
  if (count > FEW_RECORDS) {
    findRange<K, u32>(records, count);
    const lowest = load<K>(RESULT);
    const span = load<K>(RESULT, 8);
    used = binRepeated<K, u32>(records, spare, count, lowest, span, bins, depth);
    if (used < 0) {
      const narrow = span < <K>min(COUNTER_CELLS, NARROW_CELLS * count);
      if (!narrow && count > MOST_RECORDS) return countParts<K>(records, spare, count, lowest, span, bins, depth);
      const shift = narrow ? 0 : bitLength<K>(span / <K>min(COUNTER_CELLS, WIDE_CELLS * count));
      const pairs = countCells<K>(records, count, lowest, span, shift, bins);
      if (pairs >= 0) return pairs;
    }
  }
  if (used < 0) used = bin<K, u32>(records, spare, count, bins, depth);
  return rankSum<K, u32, u64>(bins, used, 1, 1);
}

function countParts<K>(records: usize, spare: usize, count: i32, lowest: K, span: K, bins: usize, depth: i32): f64 {
  const parts = split<K, u32>(records, spare, count, lowest, span, bitLength<u32>(count) - 13, depth);
  let pairs: f64 = 0;
  let weights = f64x2.splat(0);
  for (let part = 0, start = spare; part < parts; start = endOfPart(depth, part++)) {
    pairs += countPairs<K>(start, records, <i32>((endOfPart(depth, part) - start) / sizeof<K>()), bins, depth + 1);
    pairs += 2 * f64x2.extract_lane(weights, 1) * load<f64>(RESULT);
    weights = f64x2.add(weights, v128.load(RESULT));
  }
  v128.store(RESULT, weights);
  return pairs;
}

/**
 * Returns −1, with the records as they were, if a counter overflowed or too many records share cells.
 * It takes up to 20 bytes a record at `scratch`, and 32 more.
 */
function countCells<K>(records: usize, count: i32, lowest: K, span: K, shift: i32, scratch: usize): f64 {
  const bytes = (<usize>(span >> <K>shift) / TILE_CELLS + 1) * TILE_CELLS * 2;
  memory.fill(COUNTERS, 0, bytes);
  for (let from: usize = 0; from < <usize>count; from += RUN_RECORDS) {
    const run = min(RUN_RECORDS, <usize>count - from);
    // Wide cells need the list again. Otherwise each run takes the place of the last, in the first-level cache.
    const list = shift == 0 ? scratch : scratch + from * 4;
    findCounters<K>(records + from * sizeof<K>(), run, lowest, shift, list);
    for (let at = list; at < list + run * 4; at += 16) {
      increment(load<usize>(at));
      increment(load<usize>(at, 4));
      increment(load<usize>(at, 8));
      increment(load<usize>(at, 12));
    }
  }
  const pairs = sweepCounters(bytes);
  // A counter that has overflowed shows as 256 records missing from the total.
  if (load<f64>(RESULT) + load<f64>(RESULT, 8) != <f64>count) return -1;
  if (shift == 0) return pairs;
  const entries = (scratch + <usize>count * 4 + 31) & ~15;
  const mixedEnd = gatherMixed<K>(records, count, scratch, entries);
  return mixedEnd == 0 ? -1 : settleMixed<K>(entries, mixedEnd, pairs, 4 * count);
}

@inline function increment(counter: usize): void {
  store<u8>(counter, load<u8>(counter, COUNTERS) + 1, COUNTERS);
}

/**
 * Lists each record's counter: twice its cell's place in the tiles, plus its label. After them come
 * counters of a cell that is never swept and never mixed, so that the callers can take four at a time.
 */
function findCounters<K>(records: usize, count: usize, lowest: K, shift: i32, list: usize): void {
  const base = v128.splat<K>(lowest << 1);
  let at: usize = 0;
  do {
    const from = records + at * (sizeof<K>() / 4);
    const cells = doubledCells<K>(from, base, shift);
    const tile = v128.and(cells, i32x4.splat(-2 * <i32>TILE_CELLS));
    const vector = i32x4.shl(v128.and(cells, i32x4.splat(63 << 1)), 3);
    const lane = v128.and(i32x4.shr_u(cells, 6), i32x4.splat(7 << 1));
    v128.store(list + at, v128.or(v128.or(tile, vector), v128.or(lane, v128.and(lowWords<K>(from), i32x4.splat(1)))));
    at += 16;
  } while (at < count * 4);
  v128.store(list + count * 4, i32x4.splat(2 * COUNTER_CELLS));
}

@inline function negativesOf(cells: v128): v128 {
  return v128.and(cells, i16x8.splat(255));
}

@inline function positivesOf(cells: v128): v128 {
  return i16x8.shr_u(cells, 8);
}

@inline function pairsOf(cells: v128, above: v128, through: v128): v128 {
  return i32x4.dot_i16x8_s(negativesOf(cells), i16x8.add(above, through));
}

/** `rankSum` with the cells as bins. A lane's 64 bytes total at most 16,320, so twice that fits its 16 signed bits. */
function sweepCounters(bytes: usize): f64 {
  let pairs: u64 = 0;
  let negatives: u64 = 0;
  let positives: u64 = 0;
  for (let tile: usize = 0; tile < bytes; tile += 2 * TILE_CELLS) {
    let lanePairs = i32x4.splat(0);
    let laneNegatives = lanePairs;
    let above = lanePairs;
    let at = tile;
    do {
      const first = v128.load(at, COUNTERS);
      const second = v128.load(at, COUNTERS + 16);
      const between = i16x8.add(above, positivesOf(first));
      const through = i16x8.add(between, positivesOf(second));
      lanePairs = i32x4.add(lanePairs, i32x4.add(pairsOf(first, above, between), pairsOf(second, between, through)));
      laneNegatives = i16x8.add(laneNegatives, i16x8.add(negativesOf(first), negativesOf(second)));
      above = through;
      at += 32;
    } while (at < tile + 2 * TILE_CELLS);
    v128.store(RESULT, laneNegatives);
    v128.store(RESULT, above, 16);
    for (let lane = RESULT; lane < RESULT + 16; lane += 2) {
      pairs += 2 * positives * <u64>load<u16>(lane);
      negatives += <u64>load<u16>(lane);
      positives += <u64>load<u16>(lane, 16);
    }
    pairs += <u64>(i32x4.extract_lane(lanePairs, 0) + i32x4.extract_lane(lanePairs, 1));
    pairs += <u64>(i32x4.extract_lane(lanePairs, 2) + i32x4.extract_lane(lanePairs, 3));
  }
  store<f64>(RESULT, <f64>negatives);
  store<f64>(RESULT, <f64>positives, 8);
  return <f64>pairs;
}

// An entry of the mixed records is a record, its counter, and a link to the entry before it in its cell.
const ENTRY_BYTES: usize = 16;
const ENTRY_COUNTER: usize = 8;
const ENTRY_LINK: usize = 12;

/** The entry is always written, and the next overwrites it unless it is wanted. A branch could not be predicted. */
@inline function noteIfMixed(end: usize, at: usize, counter: usize): usize {
  store<u16>(end, at, ROW_LABELS);
  return end + <usize>(load<u8>(counter ^ 1, COUNTERS) != 0) * 2;
}

/** Lists the records whose cell holds the other class too. Returns the list's end, or 0 if they are most of them. */
function gatherMixed<K>(records: usize, count: i32, list: usize, entries: usize): usize {
  let entry = entries;
  for (let from: usize = 0; from < <usize>count; from += RUN_RECORDS) {
    const run = min(RUN_RECORDS, <usize>count - from);
    const record = records + from * sizeof<K>();
    const counters = list + from * 4;
    let end: usize = 0;
    for (let at: usize = 0; at < run * 4; at += 16) {
      end = noteIfMixed(end, at, load<usize>(counters + at));
      end = noteIfMixed(end, at + 4, load<usize>(counters + at, 4));
      end = noteIfMixed(end, at + 8, load<usize>(counters + at, 8));
      end = noteIfMixed(end, at + 12, load<usize>(counters + at, 12));
    }
    for (let noted: usize = 0; noted < end; noted += 2, entry += ENTRY_BYTES) {
      const at = <usize>load<u16>(noted, ROW_LABELS);
      store<K>(entry, load<K>(record + at * (sizeof<K>() / 4)));
      store<usize>(entry, load<usize>(counters + at), ENTRY_COUNTER);
    }
    if ((entry - entries) * 2 > (from + run) * ENTRY_BYTES) return 0;
  }
  return entry;
}

/** Corrects `pairs`, which took the pairs within a cell for ties. Returns −1 if that takes more than `steps`. */
function settleMixed<K>(entries: usize, end: usize, pairs: f64, steps: i32): f64 {
  // A cell's two counters now hold its latest entry, counted from 1.
  for (let entry = entries; entry < end; entry += ENTRY_BYTES) store<u16>(load<usize>(entry, ENTRY_COUNTER) & ~1, 0, COUNTERS);
  let correction = 0;
  for (let entry = entries, number = 1; entry < end; entry += ENTRY_BYTES, number++) {
    const cell = load<usize>(entry, ENTRY_COUNTER) & ~1;
    const record = load<K>(entry);
    let link = <usize>load<u16>(cell, COUNTERS);
    store<u16>(cell, number, COUNTERS);
    store<usize>(entry, link, ENTRY_LINK);
    while (link != 0) {
      const earlier = entries + (link - 1) * ENTRY_BYTES;
      const other = load<K>(earlier);
      const higher = i32(record >> 1 < other >> 1) - i32(record >> 1 > other >> 1);
      correction += higher * (<i32>(record & 1) - <i32>(other & 1));
      link = load<usize>(earlier, ENTRY_LINK);
      steps--;
    }
    if (steps < 0) return -1;
  }
  return pairs + <f64>correction;
}

// The range of some records' keys, and the radix pass that narrows it.
import { RESULT, SPLIT_ENDS, SPLIT_LEVEL_BYTES } from './memory';
import { copyRecord, keyAt, recordBytes } from './records';

@inline export function bitLength<K>(value: K): i32 {
  return <i32>sizeof<K>() * 8 - <i32>clz<K>(value);
}

// WASM has no minimum of 64-bit lanes. Less their two low bits, counted records are doubles that order as they do.
@inline function comparable<K>(records: v128): v128 {
  return sizeof<K>() == 4 ? records : i64x2.shr_u(records, 2);
}

@inline function lower<K>(a: v128, b: v128): v128 {
  return sizeof<K>() == 4 ? i32x4.min_u(a, b) : f64x2.pmin(a, b);
}

@inline function higher<K>(a: v128, b: v128): v128 {
  return sizeof<K>() == 4 ? i32x4.max_u(a, b) : f64x2.pmax(a, b);
}

/** Leaves the lowest key and the distance to the highest at RESULT and RESULT + 8. Each end may be one key too far out. */
export function findRange<K, M>(records: usize, count: i32): void {
  const end = records + <usize>count * recordBytes<K, M>();
  let lowest = <K>-1;
  let highest = <K>0;
  let at = records;
  if (!isFloat<M>() && count >= 8) {
    let lows = comparable<K>(v128.load(at));
    let highs = lows;
    for (; at + 32 <= end; at += 32) {
      const first = comparable<K>(v128.load(at));
      const second = comparable<K>(v128.load(at, 16));
      lows = lower<K>(lows, lower<K>(first, second));
      highs = higher<K>(highs, higher<K>(first, second));
    }
    v128.store(RESULT, lows);
    v128.store(RESULT, highs, 16);
    for (let lane = RESULT; lane < RESULT + 16; lane += sizeof<K>()) {
      lowest = min<K>(lowest, sizeof<K>() == 4 ? load<K>(lane) >> 1 : load<K>(lane) << 1);
      highest = max<K>(highest, sizeof<K>() == 4 ? load<K>(lane, 16) >> 1 : (load<K>(lane, 16) << 1) | 1);
    }
  }
  for (; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    lowest = min<K>(lowest, key);
    highest = max<K>(highest, key);
  }
  store<K>(RESULT, lowest);
  store<K>(RESULT, highest - lowest, 8);
}

/** The low 32 bits of four counted records, which hold their labels. */
@inline export function lowWords<K>(records: usize): v128 {
  return sizeof<K>() == 4 ? v128.load(records) : i32x4.shuffle(v128.load(records), v128.load(records, 16), 0, 2, 4, 6);
}

/** Twice the cell of each of four counted records, and a low bit that means nothing. `base` is twice the lowest key. */
@inline export function doubledCells<K>(records: usize, base: v128, shift: i32): v128 {
  const cells = v128.shr<K>(v128.sub<K>(v128.load(records), base), shift);
  return sizeof<K>() == 4 ? cells : i32x4.shuffle(cells, v128.shr<K>(v128.sub<K>(v128.load(records, 16), base), shift), 0, 2, 4, 6);
}

/** Where a part of the split at this depth ends. */
@inline export function endOfPart(depth: i32, part: i32): usize {
  return load<usize>(<usize>depth * SPLIT_LEVEL_BYTES + <usize>part * 4, SPLIT_ENDS);
}

/** Copies the records to `parts`, in the order of the top bits of their range. Returns the number of parts. */
export function split<K, M>(records: usize, parts: usize, count: i32, lowest: K, span: K, partBits: i32, depth: i32): i32 {
  const size = recordBytes<K, M>();
  const end = records + <usize>count * size;
  const shift = <K>max(0, bitLength<K>(span) - min(8, max(4, partBits)));
  const ends = SPLIT_ENDS + <usize>depth * SPLIT_LEVEL_BYTES;
  const last = ends + (<usize>(span >> shift) << 2);
  memory.fill(ends, 0, last + 4 - ends);
  for (let at = records; at < end; at += size) {
    const part = ends + (<usize>((keyAt<K, M>(at) - lowest) >> shift) << 2);
    store<usize>(part, load<usize>(part) + size);
  }
  for (let part = ends, start = parts; part <= last; part += 4) {
    const bytes = load<usize>(part);
    store<usize>(part, start);
    start += bytes;
  }
  for (let at = records; at < end; at += size) {
    const part = ends + (<usize>((keyAt<K, M>(at) - lowest) >> shift) << 2);
    const to = load<usize>(part);
    store<usize>(part, to + size);
    copyRecord<K, M>(to, at);
  }
  return <i32>(span >> shift) + 1;
}

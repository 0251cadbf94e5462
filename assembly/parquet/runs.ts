// Parquet's hybrid of repeated and bit-packed runs, which holds levels, dictionary codes and booleans (Encodings.md in
// apache/parquet-format). Decoding can stop after any value and go on later, so a page may be of any length.
import { readVarint, varintEnd } from './varint';

/** How far decoding has come. src/kernel/parquet/runs.ts has the same fields in the same order. */
@unmanaged
class Runs {
  /** The header of the next run. */
  next: usize;
  end: usize;
  /** Bits to a value, from 0 to 32. */
  width: u32;
  /** Values that are left in this run. */
  left: u32;
  /** The bits of this run if it is packed, and otherwise 0. */
  packed: usize;
  /** The value that is repeated, or the number of packed values that were taken. */
  value: u32;
}

/** A value that starts at any bit of a byte must fit a lane of 32 bits. */
const MAX_VECTOR_WIDTH: u32 = 25;
const MAX_RUN: u64 = 0xffffffff;

@inline
function startRun(runs: Runs): bool {
  if (runs.next >= runs.end) return false;
  let header = <u64>load<u8>(runs.next);
  let at = runs.next + 1;
  if (header > 127) {
    header = readVarint(runs.next);
    at = varintEnd;
  }
  if (at > runs.end || header > MAX_RUN) return false;
  const width = <u64>runs.width;
  const room = <u64>(runs.end - at);
  let length = header >> 1;
  let bytes = (width + 7) >> 3;
  if (header & 1) {
    bytes = length * width;
    length <<= 3;
    // Some writers leave out the padding of the last run.
    if (bytes > room) {
      bytes = room;
      length = (room << 3) / width;
    }
    runs.packed = at;
    runs.value = 0;
  } else {
    if (bytes > room) return false;
    runs.packed = 0;
    runs.value = <u32>(load<u64>(at) & (((<u64>1) << (bytes << 3)) - 1));
  }
  runs.left = <u32>min<u64>(length, MAX_RUN);
  runs.next = at + <usize>bytes;
  return true;
}

@inline
function packedValue(packed: usize, index: u32, width: u32): u32 {
  const bit = <u64>index * width;
  return <u32>((load<u64>(packed + <usize>(bit >> 3)) >> (bit & 7)) & (((<u64>1) << width) - 1));
}

/** For four values that start at these bits, the swizzle that brings each one's four bytes into its lane. */
@inline
function bytesOfLanes(bits: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(bits, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** WASM cannot shift lanes by different amounts. Multiplying by these moves every value up to bit 7 instead. */
@inline
function factorsOfLanes(bits: v128): v128 {
  const powers = i8x16(-128, 64, 32, 16, 8, 4, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0);
  return v128.and(i8x16.swizzle(powers, v128.and(bits, i32x4.splat(7))), i32x4.splat(255));
}

/** Writes the next `count` values as u32. False if the runs end first. */
export function readRuns(runs: Runs, count: u32, to: usize): bool {
  const width = runs.width;
  // Eight values fill `width` bytes. The last four are loaded from the byte in which they start.
  const half = <usize>(width >> 1);
  const lowBits = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const highBits = i32x4.add(lowBits, i32x4.splat((4 * width) & 7));
  const lowBytes = bytesOfLanes(lowBits);
  const highBytes = bytesOfLanes(highBits);
  const lowFactors = factorsOfLanes(lowBits);
  const highFactors = factorsOfLanes(highBits);
  const mask = i32x4.splat((1 << width) - 1);

  while (count > 0) {
    if (runs.left == 0 && !startRun(runs)) return false;
    const taken = min<u32>(count, runs.left);
    const end = to + 4 * <usize>taken;
    const packed = runs.packed;
    if (packed == 0) {
      const repeated = i32x4.splat(runs.value);
      for (; to < end; to += 32) {
        v128.store(to, repeated);
        v128.store(to, repeated, 16);
      }
    } else {
      let index = runs.value;
      for (; to < end && ((index & 7) != 0 || width > MAX_VECTOR_WIDTH); to += 4) store<u32>(to, packedValue(packed, index++, width));
      for (let from = packed + <usize>(index >> 3) * width; to < end; to += 32) {
        const low = i32x4.mul(i8x16.swizzle(v128.load(from), lowBytes), lowFactors);
        const high = i32x4.mul(i8x16.swizzle(v128.load(from + half), highBytes), highFactors);
        v128.store(to, v128.and(i32x4.shr_u(low, 7), mask));
        v128.store(to, v128.and(i32x4.shr_u(high, 7), mask), 16);
        from += width;
      }
      runs.value += taken;
    }
    to = end;
    runs.left -= taken;
    count -= taken;
  }
  return true;
}

/** Moves past the next `count` values, if one run says that they are all `value`. */
export function passRun(runs: Runs, count: u32, value: u32): bool {
  if (runs.left == 0 && !startRun(runs)) return false;
  if (runs.packed != 0 || runs.value != value || runs.left < count) return false;
  runs.left -= count;
  return true;
}

export function largest(at: usize, count: u32): u32 {
  const end = at + 4 * <usize>count;
  let lanes = i32x4.splat(0);
  for (; at + 16 <= end; at += 16) lanes = i32x4.max_u(lanes, v128.load(at));
  lanes = i32x4.max_u(lanes, v128.shuffle<u32>(lanes, lanes, 2, 3, 0, 1));
  let most = max<u32>(i32x4.extract_lane(lanes, 0), i32x4.extract_lane(lanes, 1));
  for (; at < end; at += 4) most = max<u32>(most, load<u32>(at));
  return most;
}

export function countEqual(at: usize, count: u32, value: u32): u32 {
  const end = at + 4 * <usize>count;
  let equal: u32 = 0;
  for (; at + 16 <= end; at += 16) equal += popcnt(i32x4.bitmask(i32x4.eq(v128.load(at), i32x4.splat(value))));
  for (; at < end; at += 4) equal += <u32>(load<u32>(at) == value);
  return equal;
}

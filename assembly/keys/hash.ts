import { LONG_TEXT, sizeOf } from './records';

const GOLDEN: u64 = 0x9e3779b97f4a7c15;

/** The finalizer of SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
@inline function mix(bits: u64): u64 {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

@inline export function startOf(seed: u32): u64 {
  return mix(<u64>seed + GOLDEN);
}

@inline function hashOfInteger(bits: u64, tag: i64, start: u64): u64 {
  return mix((start + <u64>tag * GOLDEN) ^ bits);
}

/** Stored partials hold folds that came from this hash, so it must never change. src/columns/folds.ts describes it. */
@inline export function hashOf(record: usize, start: u64): u64 {
  const head = <u32>load<u8>(record);
  if (head > LONG_TEXT) return hashOfInteger(load<u64>(record, 1), <i64>LONG_TEXT - <i64>head, start);
  let left = head;
  let at = record + 1;
  if (head == LONG_TEXT) {
    left = load<u32>(at);
    at += 4;
  }
  let hash = start + <u64>left * GOLDEN;
  for (; left >= 8; left -= 8, at += 8) hash = mix(hash ^ load<u64>(at));
  return left == 0 ? hash : mix(hash ^ (load<u64>(at) & ((<u64>1 << <u64>(8 * left)) - 1)));
}

/**
 * A quicker hash, whose top byte spreads keys over partitions. Keys that are made to share one are only read together,
 * by a table with a seeded hash, so this needs no strength.
 */
@inline export function roughHashOf(record: usize, size: usize): u64 {
  let hash: u64 = 0;
  for (; size > 8; size -= 8, record += 8) hash = rotl((hash ^ load<u64>(record)) * GOLDEN, 29);
  // The shift drops the bytes past the record's end.
  return mix(hash + (load<u64>(record) << <u64>(64 - 8 * size)));
}

@inline function foldOf(hash: u64, folds: u32): u16 {
  return <u16>(((hash >> 32) * <u64>folds) >> 32);
}

/** Writes each record's fold. */
export function foldKeys(record: usize, count: usize, seed: u32, folds: u32, out: usize): void {
  const start = startOf(seed);
  for (let key: usize = 0; key < count; key++, record += sizeOf(record)) {
    store<u16>(out + 2 * key, foldOf(hashOf(record, start), folds));
  }
}

/** The same for the whole numbers from `first` on. */
export function foldOrdinals(first: f64, count: usize, seed: u32, folds: u32, out: usize): void {
  const start = startOf(seed);
  for (let row: usize = 0, ordinal = <u64>first; row < count; row++, ordinal++) {
    store<u16>(out + 2 * row, foldOf(hashOfInteger(ordinal, -1, start), folds));
  }
}

import { LONG_TEXT, sizeOf } from './records';

const GOLDEN: u64 = 0x9e3779b97f4a7c15;

/** The finalizer of SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
@inline function mix(bits: u64): u64 {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

@inline function startOf(seed: u32): u64 {
  return mix(<u64>seed + GOLDEN);
}

@inline function hashOfInteger(bits: u64, tag: i64, start: u64): u64 {
  return mix((start + <u64>tag * GOLDEN) ^ bits);
}

/** Stored partials hold folds that came from this hash, so it must never change. src/kernel/keys/folds.ts describes it. */
@inline function hashOf(record: usize, start: u64): u64 {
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

/** 16 bytes that come from the seed for each 16 of a record, in the kernel's own memory. */
const SECRETS: usize = 512;
const MOST_SECRET_BYTES: usize = 256;

/** Prepares `quickHashOf`, and returns its `start`. */
export function seedQuickHash(seed: u32): u64 {
  const start = startOf(seed);
  for (let at: usize = 0; at < MOST_SECRET_BYTES; at += 8) store<u64>(at, mix(start + <u64>at * GOLDEN), SECRETS);
  return start;
}

@inline function products(bytes: v128, secret: v128): v128 {
  const words = i32x4.add(bytes, secret);
  return i64x2.extmul_low_i32x4_u(words, v128.shuffle<u32>(words, words, 2, 3, 0, 1));
}

/**
 * A hash that is never stored. For ids of a usual length it is NH, from Black and others, "UMAC: fast and secure message
 * authentication" (1999): its products do not wait for each other, and no two keys collide for more than a few seeds.
 */
@inline export function quickHashOf(record: usize, size: usize, start: u64): u64 {
  if (size <= 16 || size > MOST_SECRET_BYTES) return hashOf(record, start);
  let sum = products(v128.load(record + size - 16), v128.load(SECRETS));
  for (let at: usize = 0; at + 16 < size; at += 16) {
    sum = i64x2.add(sum, products(v128.load(record + at), v128.load(at, SECRETS + 16)));
  }
  return mix(i64x2.extract_lane(sum, 0) + i64x2.extract_lane(sum, 1) + <u64>size);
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

import { copyBytes, LONG_TEXT, sizeOf } from './records';

const GOLDEN: u64 = 0x9e3779b97f4a7c15;
const PARTITIONS: usize = 256;

/** The finalizer of SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
@inline function mix(bits: u64): u64 {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

@inline export function startOf(seed: u32): u64 {
  return mix(<u64>seed + GOLDEN);
}

/** Stored partials hold folds that came from this hash, so it must never change. src/columns/folds.ts describes it. */
@inline export function hashOf(record: usize, start: u64): u64 {
  const head = <u32>load<u8>(record);
  if (head > LONG_TEXT) return mix((start + <u64>(<i64>LONG_TEXT - <i64>head) * GOLDEN) ^ load<u64>(record, 1));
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

/** Writes each record's fold as a u16. */
export function foldKeys(record: usize, count: usize, seed: u32, folds: u32, out: usize): void {
  const start = startOf(seed);
  for (let key: usize = 0; key < count; key++) {
    store<u16>(out + 2 * key, <u16>(((hashOf(record, start) >> 32) * <u64>folds) >> 32));
    record += sizeOf(record);
  }
}

/**
 * Orders records into 256 partitions by the low byte of a fixed hash, keeping their order within each. `order` gets the
 * key that each place holds, and `starts` the place where each partition starts, and then the end. `partitions` is
 * scratch of a byte a key.
 */
export function orderKeys(addresses: usize, count: usize, partitions: usize, order: usize, starts: usize): void {
  const start = startOf(0);
  memory.fill(starts, 0, 4 * (PARTITIONS + 1));
  for (let key: usize = 0; key < count; key++) {
    const partition = <usize>hashOf(load<u32>(addresses + 4 * key), start) & (PARTITIONS - 1);
    store<u8>(partitions + key, <u8>partition);
    store<u32>(starts + 4 * partition, load<u32>(starts + 4 * partition) + 1);
  }
  // Each partition is filled from its end backwards, which leaves its cursor at its start.
  for (let at = starts; at < starts + 4 * PARTITIONS; at += 4) store<u32>(at, load<u32>(at) + load<u32>(at, 4), 4);
  for (let key = count; key-- > 0; ) {
    const cursor = starts + 4 * <usize>load<u8>(partitions + key);
    const place = load<u32>(cursor) - 1;
    store<u32>(cursor, place);
    store<u32>(order + 4 * place, <u32>key);
  }
}

/** Lists the address of each record. */
export function indexKeys(record: usize, count: usize, addresses: usize): void {
  for (let key: usize = 0; key < count; key++, record += sizeOf(record)) store<u32>(addresses + 4 * key, <u32>record);
}

/** Copies records to `out` in an order from `orderKeys`. `offsets` gets the byte at which each of `starts` lies. */
export function gatherKeys(addresses: usize, order: usize, starts: usize, out: usize, offsets: usize): void {
  let to = out;
  for (let partition: usize = 0, place: usize = 0; partition <= PARTITIONS; partition++) {
    for (const end = <usize>load<u32>(starts + 4 * partition); place < end; place++) {
      const from = <usize>load<u32>(addresses + 4 * load<u32>(order + 4 * place));
      const size = sizeOf(from);
      copyBytes(to, from, size);
      to += size;
    }
    store<u32>(offsets + 4 * partition, <u32>(to - out));
  }
}

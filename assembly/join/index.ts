// A hash table from signed 64-bit integers to rows, with linear probing. A slot is the key and then its row plus 1, or 0
// if it is free. Unlike the table for any key, it finds a key with one miss of the cache, and is sized only once.
import { NON_NEGATIVE, sizeOf } from '../keys/records';

const SLOT_BYTES: usize = 12;
const NOT_FOUND: u32 = <u32>-1;
/** Takes what the loop that only warms the cache has read, so that it is not optimised away. */
const SINK: usize = 0;
/** The address of the first slot of each key of a block. */
const BLOCK: usize = 16;
const BLOCK_KEYS: usize = 256;

/** Writes each record as an integer, and to `others` the index of each that is none. Returns how many those are. */
export function unpack(record: usize, count: usize, keys: usize, others: usize): u32 {
  let found: u32 = 0;
  for (let key: usize = 0; key < count; key++, record += sizeOf(record)) {
    const head = <u32>load<u8>(record);
    const bits = load<i64>(record, 1);
    store<i64>(keys + 8 * key, bits);
    if (head < NON_NEGATIVE || (head == NON_NEGATIVE && bits < 0)) store<u32>(others + 4 * found++, <u32>key);
  }
  return found;
}

/** Writes each key's first slot to BLOCK, and reads them all in a loop so short that the cache misses overlap. */
function aim(keys: usize, count: usize, slots: usize, slotCount: u32, seed: u32): void {
  for (let key: usize = 0; key < count; key++) {
    let bits = (load<u64>(keys + 8 * key) ^ seed) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 32) ^ seed) * 0xbf58476d1ce4e5b9;
    store<u32>(BLOCK + 4 * key, <u32>(slots + SLOT_BYTES * <usize>(((bits >> 32) * <u64>slotCount) >> 32)));
  }
  let sink: u32 = 0;
  for (let at = BLOCK; at < BLOCK + 4 * count; at += 4) {
    const slot = <usize>load<u32>(at);
    sink ^= load<u32>(slot) ^ load<u32>(slot, 32);
  }
  store<u32>(SINK, sink);
}

/** The slot that holds the key, or the free one where it belongs. */
@inline function slotOf(key: u64, slot: usize, slots: usize, end: usize): usize {
  while (load<u32>(slot, 8) != 0 && load<u64>(slot) != key) {
    slot += SLOT_BYTES;
    if (slot == end) slot = slots;
  }
  return slot;
}

/** Adds the keys of the rows `from` one `to` another. Returns the first row whose key was there already, or NOT_FOUND. */
export function insert(keys: usize, from: usize, to: usize, slots: usize, slotCount: u32, seed: u32): u32 {
  const end = slots + SLOT_BYTES * slotCount;
  for (let first = from; first < to; first += BLOCK_KEYS) {
    const count = min(BLOCK_KEYS, to - first);
    aim(keys + 8 * first, count, slots, slotCount, seed);
    for (let index: usize = 0; index < count; index++) {
      const key = load<u64>(keys + 8 * (first + index));
      const slot = slotOf(key, load<u32>(BLOCK + 4 * index), slots, end);
      if (load<u32>(slot, 8) != 0) return <u32>(first + index);
      store<u64>(slot, key);
      store<u32>(slot, <u32>(first + index) + 1, 8);
    }
  }
  return NOT_FOUND;
}

/** Writes each key's row, or NOT_FOUND. */
export function find(keys: usize, total: usize, rows: usize, slots: usize, slotCount: u32, seed: u32): void {
  const end = slots + SLOT_BYTES * slotCount;
  for (let first: usize = 0; first < total; first += BLOCK_KEYS) {
    const count = min(BLOCK_KEYS, total - first);
    aim(keys + 8 * first, count, slots, slotCount, seed);
    for (let index: usize = 0; index < count; index++) {
      const slot = slotOf(load<u64>(keys + 8 * (first + index)), load<u32>(BLOCK + 4 * index), slots, end);
      store<u32>(rows + 4 * (first + index), load<u32>(slot, 8) - 1);
    }
  }
}

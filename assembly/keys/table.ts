// A hash table with linear probing. A slot is 32 bits of a key's hash and the address of its entry, or 0 if it is free.
// An entry is the key's code, as a u32, and then its record. Entries lie one after another in the order of their codes.
// src/kernel/keys/table.ts owns the layout, and makes room before each call.
import { quickHashOf, seedQuickHash } from './hash';
import { areEqual, copyBytes, sizeOf } from './records';

/** Two u32 that `lookUp` reads and updates. */
const KEY_COUNT: usize = 0;
const ENTRIES_END: usize = 4;
/** Takes what the loops that only warm the cache have read, so that they are not optimised away. */
const SINK: usize = 8;
/** The address and hash of each key of a block. */
const BLOCK: usize = 1024;
const BLOCK_KEYS: usize = 256;
/** Past 2^15 slots, a table outgrows the second-level cache. */
const LEAST_SHIFT_IN_CACHE: u32 = 17;

/** Loops so short, with no branch on what they read, let the cache misses of a whole block overlap. */
function warm(blockEnd: usize, slots: usize, shift: u32): void {
  let sink: u32 = 0;
  for (let at = BLOCK; at < blockEnd; at += 8) sink ^= load<u32>(slots + 8 * (load<u32>(at, 4) >> shift));
  for (let at = BLOCK; at < blockEnd; at += 8) {
    const hash = load<u32>(at, 4);
    const slot = slots + 8 * (hash >> shift);
    const next = select<u32>(load<u32>(slot, 12), 0, load<u32>(slot, 8) == hash);
    sink ^= load<u32>(select<u32>(load<u32>(slot, 4), next, load<u32>(slot) == hash));
  }
  store<u32>(SINK, sink);
}

/**
 * Writes each record's code to `codes`. A new key is added, with its entry's address in `addresses`, or, if that is 0,
 * gets the code 2^32 − 1. There are 2^(32 − shift) slots.
 */
export function lookUp(record: usize, count: usize, codes: usize, slots: usize, shift: u32, seed: u32, addresses: usize): void {
  const start = seedQuickHash(seed);
  const mask = <u32>-1 >> shift;
  for (let done: usize = 0; done < count; done += BLOCK_KEYS) {
    const blockEnd = BLOCK + 8 * min(BLOCK_KEYS, count - done);
    for (let at = BLOCK; at < blockEnd; at += 8) {
      store<u32>(at, <u32>record);
      const size = sizeOf(record);
      store<u32>(at, <u32>(quickHashOf(record, size, start) >> 32), 4);
      record += size;
    }
    store<u32>(blockEnd, <u32>record);
    if (shift < LEAST_SHIFT_IN_CACHE) warm(blockEnd, slots, shift);
    for (let at = BLOCK; at < blockEnd; at += 8, codes += 4) {
      const key = <usize>load<u32>(at);
      const hash = load<u32>(at, 4);
      const size = <usize>load<u32>(at, 8) - key;
      for (let index = hash >> shift; ; index = (index + 1) & mask) {
        const slot = slots + 8 * index;
        const entry = <usize>load<u32>(slot, 4);
        if (entry == 0) {
          store<u32>(codes, addresses == 0 ? <u32>-1 : add(key, size, hash, slot, addresses));
          break;
        }
        if (load<u32>(slot) == hash && areEqual(key, entry + 4, size)) {
          store<u32>(codes, load<u32>(entry));
          break;
        }
      }
    }
  }
}

@inline function add(record: usize, size: usize, hash: u32, slot: usize, addresses: usize): u32 {
  const code = load<u32>(KEY_COUNT);
  const entry = load<u32>(ENTRIES_END);
  store<u32>(entry, code);
  copyBytes(entry + 4, record, size);
  store<u32>(slot, hash);
  store<u32>(slot, entry, 4);
  store<u32>(addresses + 4 * code, entry);
  store<u32>(KEY_COUNT, code + 1);
  store<u32>(ENTRIES_END, entry + 4 + <u32>size);
  return code;
}

/** Moves slots to a larger, empty set. A slot's place comes from the top of its hash, so both are passed in order. */
export function rehash(from: usize, count: usize, slots: usize, shift: u32): void {
  const mask = <u32>-1 >> shift;
  for (let at = from; at < from + 8 * count; at += 8) {
    if (load<u32>(at, 4) == 0) continue;
    let index = load<u32>(at) >> shift;
    while (load<u32>(slots + 8 * index, 4) != 0) index = (index + 1) & mask;
    store<u64>(slots + 8 * index, load<u64>(at));
  }
}

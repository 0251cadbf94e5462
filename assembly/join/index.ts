// A hash table from keys to rows, with linear probing, which all threads build and search at once in shared memory.
// An entry is a row's number, as a u32, and then its key's record. A slot is 32 bits of the key's hash and then the address
// of its entry, or 0 if it is free. src/kernel/keys/key-index.ts owns the layout, and lends each call a `block` of its own.
import { quickHashOf, seedQuickHash } from '../keys/hash';
import { areEqual, copyBytes, sizeOf } from '../keys/records';

// The table's variables. The hash keeps its secrets above them.
const HASH_START: usize = 0;
const SLOTS: usize = 8;
const SLOT_COUNT: usize = 12;
const TOUCHED_BYTES: usize = 16;

const ROW_BYTES: usize = 4;
/** For each key, a block has its record's address, the hash's bits for the slot, and its first slot's address. */
const BLOCK_KEYS: usize = 256;
const KEY_BYTES: usize = 12;
const PAGE_BYTES: usize = 4096;
const TOUCH_BYTES: u32 = 1 << 20;
const NOT_FOUND: u32 = <u32>-1;

/** The slots must be zeros, and more than the keys. */
export function create(seed: u32, slots: usize, slotCount: u32): void {
  store<u64>(HASH_START, seedQuickHash(seed));
  store<u32>(SLOTS, <u32>slots);
  store<u32>(SLOT_COUNT, slotCount);
}

@inline function slotsEnd(): usize {
  return load<u32>(SLOTS) + 8 * load<u32>(SLOT_COUNT);
}

/**
 * Writes to each page of the slots, sharing the work with any other thread that is here. A fresh page that is first read
 * and then written faults twice, and the second fault stops every thread.
 */
function touchSlots(): void {
  const end = slotsEnd();
  while (<usize>(load<u32>(SLOTS) + atomic.load<u32>(TOUCHED_BYTES)) < end) {
    const from = <usize>(load<u32>(SLOTS) + atomic.add<u32>(TOUCHED_BYTES, TOUCH_BYTES));
    for (let at = from; at < min(end, from + TOUCH_BYTES); at += PAGE_BYTES) atomic.add<u32>(at, 0);
  }
}

/**
 * Fills the block from `count` records that lie `gap` bytes apart, and returns where the next one lies. It then reads their
 * slots, in a loop so short that the misses of the cache overlap.
 */
function aim(record: usize, count: usize, gap: usize, block: usize): usize {
  const start = load<u64>(HASH_START);
  const slots = load<u32>(SLOTS);
  const slotCount = <u64>load<u32>(SLOT_COUNT);
  const end = block + KEY_BYTES * count;
  for (let at = block; at < end; at += KEY_BYTES) {
    const size = sizeOf(record);
    const hash = quickHashOf(record, size, start);
    store<u32>(at, <u32>record);
    store<u32>(at, <u32>hash, 4);
    store<u32>(at, slots + 8 * <u32>(((hash >> 32) * slotCount) >> 32), 8);
    record += size + gap;
  }
  let sink: u32 = 0;
  for (let at = block; at < end; at += KEY_BYTES) sink ^= load<u32>(load<u32>(at, 8)) ^ load<u32>(load<u32>(at, 8), 24);
  // Without a use of what it read, the loop would be optimised away.
  store<u32>(end, sink);
  return record;
}

@inline function nextSlot(slot: usize, end: usize): usize {
  return slot + 8 == end ? <usize>load<u32>(SLOTS) : slot + 8;
}

@inline function entryIn(slot: u64): usize {
  return <usize>(slot >> 32);
}

@inline function holds(slot: u64, hash: u32, record: usize): bool {
  return <u32>slot == hash && areEqual(record, entryIn(slot) + ROW_BYTES, sizeOf(record));
}

/**
 * Makes entries of the records, for the rows from `row` on, and adds them. Of equal keys, the slot keeps the first row's,
 * whichever thread comes first. Returns how many were there already. It overwrites 16 bytes after the entries.
 */
export function insert(record: usize, count: usize, row: u32, entries: usize, block: usize): u32 {
  touchSlots();
  for (let key: usize = 0, entry = entries; key < count; key++) {
    const size = sizeOf(record);
    store<u32>(entry, row + <u32>key);
    copyBytes(entry + ROW_BYTES, record, size);
    record += size;
    entry += ROW_BYTES + size;
  }
  const end = slotsEnd();
  let repeats: u32 = 0;
  for (let done: usize = 0, next = entries + ROW_BYTES; done < count; done += BLOCK_KEYS) {
    const keys = min(BLOCK_KEYS, count - done);
    next = aim(next, keys, ROW_BYTES, block);
    for (let at = block; at < block + KEY_BYTES * keys; at += KEY_BYTES) {
      const key = <usize>load<u32>(at);
      const hash = load<u32>(at, 4);
      const own = <u64>hash | (<u64>(key - ROW_BYTES) << 32);
      for (let slot = <usize>load<u32>(at, 8); ; slot = nextSlot(slot, end)) {
        let found = atomic.load<u64>(slot);
        if (found == 0) found = atomic.cmpxchg<u64>(slot, 0, own);
        if (found == 0) break;
        if (!holds(found, hash, key)) continue;
        // Entries lie in the order of their rows, so the lower slot is that of the earlier row.
        while (own < found) found = atomic.cmpxchg<u64>(slot, found, own);
        repeats++;
        break;
      }
    }
  }
  return repeats;
}

/** Writes to `rows` the row of each record's key, or NOT_FOUND. The records lie `gap` bytes apart. */
export function find(record: usize, count: usize, gap: usize, rows: usize, block: usize): void {
  const end = slotsEnd();
  for (let done: usize = 0; done < count; done += BLOCK_KEYS) {
    const keys = min(BLOCK_KEYS, count - done);
    record = aim(record, keys, gap, block);
    const blockEnd = block + KEY_BYTES * keys;
    // Each key moves on to the first slot that is free or has its hash. That slot's entry is nearly always the key's own.
    for (let at = block; at < blockEnd; at += KEY_BYTES) {
      let slot = <usize>load<u32>(at, 8);
      while (load<u32>(slot) != load<u32>(at, 4) && load<u32>(slot, 4) != 0) slot = nextSlot(slot, end);
      store<u32>(at, <u32>slot, 8);
    }
    let sink: u32 = 0;
    for (let at = block; at < blockEnd; at += KEY_BYTES) {
      const entry = load<u32>(load<u32>(at, 8), 4);
      sink ^= load<u32>(entry) ^ load<u32>(entry, 24);
    }
    store<u32>(blockEnd, sink);
    for (let at = block; at < blockEnd; at += KEY_BYTES, rows += 4) {
      let slot = <usize>load<u32>(at, 8);
      while (load<u64>(slot) != 0 && !holds(load<u64>(slot), load<u32>(at, 4), load<u32>(at))) slot = nextSlot(slot, end);
      store<u32>(rows, load<u64>(slot) == 0 ? NOT_FOUND : load<u32>(entryIn(load<u64>(slot))));
    }
  }
}

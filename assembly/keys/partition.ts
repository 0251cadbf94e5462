// Counting sorts of keys and rows into 256 partitions, which keep the order within each. A partition is a u32 for each
// key or row. Those from 256 on are for a dictionary's entries that no row holds, which so come last and are cut off.
import { countCodes } from '../codes/codes';
import { quickHashOf, seedQuickHash } from './hash';
import { copyBytes, sizeOf } from './records';

const PARTITIONS: u32 = 256;
/** The bytes of a u32 for each partition, the unused ones too. */
const TABLE_BYTES: usize = 8 * PARTITIONS;

/** Gives each key its partition, which is the same everywhere. Keys that are crafted to share one are merely read together. */
export function partitionKeys(record: usize, count: usize, unused: bool, partitions: usize): void {
  const start = seedQuickHash(0);
  const flag = unused ? PARTITIONS : 0;
  for (let key: usize = 0; key < count; key++) {
    const size = sizeOf(record);
    store<u32>(partitions + 4 * key, (<u32>quickHashOf(record, size, start) & (PARTITIONS - 1)) | flag);
    record += size;
  }
}

/** Gives each row the partition of its entry, which is then no longer unused. */
export function partitionRows(codes: usize, count: usize, ofEntries: usize, ofRows: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = ofEntries + 4 * load<u32>(codes + 4 * row);
    store<u32>(ofRows + 4 * row, load<u8>(entry));
    store<u8>(entry, 0, 1);
  }
}

/** Adds 1 to a partition's u32, and returns what it was. */
@inline function advance(table: usize, partition: usize): u32 {
  const before = load<u32>(table + 4 * partition);
  store<u32>(table + 4 * partition, before + 1);
  return before;
}

/** `starts` gets the place at which each partition starts. */
export function countPartitions(partitions: usize, count: usize, starts: usize): void {
  memory.fill(starts, 0, TABLE_BYTES);
  countCodes(partitions, <i32>count, starts);
  for (let at = starts, start: u32 = 0; at < starts + TABLE_BYTES; at += 4) {
    const size = load<u32>(at);
    store<u32>(at, start);
    start += size;
  }
}

/** Writes the place of each row's entry at its partition's cursor, which it advances. */
export function orderEntries(codes: usize, count: usize, places: usize, partitions: usize, cursors: usize, out: usize): void {
  for (let at: usize = 0; at < 4 * count; at += 4) {
    store<u32>(out + 4 * advance(cursors, load<u32>(partitions + at)), load<u32>(places + 4 * load<u32>(codes + at)));
  }
}

/**
 * Reads each record's first byte, and one that a usual id may have in the next cache line, in a loop so short that the
 * misses overlap. `sink` keeps it from being optimised away.
 */
function warm(sources: usize, end: usize, sink: usize): void {
  let bits: u32 = 0;
  for (; sources < end; sources += 4) bits ^= load<u8>(load<u32>(sources)) ^ load<u8>(load<u32>(sources), 32);
  store<u32>(sink, bits);
}

/**
 * Copies the records of used keys to `out`, by the `cursors` that `countPartitions` has made. `ends` gets the byte at
 * which each partition ends. With `places`, each key's place is written there. `sources` is room for a u32 for each key.
 *
 * Only the addresses are scattered. The records are then fetched in their new order, since reads that miss the cache
 * overlap, and writes that miss it wait for each other.
 */
export function gatherKeys(record: usize, count: usize, partitions: usize, cursors: usize, sources: usize, places: usize, out: usize, ends: usize): void {
  for (let key: usize = 0; key < count; key++, record += sizeOf(record)) {
    const place = advance(cursors, load<u32>(partitions + 4 * key));
    store<u32>(sources + 4 * place, <u32>record);
    if (places) store<u32>(places + 4 * key, place);
  }
  let written: usize = 0;
  for (let partition: usize = 0, place: usize = 0; partition < <usize>PARTITIONS; partition++) {
    const end = <usize>load<u32>(cursors + 4 * partition);
    warm(sources + 4 * place, sources + 4 * end, ends + 4 * partition);
    for (; place < end; place++) {
      const source = <usize>load<u32>(sources + 4 * place);
      const size = sizeOf(source);
      copyBytes(out + written, source, size);
      written += size;
    }
    store<u32>(ends + 4 * partition, <u32>written);
  }
}

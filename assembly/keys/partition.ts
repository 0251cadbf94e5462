// Counting sorts of keys and rows into 256 partitions, which keep the order within each. A partition is a u16 for each
// key or row. Those from 256 on are for a dictionary's entries that no row holds, which so come last and are cut off.
import { quickHashOf, seedQuickHash } from './hash';
import { sizeOf } from './records';

const PARTITIONS: u32 = 256;
/** The bytes of a u32 for each partition, the unused ones too. */
const TABLE_BYTES: usize = 8 * PARTITIONS;

/** Gives each key its partition, which is the same everywhere. Keys that are crafted to share one are merely read together. */
export function partitionKeys(record: usize, count: usize, unused: bool, partitions: usize): void {
  const start = seedQuickHash(0);
  const flag = unused ? PARTITIONS : 0;
  for (let key: usize = 0; key < count; key++) {
    const size = sizeOf(record);
    store<u16>(partitions + 2 * key, <u16>((<u32>quickHashOf(record, size, start) & (PARTITIONS - 1)) | flag));
    record += size;
  }
}

/** Gives each row the partition of its entry, which is then no longer unused. */
export function partitionRows(codes: usize, count: usize, ofEntries: usize, ofRows: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = ofEntries + 2 * load<u32>(codes + 4 * row);
    store<u16>(ofRows + 2 * row, load<u8>(entry));
    store<u8>(entry, 0, 1);
  }
}

/** Turns a table of sizes into one of starts. */
function accumulate(table: usize): void {
  for (let at = table, start: u32 = 0; at < table + TABLE_BYTES; at += 4) {
    const size = load<u32>(at);
    store<u32>(at, start);
    start += size;
  }
}

/** Adds to a partition's u32, and returns what it was. */
@inline function advance(table: usize, partition: usize, step: u32): u32 {
  const before = load<u32>(table + 4 * partition);
  store<u32>(table + 4 * partition, before + step);
  return before;
}

/** `starts` gets the place at which each partition starts. */
export function countPartitions(partitions: usize, count: usize, starts: usize): void {
  memory.fill(starts, 0, TABLE_BYTES);
  for (let row: usize = 0; row < count; row++) advance(starts, load<u16>(partitions + 2 * row), 1);
  accumulate(starts);
}

function scatterOf<T>(values: usize, count: usize, partitions: usize, cursors: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<T>(out + sizeof<T>() * advance(cursors, load<u16>(partitions + 2 * row), 1), load<T>(values + sizeof<T>() * row));
  }
}

/** Moves values of `width` bytes to their partitions' cursors, which it advances. */
export function scatter(values: usize, width: usize, count: usize, partitions: usize, cursors: usize, out: usize): void {
  if (width == 1) scatterOf<u8>(values, count, partitions, cursors, out);
  else if (width == 2) scatterOf<u16>(values, count, partitions, cursors, out);
  else if (width == 4) scatterOf<u32>(values, count, partitions, cursors, out);
  else scatterOf<u64>(values, count, partitions, cursors, out);
}

/** Writes no byte past the end, where another partition may have begun: the last piece overlaps the one before. */
@inline function copyExactly(to: usize, from: usize, size: usize): void {
  if (size >= 16) {
    for (let at: usize = 0; at + 16 < size; at += 16) v128.store(to + at, v128.load(from + at));
    v128.store(to + size - 16, v128.load(from + size - 16));
  } else if (size >= 8) {
    store<u64>(to, load<u64>(from));
    store<u64>(to + size - 8, load<u64>(from + size - 8));
  } else {
    for (let at: usize = 0; at < size; at++) store<u8>(to + at, load<u8>(from + at));
  }
}

/**
 * Moves records to `out`. `offsets` gets the byte at which each partition ends. With `places`, each key's place is
 * written there, by the `cursors` that `countPartitions` has made.
 */
export function scatterKeys(records: usize, count: usize, partitions: usize, offsets: usize, out: usize, cursors: usize, places: usize): void {
  memory.fill(offsets, 0, TABLE_BYTES);
  for (let key: usize = 0, record = records; key < count; key++) {
    const size = sizeOf(record);
    advance(offsets, load<u16>(partitions + 2 * key), <u32>size);
    record += size;
  }
  accumulate(offsets);
  for (let key: usize = 0, record = records; key < count; key++) {
    const size = sizeOf(record);
    const partition = <usize>load<u16>(partitions + 2 * key);
    copyExactly(out + advance(offsets, partition, <u32>size), record, size);
    if (places) store<u32>(places + 4 * key, advance(cursors, partition, 1));
    record += size;
  }
}

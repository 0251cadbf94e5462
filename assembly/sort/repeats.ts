// Tallies counted records of few distinct keys in one pass, through a small table over their range.
//
// The first key to arrive owns a cell. A cell has an entry for each label, which is the record that it expects and a
// count, so the usual record costs one comparison.
import { COUNTERS, RESULT, ROW_SLOTS, RUN_RECORDS } from './memory';
import { bitLength, doubledCells, lowWords } from './range';
import { binBytes, setBin } from './records';

const TABLE_BITS = 11;
/** Fewer records would not repay clearing and reading the table. */
export const LEAST_REPEATS = 2 << TABLE_BITS;
const ENTRY_BYTES: usize = 16;
const ENTRY_COUNT: usize = COUNTERS + 8;

/**
 * Writes a bin for each owner, and returns their number. Records with another key go to `strays`, and their number to
 * RESULT. Once they are more than a few it returns −1, which on distinct keys is within the first run.
 */
export function tallyRepeats<K>(records: usize, count: i32, lowest: K, span: K, bins: usize, strays: usize): i32 {
  const shift = max(0, bitLength<K>(span) - TABLE_BITS);
  const tableBytes = (<usize>(span >> <K>shift) + 1) * 2 * ENTRY_BYTES;
  memory.fill(COUNTERS, 0, tableBytes);
  let stray = strays;
  for (let from: usize = 0; from < <usize>count; from += RUN_RECORDS) {
    const run = min(RUN_RECORDS, <usize>count - from);
    let record = records + from * sizeof<K>();
    findEntries<K>(record, run, lowest, shift);
    let at: usize = 0;
    for (; at + 16 <= run * 4; at += 16, record += 4 * sizeof<K>()) {
      stray = tally<K>(load<usize>(at, ROW_SLOTS), load<K>(record), stray);
      stray = tally<K>(load<usize>(at, ROW_SLOTS + 4), load<K>(record, sizeof<K>()), stray);
      stray = tally<K>(load<usize>(at, ROW_SLOTS + 8), load<K>(record, 2 * sizeof<K>()), stray);
      stray = tally<K>(load<usize>(at, ROW_SLOTS + 12), load<K>(record, 3 * sizeof<K>()), stray);
    }
    for (; at < run * 4; at += 4, record += sizeof<K>()) stray = tally<K>(load<usize>(at, ROW_SLOTS), load<K>(record), stray);
    if ((stray - strays) * 16 > (from + run) * sizeof<K>()) return -1;
  }
  let used = 0;
  for (let cell: usize = 0; cell < tableBytes; cell += 2 * ENTRY_BYTES) {
    if (!isOwned(cell)) continue;
    const bin = bins + <usize>(used++) * binBytes<K, u32>();
    setBin<K, u32>(bin, load<K>(cell, COUNTERS) >> 1, load<u32>(cell, ENTRY_COUNT), load<u32>(cell, ENTRY_COUNT + ENTRY_BYTES));
  }
  store<i32>(RESULT, <i32>((stray - strays) / sizeof<K>()));
  return used;
}

function findEntries<K>(records: usize, count: usize, lowest: K, shift: i32): void {
  const base = v128.splat<K>(lowest << 1);
  let at: usize = 0;
  do {
    const from = records + at * (sizeof<K>() / 4);
    const entries = v128.bitselect(lowWords<K>(from), doubledCells<K>(from, base, shift), i32x4.splat(1));
    v128.store(at, i32x4.shl(entries, <i32>ctz(ENTRY_BYTES)), ROW_SLOTS);
    at += 16;
  } while (at < count * 4);
}

@inline function isOwned(cell: usize): bool {
  return (load<u32>(cell, ENTRY_COUNT) | load<u32>(cell, ENTRY_COUNT + ENTRY_BYTES)) != 0;
}

/** Returns the new end of the strays. A cleared cell matches the record 0, which does belong in it. */
@inline function tally<K>(entry: usize, record: K, stray: usize): usize {
  if (load<K>(entry, COUNTERS) != record) {
    const cell = entry & ~ENTRY_BYTES;
    if (isOwned(cell) && load<K>(cell, COUNTERS) >> 1 != record >> 1) {
      store<K>(stray, record);
      return stray + sizeof<K>();
    }
    store<K>(cell, record & ~1, COUNTERS);
    store<K>(cell, record | 1, COUNTERS + ENTRY_BYTES);
  }
  store<u32>(entry, load<u32>(entry, ENTRY_COUNT) + 1, ENTRY_COUNT);
  return stray;
}

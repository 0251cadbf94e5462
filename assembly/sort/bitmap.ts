// Finds each record's bin without comparing or moving it. The keys' range is cut into many more cells than there are
// records, and a bitmap marks the cells in use. The number of marks before a record's cell is the index of its bin.
import { BITMAP } from './memory';
import { addRecord, binBytes, copyRecord, hasWeight, keyAt, recordBytes } from './records';

/** A word of the bitmap is 32 marks, then the number of marks before them. Returns the number of marks. */
export function markCells<K, M>(records: usize, end: usize, lowest: K, span: K, shift: i32): i32 {
  const bytes = ((<usize>(span >> <K>shift) >> 5) + 1) << 3;
  memory.fill(BITMAP, 0, bytes);
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const cell = <u32>((keyAt<K, M>(at) - lowest) >> <K>shift);
    const word = <usize>(cell >> 5) << 3;
    store<u32>(word, load<u32>(word, BITMAP) | (1 << cell), BITMAP);
  }
  let used: u32 = 0;
  for (let word: usize = 0; word < bytes; word += 8) {
    store<u32>(word, used, BITMAP + 4);
    used += popcnt<u32>(load<u32>(word, BITMAP));
  }
  return used;
}

@inline function binOfCell<K, M>(bins: usize, cell: u32): usize {
  const word = <usize>(cell >> 5) << 3;
  const index = load<u32>(word, BITMAP + 4) + popcnt<u32>(load<u32>(word, BITMAP) & ((1 << cell) - 1));
  return bins + <usize>index * binBytes<K, M>();
}

/** For cells one key wide. */
export function tallyKeys<K, M>(records: usize, end: usize, lowest: K, bins: usize): void {
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    const bin = binOfCell<K, M>(bins, <u32>(key - lowest));
    addRecord<K, M>(bin, at);
    store<K>(bin, key);
  }
}

/**
 * For wider cells. The first key to arrive owns the bin, and records with another go to `strays`.
 * Returns their number, or −1 once it passes `limit`: the keys are then too clustered for this method.
 */
export function tallyCells<K, M>(records: usize, end: usize, lowest: K, shift: i32, bins: usize, strays: usize, limit: i32): i32 {
  let count = 0;
  for (let at = records; at < end; at += recordBytes<K, M>()) {
    const key = keyAt<K, M>(at);
    const bin = binOfCell<K, M>(bins, <u32>((key - lowest) >> <K>shift));
    if (select<K>(load<K>(bin), key, hasWeight<K, M>(bin)) == key) {
      addRecord<K, M>(bin, at);
      store<K>(bin, key);
    } else {
      if (count == limit) return -1;
      copyRecord<K, M>(strays + <usize>count * recordBytes<K, M>(), at);
      count++;
    }
  }
  return count;
}

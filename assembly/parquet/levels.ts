// The levels of a nested Parquet column. An entry begins an item of the list at `depth` if its repetition level is no
// deeper, and its definition level is `defined` at least.

/** How many entries come before the row that follows the first `rows`. */
export function entriesOfRows(repetitions: usize, count: usize, rows: u32): usize {
  for (let entry: usize = 0; entry < count; entry++) {
    if (load<u32>(repetitions + 4 * entry) != 0) continue;
    if (rows == 0) return entry;
    rows--;
  }
  return count;
}

/** Writes the definition level of each entry that begins an item, and returns their number. */
export function levelsOfItems(to: usize, repetitions: usize, definitions: usize, count: usize, depth: u32, defined: u32): usize {
  let items: usize = 0;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const level = load<u32>(definitions + at);
    const beginsItem = <usize>(load<u32>(repetitions + at) <= depth) & <usize>(level >= defined);
    store<u32>(to + 4 * items, level);
    items += beginsItem;
  }
  return items;
}

/** For each item, where the items of the list inside it start, and then their number. That list has one from `filled` on. */
export function offsetsOfItems(to: usize, repetitions: usize, definitions: usize, count: usize, depth: u32, defined: u32, filled: u32): void {
  let inner: u32 = 0;
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const repetition = load<u32>(repetitions + at);
    const level = load<u32>(definitions + at);
    store<u32>(to, inner);
    to += 4 * (<usize>(repetition <= depth) & <usize>(level >= defined));
    inner += <u32>(repetition <= depth + 1) & <u32>(level >= filled);
  }
  store<u32>(to, inner);
}

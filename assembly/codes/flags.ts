// Passes that make or read a byte for each row.

/** The bytes of `outcomes` are what to write for NaN, and for a value below, at and above the bound. */
function compare<T>(values: usize, count: usize, bound: T, outcomes: u32, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const value = load<T>(values + 8 * row);
    // Below gives 1, at 2 and above 3. NaN fails every comparison.
    const place = <u32>(value < bound) + 2 * <u32>(value >= bound) + <u32>(value > bound);
    store<u8>(out + row, outcomes >> (8 * place));
  }
}

export function compareDoubles(values: usize, count: usize, bound: f64, outcomes: u32, out: usize): void {
  compare<f64>(values, count, bound, outcomes, out);
}

export function compareLongs(values: usize, count: usize, bound: i64, outcomes: u32, out: usize): void {
  compare<i64>(values, count, bound, outcomes, out);
}

export function keepBoth(first: usize, second: usize, count: usize, out: usize): void {
  for (let at: usize = 0; at < count; at += 16) v128.store(out + at, v128.and(v128.load(first + at), v128.load(second + at)));
}

/** Writes the numbers of the rows whose flag is 1, of which the first row has `first`. Returns how many there are. */
export function setRows(flags: usize, count: u32, first: u32, out: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    // Each row is written, and the next overwrites it unless it counts. So there is no branch to mispredict.
    store<u32>(out + 4 * found, first + row);
    found += load<u8>(flags + row);
  }
  return found;
}

/** Writes 1 for each of `count` entries whose offset is also the next one's, else 0. Offsets are u32. */
export function flagEmpty(offsets: usize, count: i32, flags: usize): void {
  for (let entry: usize = 0; entry < <usize>count; entry += 4) {
    const equal = i32x4.eq(v128.load(offsets + 4 * entry), v128.load(offsets + 4 * entry, 4));
    const bytes = i8x16.shuffle(equal, equal, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    store<u32>(flags + entry, i32x4.extract_lane(bytes, 0) & 0x01010101);
  }
}

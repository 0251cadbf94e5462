// Passes in which each row's code, such as its slice, says where it goes. Codes are u32.

/** Counts the rows with each code, in a u32 for each. */
export function countCodes(codes: usize, count: i32, counts: usize): void {
  for (let at = codes, end = codes + <usize>count * 4; at < end; at += 4) {
    const counter = counts + 4 * load<u32>(at);
    store<u32>(counter, load<u32>(counter) + 1);
  }
}

/** Replaces each code by its row's place in a counting sort. `next` has the next free place of each code. */
export function placeCodes(codes: usize, count: i32, next: usize): void {
  for (let at = codes, end = codes + <usize>count * 4; at < end; at += 4) {
    const cursor = next + 4 * load<u32>(at);
    const place = load<u32>(cursor);
    store<u32>(cursor, place + 1);
    store<u32>(at, place);
  }
}

function putAs<T>(values: usize, places: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<T>(out + sizeof<T>() * load<u32>(places + 4 * row), load<T>(values + sizeof<T>() * row));
  }
}

/** Puts each row of `bytes` bytes at its place in `out`. */
export function put(values: usize, bytes: usize, places: usize, count: usize, out: usize): void {
  if (bytes == 1) putAs<u8>(values, places, count, out);
  else if (bytes == 2) putAs<u16>(values, places, count, out);
  else if (bytes == 4) putAs<u32>(values, places, count, out);
  else if (bytes == 8) putAs<u64>(values, places, count, out);
  else for (let row: usize = 0; row < count; row++) memory.copy(out + bytes * load<u32>(places + 4 * row), values + bytes * row, bytes);
}

/**
 * Replaces each code by its entry in a table of u32, whose entry at `size` is 0 and stands for all later codes. Writes
 * the rows that got a 0, counted from `firstRow`, to `missed`, and returns their number.
 */
export function translateCodes(codes: usize, count: i32, table: usize, size: u32, firstRow: u32, missed: usize): u32 {
  let found: u32 = 0;
  for (let row: usize = 0; row < <usize>count; row++) {
    const entry = load<u32>(table + 4 * min<u32>(load<u32>(codes + 4 * row), size));
    store<u32>(codes + 4 * row, entry);
    if (entry == 0) store<u32>(missed + 4 * found++, firstRow + <u32>row);
  }
  return found;
}

/** Replaces each first code by first × width + second. */
export function combineCodes(first: usize, second: usize, count: i32, width: u32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16)
    v128.store(first + at, i32x4.add(i32x4.mul(v128.load(first + at), i32x4.splat(width)), v128.load(second + at)));
}

/**
 * Adds each lane to a compensated sum: a value, and then its rounding error. The error is exact unless the lane is
 * larger than the sum, and then it is off by no more than the lane's own last bit (Dekker's Fast2Sum).
 */
@inline
export function addLanes(lanes: v128, first: usize, second: usize): void {
  const firstSum = v128.load(first);
  const secondSum = v128.load(second);
  const before = f64x2.shuffle(firstSum, secondSum, 0, 2);
  const after = f64x2.add(before, lanes);
  const errors = f64x2.add(f64x2.shuffle(firstSum, secondSum, 1, 3), f64x2.sub(lanes, f64x2.sub(after, before)));
  v128.store(first, f64x2.shuffle(after, errors, 0, 2));
  v128.store(second, f64x2.shuffle(after, errors, 1, 3));
}

@inline
export function loadPair(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/**
 * Adds the f64 values of four terms to their sums, which for `a` are at `toA + code × stride`. `c` is 0 where there are
 * two terms. A term that is given as both of a pair is added once, since the two lanes then store the same sum.
 */
export function addByCode(codes: usize, count: usize, stride: usize, a: usize, toA: usize, b: usize, toB: usize, c: usize, toC: usize, d: usize, toD: usize): void {
  for (let row: usize = 0; row < 8 * count; row += 8, codes += 4) {
    const at = stride * load<u32>(codes);
    addLanes(loadPair(a + row, b + row), toA + at, toB + at);
    if (c) addLanes(loadPair(c + row, d + row), toC + at, toD + at);
  }
}

/** Widens the range at `ranges + code × stride`, a lowest and a highest f64, by each of a row's `width` values. */
export function widenByCode(values: usize, width: usize, codes: usize, count: i32, ranges: usize, stride: usize): void {
  for (let row: usize = 0; row < <usize>count; row++) {
    const at = ranges + stride * load<u32>(codes + 4 * row);
    for (const end = values + 8 * width; values < end; values += 8) {
      const value = load<f64>(values);
      if (value < load<f64>(at)) store<f64>(at, value);
      if (value > load<f64>(at, 8)) store<f64>(at, value, 8);
    }
  }
}

/** Writes 1 for each of `count` entries whose offset is also the next one's, else 0. Offsets are u32. */
export function flagEmpty(offsets: usize, count: i32, flags: usize): void {
  for (let entry: usize = 0; entry < <usize>count; entry += 4) {
    const equal = i32x4.eq(v128.load(offsets + 4 * entry), v128.load(offsets + 4 * entry, 4));
    const bytes = i8x16.shuffle(equal, equal, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    store<u32>(flags + entry, i32x4.extract_lane(bytes, 0) & 0x01010101);
  }
}

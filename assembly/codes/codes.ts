// Passes over 32-bit codes.

/** The bits that are set in any of the words, once `term` is added to each. */
export function bitsOfAll(values: usize, count: usize, term: u32): u32 {
  const terms = i32x4.splat(term);
  let bits = i32x4.splat(0);
  v128.store(values + 4 * count, i32x4.neg(terms));
  for (let at = values; at < values + 4 * count; at += 16) bits = v128.or(bits, i32x4.add(v128.load(at), terms));
  return i32x4.extract_lane(bits, 0) | i32x4.extract_lane(bits, 1) | i32x4.extract_lane(bits, 2) | i32x4.extract_lane(bits, 3);
}

/** Turns 64-bit integers into i32, in place. Returns whether they all fit. */
export function lowWords(values: usize, count: usize, signed: bool): bool {
  const bias: u64 = signed ? 1 << 31 : 0;
  let bits: u64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const value = load<u64>(values + 8 * row);
    store<u32>(values + 4 * row, <u32>value);
    bits |= value + bias;
  }
  return bits >> (signed ? 32 : 31) == 0;
}

/**
 * Replaces each u32 by its number in order of first appearance. `marks` holds each known value's number plus 1, and
 * `known` of them are set. `firsts` gets the row of each new value. Returns how many are new.
 */
export function renumber(values: usize, count: usize, firstRow: u32, marks: usize, known: u32, firsts: usize): u32 {
  let added: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const at = marks + 4 * load<u32>(values + 4 * row);
    let mark = load<u32>(at);
    if (mark == 0) {
      store<u32>(firsts + 4 * added, firstRow + <u32>row);
      mark = known + ++added;
      store<u32>(at, mark);
    }
    store<u32>(values + 4 * row, mark - 1);
  }
  return added;
}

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

/**
 * Replaces each code by its entry in a table of u32, whose entry at `size` is 0 and stands for all later codes. Writes the rows
 * that got a 0, counted from `firstRow`, to `missed`, and returns their number.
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

/** Lowers each u32 to `most` at most, in place. */
export function capCodes(codes: usize, count: usize, most: u32): void {
  for (let at = codes; at < codes + 4 * count; at += 16) v128.store(at, i32x4.min_u(v128.load(at), i32x4.splat(most)));
}

/** first × width + second */
export function combineCodes(first: usize, second: usize, count: i32, width: u32, out: usize): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16)
    v128.store(out + at, i32x4.add(i32x4.mul(v128.load(first + at), i32x4.splat(width)), v128.load(second + at)));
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

/** Adds each row's f64 value to its code's total. Where `values` is 0, each is 1. Where `codes` is 0, so is each code. */
export function addByCode(codes: usize, values: usize, count: usize, totals: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const total = codes ? totals + 8 * load<u32>(codes + 4 * row) : totals;
    store<f64>(total, load<f64>(total) + (values ? load<f64>(values + 8 * row) : 1));
  }
}

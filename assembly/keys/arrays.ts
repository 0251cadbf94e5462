// Passes over codes and offsets, which take several times as long in JavaScript.

function pickOf<T>(entries: usize, indices: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    store<T>(out + sizeof<T>() * row, load<T>(entries + sizeof<T>() * load<u32>(indices + 4 * row)));
  }
}

/** `width` is the bytes of an entry. */
export function pick(entries: usize, width: usize, indices: usize, count: usize, out: usize): void {
  if (width == 1) pickOf<u8>(entries, indices, count, out);
  else if (width == 2) pickOf<u16>(entries, indices, count, out);
  else if (width == 4) pickOf<u32>(entries, indices, count, out);
  else pickOf<u64>(entries, indices, count, out);
}

export function addToAll(values: usize, count: usize, term: u32): void {
  for (let at = values; at < values + 4 * count; at += 16) v128.store(at, i32x4.add(v128.load(at), i32x4.splat(term)));
}

/** The bits that are set in any of the u32. */
export function bitsOfAll(values: usize, count: usize): u32 {
  let bits = i32x4.splat(0);
  v128.store(values + 4 * count, bits);
  for (let at = values; at < values + 4 * count; at += 16) bits = v128.or(bits, v128.load(at));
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

export function keepBoth(flags: usize, count: usize, out: usize): void {
  for (let at: usize = 0; at < count; at += 16) v128.store(out + at, v128.and(v128.load(out + at), v128.load(flags + at)));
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

/** Whether the text could be a float or a time. `at` is its first byte that is no digit. */
function mayBeRespelled(start: usize, at: usize, end: usize): bool {
  const byte = <u32>load<u8>(at);
  if (byte == 0x3a) return at == start + 2; // 09:30:00.0
  if (byte == 0x2d) return at == start + 4 && end > start + 13 && load<u8>(start, 13) == 0x3a; // 2026-03-01 09:30:00
  if ((byte | 32) == 0x65) return at <= start + 2 && load<u8>(at, 1) < 0x30; // 1e-05
  if (byte != 0x2e) return false;
  if (end == at + 2) return load<u8>(at, 1) == 0x30; // 7.0
  while (++at < end) if ((load<u8>(at) | 32) == 0x65) return true; // 1.0E7
  return false;
}

/** Whether eight bytes hold a letter, and no punctuation of a number or a time. Hashed ids do, wherever their digits end. */
@inline function beginsLikeId(start: usize): bool {
  const bytes = v128.load64_splat(start);
  const punctuation = v128.or(i8x16.lt_u(bytes, i8x16.splat(0x30)), i8x16.eq(bytes, i8x16.splat(0x3a)));
  return <bool>(<u32>v128.any_true(i8x16.gt_u(bytes, i8x16.splat(0x40))) & <u32>!v128.any_true(punctuation));
}

/** Whether src/columns/key-text.ts might change an ASCII text, or call it missing. It errs towards yes. */
function isDoubtful(start: usize, end: usize): bool {
  const first = <u32>load<u8>(start);
  if (start == end || first <= 32 || load<u8>(end - 1) <= 32) return true;
  if (end - start >= 8 && beginsLikeId(start)) return false;
  if (first - 0x30 > 9 && first != 0x2d) {
    // The nulls and the booleans are short, and begin with n, t, f or a backslash.
    const letter = first | 32;
    return end - start <= 5 && (letter == 0x6e || letter == 0x74 || letter == 0x66 || first == 0x5c);
  }
  let at = start + 1;
  while (at < end && <u32>load<u8>(at) - 0x30 <= 9) at++;
  return at < end && mayBeRespelled(start, at, end);
}

/** Writes the numbers of the doubtful entries, of which the first entry has `first`. Returns how many there are. */
export function findDoubtful(text: usize, offsets: usize, count: u32, first: u32, out: usize): u32 {
  const base = text - load<u32>(offsets);
  let found: u32 = 0;
  for (let entry: u32 = 0; entry < count; entry++) {
    const at = offsets + 4 * entry;
    if (isDoubtful(base + load<u32>(at), base + load<u32>(at, 4))) store<u32>(out + 4 * found++, first + entry);
  }
  return found;
}

export function isAscii(text: usize, size: usize): bool {
  let bits = i8x16.splat(0);
  v128.store(text + size, bits);
  for (let at = text; at < text + size; at += 16) bits = v128.or(bits, v128.load(at));
  return i8x16.bitmask(bits) == 0;
}

function interleaveOf<T>(values: usize, columns: usize, rows: usize, out: usize): void {
  const size = sizeof<T>();
  // Sixteen columns at a time fill whole cache lines of the matrix, while their own lines stay in the cache.
  for (let first: usize = 0; first < columns; first += 16) {
    const bytes = size * min<usize>(16, columns - first);
    for (let row: usize = 0; row < rows; row++) {
      let from = values + size * (first * rows + row);
      for (let to = out + size * (row * columns + first), end = to + bytes; to < end; to += size, from += size * rows) {
        store<T>(to, load<T>(from));
      }
    }
  }
}

/** Turns columns that lie one after another into a row-major matrix. `width` is the bytes of a value: 4 or 8. */
export function interleave(values: usize, width: usize, columns: usize, rows: usize, out: usize): void {
  if (width == 4) interleaveOf<u32>(values, columns, rows, out);
  else interleaveOf<u64>(values, columns, rows, out);
}

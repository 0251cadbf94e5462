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

/** Sets 1 if an entry is empty, 2 if one starts or ends with a space or a control character, and 4 if a byte is not ASCII. */
export function scanTexts(text: usize, offsets: usize, count: usize): u32 {
  const base = text - load<u32>(offsets);
  let empty: u32 = 0;
  // A byte up to 32 turns this negative.
  let edges: i32 = 0;
  for (let at = offsets; at < offsets + 4 * count; at += 4) {
    const start = base + load<u32>(at);
    const end = base + load<u32>(at, 4);
    if (start == end) empty = 1;
    else edges |= (<i32>load<u8>(start) - 33) | (<i32>load<u8>(end - 1) - 33);
  }
  const textEnd = base + load<u32>(offsets + 4 * count);
  let bits = i8x16.splat(0);
  v128.store(textEnd, bits);
  for (let at = text; at < textEnd; at += 16) bits = v128.or(bits, v128.load(at));
  return empty | (<u32>(edges < 0) << 1) | (<u32>(i8x16.bitmask(bits) != 0) << 2);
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

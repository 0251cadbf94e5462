// A pick is the position of a row's value among those that are stored, or −1 for a null.

/** Adds `base` to each word that is not negative. */
export function shift(at: usize, count: usize, base: i32): void {
  for (const end = at + 4 * count; at < end; at += 16) {
    const words = v128.load(at);
    v128.store(at, v128.or(i32x4.add(words, i32x4.splat(base)), i32x4.shr_s(words, 31)));
  }
}

export function countUp(to: usize, count: usize, first: i32): void {
  let words = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  for (const end = to + 4 * count; to < end; to += 16) {
    v128.store(to, words);
    words = i32x4.add(words, i32x4.splat(4));
  }
}

function lookUpAs<T>(to: usize, picks: usize, count: usize, table: usize): void {
  for (const end = picks + 4 * count; picks < end; picks += 4) {
    store<T>(to, load<T>(table + sizeof<T>() * <usize>load<i32>(picks)));
    to += sizeof<T>();
  }
}

/** What a null becomes stands just before the table, so that it needs no branch. */
export function lookUp(to: usize, picks: usize, count: usize, table: usize, size: usize): void {
  if (size == 1) lookUpAs<u8>(to, picks, count, table);
  else if (size == 2) lookUpAs<u16>(to, picks, count, table);
  else if (size == 4) lookUpAs<u32>(to, picks, count, table);
  else lookUpAs<u64>(to, picks, count, table);
}

/** The same for a table of up to 15 bytes, as labels have. With the null's, they fit one vector. */
export function lookUpFewBytes(to: usize, picks: usize, count: usize, table: usize): void {
  const entries = v128.load(table - 1);
  for (const end = to + count; to < end; to += 16, picks += 64) {
    const low = i16x8.narrow_i32x4_s(v128.load(picks), v128.load(picks, 16));
    const bytes = i8x16.narrow_i16x8_s(low, i16x8.narrow_i32x4_s(v128.load(picks, 32), v128.load(picks, 48)));
    v128.store(to, i8x16.swizzle(entries, i8x16.add(bytes, i8x16.splat(1))));
  }
}

/** Parquet stores only the values whose definition level is `full`. */
export function picksOfLevels(at: usize, count: usize, full: i32): void {
  let next = 0;
  for (const end = at + 4 * count; at < end; at += 4) {
    const isNull = (load<i32>(at) - full) >> 31;
    store<i32>(at, next | isNull);
    next += 1 + isNull;
  }
}

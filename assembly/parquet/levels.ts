// The levels of a nested Parquet column, a byte each. An entry begins an item of the list at `depth` if its repetition
// level is no deeper, and its definition level is `defined` at least. Entries are tested 16 at a time, into a bit each.

/** Rewrites levels of four bytes as bytes, in place. */
export function narrowLevels(at: usize, count: usize): void {
  for (let done: usize = 0; done < count; done += 16) {
    const from = at + 4 * done;
    const low = i16x8.narrow_i32x4_u(v128.load(from), v128.load(from, 16));
    v128.store(at + done, i8x16.narrow_i16x8_u(low, i16x8.narrow_i32x4_u(v128.load(from, 32), v128.load(from, 48))));
  }
}

/** The bits of those entries from `done` on whose level is at least `level`. There are none past `count`. */
@inline
function atLeast(levels: usize, done: usize, count: usize, level: u32): u32 {
  const bits = <u32>i8x16.bitmask(i8x16.ge_u(v128.load(levels + done), i8x16.splat(<i8>level)));
  return count - done < 16 ? bits & ((<u32>1 << <u32>(count - done)) - 1) : bits;
}

@inline
function beginItems(repetitions: usize, definitions: usize, done: usize, count: usize, depth: u32, defined: u32): u32 {
  return atLeast(definitions, done, count, defined) & ~atLeast(repetitions, done, count, depth + 1);
}

export function countItems(repetitions: usize, definitions: usize, count: usize, depth: u32, defined: u32): u32 {
  let found: u32 = 0;
  for (let done: usize = 0; done < count; done += 16) found += popcnt(beginItems(repetitions, definitions, done, count, depth, defined));
  return found;
}

/** How many entries come before the row that follows the first `rows`. */
export function entriesOfRows(repetitions: usize, count: usize, rows: u32): usize {
  for (let done: usize = 0; done < count; done += 16) {
    let starts = beginItems(repetitions, repetitions, done, count, 0, 0);
    if (popcnt(starts) > rows) {
      for (; rows > 0; rows--) starts &= starts - 1;
      return done + ctz(starts);
    }
    rows -= popcnt(starts);
  }
  return count;
}

/** For each item, its position among those whose definition level is `present` at least, or else −1. */
export function picksOfItems(to: usize, repetitions: usize, definitions: usize, count: usize, depth: u32, defined: u32, present: i32): void {
  let next = 0;
  for (let done: usize = 0; done < count; done += 16) {
    for (let starts = beginItems(repetitions, definitions, done, count, depth, defined); starts != 0; starts &= starts - 1) {
      const isNull = (<i32>load<u8>(definitions + done + ctz(starts)) - present) >> 31;
      store<i32>(to, next | isNull);
      next += 1 + isNull;
      to += 4;
    }
  }
}

/** For each item, where the items of the list inside it start, and then their number. That list has one from the next level on. */
export function offsetsOfItems(to: usize, repetitions: usize, definitions: usize, count: usize, depth: u32, defined: u32): void {
  let passed: u32 = 0;
  for (let done: usize = 0; done < count; done += 16) {
    const inner = beginItems(repetitions, definitions, done, count, depth + 1, defined + 1);
    for (let starts = beginItems(repetitions, definitions, done, count, depth, defined); starts != 0; starts &= starts - 1) {
      store<u32>(to, passed + popcnt(inner & (starts - 1) & ~starts));
      to += 4;
    }
    passed += popcnt(inner);
  }
  store<u32>(to, passed);
}

/** Rewrites levels of four bytes as positions among the stored values, which are those at the level `full`, or as −1. */
export function picksOfLevels(at: usize, count: usize, full: i32): void {
  let next = 0;
  for (const end = at + 4 * count; at < end; at += 4) {
    const isNull = (load<i32>(at) - full) >> 31;
    store<i32>(at, next | isNull);
    next += 1 + isNull;
  }
}

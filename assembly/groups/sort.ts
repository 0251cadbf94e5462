// Sorts rows by an f64 key, highest first. The result is pairs of 16 bytes: the key, then the row as a u32.

const RUN: usize = 32;
const KEYS = memory.data(8 * (<i32>RUN + 2), 16);
const TAKEN = memory.data(<i32>RUN, 16);

/** A row's place is the number of higher keys, plus the equal ones already placed. No branch depends on a key. */
function sortRun(rows: usize, count: usize, keys: usize, out: usize): void {
  for (let at: usize = 0; at < count; at++) store<f64>(KEYS + 8 * at, load<f64>(keys + 8 * load<u32>(rows + 4 * at)));
  store<f64>(KEYS + 8 * count, -Infinity);
  v128.store(TAKEN, i8x16.splat(0));
  v128.store(TAKEN, i8x16.splat(0), 16);
  for (let at: usize = 0; at < count; at++) {
    const key = v128.load64_splat(KEYS + 8 * at);
    let higher = i64x2.splat(0);
    for (let other: usize = 0; other < 8 * count; other += 16) higher = i64x2.sub(higher, f64x2.gt(v128.load(KEYS + other), key));
    const rank = <usize>(i32x4.extract_lane(higher, 0) + i32x4.extract_lane(higher, 2));
    const taken = <usize>load<u8>(TAKEN + rank);
    store<u8>(TAKEN + rank, <u8>(taken + 1));
    v128.store(out + 16 * (rank + taken), i32x4.replace_lane(key, 2, load<u32>(rows + 4 * at)));
  }
}

/** A merge sort into `out`, with as much room at `spare`. */
export function sortRows(rows: usize, count: usize, keys: usize, out: usize, spare: usize): void {
  if (count <= RUN) {
    sortRun(rows, count, keys, out);
    return;
  }
  const half = count >> 1;
  const middle = spare + 16 * half;
  const end = spare + 16 * count;
  sortRows(rows, half, keys, spare, out);
  sortRows(rows + 4 * half, count - half, keys, middle, out);
  // The highest and the lowest are taken at once, since each step waits for the one before it. The halves differ by at
  // most one pair, so neither end can run past a half before the two meet.
  let left = spare;
  let right = middle;
  let leftBack = middle - 16;
  let rightBack = end - 16;
  for (let back = out + 16 * (count - 1), step: usize = 0; step < half; step++, out += 16, back -= 16) {
    const fromRight = <usize>0 - <usize>(load<f64>(right) > load<f64>(left));
    const fromLeft = <usize>0 - <usize>(load<f64>(rightBack) > load<f64>(leftBack));
    v128.store(out, v128.load(left + ((right - left) & fromRight)));
    v128.store(back, v128.load(rightBack + ((leftBack - rightBack) & fromLeft)));
    right += 16 & fromRight;
    left += 16 & ~fromRight;
    leftBack -= 16 & fromLeft;
    rightBack -= 16 & ~fromLeft;
  }
  if (count & 1) v128.store(out, v128.load(left <= leftBack ? left : right));
}

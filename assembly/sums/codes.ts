// Sums and ranges by each row's code, such as its slice. Codes are u32.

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

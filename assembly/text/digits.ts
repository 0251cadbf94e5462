// Reads up to 16 digits at once, by adding neighbours in a tree: pairs, then fours, then eights.
import { ZERO } from './characters';

/** Below this, one more digit fits 64 bits. */
export const DIGITS_LIMIT: u64 = 1_000_000_000_000_000_000;

/** The 16 bytes from entry n on move a vector's first n bytes to its end, and put zeros before them. */
const RIGHT_ALIGNMENTS = memory.data<i8>([
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
]);

@inline
function digitsAt(at: usize): v128 {
  return i8x16.sub(v128.load(at), i8x16.splat(i8(ZERO)));
}

/** How many digits stand at `at` and before `end`, up to 16. */
@inline
export function countDigits(at: usize, end: usize): usize {
  const digits = i8x16.bitmask(i8x16.le_u(digitsAt(at), i8x16.splat(9)));
  return min(usize(ctz(~digits)), end - at);
}

@inline
export function valueOfDigits(at: usize, count: usize): u64 {
  const digits = i8x16.swizzle(digitsAt(at), v128.load(RIGHT_ALIGNMENTS + count));
  // The product's upper byte is ten times the first digit plus the second.
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 256 + 1)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, i32x4.splat(0x10000 + 100));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i32x4.splat(0x10000 + 10_000));
  const both = u64(i64x2.extract_lane(eights, 0));
  return u64(u32(both)) * 100_000_000 + (both >> 32);
}

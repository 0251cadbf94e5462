// Each function writes texts end to end at `bytes`, and the count + 1 places where they start and end at `offsets`.
import { copyLoosely } from './copy';

const MINUS: u8 = 45;

/** Parquet's plain byte arrays, each a length and its bytes. Returns where the input goes on, or 0 if it ends first. */
export function readTexts(from: usize, end: usize, count: usize, bytes: usize, offsets: usize): usize {
  let written: usize = 0;
  store<u32>(offsets, 0);
  for (let index: usize = 0; index < count; index++) {
    const length = <usize>load<u32>(from);
    from += 4;
    if (from > end || length > end - from) return 0;
    copyLoosely(bytes + written, from, length);
    from += length;
    written += length;
    store<u32>(offsets + 4 * index, written, 4);
  }
  return from;
}

/** UUIDs of 16 bytes in their 36 characters. */
export function spellUuids(from: usize, count: usize, bytes: usize, offsets: usize): void {
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  const dashes = i8x16.splat(MINUS);
  store<u32>(offsets, 0);
  for (let index: usize = 0; index < count; index++) {
    const uuid = v128.load(from + 16 * index);
    const high = i8x16.swizzle(digits, i8x16.shr_u(uuid, 4));
    const low = i8x16.swizzle(digits, v128.and(uuid, i8x16.splat(15)));
    const front = i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const back = i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    const to = bytes + 36 * index;
    v128.store(to, i8x16.shuffle(front, dashes, 0, 1, 2, 3, 4, 5, 6, 7, 16, 8, 9, 10, 11, 16, 12, 13));
    store<u16>(to, i16x8.extract_lane_u(front, 7), 16);
    v128.store(to, i8x16.shuffle(back, dashes, 16, 0, 1, 2, 3, 16, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13), 18);
    store<u16>(to, i16x8.extract_lane_u(back, 7), 34);
    store<u32>(offsets + 4 * index, 36 * <u32>(index + 1), 4);
  }
}

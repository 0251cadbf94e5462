// Arrow's bitmaps, offsets and views ("Arrow Columnar Format").
import { copyLoosely } from './copy';

/** Each bit, from bit `skipped` on, as a word of 0 or 1. */
export function spreadBits(to: usize, bits: usize, skipped: u32, count: usize): void {
  for (const end = to + 4 * count; to < end; to += 32) {
    const byte = i32x4.splat(<u32>load<u16>(bits++) >> skipped);
    v128.store(to, i32x4.min_u(v128.and(byte, i32x4(1, 2, 4, 8)), i32x4.splat(1)));
    v128.store(to, i32x4.min_u(v128.and(byte, i32x4(16, 32, 64, 128)), i32x4.splat(1)), 16);
  }
}

@inline
function integerAt(at: usize, size: usize, isSigned: bool): i64 {
  const unused = <i64>(64 - 8 * size);
  const high = load<i64>(at) << unused;
  return isSigned ? high >> unused : high >>> unused;
}

/** Codes of `size` bytes as picks. A row whose `valid` is 0 becomes −1, whatever its code. False if a code is too high. */
export function picksOfCodes(to: usize, codes: usize, valid: usize, count: usize, size: usize, isSigned: bool, entries: u32): bool {
  let areKnown = true;
  for (let row: usize = 0; row < count; row++) {
    const code = <u64>integerAt(codes + row * size, size, isSigned);
    const isValid = valid == 0 || load<u32>(valid + 4 * row) != 0;
    areKnown = select<bool>(false, areKnown, <i32>isValid & <i32>(code >= <u64>entries));
    store<i32>(to + 4 * row, select<i32>(<i32>code, -1, isValid));
  }
  return areKnown;
}

/** Words of 1 become their own position, and words of 0 become −1. */
export function picksOfValid(at: usize, count: usize): void {
  let rows = i32x4(0, 1, 2, 3);
  for (const end = at + 4 * count; at < end; at += 16) {
    v128.store(at, v128.or(rows, i32x4.sub(v128.load(at), i32x4.splat(1))));
    rows = i32x4.add(rows, i32x4.splat(4));
  }
}

/** Offsets of `size` bytes as words that start at 0. Returns the first, or −1 if they fall, or rise by 2^31 or more. */
export function rebase(to: usize, offsets: usize, count: usize, size: usize): f64 {
  const first = integerAt(offsets, size, true);
  let last = first;
  for (let index: usize = 0; index < count; index++) {
    const offset = integerAt(offsets + index * size, size, true);
    if (offset < last) return -1;
    store<u32>(to + 4 * index, <u32>(offset - first));
    last = offset;
  }
  return first < 0 || last - first > i32.MAX_VALUE ? -1 : <f64>first;
}

// A view is four words: a length, then the text if it fits twelve bytes, or else its first four bytes, its data buffer
// and its offset there. `spans` has two words for each data buffer.
const MAX_INLINE: u32 = 12;

/**
 * Empties the views whose `valid` is 0, and widens each span to the bytes that the others point to.
 * Returns the length of all texts, or −1 if a view is impossible.
 */
export function measureViews(spans: usize, views: usize, valid: usize, count: usize, buffers: u32): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const view = views + 16 * row;
    if (valid != 0 && load<u32>(valid + 4 * row) == 0) store<u32>(view, 0);
    const length = load<u32>(view);
    total += length;
    if (length <= MAX_INLINE) continue;
    const offset = load<u32>(view, 12);
    if (load<u32>(view, 8) >= buffers || <i32>(length | offset) < 0) return -1;
    const span = spans + 8 * <usize>load<u32>(view, 8);
    store<u32>(span, min(load<u32>(span), offset));
    store<u32>(span, max(load<u32>(span, 4), offset + length), 4);
  }
  return <f64>total;
}

/** Writes measured views end to end. `origins` has, for each data buffer, the address that its offsets count from. */
export function joinViews(bytes: usize, offsets: usize, views: usize, origins: usize, count: usize): void {
  let written: u32 = 0;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < count; row++) {
    const view = views + 16 * row;
    const length = load<u32>(view);
    if (length <= MAX_INLINE) v128.store(bytes + written, v128.load(view, 4));
    else copyLoosely(bytes + written, load<u32>(origins + 4 * <usize>load<u32>(view, 8)) + load<u32>(view, 12), length);
    written += length;
    store<u32>(offsets + 4 * row, written, 4);
  }
}

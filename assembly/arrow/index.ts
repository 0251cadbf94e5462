// Arrow's offsets and views ("Arrow Columnar Format"). They may read and write a vector past an end.

@inline
function offsetAt(at: usize, size: usize): i64 {
  return size == 4 ? <i64>load<i32>(at) : load<i64>(at);
}

/** Offsets of `size` bytes as words that start at 0. Returns the first, or −1 if they fall, or rise by 2^31 or more. */
export function rebase(to: usize, offsets: usize, count: usize, size: usize): f64 {
  const first = offsetAt(offsets, size);
  let last = first;
  for (let index: usize = 0; index < count; index++) {
    const offset = offsetAt(offsets + index * size, size);
    if (offset < last) return -1;
    store<u32>(to + 4 * index, <u32>(offset - first));
    last = offset;
  }
  return first < 0 || last - first > i32.MAX_VALUE ? -1 : <f64>first;
}

// A view is four words: a length, then the text if it fits twelve bytes, or else its first four bytes, its data buffer
// and its offset there. `spans` has two words for each data buffer: where the bytes in use end, and how many they are.
const MAX_INLINE: u32 = 12;

/**
 * Empties the views whose byte in `valid` is 0, and widens each span to the bytes that the others point to.
 * Returns the length of all texts, or −1 if a view is impossible.
 */
export function measureViews(spans: usize, views: usize, valid: usize, count: usize, buffers: u32): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const view = views + 16 * row;
    if (valid != 0 && load<u8>(valid + row) == 0) store<u32>(view, 0);
    const length = load<u32>(view);
    total += length;
    if (length <= MAX_INLINE) continue;
    const offset = load<u32>(view, 12);
    if (load<u32>(view, 8) >= buffers || <i32>(length | offset) < 0) return -1;
    const span = spans + 8 * <usize>load<u32>(view, 8);
    const start = load<u32>(span) == 0 ? offset : min(offset, load<u32>(span) - load<u32>(span, 4));
    const end = max(load<u32>(span), offset + length);
    store<u32>(span, end);
    store<u32>(span, end - start, 4);
  }
  return <f64>total;
}

/** Writes measured views end to end. Each span now begins with the address that its buffer's offsets count from. */
export function joinViews(bytes: usize, offsets: usize, views: usize, spans: usize, count: usize): void {
  let written: u32 = 0;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < count; row++) {
    const view = views + 16 * row;
    const length = load<u32>(view);
    const from = length <= MAX_INLINE ? view + 4 : load<u32>(spans + 8 * <usize>load<u32>(view, 8)) + load<u32>(view, 12);
    for (let done: u32 = 0; done < length; done += 16) v128.store(bytes + written + done, v128.load(from + done));
    written += length;
    store<u32>(offsets + 4 * row, written, 4);
  }
}

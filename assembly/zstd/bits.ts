// Zstandard's coded streams are read backwards, from their highest bit. A position is the number of bits in the memory
// below the next one. Reading may pass a stream's start, which its reader notices from the position.

/** The position after the marker: the highest set bit of the stream's last byte. Without one, it is below the stream. */
@inline
export function firstPosition(start: usize, end: usize): u64 {
  const last = <u32>load<u8>(end - 1);
  return last == 0 || end <= start ? lastPosition(start) - 1 : lastPosition(end - 1) + <u64>(31 - clz(last));
}

@inline
export function lastPosition(start: usize): u64 {
  return (<u64>start) << 3;
}

/** The next 57 bits or more, as the top of a word. */
@inline
export function peek(position: u64): u64 {
  return load<u64>(<usize>((position - 57) >> 3)) << ((0 - position) & 7);
}

/** The top `count` bits. Two shifts, since one of 64 would shift by 0. */
@inline
export function top(bits: u64, count: u64): usize {
  return <usize>((bits >> 1) >> (count ^ 63));
}

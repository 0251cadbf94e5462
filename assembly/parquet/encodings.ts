// Parquet's less common encodings (Encodings.md in apache/parquet-format), each rewritten as the plain one.
import { copyLoosely } from './copy';
import { readVarint, varintEnd } from './varint';

const MAX_BLOCK_VALUES: u64 = 1 << 24;

@inline
function readSigned(at: usize): u64 {
  const zigzag = readVarint(at);
  return (zigzag >> 1) ^ (0 - (zigzag & 1));
}

@inline
function bitsAt(at: usize, bit: u64, width: u64): u64 {
  const byte = at + <usize>(bit >> 3);
  const shift = bit & 7;
  // Two shifts, since one of 64 would shift by 0.
  const bits = (load<u64>(byte) >> shift) | ((load<u64>(byte, 8) << 1) << (63 - shift));
  return width == 64 ? bits : bits & (((<u64>1) << width) - 1);
}

/** DELTA_BINARY_PACKED: writes `count` integers of `size` bytes, and returns where their input ends, or 0. */
export function undoDeltas(from: usize, end: usize, count: u32, to: usize, size: usize): usize {
  const blockValues = readVarint(from);
  const miniblocks = readVarint(varintEnd);
  if (readVarint(varintEnd) != <u64>count) return 0;
  let value = readSigned(varintEnd);
  from = varintEnd;
  if (blockValues > MAX_BLOCK_VALUES || miniblocks == 0 || miniblocks > blockValues) return 0;
  const miniblockValues = blockValues / miniblocks;
  if (miniblockValues % 8 != 0) return 0;

  // Eight bytes are stored for either size: the next value overwrites what is too much.
  store<u64>(to, value);
  for (let done: u32 = 1; done < count; ) {
    if (from > end) return 0;
    const least = readSigned(from);
    const widths = varintEnd;
    if (<u64>widths + miniblocks > <u64>end) return 0;
    from = widths + <usize>miniblocks;
    for (let miniblock: usize = 0; miniblock < <usize>miniblocks && done < count; miniblock++) {
      const width = <u64>load<u8>(widths + miniblock);
      const taken = min<u64>(miniblockValues, count - done);
      const room = <u64>(end - from);
      if (width > 64 || taken * width > room << 3) return 0;
      for (let index: u64 = 0; index < taken; index++) {
        value += least + bitsAt(from, index * width, width);
        store<u64>(to + size * <usize>done, value);
        done++;
      }
      from += <usize>min<u64>((miniblockValues * width) >> 3, room);
    }
  }
  return from > end ? 0 : from;
}

/** BYTE_STREAM_SPLIT: the input has the first byte of every value, then the second, and so on. */
export function undoStreamSplit(from: usize, count: usize, size: usize, to: usize): void {
  for (let byte: usize = 0; byte < size; byte++) {
    for (let index: usize = 0; index < count; index++) store<u8>(to + index * size + byte, load<u8>(from++));
  }
}

export function sumOfLengths(at: usize, count: usize): f64 {
  let sum: u64 = 0;
  for (let index: usize = 0; index < count; index++) sum += load<u32>(at + 4 * index);
  return <f64>sum;
}

/**
 * DELTA_BYTE_ARRAY: each text is a prefix of the one before it and a suffix from the input. Without `prefixes` it is
 * DELTA_LENGTH_BYTE_ARRAY. Texts of a fixed `size` get no length before them. The caller has checked the lengths' sums.
 */
export function joinTexts(prefixes: usize, suffixes: usize, count: usize, from: usize, to: usize, size: usize): bool {
  let previous = to;
  let length: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const prefix: usize = prefixes == 0 ? 0 : load<u32>(prefixes + 4 * index);
    const suffix = <usize>load<u32>(suffixes + 4 * index);
    if (prefix > length) return false;
    length = prefix + suffix;
    if (size == 0) {
      store<u32>(to, length);
      to += 4;
    } else if (length != size) {
      return false;
    }
    if (prefix > 0) copyLoosely(to, previous, prefix);
    copyLoosely(to + prefix, from, suffix);
    previous = to;
    from += suffix;
    to += length;
  }
  return true;
}

// Snappy's raw format (format_description.txt in google/snappy).
import { copyLoosely, repeatOutput } from './copy';
import { readVarint, varintEnd } from './varint';

/** Whether the input is sound and fills the output exactly. */
export function snappy(from: usize, fromEnd: usize, start: usize, end: usize): bool {
  if (readVarint(from) != <u64>(end - start)) return false;
  from = varintEnd;
  let to = start;
  // An element of up to 64 bytes stays within the spare bytes, so only this test has to notice that it went too far.
  while (from < fromEnd && to < end) {
    const tag = <usize>load<u8>(from);
    const next = <usize>load<u32>(from, 1);
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind == 0) {
      from++;
      if (length > 60) {
        const lengthBytes = length - 60;
        length = (next & (<usize>0xffffffff >> (32 - 8 * lengthBytes))) + 1;
        from += lengthBytes;
        if (from > fromEnd || length > fromEnd - from || length > end - to) return false;
      }
      copyLoosely(to, from, length);
      from += length;
    } else {
      const isShort = kind == 1;
      const distance = select<usize>(((tag >> 5) << 8) | (next & 255), select<usize>(next & 0xffff, next, kind == 2), isShort);
      length = select<usize>(((tag >> 2) & 7) + 4, length, isShort);
      from += select<usize>(5, kind + 1, kind == 3);
      // A distance of 0 wraps around, and fails too.
      if (distance - 1 >= to - start) return false;
      repeatOutput(to, distance, length);
    }
    to += length;
  }
  return from == fromEnd && to == end;
}

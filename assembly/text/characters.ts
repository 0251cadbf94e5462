export const TAB: u32 = 9;
export const LF: u32 = 10;
export const CR: u32 = 13;
export const SPACE: u32 = 32;
export const QUOTE: u32 = 34;
export const PLUS: u32 = 43;
export const MINUS: u32 = 45;
export const ZERO: u32 = 48;
export const BACKSLASH: u32 = 92;
export const LOWER_E: u32 = 101;

@inline
export function byteAt(at: usize): u32 {
  return u32(load<u8>(at));
}

/** What JavaScript's `trim` removes. */
function isWhiteSpace(point: u32): bool {
  if (point < 0x2000) return point - TAB < 5 || point == SPACE || point == 0xa0 || point == 0x1680;
  if (point <= 0x200a) return true;
  return point - 0x2028 < 2 || point == 0x202f || point == 0x205f || point == 0x3000 || point == 0xfeff;
}

/** Where the white space ends that some UTF-8 text begins with. */
export function endOfBlank(start: usize, end: usize): usize {
  for (let at = start; at < end; start = at) {
    let point = byteAt(at++);
    if (point >= 0x80) {
      if (point < 0xc2 || point > 0xef) return start;
      let following = point < 0xe0 ? 1 : 2;
      for (point &= 0x1f; following > 0; following--) {
        if (at == end || byteAt(at) >> 6 != 2) return start;
        point = (point << 6) | (byteAt(at++) & 0x3f);
      }
    }
    if (!isWhiteSpace(point)) return start;
  }
  return end;
}

export function isBlank(start: usize, end: usize): bool {
  return endOfBlank(start, end) == end;
}

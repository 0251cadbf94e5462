import { byteAt, QUOTE } from '../text/characters';
import { countPlain, escaped, hexAt, LOWER_U } from './values';

const BACKSLASH_U: u16 = 0x755c;

function storeUtf8(to: usize, point: u32): usize {
  const following: u32 = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  // The first byte begins with a one for each byte of the character.
  store<u8>(to++, following == 0 ? point : (0xff80 >> following) | (point >> (6 * following)));
  for (let left = following; left > 0; left--) store<u8>(to++, 0x80 | ((point >> (6 * left - 6)) & 63));
  return to;
}

/**
 * Copies the text of a sound string, and returns where the copy ends, or 0 for half of a surrogate pair, which UTF-8
 * cannot hold. Up to 16 bytes beyond the end are overwritten.
 */
export function copyString(at: usize, to: usize): usize {
  at++;
  while (true) {
    v128.store(to, v128.load(at));
    const plain = countPlain(at);
    at += plain;
    to += plain;
    if (plain == 16) continue;
    if (byteAt(at) == QUOTE) return to;
    if (byteAt(at + 1) != LOWER_U) {
      store<u8>(to++, escaped(byteAt(at + 1)));
      at += 2;
      continue;
    }
    let point = <u32>hexAt(at + 2);
    at += 6;
    if (point - 0xd800 < 0x800) {
      const low = <u32>hexAt(at + 2) - 0xdc00;
      if (point >= 0xdc00 || load<u16>(at) != BACKSLASH_U || low >= 0x400) return 0;
      point = 0x10000 + ((point - 0xd800) << 10) + low;
      at += 6;
    }
    to = storeUtf8(to, point);
  }
}

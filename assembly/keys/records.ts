// A record is a key in its one packed form, so two keys are equal exactly when their records are. Its first byte is:
//   0 to 252  the length of the text that follows. A missing key has length 0
//   253       a u32 length follows, and then the text
//   254, 255  a whole number follows as 8 bytes: from 0 to 2^64 − 1, or from −2^63 to −1
// Text that is the plain spelling of such a number is always packed as the number.
//
// Reads and writes go 16 bytes at a time, so every area needs 16 spare bytes after it.

export const LONG_TEXT: u32 = 253;
export const NON_NEGATIVE: u32 = 254;
const NEGATIVE: u32 = 255;
const MINUS: u32 = 45;
const ZERO: u32 = 48;

@inline export function sizeOf(record: usize): usize {
  const head = <u32>load<u8>(record);
  if (head == LONG_TEXT) return 5 + load<u32>(record, 1);
  return head < LONG_TEXT ? 1 + head : 9;
}

@inline export function copyBytes(to: usize, from: usize, size: usize): void {
  let at: usize = 0;
  do {
    v128.store(to + at, v128.load(from + at));
    at += 16;
  } while (at < size);
}

@inline export function areEqual(a: usize, b: usize, size: usize): bool {
  for (; size > 16; size -= 16, a += 16, b += 16) if (v128.any_true(v128.xor(v128.load(a), v128.load(b)))) return false;
  return <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b)))) >= size;
}

@inline function putInteger(out: usize, bits: u64, negative: bool): usize {
  store<u8>(out, NON_NEGATIVE + <u32>negative);
  store<u64>(out, bits, 1);
  return out + 9;
}

/** Like the other packers, it returns the end of the records. */
export function packIntegers(values: usize, count: usize, signed: bool, out: usize): usize {
  for (let key: usize = 0; key < count; key++) {
    const bits = load<u64>(values + 8 * key);
    out = putInteger(out, bits, <bool>(<u32>signed & <u32>(bits >> 63)));
  }
  return out;
}

/** Each value is a safe integer, or NaN for a missing key. */
export function packNumbers(values: usize, count: usize, out: usize): usize {
  for (let key: usize = 0; key < count; key++) {
    const value = load<f64>(values + 8 * key);
    if (value == value) out = putInteger(out, <u64>(<i64>value), value < 0);
    else store<u8>(out++, 0);
  }
  return out;
}

/** Packs text of 1 to 20 bytes as a number, if it is the plain spelling of one that fits. */
@inline function packDigits(text: usize, length: usize, out: usize): bool {
  const negative = <u32>load<u8>(text) == MINUS;
  const end = text + length;
  let at = text + <usize>negative;
  if (at == end || (length > 1 && <u32>load<u8>(at) == ZERO)) return false;
  let value: u64 = 0;
  // Eight digits at once, by Lemire, "Number parsing at a gigabyte per second" (2021).
  for (; at + 8 <= end; at += 8) {
    let digits = load<u64>(at) - 0x3030303030303030;
    if ((digits | (digits + 0x7676767676767676)) & 0x8080808080808080) return false;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    value = value * 100000000 + ((digits * 10000 + (digits >> 32)) & 0xffffffff);
  }
  for (; at < end; at++) {
    const digit = <u32>load<u8>(at) - ZERO;
    // The second test is for a value past 2^64 − 1, which is 18446744073709551615.
    if (digit > 9 || value > 1844674407370955161 - <u64>(digit > 5)) return false;
    value = value * 10 + digit;
  }
  if (negative && value > <u64>1 << 63) return false;
  putInteger(out, negative ? 0 - value : value, negative);
  return true;
}

/** Key k is the bytes from `offsets[k]` to `offsets[k + 1]`, and the first starts at `text`. */
export function packTexts(text: usize, offsets: usize, count: usize, out: usize): usize {
  for (let key: usize = 0; key < count; key++) {
    const length = <usize>(load<u32>(offsets + 4 * key, 4) - load<u32>(offsets + 4 * key));
    if (length - 1 < 20 && packDigits(text, length, out)) {
      out += 9;
    } else {
      store<u8>(out++, <u32>min<usize>(length, LONG_TEXT));
      if (length >= LONG_TEXT) {
        store<u32>(out, <u32>length);
        out += 4;
      }
      copyBytes(out, text, length);
      out += length;
    }
    text += length;
  }
  return out;
}

function spellInteger(record: usize, out: usize): usize {
  let value = load<u64>(record, 1);
  if (<u32>load<u8>(record) == NEGATIVE) {
    store<u8>(out++, MINUS);
    value = 0 - value;
  }
  let end = out + 1;
  for (let rest = value; rest >= 10; rest /= 10) end++;
  for (let at = end; at > out; value /= 10) store<u8>(--at, ZERO + <u32>(value % 10));
  return end;
}

/** The reverse of `packTexts`, for records that lie `gap` bytes apart. A number takes up to 20 bytes. */
export function spellKeys(record: usize, count: usize, gap: usize, text: usize, offsets: usize): void {
  let out = text;
  store<u32>(offsets, 0);
  for (let key: usize = 0; key < count; key++) {
    const head = <u32>load<u8>(record);
    const size = sizeOf(record);
    if (head >= NON_NEGATIVE) {
      out = spellInteger(record, out);
    } else {
      const skip: usize = head == LONG_TEXT ? 5 : 1;
      copyBytes(out, record + skip, size - skip);
      out += size - skip;
    }
    store<u32>(offsets + 4 * key, <u32>(out - text), 4);
    record += size + gap;
  }
}

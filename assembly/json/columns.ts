// Each function reads `count` values, whose spans are `stride` bytes apart, and is false if one is of another kind.
// A value that is absent, null or NaN fits every kind.
import { byteAt, MINUS, QUOTE, ZERO } from '../text/characters';
import { decimalOf } from '../text/decimals';
import { countDigits, valueOfDigits } from '../text/digits';
import { copyString } from './strings';
import { CLOSE_LIST, FALS, isMissing, OPEN_LIST, skipSpace, skipValue, TRUE } from './values';

const POINT: u32 = 46;

/** Where a value starts, or 0 for a null. */
@inline
function startAt(span: usize): usize {
  const start = load<usize>(span);
  return start == 0 || isMissing(start) ? 0 : start;
}

/** Writes each value's position, or −1 for a null, and says whether there is a null. */
export function readPicks(span: usize, stride: usize, count: usize, to: usize): bool {
  let hasNulls = false;
  for (let row: usize = 0; row < count; row++, span += stride) {
    const isNull = startAt(span) == 0;
    store<i32>(to + 4 * row, isNull ? -1 : <i32>row);
    hasNulls = hasNulls || isNull;
  }
  return hasNulls;
}

/** Doubles, whose magnitude is at most `most`. */
export function readNumbers(span: usize, stride: usize, count: usize, to: usize, most: f64): bool {
  for (let row: usize = 0; row < count; row++, span += stride) {
    const start = startAt(span);
    const value = start == 0 ? 0 : decimalOf(start, load<usize>(span, 4), POINT);
    if (!(abs(value) <= most)) return false;
    store<f64>(to + 8 * row, value);
  }
  return true;
}

/** Integers of 4 or 8 bytes, written without a point or an exponent. */
export function readIntegers(span: usize, stride: usize, count: usize, to: usize, width: usize): bool {
  for (let row: usize = 0; row < count; row++, span += stride) {
    let at = startAt(span);
    let value: u64 = 0;
    if (at != 0) {
      const end = load<usize>(span, 4);
      const isNegative = byteAt(at) == MINUS;
      at += <usize>isNegative;
      if (end - at > 19) return false;
      const digits = countDigits(at, end);
      value = valueOfDigits(at, digits);
      for (at += digits; at < end; at++) {
        if (byteAt(at) - ZERO > 9) return false;
        value = value * 10 + (byteAt(at) - ZERO);
      }
      if (value >> (8 * width - 1) != 0) return false;
      if (isNegative) value = 0 - value;
    }
    // The next value overwrites what is too much.
    store<u64>(to + width * row, value);
  }
  return true;
}

export function readBooleans(span: usize, stride: usize, count: usize, to: usize): bool {
  for (let row: usize = 0; row < count; row++, span += stride) {
    const word = startAt(span) == 0 ? FALS : load<u32>(load<usize>(span));
    if (word != TRUE && word != FALS) return false;
    store<u8>(to + row, <u8>(word == TRUE));
  }
  return true;
}

/** Strings, end to end at `bytes`, and the count + 1 places where they start and end. */
export function readTexts(span: usize, stride: usize, count: usize, offsets: usize, bytes: usize): bool {
  let to = bytes;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < count; row++, span += stride) {
    const start = startAt(span);
    if (start != 0) to = byteAt(start) == QUOTE ? copyString(start, to) : 0;
    if (to == 0) return false;
    store<u32>(offsets + 4 * row, to - bytes, 4);
  }
  return true;
}

/** Lists: the spans of all their items, and the count + 1 places among those where they start and end. */
export function readLists(span: usize, stride: usize, count: usize, offsets: usize, items: usize): bool {
  let found: usize = 0;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < count; row++, span += stride) {
    let at = startAt(span);
    if (at != 0 && byteAt(at) != OPEN_LIST) return false;
    if (at != 0 && byteAt(skipSpace(at + 1)) != CLOSE_LIST) {
      for (; byteAt(at) != CLOSE_LIST; at = skipSpace(at)) {
        at = skipSpace(at + 1);
        store<u32>(items + 8 * found, at);
        at = skipValue(at);
        store<u32>(items + 8 * found++, at, 4);
      }
    }
    store<u32>(offsets + 4 * row, found, 4);
  }
  return true;
}

// ISO 8601 timestamps, such as 2026-03-01T09:30:00.25+01:00. Other spellings of a time are read in TypeScript.
import { byteAt, MINUS, PLUS, SPACE, ZERO } from './characters';

const POINT: u32 = 46;
const COLON: u32 = 58;
const LETTER_T: u32 = 84;
const LETTER_Z: u32 = 90;
/** The length of 2026-03-01T09:30:00. */
const TO_SECONDS: usize = 19;
/** Stands for what cannot be read. It is beyond every field's range. */
const UNREADABLE: i32 = 1_000_000;

@inline
function isDigit(at: usize): bool {
  return byteAt(at) - ZERO <= 9;
}

@inline
function twoDigits(at: usize): i32 {
  return isDigit(at) && isDigit(at + 1) ? i32(10 * (byteAt(at) - ZERO) + byteAt(at + 1) - ZERO) : UNREADABLE;
}

/** The days from 1970 to a month's first. Month 13 is the next January. */
@inline
function daysBefore(year: i32, month: i32): i32 {
  // Counted from March, a year ends with its leap day. 400 more years keep the count positive, and are 146,097 days.
  const years = year + 400 - i32(month < 3);
  const months = month < 3 ? month + 9 : month - 3;
  return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 719_468 - 146_097;
}

/** The seconds that Z, +01, +0100 or +01:00 stands for. */
@inline
function readOffset(at: usize, end: usize): i32 {
  const sign = byteAt(at);
  const length = end - at;
  if (sign == LETTER_Z) return length == 1 ? 0 : UNREADABLE;
  const hasMinutes = length == 5 || (length == 6 && byteAt(at + 3) == COLON);
  if ((sign != PLUS && sign != MINUS) || (length != 3 && !hasMinutes)) return UNREADABLE;
  const hours = twoDigits(at + 1);
  const minutes = hasMinutes ? twoDigits(end - 2) : 0;
  if (hours > 23 || minutes > 59) return UNREADABLE;
  return (sign == PLUS ? 1 : -1) * (3600 * hours + 60 * minutes);
}

@inline
function readTimestamp(start: usize, end: usize, hasOffset: bool): f64 {
  if (end - start < TO_SECONDS || byteAt(start + 4) != MINUS || byteAt(start + 7) != MINUS) return NaN;
  if (byteAt(start + 10) != LETTER_T && byteAt(start + 10) != SPACE) return NaN;
  if (byteAt(start + 13) != COLON || byteAt(start + 16) != COLON) return NaN;
  const year = 100 * twoDigits(start) + twoDigits(start + 2);
  const month = twoDigits(start + 5);
  const day = twoDigits(start + 8);
  const hours = twoDigits(start + 11);
  const minutes = twoDigits(start + 14);
  const seconds = twoDigits(start + 17);
  if (year > 9999 || month < 1 || month > 12 || day < 1 || hours > 23 || minutes > 59 || seconds > 59) return NaN;
  const days = daysBefore(year, month) + day - 1;
  if (day > 28 && days >= daysBefore(year, month + 1)) return NaN;

  let at = start + TO_SECONDS;
  let fraction: u32 = 0;
  if (at + 1 < end && byteAt(at) == POINT && isDigit(at + 1)) {
    for (let unit: u32 = 100_000; ++at < end && isDigit(at); unit /= 10) {
      if (unit == 0 && byteAt(at) != ZERO) return NaN;
      fraction += unit * (byteAt(at) - ZERO);
    }
  }
  if (hasOffset != (at < end)) return NaN;
  const offset = hasOffset ? readOffset(at + usize(byteAt(at) == SPACE), end) : 0;
  const count = 1_000_000 * (86_400 * i64(days) + i64(3600 * hours + 60 * minutes + seconds - offset)) + i64(fraction);
  return offset == UNREADABLE || abs(count) >= (i64(1) << 53) ? NaN : f64(count);
}

/** Reads `count` texts, whose bounds in `bytes` are at `offsets`, into microseconds from 1970 at `output`. */
export function parseTimestamps(bytes: usize, offsets: usize, count: usize, hasOffset: u32, output: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const bounds = offsets + (row << 2);
    const start = bytes + load<u32>(bounds);
    store<f64>(output + (row << 3), readTimestamp(start, bytes + load<u32>(bounds, 4), hasOffset != 0));
  }
}

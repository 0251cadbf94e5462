// Reads the numbers that programs write. Any other text gives NaN, and is left to the caller.
import { byteAt, LOWER_E, MINUS, PLUS, SPACE, ZERO } from './characters';
import { countDigits, DIGITS_LIMIT, valueOfDigits } from './digits';
import { nearestDouble } from './rounding';

/** Any 19 digits fit 64 bits. */
const MAX_DIGITS: usize = 19;
const WHOLE_POWERS = memory.data(20 * 8, 8);
for (let exponent: usize = 0, power: u64 = 1; exponent <= MAX_DIGITS; exponent++, power *= 10) {
  store<u64>(WHOLE_POWERS + (exponent << 3), power);
}

@inline
function wholePower(exponent: usize): u64 {
  return load<u64>(WHOLE_POWERS + (exponent << 3));
}

@inline
function isDigitAt(at: usize, end: usize): bool {
  return byteAt(at) - ZERO <= 9 && at < end;
}

/** The number from `at` to `end`, whose decimal mark is `mark`. The 16 bytes after it must be readable. */
@inline
export function decimalOf(at: usize, end: usize, mark: u32): f64 {
  let sign = byteAt(at);
  let first = at;
  let digits = u64(sign - ZERO);
  let exponent = 0;
  let isCut = false;
  // Most scores have one digit before the mark, and need none of these loops.
  if (digits <= 9 && byteAt(at + 1) == mark && at < end) {
    at++;
  } else {
    while (byteAt(at) == SPACE && at < end) at++;
    sign = byteAt(at);
    at += usize(sign == MINUS) | usize(sign == PLUS);
    first = at;
    for (digits = 0; isDigitAt(at, end); at++) {
      if (digits >= DIGITS_LIMIT) return NaN;
      digits = digits * 10 + u64(byteAt(at) - ZERO);
    }
  }
  if (byteAt(at) == mark && at < end) {
    at++;
    if (at - first == 1 && !isDigitAt(at, end)) return NaN;
    let count: usize;
    do {
      count = countDigits(at, end);
      if (digits >= wholePower(MAX_DIGITS - count)) break;
      digits = digits * wholePower(count) + valueOfDigits(at, count);
      at += count;
      exponent -= i32(count);
    } while (count == 16);
    for (; at < end; at++) {
      if (byteAt(at) - ZERO > 9) break;
      if (digits < DIGITS_LIMIT) {
        digits = digits * 10 + u64(byteAt(at) - ZERO);
        exponent--;
      } else if (byteAt(at) != ZERO) {
        isCut = true;
      }
    }
  } else if (at == first) {
    return NaN;
  }

  if (at != end) {
    if ((byteAt(at) | 32) == LOWER_E) {
      const exponentSign = byteAt(++at);
      at += usize(exponentSign == MINUS) | usize(exponentSign == PLUS);
      const exponentAt = at;
      let written = 0;
      for (; isDigitAt(at, end) && written < 1000; at++) written = written * 10 + i32(byteAt(at) - ZERO);
      if (at == exponentAt) return NaN;
      exponent += exponentSign == MINUS ? -written : written;
    }
    while (byteAt(at) == SPACE && at < end) at++;
    if (at != end) return NaN;
  }
  // The sign is set without a branch, which could not be predicted for logits.
  return reinterpret<f64>(reinterpret<u64>(nearestDouble(digits, exponent, isCut)) | (u64(sign == MINUS) << 63));
}

/** Reads `count` texts, whose bounds in `bytes` are at `offsets`, into doubles at `output`. */
export function parseDecimals(bytes: usize, offsets: usize, count: usize, mark: u32, output: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const bounds = offsets + (row << 2);
    store<f64>(output + (row << 3), decimalOf(bytes + load<u32>(bounds), bytes + load<u32>(bounds, 4), mark));
  }
}

// Reads the numbers that programs write, which have at most 19 digits, with correct rounding.
import { LF, LOWER_E, MINUS, PLUS, ZERO } from './characters';

/** 10^22 is the last power of ten that a double holds exactly. */
const MAX_DECIMALS = 22;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
/** Below this, one more digit fits 64 bits. */
const DIGITS_LIMIT: u64 = 1_000_000_000_000_000_000;
/** 2^-30: far above the relative error of a correction, which is about 2^-51. */
const MARGIN = 1.0 / 1073741824.0;

/** The upper 26 bits of a double (Veltkamp's split). */
@inline
function upperHalf(value: f64): f64 {
  const spread = 134217729.0 * value;
  return spread - (spread - value);
}

/** What rounding takes from a × b, exactly (Dekker's product). */
@inline
function productError(a: f64, b: f64): f64 {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** digits / scale, correctly rounded, or NaN where it lies too near the middle of two doubles to tell. */
@inline
function divide(digits: u64, scale: f64): f64 {
  if (digits >> 53 == 0) return f64(i64(digits)) / scale;
  // Both halves are exact, and so is the remainder of the upper one.
  const high = f64(i64(digits >> 11)) * 2048.0;
  const low = f64(i32(digits & 2047));
  const quotient = high / scale;
  const correction = (high - quotient * scale - productError(quotient, scale) + low) / scale;
  const value = quotient + correction * (1.0 + MARGIN);
  return value == quotient + correction * (1.0 - MARGIN) ? value : NaN;
}

/**
 * Reads up to `count` fields, each ended by LF, into doubles at `output`, and returns where it stopped.
 * A field gives NaN unless it is a plain decimal of up to 19 digits that its exponent leaves with 0 to 22 decimals.
 */
export function parseDecimals(start: usize, count: i32, mark: u32, output: usize): usize {
  let at = start;
  for (let field = 0; field < count; field++) {
    const isNegative = u32(load<u8>(at)) == MINUS;
    if (isNegative) at++;
    const first = at;
    let markAt: usize = 0;
    let digits: u64 = 0;
    for (; ; at++) {
      const byte = u32(load<u8>(at));
      if (byte - ZERO <= 9 && digits < DIGITS_LIMIT) digits = digits * 10 + u64(byte - ZERO);
      else if (byte == mark && markAt == 0) markAt = at;
      else break;
    }
    let isPlain = at - first > usize(markAt != 0);
    let decimals = markAt == 0 ? 0 : i32(at - markAt) - 1;

    if ((u32(load<u8>(at)) | 32) == LOWER_E) {
      const sign = u32(load<u8>(++at));
      if (sign == PLUS || sign == MINUS) at++;
      const exponentAt = at;
      let exponent = 0;
      for (; u32(load<u8>(at)) - ZERO <= 9 && at < exponentAt + 3; at++) exponent = exponent * 10 + load<u8>(at) - ZERO;
      if (at == exponentAt) isPlain = false;
      decimals += sign == MINUS ? exponent : -exponent;
    }

    for (; u32(load<u8>(at)) != LF; at++) isPlain = false;
    at++;
    let value: f64 = NaN;
    if (isPlain && u32(decimals) <= u32(MAX_DECIMALS)) value = divide(digits, load<f64>(POWERS_OF_TEN + (decimals << 3)));
    store<f64>(output + (field << 3), isNegative ? -value : value);
  }
  return at;
}

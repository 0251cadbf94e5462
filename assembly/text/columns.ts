// Reads one field of every row into `VALUES`.
import { byteAt, MINUS, ZERO } from './characters';
import { decimalOf } from './decimals';
import { countDigits, valueOfDigits } from './digits';
import { copyField, endOf, spanOf, startOf } from './fields';
import { ROWS, VALUES } from './memory';
import { rows } from './rows';

@inline
function fieldOf(row: usize, field: usize): usize {
  return usize(load<u32>(row << 2, ROWS)) + (field << 2);
}

/** Reads doubles. False if a field is not a plain number. */
export function readNumbers(field: usize, mark: u32): bool {
  for (let row: usize = 0, count = rows; row < count; row++) {
    const span = spanOf(fieldOf(row, field));
    const value = decimalOf(startOf(span), endOf(span), mark);
    if (isNaN(value)) return false;
    store<f64>(row << 3, value, VALUES);
  }
  return true;
}

/**
 * Reads integers of `width` bytes: 1 without a sign, 4 or 8 with one. Gives the least width that holds them all, or 0
 * if a field is not an integer in its one plain spelling, which has no plus, no spaces and no leading zero.
 */
export function readIntegers(field: usize, width: u32): u32 {
  let magnitudes: u64 = 0;
  let signs: u64 = 0;
  for (let row: usize = 0, count = rows; row < count; row++) {
    const span = spanOf(fieldOf(row, field));
    const end = endOf(span);
    let at = startOf(span);
    let value = u64(byteAt(at) - ZERO);
    if (end - at != 1) {
      const isNegative = u64(byteAt(at) == MINUS);
      at += usize(isNegative);
      if (end - at - 1 >= 19 || byteAt(at) == ZERO) return 0;
      const digits = countDigits(at, end);
      value = valueOfDigits(at, digits);
      for (at += digits; at < end; at++) {
        if (byteAt(at) - ZERO > 9) return 0;
        value = value * 10 + u64(byteAt(at) - ZERO);
      }
      magnitudes |= value - isNegative;
      signs |= isNegative;
      value = (value ^ (0 - isNegative)) + isNegative;
    } else if (value > 9) {
      return 0;
    }
    if (width == 1) store<u8>(row, u8(value), VALUES);
    else if (width == 4) store<u32>(row << 2, u32(value), VALUES);
    else store<u64>(row << 3, value, VALUES);
  }
  if (magnitudes >> 63 != 0) return 0;
  if (magnitudes >> 31 != 0) return 8;
  return ((magnitudes >> 8) | signs) != 0 ? 4 : 1;
}

/** Copies texts to `target`, end to end. The values are their offsets, of which there is one more than rows. */
export function readTexts(field: usize, target: usize): void {
  let end = target;
  store<u32>(VALUES, 0);
  for (let row: usize = 0, count = rows; row < count; row++) {
    end = copyField(fieldOf(row, field), end);
    store<u32>(row << 2, end - target, VALUES + 4);
  }
}

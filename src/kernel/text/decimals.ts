import type { Texts } from '../keys/column.js';
import { decimalMark, textKernel } from './instance.js';

const WINDOW_TEXTS = 2 ** 13;
const WINDOW_BYTES = 2 ** 18;
/** The kernel loads whole vectors. */
const PADDING = 32;

/** Each text's number as one of the kernel's parsers reads it, or NaN. */
function parseTexts(
  { bytes, offsets }: Texts,
  parser: 'parseDecimals' | 'parseTimestamps',
  form: number,
): Float64Array {
  const numbers = new Float64Array(offsets.length - 1);
  const kernel = textKernel(4 * (WINDOW_TEXTS + 1) + WINDOW_BYTES + PADDING);
  const { buffer } = kernel.memory;
  const bounds = new Uint32Array(buffer, kernel.FREE.value, WINDOW_TEXTS + 1);
  const text = new Uint8Array(buffer, bounds.byteOffset + bounds.byteLength, WINDOW_BYTES);
  const values = new Float64Array(buffer, kernel.VALUES.value, WINDOW_TEXTS);
  for (let first = 0; first < numbers.length; ) {
    let count = Math.min(WINDOW_TEXTS, numbers.length - first);
    while (offsets[first + count] - offsets[first] > WINDOW_BYTES) count >>= 1;
    if (count === 0) {
      numbers[first++] = NaN;
      continue;
    }
    bounds.set(offsets.subarray(first, first + count + 1));
    text.set(bytes.subarray(offsets[first], offsets[first + count]));
    // The kernel adds the offsets in 32 bits, so this address may be negative.
    const origin = text.byteOffset - offsets[first];
    kernel[parser](origin, bounds.byteOffset, count, form, values.byteOffset);
    numbers.set(values.subarray(0, count), first);
    first += count;
  }
  return numbers;
}

/** The value of each text that is a plain decimal, correctly rounded, and NaN for the others. */
export function parseDecimals(bytes: Uint8Array, offsets: Uint32Array, decimalComma: boolean): Float64Array {
  return parseTexts({ bytes, offsets }, 'parseDecimals', decimalMark(decimalComma));
}

/** The microseconds from 1970 of each ISO 8601 timestamp that has an offset, or of each that has none. Else NaN. */
export function parseTimestamps(texts: Texts, hasOffset: boolean): Float64Array {
  return parseTexts(texts, 'parseTimestamps', Number(hasOffset));
}

import type { Texts } from '../keys/column.js';
import { decimalMark, textKernel } from './tokens.js';

/** Each text's number as one of the kernel's parsers reads it, or NaN. */
function parseTexts(
  { bytes, offsets }: Texts,
  parser: 'parseDecimals' | 'parseTimestamps',
  form: number,
): Float64Array {
  return textKernel.fill(new Float64Array(offsets.length - 1), ({ kernel, wasm, from, count }, out) => {
    const bounds = offsets.subarray(from, from + count + 1);
    // The kernel adds the offsets in 32 bits, so this address may be negative.
    const origin = kernel.write(bytes.subarray(bounds[0], bounds[count])) - bounds[0];
    wasm[parser](origin, kernel.write(bounds), count, form, out);
  });
}

/** The value of each text that is a plain decimal, correctly rounded, and NaN for the others. */
export function parseDecimals(bytes: Uint8Array, offsets: Uint32Array, decimalComma: boolean): Float64Array {
  return parseTexts({ bytes, offsets }, 'parseDecimals', decimalMark(decimalComma));
}

/** The microseconds from 1970 of each ISO 8601 timestamp that has an offset, or of each that has none. Else NaN. */
export function parseTimestamps(texts: Texts, hasOffset: boolean): Float64Array {
  return parseTexts(texts, 'parseTimestamps', Number(hasOffset));
}

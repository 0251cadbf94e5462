// Values that Parquet and Arrow store, and that JavaScript has no type for.
import { truncated } from '../../errors.js';
import { strictText } from './id-text.js';

/** Far above the 76 digits of Arrow's widest decimal. */
const MAX_SCALE = 1000;

export function decimalText(unscaled: bigint, scale: number): string {
  if (Math.abs(scale) > MAX_SCALE) throw truncated('a decimal has an impossible scale');
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Old writers store text as plain bytes. Other bytes are spelled in hexadecimal, so that no two ids become one. */
export function binaryText(bytes: Uint8Array): string {
  const text = strictText(bytes, 0, bytes.length);
  if (text !== undefined && text === text.trim()) return text;
  return bytes.reduce((digits, byte) => digits + byte.toString(16).padStart(2, '0'), '0x');
}

function valueOfHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

let halves: Float32Array | undefined;

/** The value of every float16, by its bits. */
export function halfValues(): Float32Array {
  halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => valueOfHalf(bits));
  return halves;
}

// Values of the binary formats that JavaScript has no type for, as the text that a CSV file would hold.
import { isUtf8 } from 'node:buffer';

export function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function signedBigEndian(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`));
}

/** Old writers store text as plain bytes. Any other bytes are spelled in hexadecimal, so that no two ids become one. */
export function bytesText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = buffer.toString();
  return isUtf8(buffer) && text === text.trim() ? text : `0x${buffer.toString('hex')}`;
}

// Numbers as text, and text as numbers.
import type { FloatArray } from '../arrays.js';
import { quote } from '../errors.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?inf(inity)?$/i;
const POINT_DECIMAL_WITH_THOUSANDS = /^[+-]?[1-9]\d{0,2}([,\u00a0\u202f]\d{3})+(\.\d+)?$/;
const COMMA_DECIMAL_WITH_THOUSANDS = /^[+-]?[1-9]\d{0,2}([.\u00a0\u202f]\d{3})+(,\d+)?$/;
const THOUSAND_OR_FRACTION = /^\s*[+-]?[1-9]\d{0,2}([.,])\d{3}\s*$/;

/** The value of a short integer in its one plain spelling: no plus, no spaces, no leading zero. Otherwise NaN. */
function plainInteger(text: string): number {
  const { length } = text;
  const first = text.charCodeAt(0) === 45 ? 1 : 0;
  if (length === first || length > 15 || (length > 1 && text.charCodeAt(first) === 48)) return NaN;
  let value = 0;
  for (let index = first; index < length; index++) {
    const digit = text.charCodeAt(index) - 48;
    if (digit < 0 || digit > 9) return NaN;
    value = value * 10 + digit;
  }
  return first === 0 ? value : -value;
}

/** Whether text such as 1,234 could be a thousand or a fraction, since its mark is not the file's decimal mark. */
export function isAmbiguous(text: string, decimalComma: boolean): boolean {
  return THOUSAND_OR_FRACTION.exec(text)?.[1] === (decimalComma ? '.' : ',');
}

export function describeAmbiguous(text: string): string {
  return `${quote(text)} could be a thousand or a fraction: write it without a thousands separator`;
}

/** A field after ", " keeps its quotes, since they do not begin it. */
export function trimField(text: string): string {
  const trimmed = text.trim();
  return text.startsWith(' ') && /^".*"$/s.test(trimmed) ? trimmed.slice(1, -1).replaceAll('""', '"').trim() : trimmed;
}

function numberOfUnusualText(text: string, decimalComma: boolean): number {
  if (isAmbiguous(text, decimalComma)) return NaN;
  const withPoint = text.replace(',', '.');
  if (DECIMAL.test(withPoint)) return Number(withPoint);
  if (INFINITY.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (POINT_DECIMAL_WITH_THOUSANDS.test(text)) return Number(text.replace(/[^\d.-]/g, ''));
  if (COMMA_DECIMAL_WITH_THOUSANDS.test(text)) return Number(text.replace(/[^\d,-]/g, '').replace(',', '.'));
  return NaN;
}

/** The number that text spells, correctly rounded, or NaN. */
export function numberOfText(text: string, decimalComma = false): number {
  if (!decimalComma) {
    const value = Number(text);
    // Number() also takes blank text, 0x1f, 0b1 and 0o7, but those all give whole numbers.
    if (value > Math.floor(value) || value === plainInteger(text)) return value;
  }
  return numberOfUnusualText(trimField(text), decimalComma);
}

/** A single-precision number counts as the decimal that a CSV file would show for it: 0.1, not 0.10000000149011612. */
export function shortestFloat32(value: number): number {
  for (let digits = 1; digits < 9 && !Number.isInteger(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number.isInteger(value) ? value : Number(value.toPrecision(9));
}

/** A bound that the stored numbers compare with as their decimals compare with the given one. */
export function asShown(bound: number, numbers: FloatArray): number {
  const nearest = Math.fround(bound);
  if (numbers.BYTES_PER_ELEMENT === 8 || !Number.isFinite(nearest) || nearest === 0) return bound;
  // Only the nearest float can fall on another side of the bound than its decimal does.
  return nearest + Math.sign(bound - shortestFloat32(nearest)) * Math.abs(nearest) * 2 ** -40;
}

/** The cells in the narrowest array that holds them, if all are 32-bit integers. */
export function toIntegers(values: ArrayLike<unknown>, takesBooleans: boolean): Uint8Array | Int32Array | undefined {
  let integers: Uint8Array | Int32Array = new Uint8Array(values.length);
  let largest = 255;
  for (let row = 0; row < values.length; row++) {
    const cell = values[row];
    let value = NaN;
    if (typeof cell === 'number') value = cell;
    else if (typeof cell === 'string') value = plainInteger(cell);
    else if (typeof cell === 'bigint' || (typeof cell === 'boolean' && takesBooleans)) value = Number(cell);
    if ((value | 0) !== value) return undefined;
    if (value >>> 0 > largest) {
      integers = new Int32Array(integers);
      largest = 2 ** 32;
    }
    integers[row] = value;
  }
  return integers;
}

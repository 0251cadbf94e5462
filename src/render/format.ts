import { printable } from '../errors.js';
import type { SliceKey } from '../results.js';

const DECIMALS = 6;
const KEY_LENGTH = 60;

/** A way to round and write a number. */
export type Digits = (value: number) => string;

export type Ends = { low: number; high: number };

/** A text that is there only under some condition. */
export type Optional = string | false | undefined;

export function present(...texts: (Optional | Optional[])[]): string[] {
  return texts.flat().filter((text): text is string => Boolean(text));
}

export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return 'undefined';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-3 && size < 1e3)) return value.toFixed(DECIMALS);
  return size >= 1e3 && size < 1e12 ? value.toFixed(2) : value.toExponential(3);
}

/** Every digit, for a threshold, which gets copied into serving code. */
export const formatExactly = (value?: number): string => (value === undefined ? '' : String(Number(value)));

/** About four digits, for a reader who takes in a number at a glance. */
export function formatBriefly(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return formatNumber(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  if (size >= 1e3) return formatCount(Math.round(value));
  return size >= 1 ? value.toPrecision(4) : value.toFixed(size > 0 && size < 0.01 ? 5 : 4);
}

/** Stops at the second digit of the interval's half-width, since later digits are noise. */
export function digitsToFit(interval: Ends | undefined, fallback: Digits): Digits {
  const halfWidth = interval ? (interval.high - interval.low) / 2 : NaN;
  if (!(halfWidth >= 1e-8 && halfWidth < 1e9)) return fallback;
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(halfWidth)));
  return (value) => {
    if (!(Math.abs(value) < 1e12)) return fallback(value);
    return decimals === 0 ? formatCount(Math.round(value)) : value.toFixed(decimals);
  };
}

export function signed(digits: Digits): Digits {
  return (value) => `${value > 0 ? '+' : ''}${digits(value)}`;
}

export function formatInterval(interval: Ends | undefined, digits: Digits): string {
  return interval ? `[${digits(interval.low)}, ${digits(interval.high)}]` : '';
}

/** A share as a percentage, without the noise of the multiplication. */
export function formatShare(share: number, digits = 6): string {
  return `${Number((100 * share).toPrecision(digits))}%`;
}

/** A count of rows, or a sum of weights. Intl could group the digits, but would slow every start. */
export function formatCount(count: number, ofFraction: Digits = formatNumber): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : ofFraction(count);
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

export function describeRows({ rows, droppedRows }: { rows: number; droppedRows: number }): string {
  return counted(rows, 'row') + (droppedRows > 0 ? `, ${counted(droppedRows, 'row')} dropped for a missing value` : '');
}

/** The names of the first items and, if there are others, their count as one more name: "3 more". */
export function nameFirst<Item>(limit: number, items: readonly Item[], name: (item: Item) => string): string[] {
  const names = items.slice(0, limit).map(name);
  return items.length > limit ? [...names, `${formatCount(items.length - limit)} more`] : names;
}

/** Rounded outwards, so that what is printed still holds the exact value. */
export function formatBounds(bounds: readonly [number, number] | undefined): string {
  if (bounds === undefined || bounds.some(Number.isNaN)) return '';
  const rounded = (value: number, outwards: number) => {
    const nearest = Number(value.toFixed(DECIMALS));
    const isInside = (nearest - value) * outwards < 0;
    return (isInside ? nearest + outwards * 10 ** -DECIMALS : nearest).toFixed(DECIMALS);
  };
  return `[${rounded(bounds[0], -1)}, ${rounded(bounds[1], 1)}]`;
}

/** Users' text, printable and short. The middle goes, since long names tend to differ at one of their ends. */
export function formatText(text: string, length = KEY_LENGTH): string {
  const shown = printable(text);
  if (shown.length <= length) return shown;
  return `${shown.slice(0, length / 2)}…${shown.slice(1 - length / 2)}`.replace(/\p{Surrogate}/gu, '');
}

/** A range of `cut` such as `<23`. It is shown with no equals sign, since `age=<23` would read as "at most". */
const OPEN_RANGE = /^(<|>=)-?\d/;

/** An `exact` slice is for a program: every text is whole, and every value follows an equals sign. */
export function formatSlice(by: SliceKey, exact = false): string {
  const write = exact ? String : formatText;
  const conditions = Object.keys(by).map((name) => {
    const value = by[name];
    if (value === null) return `${write(name)} is null`;
    return `${write(name)}${!exact && OPEN_RANGE.test(value) ? '' : '='}${write(value)}`;
  });
  return conditions.join(', ');
}

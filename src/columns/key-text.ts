// The one rule for keys. Tools spell a value in different ways, such as True and true or 1.0 and 1, and these give it
// one key in every format. assembly/keys/doubts.ts must doubt every text that `keyOfText` would change.
import { numberOfText, trimField } from './number-text.js';
import { parseIsoTime } from './time/iso.js';
import { timeText } from './time/time.js';
import type { Key } from './types.js';

const NULLS = new Set(['', 'NaN', 'nan', 'NULL', 'null', '\\N']);
/** How R, pandas and spreadsheets write a missing value. Where a key may be any text, these are keys. */
export const NOT_AVAILABLE = new Set<unknown>(['NA', '<NA>', 'N/A', 'n/a', '#N/A', 'None']);

const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;
/** Not 007, and not 12e3, which may be a hash. */
const LABEL_NUMBER = /^[+-]?(0|[1-9]\d*)([.,]\d*([eE][+-]?\d+)?|[eE][+-]\d+)?$/;
const WHOLE_FLOAT = /^(-?(?:0|[1-9]\d*))\.0$/;
const SCIENTIFIC = /^-?(?:(?:0|[1-9]\d*)\.\d+[eE][+-]?|[1-9][eE][+-])\d{1,3}$/;

/** Text in Unicode's composed form, with plain spaces. It is a copy, which does not keep alive what it was cut from. */
export function normalText(text: string): string {
  const normal = text.normalize().replaceAll('\u00a0', ' ');
  return normal.length < 13 ? normal : ` ${normal}`.slice(1);
}

function spell(field: string, readNumber: (text: string) => Key | undefined, zone: string | undefined): Key | null {
  const text = trimField(field);
  if (NULLS.has(text)) return null;
  if (BOOLEAN.test(text)) return text.length === 'true'.length;
  const time = text.includes(':') ? parseIsoTime(text) : undefined;
  return time ? timeText(time, zone) : (readNumber(text) ?? normalText(text));
}

/** 2.0 is 2 and 1.0E7 is 10000000, but version 1.10 is not 1.1. */
function keyNumber(text: string): Key | undefined {
  const whole = WHOLE_FLOAT.exec(text)?.[1];
  if (whole !== undefined) return whole === '-0' ? 0 : whole;
  // Adding 0 turns −0 into 0.
  return SCIENTIFIC.test(text) && Number.isFinite(Number(text)) ? Number(text) + 0 : undefined;
}

/** The key of a slice, a group, a unit, an item or a join. Null if it is missing. */
export function keyOfText(field: string, zone?: string): Key | null {
  return spell(field, keyNumber, zone);
}

/** A label is a class or a grade, so any number counts by its value, and true and false are 1 and 0. */
export function labelOfText(field: string, decimalComma = false, zone?: string): Key | null {
  const readNumber = (text: string): Key | undefined => {
    const value = LABEL_NUMBER.test(text) ? numberOfText(text, decimalComma) : NaN;
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value + 0 : keyNumber(text);
  };
  const key = spell(field, readNumber, zone);
  return typeof key === 'boolean' ? Number(key) : key;
}

export function spellsNull(field: string): boolean {
  return NULLS.has(trimField(field));
}

/** Whether a cell stands for no value, where a number or a time belongs. */
export function spellsMissing(cell: unknown): boolean {
  if (typeof cell !== 'string') return cell === null || cell === undefined || Number.isNaN(cell);
  const text = trimField(cell);
  return NULLS.has(text) || NOT_AVAILABLE.has(text);
}

/** An option names a label as the rows spell it, so "True" and "1.0" go the way that their own values do. */
export function withLabelKeys<Options extends { positive?: Key; classes?: number | readonly Key[]; timeZone?: string }>(
  options: Options,
): Options {
  const { positive, classes, timeZone } = options;
  const spell = (key: Key): Key => (typeof key === 'string' ? (labelOfText(key, false, timeZone) ?? key) : key);
  return {
    ...options,
    positive: positive === undefined ? undefined : spell(positive),
    classes: Array.isArray(classes) ? classes.map(spell) : classes,
  };
}

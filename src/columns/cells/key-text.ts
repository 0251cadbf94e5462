// The tools spell one value in different ways: True and true, 1.0 and 1. These give each value one key in every format.
import type { Key } from '../types.js';
import { numberOfText, trimField } from './number-text.js';
import { respellTimestamp } from './time-text.js';

const MISSING = new Set(['', 'NaN', 'nan', 'NULL', 'null', '\\N']);
const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;
/** Not 007, and not 12e3, which may be a hash. */
const LABEL_NUMBER = /^[+-]?(0|[1-9]\d*)([.,]\d*([eE][+-]?\d+)?|[eE][+-]\d+)?$/;
const WHOLE_FLOAT = /^(-?(?:0|[1-9]\d*))\.0$/;
const SCIENTIFIC = /^(-?[1-9](?:\.\d+)?)(?:[eE][+-]\d+|(?<=\.\d+)[eE]\d+)$/;

/** A copy that does not keep alive the large string that the text was cut from. */
function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

function keyOfText(field: string, numberOf: (text: string) => Key | undefined): Key | null {
  const text = trimField(field);
  if (MISSING.has(text)) return null;
  if (BOOLEAN.test(text)) return text.length === 'true'.length;
  return numberOf(text) ?? respellTimestamp(text) ?? detached(text.normalize().replaceAll('\u00a0', ' '));
}

/** A label is a class or a grade, so a number counts by its value, and true and false are 1 and 0. Null if missing. */
export function labelOfText(field: string, decimalComma = false): Key | null {
  const key = keyOfText(field, (text) => {
    const value = LABEL_NUMBER.test(text) ? numberOfText(text, decimalComma) : NaN;
    // Adding 0 turns −0 into 0.
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value + 0 : undefined;
  });
  return typeof key === 'boolean' ? Number(key) : key;
}

/** Only the shortest spelling of a float counts as one: 2.0 is 2 and 1e-05 is 0.00001, but version 1.10 is not 1.1. */
export function sliceOfText(field: string): Key | null {
  return keyOfText(field, (text) => {
    const whole = WHOLE_FLOAT.exec(text)?.[1];
    if (whole !== undefined) return whole === '-0' ? 0 : whole;
    const digits = SCIENTIFIC.exec(text)?.[1].replace(/\.0$/, '');
    return digits !== undefined && Number(text).toExponential().startsWith(`${digits}e`) ? Number(text) : undefined;
  });
}

/** A group is an id, which no report shows: it stays as it is written. */
export function groupOfText(field: string): Key | null {
  return detached(trimField(field)) || null;
}

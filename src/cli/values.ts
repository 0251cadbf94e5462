// Turns the text of a flag into a value. Whether the value makes sense is for the library to say.
import { InvalidArgumentError } from 'commander';
import { readSize } from '../options/sizes.js';
import type { Syntax } from '../options/table.js';

const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|Infinity)$/i;

/** NaN for anything but a decimal: Number() alone reads '' as 0 and '0x10' as 16. */
export function readDecimal(text: string): number {
  return DECIMAL.test(text) ? Number(text) : NaN;
}

export function parseNumber(text: string): number {
  const value = readDecimal(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError('Expected a number, such as 10, 0.25 or 1e-3.');
  return value;
}

function parseNumberOrNaN(text: string): number {
  return text.toLowerCase() === 'nan' ? NaN : parseNumber(text);
}

export function parseSize(text: string): number {
  const bytes = readSize(text);
  if (bytes === undefined) throw new InvalidArgumentError('Expected a size, such as 512MB or 2GB.');
  return bytes;
}

/** Items between commas. A backslash keeps a comma, or a backslash, inside an item. */
export function parseList(text: string): string[] {
  const items = [''];
  for (const [token, escaped] of text.matchAll(/\\([\\,])|./gs)) {
    if (token === ',') items.push('');
    else items[items.length - 1] += escaped ?? token;
  }
  if (items.includes('')) throw new InvalidArgumentError('Expected a list with no empty item, such as a,b,c.');
  return items;
}

/** A repeated flag adds to its list. */
export function addColumns(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...parseList(text)];
}

function addNames(text: string, earlier: string[] = []): string[] {
  return addColumns(text, earlier).map((name) => name.trim());
}

function addCross(text: string, earlier: string[][] = []): string[][] {
  return [...earlier, parseList(text)];
}

export function parseClasses(text: string): number | string[] {
  return /^\d+$/.test(text) ? Number(text) : parseList(text);
}

function parseNumbers(text: string): number[] {
  return parseList(text).map((item) => parseNumber(item.trim()));
}

/** `NAME=VALUE`, added to those of the flag's earlier uses. */
function addNamed<Value>(parse: (text: string) => Value): Parser {
  return (text: string, earlier: Record<string, Value> = {}) => {
    const at = text.indexOf('=');
    if (at < 1) throw new InvalidArgumentError('Expected a name, then = and its value.');
    const name = text.slice(0, at);
    if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError('That name is given twice.');
    return { ...earlier, [name]: parse(text.slice(at + 1)) };
  };
}

export type Parser = (text: string, earlier: never) => unknown;

/** The syntaxes whose flags take one value, so that a later use replaces an earlier one. */
export const SINGLE_VALUES = {
  text: (text: string) => text,
  number: parseNumber,
  numberOrNaN: parseNumberOrNaN,
  classes: parseClasses,
  size: parseSize,
};

export const PARSERS: Record<Exclude<Syntax, 'switch'>, Parser> = {
  ...SINGLE_VALUES,
  texts: (text, earlier: string[] = []) => [...earlier, text],
  numbers: (text, earlier: number[] = []) => [...earlier, ...parseNumbers(text)],
  names: addNames,
  columns: addColumns,
  cross: addCross,
  namedTexts: addNamed((text) => text),
  cuts: addNamed((text) => (/^[a-z]+$/.test(text) ? text : parseNumbers(text))),
};

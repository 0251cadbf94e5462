// Turns the text of a flag into a value. Whether the value makes sense is for the library to say.
import { readSize } from '../options/rules.js';
import type { Syntax } from '../options/table.js';

/** Its message says what was expected. */
export class InvalidValue extends Error {}

/** Number() alone would read '' as 0 and '0x10' as 16. */
const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|Infinity)$/i;

export function parseNumber(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : NaN;
  if (Number.isNaN(value)) throw new InvalidValue('Expected a number, such as 10, 0.25 or 1e-3.');
  return value;
}

export function parseSize(text: string): number {
  const bytes = readSize(text);
  if (bytes === undefined) throw new InvalidValue('Expected a size, such as 512MB or 2GB.');
  return bytes;
}

/** Items between commas. A backslash keeps a comma, or a backslash, inside an item. */
export function parseList(text: string): string[] {
  const items = [''];
  for (const [token, escaped] of text.matchAll(/\\([\\,])|./gs)) {
    if (token === ',') items.push('');
    else items[items.length - 1] += escaped ?? token;
  }
  if (items.includes('')) throw new InvalidValue('Expected a list with no empty item, such as a,b,c.');
  return items;
}

export const parseClasses = (text: string): number | string[] => (/^\d+$/.test(text) ? Number(text) : parseList(text));
const parseNames = (text: string): string[] => parseList(text).map((name) => name.trim());
const parseNumbers = (text: string): number[] => parseNames(text).map(parseNumber);

/** `earlier` is what the flag's earlier uses gave. */
type Parser = (text: string, earlier: never) => unknown;

function addItems(parse: (text: string) => unknown[]): Parser {
  return (text, earlier: unknown[] = []) => [...earlier, ...parse(text)];
}

/** For `NAME=VALUE`. */
function addNamed(parse: (text: string) => unknown): Parser {
  return (text, earlier: object = {}) => {
    const at = text.indexOf('=');
    if (at < 1) throw new InvalidValue('Expected a name, then = and its value.');
    const name = text.slice(0, at);
    if (Object.hasOwn(earlier, name)) throw new InvalidValue('That name is given twice.');
    return { ...earlier, [name]: parse(text.slice(at + 1)) };
  };
}

/** The syntaxes whose flags take one value. */
export const SINGLE_VALUES = {
  text: String,
  number: parseNumber,
  numberOrNaN: (text: string) => (text.toLowerCase() === 'nan' ? NaN : parseNumber(text)),
  classes: parseClasses,
  size: parseSize,
};

export const PARSERS: Record<Exclude<Syntax, 'switch'>, Parser> = {
  ...SINGLE_VALUES,
  texts: addItems((text) => [text]),
  numbers: addItems(parseNumbers),
  names: addItems(parseNames),
  columns: addItems(parseList),
  cross: addItems((text) => [parseList(text)]),
  namedTexts: addNamed(String),
  cuts: addNamed((text) => (/^[a-z]+$/.test(text) ? text : parseNumbers(text))),
};

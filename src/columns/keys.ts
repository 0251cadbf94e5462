export { isMissing, keyText } from '../kernel/keys/column.js';

/** As a label, true is 1 and false is 0. */
export function asLabel(text: string): string {
  if (text === 'true') return '1';
  return text === 'false' ? '0' : text;
}

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/;

export function isNumeric(text: string): boolean {
  return DECIMAL.test(text);
}

/** Ascending order for these keys: by value if all are numbers, else by text. */
export function keyOrder(keys: Iterable<string>): (a: string, b: string) => number {
  const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
  for (const key of keys) if (!isNumeric(key)) return byText;
  // Ids past 2^53 can be equal as numbers. They then have equal lengths, and their text decides.
  return (a, b) => Number(a) - Number(b) || Math.sign(Number(a)) * byText(a, b);
}

import { quote, RanksumError } from '../../../errors.js';

export type JsonObject = Record<string, unknown>;

/** A whole string, so that nothing inside one is matched, or a bare word or number. */
const TOKEN = /"(?:[^"\\]+|\\.)*"?|[\w.+-]+/g;
/** JSON.parse rounds long integers, and refuses the Infinity that Python writes. */
const NEEDS_QUOTES = /^(-?Infinity|-?[1-9]\d{15,})$/;

/** The same in most lines, and quicker. A match inside a string ends that string, so the line fails to parse. */
const VALUE_THAT_NEEDS_QUOTES = /([:,[] ?)(-?Infinity|-?[1-9]\d{15,})(?=[,}\]])/g;

function respell(token: string): string {
  if (token === 'NaN') return 'null';
  return NEEDS_QUOTES.test(token) ? `"${token}"` : token;
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Parses the lines of a piece of text. The values of the `exact` fields keep all of their digits. */
export function lineParser(exact: readonly string[]): (text: string, line: number) => JsonObject | undefined {
  const isRounded = (value: unknown) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  // One line that needs quotes foretells more, so the rest are not parsed twice.
  let addsQuotes = false;
  return (text, line) => {
    let value = parseOrUndefined(addsQuotes ? text.replace(VALUE_THAT_NEEDS_QUOTES, '$1"$2"') : text);
    if (value === undefined || exact.some((field) => isRounded((value as JsonObject | null)?.[field]))) {
      const trimmed = text.trim();
      if (trimmed === '') return undefined;
      addsQuotes = true;
      value = parseOrUndefined(trimmed.replace(TOKEN, respell));
    }
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as JsonObject;
    const advice = /^\s*\{.*[^\s},]$/.test(text) ? 'the file may be truncated' : 'write one object a line';
    throw new RanksumError('INVALID_FILE', `${quote(text)} is not a whole JSON object: ${advice}`, { line });
  };
}

import { quote, RanksumError } from '../../errors.js';

export type JsonObject = Record<string, unknown>;

/** A whole string, so that nothing inside one is matched, or a bare word or number. */
const TOKEN = /"(?:[^"\\]+|\\.)*"?|[\w.+-]+/g;
/** Python writes NaN and Infinity, which are not JSON, and JSON.parse rounds long integers. */
const NEEDS_QUOTES = /^(NaN|-?Infinity|-?[1-9]\d{15,})$/;

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function needsQuotes(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Parses the lines of a piece of text. The values of the `exact` fields keep all of their digits. */
export function lineParser(exact: readonly string[]): (text: string, line: number) => JsonObject | undefined {
  // One line that needs quotes foretells more, so the rest are not parsed twice.
  let addsQuotes = false;
  return (text, line) => {
    let value = addsQuotes ? undefined : parseOrUndefined(text);
    if (value === undefined || exact.some((field) => needsQuotes((value as JsonObject | null)?.[field]))) {
      const trimmed = text.trim();
      if (trimmed === '') return undefined;
      addsQuotes = true;
      value = parseOrUndefined(trimmed.replace(TOKEN, (token) => (NEEDS_QUOTES.test(token) ? `"${token}"` : token)));
    }
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as JsonObject;
    const advice = /^\s*\{.*[^\s},]$/.test(text) ? 'the file may be truncated' : 'write one object a line';
    throw new RanksumError('INVALID_FILE', `${quote(text)} is not a whole JSON object: ${advice}`, { line });
  };
}

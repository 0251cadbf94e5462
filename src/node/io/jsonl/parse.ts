import { follow, type Step } from '../../../columns/paths.js';
import { RanksumError } from '../../../errors.js';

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

/** The steps from a row to a column's value. */
export function pathOf({ field, path = [] }: { field: string; path?: Step[] }): Step[] {
  return [field, ...path];
}

/** Parses the records of a piece of text, and gives nothing for a blank one. Integers at the `exact` paths keep all of their digits. */
export function objectParser(
  exact: readonly Step[][],
  advice: string,
): (text: string, line: number) => JsonObject | undefined {
  const isRounded = (value: unknown) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  // Once a line has needed a value quoted, later ones are likely to, so they are not parsed twice.
  let addsQuotes = false;
  return (text, line) => {
    let value = parseOrUndefined(addsQuotes ? text.replace(VALUE_THAT_NEEDS_QUOTES, '$1"$2"') : text);
    if (value === undefined || exact.some((path) => isRounded(follow(value, path)))) {
      const trimmed = text.trim();
      if (trimmed === '') return undefined;
      addsQuotes = true;
      value = parseOrUndefined(trimmed.replace(TOKEN, respell));
    }
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as JsonObject;
    const remedy = /^\s*\{.*[^\s},]$/.test(text) ? 'the file may be truncated' : advice;
    // The line is not quoted, since it may hold private fields that the job does not read.
    throw new RanksumError('INVALID_FILE', `this is not a whole JSON object: ${remedy}`, { line });
  };
}

import { printable } from '../errors.js';
import { joinInPieces } from './pieces.js';
import type { Result } from './result-kinds.js';

const INDENT = '  ';

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

/** `newline` is a line break with the indentation of the value's first line. */
function stringify(value: unknown, newline: string): string {
  // JSON.stringify escapes only ASCII's control characters. Any other is inside a string, where JSON allows \uXXXX.
  return JSON.stringify(value, spellInfinity, INDENT)
    .replace(/[^\n -~]+/g, printable)
    .replaceAll('\n', newline);
}

/** The text of `stringify` in short parts: an object's fields, and each item of a list of objects, such as a slice. */
function* jsonParts(value: unknown, newline: string): Generator<string> {
  const inner = newline + INDENT;
  if (Array.isArray(value)) {
    if (typeof value[0] !== 'object') return yield stringify(value, newline);
    for (const [index, item] of value.entries()) yield `${index === 0 ? '[' : ','}${inner}${stringify(item, inner)}`;
    return yield `${newline}]`;
  }
  const fields = typeof value === 'object' ? Object.entries(value ?? {}).filter(([, own]) => own !== undefined) : [];
  if (fields.length === 0) return yield stringify(value, newline);
  for (const [index, [name, own]] of fields.entries()) {
    yield `${index === 0 ? '{' : ','}${inner}${stringify(name, inner)}: `;
    yield* jsonParts(own, inner);
  }
  yield `${newline}}`;
}

function* jsonDocument(result: Result): Generator<string> {
  yield* jsonParts(result, '\n');
  yield '\n';
}

export const jsonPieces = (result: Result): Generator<string> => joinInPieces(jsonDocument(result));

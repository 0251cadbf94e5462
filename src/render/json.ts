import { escapeCiCommands, printable } from '../errors.js';
import type { Result } from './result-kinds.js';

const INDENT = '  ';
const PIECE_LENGTH = 65_536;

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

/** `newline` is a line break with the indentation of the value's first line. */
function whole(value: unknown, newline: string): string {
  // JSON.stringify escapes only ASCII's controls. The others can only stand in a string, where \uXXXX is JSON's own escape.
  return JSON.stringify(value, spellInfinity, INDENT)
    .replace(/[^\n -~]+/g, printable)
    .replaceAll('\n', newline);
}

/** The same text in parts: an object's fields, and each item of a list of objects, such as a slice. */
function* jsonParts(value: unknown, newline: string): Generator<string> {
  const inner = newline + INDENT;
  if (Array.isArray(value)) {
    if (typeof value[0] !== 'object') return yield whole(value, newline);
    for (const [index, item] of value.entries()) yield `${index === 0 ? '[' : ','}${inner}${whole(item, inner)}`;
    return yield `${newline}]`;
  }
  const fields = typeof value === 'object' ? Object.entries(value ?? {}).filter(([, own]) => own !== undefined) : [];
  if (fields.length === 0) return yield whole(value, newline);
  for (const [index, [name, own]] of fields.entries()) {
    yield `${index === 0 ? '{' : ','}${inner}${whole(name, inner)}: `;
    yield* jsonParts(own, inner);
  }
  yield `${newline}}`;
}

/** The JSON in pieces, so that one of very many slices need not be held whole. */
export function* jsonPieces(result: Result): Generator<string> {
  let piece = '';
  for (const part of jsonParts(result, '\n')) {
    piece += part;
    if (piece.length < PIECE_LENGTH) continue;
    yield escapeCiCommands(piece);
    piece = '';
  }
  yield escapeCiCommands(`${piece}\n`);
}

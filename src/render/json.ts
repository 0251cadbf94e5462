import { printable } from '../errors.js';
import { joinInPieces } from './pieces.js';
import type { Result } from './result-kinds.js';

const INDENT = '  ';
/** Each call has its cost, so short items of a list are written together, up to about this length. */
const PART_LENGTH = 2 ** 14;

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

function hasInfinity(value: unknown): boolean {
  if (typeof value !== 'object') return value === Infinity || value === -Infinity;
  if (Array.isArray(value)) return value.some(hasInfinity);
  for (const key in value) if (hasInfinity(value[key as keyof typeof value])) return true;
  return false;
}

/** `newline` is a line break with the indentation of the value's first line. */
function stringify(value: unknown, newline: string): string {
  // Lists around the value give it its indentation, and are cut off again.
  let [wrapped, before, after] = [value, 0, 0];
  for (let indent = 0; indent < newline.length - 1; indent += INDENT.length) {
    wrapped = [wrapped];
    before += '[\n'.length + indent + INDENT.length;
    after += '\n]'.length + indent;
  }
  // A replacer is slow.
  const all = JSON.stringify(wrapped, hasInfinity(value) ? spellInfinity : undefined, INDENT);
  const text = all.slice(before, all.length - after);
  // JSON.stringify escapes only ASCII's control characters. Any other is inside a string, where JSON allows \uXXXX.
  return text.replace(/[^\n -~]+/g, printable);
}

/** The text of `stringify` in short parts: an object's fields, and a few items at a time of a list of objects. */
function* jsonParts(value: unknown, newline: string): Generator<string> {
  const inner = newline + INDENT;
  if (Array.isArray(value)) {
    if (typeof value[0] !== 'object') return yield stringify(value, newline);
    for (let from = 0, count = 1; from < value.length; ) {
      const items = stringify(value.slice(from, from + count), newline).slice(1, -newline.length - 1);
      yield `${from === 0 ? '[' : ','}${items}`;
      from += count;
      count = Math.ceil((count * PART_LENGTH) / items.length);
    }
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

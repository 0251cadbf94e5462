// A result as indented JSON.
import { escapeCiCommands, printable } from '../errors.js';
import { joinInPieces, PIECE_LENGTH } from '../render/pieces.js';
import type { Result } from '../render/scorecard.js';

const INDENT = '  ';

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

function hasInfinity(value: unknown): boolean {
  if (typeof value !== 'object') return value === Infinity || value === -Infinity;
  if (Array.isArray(value)) return value.some(hasInfinity);
  for (const key in value) {
    const own = value[key as keyof typeof value];
    // A list of notes has no number but counts.
    if (!(key === 'notes' && Array.isArray(own)) && hasInfinity(own)) return true;
  }
  return false;
}

/** The value's text where it stands at this depth. */
function stringify(value: unknown, depth: number): string {
  // Lists around the value give it its indentation, and are cut off again.
  let [wrapped, before, after] = [value, 0, 0];
  for (let level = 0; level < depth; level++) {
    wrapped = [wrapped];
    before += '[\n'.length + (level + 1) * INDENT.length;
    after += '\n]'.length + level * INDENT.length;
  }
  // A replacer is slow.
  const all = JSON.stringify(wrapped, hasInfinity(value) ? spellInfinity : undefined, INDENT);
  const text = all.slice(before, all.length - after);
  // This finds the usual text, which needs no more escapes, several times as fast as a pattern does.
  if (Buffer.byteLength(text) === text.length && !text.includes('\x7f') && !text.includes('##')) return text;
  // JSON.stringify escapes only ASCII's control characters. Any other is inside a string, where JSON allows \uXXXX.
  return escapeCiCommands(text.replace(/[^\n -~]+/g, printable));
}

/** The text of `stringify` in short parts: an object's fields, and some items at a time of a list of objects. */
function* jsonParts(value: unknown, depth: number): Generator<string> {
  const newline = `\n${INDENT.repeat(depth)}`;
  if (Array.isArray(value) && typeof value[0] === 'object') {
    for (let from = 0, count = 1; from < value.length; ) {
      const items = stringify(value.slice(from, from + count), depth).slice(1, -newline.length - 1);
      yield `${from === 0 ? '[' : ','}${items}`;
      from += count;
      count = Math.ceil((count * PIECE_LENGTH) / 2 / items.length);
    }
    return yield `${newline}]`;
  }
  const isObject = typeof value === 'object' && !Array.isArray(value);
  const fields = isObject ? Object.entries(value ?? {}).filter(([, own]) => own !== undefined) : [];
  if (fields.length === 0) return yield stringify(value, depth);
  for (const [index, [name, own]] of fields.entries()) {
    yield `${index === 0 ? '{' : ','}${newline}${INDENT}${stringify(name, 0)}: `;
    yield* jsonParts(own, depth + 1);
  }
  yield `${newline}}`;
}

export const jsonPieces = (result: Result): Generator<string> => joinInPieces(jsonParts(result, 0), '\n');

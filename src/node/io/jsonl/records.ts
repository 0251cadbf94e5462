// Cuts a piece of JSON into the texts of its rows: the lines of JSON Lines, or the items of one array.
import { RanksumError } from '../../../errors.js';
import { LINE_END } from '../text/blocks.js';
import type { Piece } from '../text/cursor.js';

/** The whole records at the start of a piece. Some may be blank. */
export interface Records {
  texts: string[];
  /** For each, the lines of the piece above it. Without this, each is one line. */
  above?: number[];
  length: number;
  lines: number;
}

export interface Syntax {
  /** Matches what usually comes just before a record. */
  recordEnd: RegExp;
  /** `line` is the file's line at the start of the piece. */
  cut(bytes: Buffer, piece: Piece, line: number): Records;
  /** For a record that is not an object. */
  advice: string;
}

const [LF, CR, SPACE, QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('\n\r ",\\[]{}');

/** The length of the whole lines that begin before `stop`. A CR at the edge may be the first half of a CRLF. */
function lengthOfLines(bytes: Buffer, { stop, isLast }: Piece): number {
  const endsLine = (at: number) => bytes[at] === LF || (bytes[at] === CR && (bytes[at + 1] ?? LF) !== LF);
  for (let at = stop - 1; at < bytes.length; at++) if (endsLine(at)) return at + 1;
  let length = bytes.length;
  while (!isLast && length > 0 && !endsLine(length - 1)) length--;
  return length;
}

export const LINES: Syntax = {
  recordEnd: LINE_END,
  advice: 'write one object a line',
  cut(bytes, piece) {
    const length = lengthOfLines(bytes, piece);
    const text = bytes.toString('utf8', 0, length);
    const texts = text.split(text.includes('\r') ? /\r\n|\n|\r/ : '\n');
    return { texts, length, lines: texts.length - 1 };
  },
};

/** Where the item that begins at `at` ends: at a comma or a closing bracket outside any string, list or object. */
function endOfItem(bytes: Buffer, at: number): number {
  for (let depth = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (depth <= 0 && (byte === COMMA || byte === CLOSE_LIST)) {
      break;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      depth++;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      depth--;
    }
  }
  return at;
}

function endOfSpace(bytes: Buffer, at: number): number {
  while (at < bytes.length && bytes[at] <= SPACE) at++;
  return at;
}

/** A record of an array is an item with the bracket or comma before it. The last record is the closing bracket. */
export const ARRAY: Syntax = {
  recordEnd: /.(?=,\s*\{)/gs,
  advice: 'the array must hold one object for each row',
  cut(bytes, { stop, isLast }, line) {
    const texts: string[] = [];
    const above: number[] = [];
    let lines = 0;
    let lineEnd = bytes.indexOf(LF);
    function linesBefore(at: number): number {
      for (; lineEnd >= 0 && lineEnd < at; lineEnd = bytes.indexOf(LF, lineEnd + 1)) lines++;
      return lines;
    }
    const fault = (reason: string, at: number) =>
      new RanksumError('INVALID_FILE', reason, { line: line + linesBefore(at) });

    let length = 0;
    while (length < Math.min(stop, bytes.length)) {
      const first = endOfSpace(bytes, length + 1);
      if (bytes[length] === CLOSE_LIST) {
        if (first < bytes.length)
          throw fault('text follows the JSON array: write one array, or one object a line', first);
        if (isLast) length = first;
        break;
      }
      const end = endOfItem(bytes, first);
      if (end >= bytes.length) {
        if (isLast) throw fault('the JSON array is never closed: the file may be truncated', first);
        break;
      }
      texts.push(bytes.toString('utf8', first, end));
      above.push(linesBefore(first));
      length = end;
    }
    return { texts, above, length, lines: linesBefore(length) };
  },
};

// Cuts a block of JSON into pieces of whole rows, and says what is wrong with a record that is no row.
import { RanksumError } from '../../../errors.js';
import { type JsonFields, JsonRows } from '../../../kernel/json.js';
import { LINE_END, type TextBlock } from '../text/blocks.js';
import { lineTooLong, TextCursor } from '../text/cursor.js';
import type { Seam } from '../types.js';

export interface JsonBlock extends TextBlock {
  /** Whether the text is one array, and not JSON Lines. */
  isArray: boolean;
}

/** Matches what usually comes just before a record. In an array, that is an item with the bracket or comma before it. */
export const recordEnd = (isArray: boolean): RegExp => (isArray ? /.(?=,\s*\{)/gs : LINE_END);

const countLines = (text: string) => text.split('\n').length - 1;

function notAnObject(record: string, advice: string, line: number): RanksumError {
  const remedy = /^\s*\{.*[^\s},]$/.test(record) ? 'the file may be truncated' : advice;
  // The record is not quoted, since it may hold private fields that the job does not read.
  return new RanksumError('INVALID_FILE', `this is not a whole JSON object: ${remedy}`, { line });
}

/** The fault of the line that a text begins with. There is none yet if more of that line may follow. */
function faultOfLine(text: string, isLast: boolean, line: number): RanksumError | undefined {
  const end = text.search(isLast ? /[\r\n]/ : /\n|\r./s);
  if (end < 0 && !isLast) return undefined;
  return notAnObject(end < 0 ? text : text.slice(0, end), 'write one object a line', line);
}

/** Where an item ends: at a comma or a closing bracket outside any string, list or object. */
function endOfItem(text: string, at: number): number {
  for (let depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
    } else if (depth <= 0 && (character === ',' || character === ']')) break;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
  }
  return at;
}

/** The same for a record of an array. The closing bracket is sound if only white space follows. */
function faultOfItem(text: string, isLast: boolean, firstLine: number): RanksumError | undefined {
  const first = text.length - text.slice(1).trimStart().length;
  const line = firstLine + countLines(text.slice(0, first));
  const fault = (reason: string) => new RanksumError('INVALID_FILE', reason, { line });
  if (text[0] === ']')
    return first < text.length
      ? fault('text follows the JSON array: write one array, or one object a line')
      : undefined;
  const end = endOfItem(text, first);
  if (end < text.length)
    return notAnObject(text.slice(first, end), 'the array must hold one object for each row', line);
  return isLast ? fault('the JSON array is never closed: the file may be truncated') : undefined;
}

export class JsonPieces {
  readonly cursor: TextCursor;

  constructor(
    private readonly block: JsonBlock,
    after: Seam | undefined,
    private readonly fields: JsonFields,
    pieceBytes: number,
  ) {
    this.cursor = new TextCursor(block, after, recordEnd(block.isArray), pieceBytes);
  }

  /** Gives pieces with rows to `use`, with the file's line at their start, for as long as it returns true. */
  read(use: (rows: JsonRows, line: number) => boolean): void {
    const { cursor, fields } = this;
    const { isArray } = this.block;
    cursor.read((piece) => {
      const { line } = cursor;
      const rows = new JsonRows(piece, isArray, fields);
      let { length } = rows;
      // A record that is stuck is looked at when it begins a piece. After a guess, that would be too late to guess again.
      if (rows.isStuck && (length === 0 || (isArray && cursor.isAtGuess))) {
        const rest = new TextDecoder().decode(rows.text.subarray(length));
        const fault = (isArray ? faultOfItem : faultOfLine)(rest, piece.isLast, line + rows.lines);
        // What seemed an item of the array may be one of a list inside a row.
        if (fault && isArray && cursor.guessAgain()) return true;
        if (fault) throw fault;
        if (piece.isLast) length = piece.length;
      }
      if (length > 0) cursor.pass(length, rows.lines);
      else if (!cursor.lengthen()) throw lineTooLong(line, isArray ? ' for one item of an array' : '');
      return rows.rowLines.length === 0 || use(rows, line);
    });
  }
}

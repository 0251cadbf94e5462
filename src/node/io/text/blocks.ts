import { RanksumError } from '../../../errors.js';
import { type Quoting, scanRecords } from '../../../kernel/text/text.js';
import type { Extent } from '../extent.js';
import type { Source } from '../source.js';

export const MAX_LINE_BYTES = 16 * 2 ** 20;
const BLOCK_BYTES = 4 * 2 ** 20;
/** Small enough that the strings parsed from a piece stay in the cache and die in the young generation. */
const PIECE_BYTES = 2 ** 16;
const CR = 13;

/** Whole records, decoded and parsed in one go. */
export interface Piece {
  start: number;
  length: number;
  /** The file's line at its start. */
  line: number;
  quoting: Quoting;
}

/** The text of one split. */
export interface Block {
  data: Extent;
  pieces: Piece[];
}

export interface TextLayout {
  /** The file's line at which the source stands. */
  line: number;
  delimiter: string;
  quoting: Quoting;
}

export function lineTooLong(line: number, inQuotes = false): RanksumError {
  const reason = `the line is longer than the limit of 16 MiB${inQuotes ? ': a quote may have been left open' : ''}`;
  return new RanksumError('LIMIT_EXCEEDED', reason, { line });
}

const QUOTE_FAULTS = {
  'open quote': 'a quote is never closed: the file is truncated, or a quote inside a field is not doubled',
  'text after quote': 'text follows a closing quote: a quote inside a quoted field must be doubled',
};

/** Cuts the rest of a source into blocks of whole records, counting lines on the way. */
export async function* blocksOf(source: Source, layout: TextLayout): AsyncIterable<Block> {
  let { line, quoting } = layout;
  let window = PIECE_BYTES;
  for (;;) {
    const wanted = Math.max(BLOCK_BYTES, window) + 1;
    const bytes = await source.peek(wanted);
    if (bytes.length === 0) return;
    const pieces: Piece[] = [];
    let start = 0;
    while (start < bytes.length) {
      const isLast = start + window >= bytes.length;
      if (isLast && bytes.length === wanted) break;
      let text = bytes.subarray(start, start + window);
      // A CR at the edge may be the first half of a CRLF.
      if (!isLast && text.at(-1) === CR) text = text.subarray(0, -1);
      const { length, lines, fault } = scanRecords(text, layout.delimiter, quoting);

      if (fault === 'text after quote' || (fault !== undefined && isLast)) {
        if (quoting !== 'doubled' || !text.includes('\\"', length)) {
          throw new RanksumError('INVALID_FILE', QUOTE_FAULTS[fault], { line: line + lines });
        }
        quoting = 'backslash';
      } else if (length > 0 || isLast) {
        pieces.push({ start, length: isLast ? text.length : length, line, quoting });
        start += isLast ? text.length : length;
        line += lines;
        window = PIECE_BYTES;
      } else if (window <= MAX_LINE_BYTES) {
        window = Math.min(4 * window, MAX_LINE_BYTES + '\r\n'.length);
      } else if (quoting === 'doubled' && text.includes('\\"')) {
        quoting = 'backslash';
      } else {
        throw lineTooLong(line, fault !== undefined);
      }
    }
    if (start > 0) yield { data: await source.take(start), pieces };
  }
}

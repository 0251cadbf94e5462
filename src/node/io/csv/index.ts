import { type ColumnRequest, readsNumbers } from '../../../columns/request.js';
import { numberStore, stringStore, toVector, type Vector } from '../../../columns/vector.js';
import type { RanksumError } from '../../../errors.js';
import type { TextPiece } from '../../../kernel/text/piece.js';
import { type TakenRows, Tokens } from '../../../kernel/text/tokens.js';
import type { Binding } from '../bindings.js';
import { checkMayBeEmpty, type Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import { cutText, LINE_END, type Seam } from '../text/blocks.js';
import { lineTooLong, TextCursor } from '../text/cursor.js';
import type { FileBatch, Parts, ReadOptions } from '../types.js';
import { checkNoHeader, lateEscapes, OPEN_QUOTE_ADVICE, recordFault } from './faults.js';
import { type CsvPart, findLayout } from './layout.js';
import { peekHead } from './sample.js';
import { findTrecLayout } from './trec.js';

/** PostgreSQL and Hive write no quoting, and these are their delimiters. */
const OFTEN_UNQUOTED = ['\t', '\x01'];

export async function* plan(source: ByteStream, input: Input, options: ReadOptions): Parts<CsvPart> {
  const head = await peekHead(source);
  if (head.lines.length === 0) return checkMayBeEmpty(input);
  const layout = findTrecLayout(head.lines, input, options) ?? findLayout(head, input, options);
  source.skip(head.starts[layout.linesAbove]);
  const firstLine = head.line + layout.linesAbove;
  yield* cutText(source, { format: 'csv' as const, ...layout, firstLine, recordEnd: LINE_END }, options);
}

function includes(bytes: Uint8Array, text: string): boolean {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(text);
}

/** Reads numbers as doubles and keys as the narrowest integers, and either as text once a field is anything else. */
function columnReader(request: ColumnRequest, binding: Binding, decimalComma: boolean) {
  const { lists, listLength, lengthOnly, classes } = request;
  let isText = Boolean(('path' in binding && binding.path?.length) || lists || lengthOnly || classes || listLength);
  let width = 1;
  return (tokens: Tokens, field: number): Vector => {
    const values =
      !isText && (readsNumbers(request) ? tokens.numbers(field, decimalComma) : tokens.integers(field, width));
    isText = !values;
    if (!values) return toVector(stringStore(tokens.texts(field), { as: 'text', decimalComma }));
    width = values.BYTES_PER_ELEMENT;
    return toVector(numberStore(values));
  };
}

/**
 * Unless the caller has named the quoting, quotes are doubled up to the first record that only reads with Spark's
 * backslashes, and from there on a backslash escapes too.
 */
export function* read(part: CsvPart, options: ReadOptions, file: string, after?: Seam): Generator<FileBatch, Seam> {
  const { bindings, delimiter, quote } = part;
  const cursor = new TextCursor(part, after, options);
  const { at } = cursor;
  const readers = bindings.map((binding, column) => columnReader(options.columns[column], binding, part.decimalComma));
  const doubtsQuotes = options.quote === undefined && OFTEN_UNQUOTED.includes(delimiter);
  const mayEscape = (): boolean => options.quote === undefined && quote === 'double' && !at.hasEscapes;
  /** The fault of a record that is being tried again with backslashes. */
  let firstFault: RanksumError | undefined;

  /** Arranges another reading of a faulty record or, if there is none, gives its fault. */
  function recover(fault: RanksumError, hasEscapedQuote: boolean): RanksumError | undefined {
    const wouldEscape = mayEscape() && hasEscapedQuote;
    if (wouldEscape && !at.keptBackslashes) [at.hasEscapes, firstFault] = [true, fault];
    else if (cursor.guessAgain()) [at.hasEscapes, firstFault] = [false, undefined];
    else return wouldEscape ? lateEscapes(at.line) : (firstFault ?? fault);
  }

  function parse(piece: TextPiece): TakenRows | RanksumError | undefined {
    const tokens = new Tokens(piece, { delimiter, quote: at.hasEscapes ? 'backslash' : quote });
    const taken = tokens.takeRows(part, doubtsQuotes);
    // A faulty record after these is met again at the start of the next piece.
    if (taken.length > 0) {
      at.passedBackslash ||= mayEscape() && tokens.hasQuotes && includes(tokens.text.subarray(0, taken.length), '\\');
      firstFault = undefined;
      return taken;
    }
    const isUnfinished = !piece.isLast && (taken.fault === undefined || taken.fault === 'open quote');
    if (isUnfinished && cursor.lengthen()) return undefined;
    const { line } = at;
    const fault = isUnfinished ? lineTooLong(line, taken.fault && OPEN_QUOTE_ADVICE) : recordFault(taken, part, line);
    return recover(fault, taken.fault !== 'reads both ways' && includes(tokens.recordText(0), '\\"'));
  }

  function readField({ tokens }: TakenRows, field: number, column: number): Vector {
    const vector = readers[column](tokens, field);
    at.keptBackslashes ||= mayEscape() && tokens.keptBackslashes;
    return vector;
  }

  for (const batch of cursor.batches(file, bindings, { parse, readField })) {
    checkNoHeader(batch, options.columns);
    yield batch;
  }
  return at;
}

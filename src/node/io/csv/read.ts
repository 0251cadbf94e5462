import type { RanksumError } from '../../../errors.js';
import { type TakenRows, Tokens } from '../../../kernel/text/tokens.js';
import { BatchBuilder } from '../batch.js';
import { LINE_END } from '../text/blocks.js';
import { lineTooLong, TextCursor, type TextPiece } from '../text/cursor.js';
import { RowLines } from '../text/row-lines.js';
import type { Binding, FileBatch, ReadOptions, Seam } from '../types.js';
import { ColumnReader } from './column.js';
import { checkNoHeader, lateEscapes, OPEN_QUOTE_ADVICE, recordFault } from './faults.js';
import type { CsvPart } from './plan.js';

const PIECE_BYTES = 2 ** 18;
/** A piece costs a call for each column, so with very many columns it is made longer, up to a limit. */
const PIECE_BYTES_PER_COLUMN = 2 ** 10;
const MAX_PIECE_BYTES = 2 ** 22;
const BATCH_VALUES = 2 ** 21;
const MIN_BATCH_ROWS = 2 ** 10;
/** PostgreSQL and Hive write no quoting, and these are their delimiters. */
const OFTEN_UNQUOTED = ['\t', '\x01'];

function includes(bytes: Uint8Array, text: string): boolean {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(text);
}

/**
 * Reads one split. Unless the caller has named the quoting, quotes are doubled up to the first record that only reads
 * with Spark's backslashes, and from there on a backslash escapes too.
 */
class CsvReader {
  readonly cursor: TextCursor;
  /** It is thrown after the rows above it, which may hold an earlier one. */
  fault: RanksumError | undefined;
  private readonly bindings: Binding<ColumnReader>[];
  private readonly columns: ColumnReader[] = [];
  private readonly batchRows: number;
  private rows = 0;
  private lines = new RowLines();
  private hasEscapes: boolean;
  private keptBackslashes: boolean;
  private passedBackslash = false;
  /** The fault of a record that is being tried again with backslashes. */
  private firstFault: RanksumError | undefined;

  constructor(
    private readonly file: string,
    private readonly part: CsvPart,
    private readonly options: ReadOptions,
    after: Seam | undefined,
  ) {
    this.bindings = part.bindings.map((binding, index) => {
      if (!('field' in binding)) return binding;
      const column = new ColumnReader(binding.field, options.columns[index], !!binding.path?.length, part.decimalComma);
      this.columns.push(column);
      return { ...binding, field: column };
    });
    const width = Math.max(1, this.columns.length);
    const pieceBytes = Math.min(Math.max(PIECE_BYTES, width * PIECE_BYTES_PER_COLUMN), MAX_PIECE_BYTES);
    this.batchRows = Math.max(MIN_BATCH_ROWS, BATCH_VALUES / width);
    this.cursor = new TextCursor(part, after, LINE_END, options.sizes?.piece ?? pieceBytes);
    this.hasEscapes = this.cursor.after?.hasEscapes ?? false;
    this.keptBackslashes = this.cursor.after?.keptBackslashes ?? false;
  }

  private get mayEscape(): boolean {
    return this.options.quote === undefined && this.part.quote === 'double' && !this.hasEscapes;
  }

  readBatch(): Iterable<FileBatch> {
    const lines = new RowLines();
    this.lines = lines;
    this.rows = 0;
    const { scratch } = this.options;
    scratch?.reset();
    for (const column of this.columns) column.startBatch(scratch);
    this.cursor.read((piece) => this.readPiece(piece) && this.rows < this.batchRows);
    const { file } = this;
    const batch = new BatchBuilder(this.bindings, this.options, { file, lines });
    batch.add(this.rows, (column) => column.cells(this.rows));
    return batch.finish();
  }

  /** False where the batch must end. */
  private readPiece(piece: TextPiece): boolean {
    const { delimiter, quote } = this.part;
    const tokens = new Tokens(piece.length, piece.fill, piece.isLast, {
      delimiter,
      quote: this.hasEscapes ? 'backslash' : quote,
    });
    const doubtsQuotes = this.options.quote === undefined && OFTEN_UNQUOTED.includes(delimiter);
    const taken = tokens.takeRows(this.part, piece.stop, doubtsQuotes);
    // A faulty record is met again at the start of the next piece.
    if (taken.length > 0) return this.addRows(tokens, taken);

    const isUnfinished = !piece.isLast && (taken.fault === undefined || taken.fault === 'open quote');
    if (isUnfinished && this.cursor.lengthen()) return true;
    const { line } = this.cursor;
    const fault = isUnfinished
      ? lineTooLong(line, taken.fault && OPEN_QUOTE_ADVICE)
      : recordFault(tokens, taken, this.part, line);
    return this.recover(fault, taken.fault !== 'reads both ways' && includes(tokens.recordText(0), '\\"'));
  }

  private addRows(tokens: Tokens, { rows, length, lines }: TakenRows): boolean {
    const { cursor } = this;
    if (rows > 0) {
      const pieces = Math.min(cursor.remaining / length, (this.batchRows - this.rows) / rows + 1);
      let fits = true;
      for (const column of this.columns) fits = column.add(tokens, Math.max(1, 1.05 * pieces)) && fits;
      if (!fits) return false;
      this.lines.add(this.rows, cursor.line, tokens.rowLines());
      this.rows += rows;
    }
    if (this.mayEscape && tokens.hasQuotes) {
      this.keptBackslashes ||= tokens.keptBackslashes();
      this.passedBackslash ||= includes(tokens.text.subarray(0, length), '\\');
    }
    this.firstFault = undefined;
    cursor.pass(length, lines);
    return true;
  }

  /** Tries another reading of a faulty record. False if there is none. */
  private recover(fault: RanksumError, hasEscapedQuote: boolean): boolean {
    if (this.mayEscape && hasEscapedQuote && !this.keptBackslashes) {
      this.hasEscapes = true;
      this.firstFault = fault;
    } else if (this.cursor.guessAgain()) {
      this.hasEscapes = false;
      this.firstFault = undefined;
    } else {
      this.fault = this.mayEscape && hasEscapedQuote ? lateEscapes(this.cursor.line) : (this.firstFault ?? fault);
    }
    return this.fault === undefined;
  }

  seam(): Seam {
    const { hasEscapes, keptBackslashes, passedBackslash } = this;
    const seam = this.cursor.seam();
    return { ...seam, hasEscapes, keptBackslashes, guess: seam.guess && { ...seam.guess, passedBackslash } };
  }
}

export function* readCsv(file: string, part: CsvPart, options: ReadOptions, after?: Seam): Generator<FileBatch, Seam> {
  const reader = new CsvReader(file, part, options, after);
  while (reader.cursor.remaining > 0) {
    for (const batch of reader.readBatch()) {
      checkNoHeader(batch, options.columns);
      yield batch;
    }
    if (reader.fault) throw reader.fault;
  }
  return reader.seam();
}

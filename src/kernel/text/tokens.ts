import { decimalMark, type TextKernel, type TextPiece, textKernel } from './instance.js';

/** How a quote is written inside a quoted field: `""` by RFC 4180, `\"` by Spark. With `none`, no field is quoted. */
export type Quote = 'double' | 'backslash' | 'none';

/** As a delimiter, any run of spaces and tabs. */
export const SPACES = ' \t';

export interface Dialect {
  /** One ASCII character, or `SPACES`. */
  delimiter: string;
  quote: Quote;
}

/** Which records are rows. */
export interface RecordRules {
  fieldCount: number;
  /** A row may have further fields, which are not read. */
  hasTrailer?: boolean;
  /** A record that begins with # is no row. */
  hasComments?: boolean;
}

/** The rows of a table at the start of a text. */
export interface TakenRows {
  tokens: Tokens;
  /** For each row, the lines of the text above it. */
  rowLines: Uint32Array;
  /** The bytes and lines of the records, blank ones too. */
  length: number;
  lines: number;
  /** What is wrong with the next record. An open quote is no fault if more text follows. */
  fault: (typeof FAULTS)[number];
}

// In the kernel's order.
export const QUOTES: readonly Quote[] = ['none', 'double', 'backslash'];
const FAULTS = [undefined, 'open quote', 'text after quote', 'field count', 'reads both ways'] as const;

/** The kernel overwrites up to 128 bytes on either side of a text. */
const PADDING = 192;
const [LF, CR] = [10, 13];
const INTEGERS = { 1: Uint8Array, 4: Int32Array, 8: BigInt64Array };
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * The records and fields of a piece of delimited text. It and every view that it gives lie in the text kernel's memory,
 * and last only until that kernel's next use.
 */
export class Tokens {
  readonly text: Uint8Array;
  readonly records: number;
  private readonly kernel: TextKernel;
  private readonly bytes: Uint8Array<ArrayBuffer>;
  private readonly start: number;
  private readonly stop: number;
  /** Where texts are copied to. */
  private readonly copies: number;

  constructor({ length, stop, isLast, fill }: TextPiece, { delimiter, quote }: Dialect) {
    const room = 64 * Math.ceil((length + PADDING) / 64);
    // The text, four bytes for each possible separator, and a copy of one column.
    this.kernel = textKernel(PADDING + 6 * room);
    this.bytes = new Uint8Array(this.kernel.memory.buffer);
    this.start = this.kernel.FREE.value + PADDING;
    this.stop = this.start + Math.min(stop, length);
    this.copies = this.start + 5 * room;
    this.text = this.bytes.subarray(this.start, this.start + length);
    fill(this.text);
    let scanned = length;
    if (isLast && this.text[length - 1] !== LF) this.bytes[this.start + scanned++] = LF;
    // A CR at the edge may be the first half of a CRLF.
    else if (this.text[length - 1] === CR) scanned--;
    this.kernel.setDialect(delimiter.charCodeAt(0), delimiter === SPACES, QUOTES.indexOf(quote));
    this.records = this.kernel.scan(this.start, scanned, this.start + room);
  }

  get hasQuotes(): boolean {
    return this.kernel.hasQuotes.value !== 0;
  }

  /** Whether a quoted text that was read had two backslashes, which backslash quoting would have made one. */
  get keptBackslashes(): boolean {
    return this.kernel.keptBackslashes.value !== 0;
  }

  /** The bytes of a record. Those of the one after the last whole record run as far as the scan came. */
  recordText(record: number): Uint8Array {
    const { startOfRecord, strayQuote } = this.kernel;
    const scanned = strayQuote.value === 0 ? Infinity : strayQuote.value + 1;
    const end = record < this.records ? startOfRecord(record + 1) : scanned;
    return this.text.subarray(startOfRecord(record) - this.start, end - this.start);
  }

  /** Zero for a record whose fields are all blank. */
  fieldCount(record: number): number {
    return this.kernel.countFields(record);
  }

  fieldText(record: number, field: number): string {
    return decoder.decode(this.bytes.subarray(this.copies, this.kernel.copyRecordField(record, field, this.copies)));
  }

  /**
   * Takes the records up to the first faulty one as the rows whose columns are then read. With `doubtsQuotes`, a record
   * of several lines that are each a whole row is a fault.
   */
  takeRows({ fieldCount, hasTrailer, hasComments = false }: RecordRules, doubtsQuotes: boolean): TakenRows {
    const { kernel, start, stop, text } = this;
    const mostFields = hasTrailer ? fieldCount : text.length + 1;
    const records = kernel.takeRows(fieldCount, mostFields, stop, doubtsQuotes, hasComments);
    const rowLines = new Uint32Array(this.bytes.buffer, kernel.ROW_LINES.value, kernel.rows.value);
    const length = Math.min(kernel.startOfRecord(records) - start, text.length);
    return { tokens: this, rowLines, length, lines: kernel.linesAbove(records), fault: FAULTS[kernel.fault.value] };
  }

  /** Where the kernel has put a column's values, as a typed array's constructor takes it. */
  private output(extra = 0): [buffer: ArrayBuffer, at: number, length: number] {
    return [this.bytes.buffer, this.kernel.VALUES.value, this.kernel.rows.value + extra];
  }

  /** Undefined if a field is not a plain number. */
  numbers(field: number, decimalComma: boolean): Float64Array | undefined {
    return this.kernel.readNumbers(field, decimalMark(decimalComma)) ? new Float64Array(...this.output()) : undefined;
  }

  /** Integers of this many bytes, or of more if they need it. Undefined if a field is not a plain integer. */
  integers(field: number, width: number): Uint8Array | Int32Array | BigInt64Array | undefined {
    const needed = this.kernel.readIntegers(field, width);
    if (needed > width) return this.integers(field, needed);
    return needed === 0 ? undefined : new INTEGERS[width as 1 | 4 | 8](...this.output());
  }

  /** The texts without their quotes. */
  texts(field: number): { bytes: Uint8Array; offsets: Uint32Array } {
    this.kernel.readTexts(field, this.copies);
    const offsets = new Uint32Array(...this.output(1));
    return { bytes: this.bytes.subarray(this.copies, this.copies + offsets[offsets.length - 1]), offsets };
  }
}

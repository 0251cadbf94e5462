import { markOf, type TextKernel, textKernel } from './instance.js';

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
  rows: number;
  /** The records, blank ones too, and their bytes and lines. */
  records: number;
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
const LF = 10;
const CR = 13;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * The records and fields of a piece of delimited text. It and every view that it gives lie in the text kernel's memory,
 * and last only until that kernel's next use.
 */
export class Tokens {
  readonly text: Uint8Array;
  readonly records: number;
  private readonly kernel: TextKernel;
  private readonly bytes: Uint8Array;
  private readonly start: number;
  private readonly values: number;
  /** Where texts are copied to. */
  private readonly copies: number;
  private rows = 0;

  /** `fill` writes the text, which begins with a record. Where it `isLast`, its last line needs no line end. */
  constructor(length: number, fill: (text: Uint8Array) => void, isLast: boolean, { delimiter, quote }: Dialect) {
    const room = 64 * Math.ceil((length + PADDING) / 64);
    // The text, four bytes for each possible separator, and a copy of one column.
    const kernel = textKernel(PADDING + 6 * room);
    this.kernel = kernel;
    this.bytes = new Uint8Array(kernel.memory.buffer);
    this.start = kernel.FREE.value + PADDING;
    this.values = kernel.VALUES.value;
    this.copies = this.start + 5 * room;
    this.text = this.bytes.subarray(this.start, this.start + length);
    fill(this.text);
    let scanned = length;
    if (isLast && this.text[length - 1] !== LF) this.bytes[this.start + scanned++] = LF;
    // A CR at the edge may be the first half of a CRLF.
    else if (this.text[length - 1] === CR) scanned--;
    kernel.setDialect(delimiter.charCodeAt(0), delimiter === SPACES, QUOTES.indexOf(quote));
    this.records = kernel.scan(this.start, scanned, this.start + room);
  }

  get hasQuotes(): boolean {
    return this.kernel.hasQuotes.value !== 0;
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
    return this.kernel.fieldCountOf(record);
  }

  fieldText(record: number, field: number): string {
    return decoder.decode(this.bytes.subarray(this.copies, this.kernel.copyFieldOf(record, field, this.copies)));
  }

  /**
   * Takes the records that start before the byte `stop`, up to the first faulty one, as the rows whose columns are then
   * read. With `doubtsQuotes`, a record of several lines that are each a whole row is a fault.
   */
  takeRows(
    { fieldCount, hasTrailer, hasComments = false }: RecordRules,
    stop: number,
    doubtsQuotes: boolean,
  ): TakenRows {
    const { kernel, start, text } = this;
    const mostFields = hasTrailer ? fieldCount : text.length + 1;
    kernel.takeRows(fieldCount, mostFields, start + Math.min(stop, text.length), doubtsQuotes, hasComments);
    kernel.takeKeptBackslashes();
    this.rows = kernel.rows.value;
    const records = kernel.taken.value;
    const length = Math.min(kernel.startOfRecord(records) - start, text.length);
    return { rows: this.rows, records, length, lines: kernel.linesAbove(records), fault: FAULTS[kernel.fault.value] };
  }

  /** For each row, the lines of the text above it. */
  rowLines(): Uint32Array {
    return new Uint32Array(this.bytes.buffer, this.kernel.ROW_LINES.value, this.rows);
  }

  /** The bytes of the values that were last read, each of this width. */
  valueBytes(width: number): Uint8Array {
    return this.bytes.subarray(this.values, this.values + this.rows * width);
  }

  /** Reads a column as doubles. False if a field is not a plain number. */
  readNumbers(field: number, decimalComma: boolean): boolean {
    return this.kernel.readNumbers(field, markOf(decimalComma)) !== 0;
  }

  /** Reads a column as integers of 1, 4 or 8 bytes. Gives the width that they need, or 0 if one is no plain integer. */
  readIntegers(field: number, width: number): number {
    return this.kernel.readIntegers(field, width);
  }

  /** A column's texts, without their quotes. The values are their ends, of 4 bytes each, counted on from `offset`. */
  readTexts(field: number, offset: number): Uint8Array {
    return this.bytes.subarray(this.copies, this.copies + this.kernel.readTexts(field, this.copies, offset));
  }

  /** Whether a quoted text that was read had two backslashes, which backslash quoting would have made one. */
  keptBackslashes(): boolean {
    return this.kernel.takeKeptBackslashes() !== 0;
  }
}

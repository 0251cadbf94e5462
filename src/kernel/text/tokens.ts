import { SharedKernel } from '../kernel.js';
import { type TextKernels, textWasm } from '../wasm/text.js';
import { loadPiece, type TextPiece } from './piece.js';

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
const QUOTES: readonly Quote[] = ['none', 'double', 'backslash'];
const FAULTS = [undefined, 'open quote', 'text after quote', 'field count', 'reads both ways'] as const;

const INTEGERS = { 1: Uint8Array, 4: Int32Array, 8: BigInt64Array };
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const textKernel = new SharedKernel(textWasm);

export const decimalMark = (decimalComma: boolean): number => (decimalComma ? ',' : '.').charCodeAt(0);

/**
 * The records and fields of a piece of delimited text. It and every view that it gives lie in the text kernel's memory,
 * and last only until that kernel's next use.
 */
export class Tokens {
  readonly text: Uint8Array;
  readonly records: number;
  private readonly wasm: TextKernels;
  private readonly bytes: Uint8Array;
  private readonly start: number;
  private readonly stop: number;
  /** Where texts are copied to. */
  private readonly copies: number;

  constructor(piece: TextPiece, { delimiter, quote }: Dialect) {
    const { kernel } = textKernel;
    const { length } = piece;
    kernel.free = kernel.start;
    this.start = kernel.allocate(length);
    this.stop = this.start + Math.min(piece.stop, length);
    this.copies = kernel.allocate(length);
    // Any byte may be a separator, and the kernel scans whole blocks.
    const separators = kernel.allocate(4 * (length + 128));
    this.wasm = kernel.wasm;
    this.bytes = kernel.u8;
    this.text = this.bytes.subarray(this.start, this.start + length);
    const end = loadPiece(kernel, this.start, piece, true);
    this.wasm.setDialect(delimiter.charCodeAt(0), delimiter === SPACES, QUOTES.indexOf(quote));
    this.records = this.wasm.scan(this.start, end - this.start, separators);
  }

  get hasQuotes(): boolean {
    return this.wasm.hasQuotes.value !== 0;
  }

  /** Whether a quoted text that was read had two backslashes, which backslash quoting would have made one. */
  get keptBackslashes(): boolean {
    return this.wasm.keptBackslashes.value !== 0;
  }

  /** The bytes of a record. Those of the one after the last whole record run as far as the scan came. */
  recordText(record: number): Uint8Array {
    const { startOfRecord, strayQuote } = this.wasm;
    const scanned = strayQuote.value === 0 ? Infinity : strayQuote.value + 1;
    const end = record < this.records ? startOfRecord(record + 1) : scanned;
    return this.text.subarray(startOfRecord(record) - this.start, end - this.start);
  }

  /** Zero for a record whose fields are all blank. */
  fieldCount(record: number): number {
    return this.wasm.countFields(record);
  }

  fieldText(record: number, field: number): string {
    return decoder.decode(this.bytes.subarray(this.copies, this.wasm.copyRecordField(record, field, this.copies)));
  }

  /**
   * Takes the records up to the first faulty one as the rows whose columns are then read. With `doubtsQuotes`, a record
   * of several lines that are each a whole row is a fault.
   */
  takeRows({ fieldCount, hasTrailer, hasComments = false }: RecordRules, doubtsQuotes: boolean): TakenRows {
    const { wasm, start, stop, text } = this;
    const mostFields = hasTrailer ? fieldCount : text.length + 1;
    const records = wasm.takeRows(fieldCount, mostFields, stop, doubtsQuotes, hasComments);
    const rowLines = new Uint32Array(this.bytes.buffer, wasm.ROW_LINES.value, wasm.rows.value);
    const length = Math.min(wasm.startOfRecord(records) - start, text.length);
    return { tokens: this, rowLines, length, lines: wasm.linesAbove(records), fault: FAULTS[wasm.fault.value] };
  }

  /** Where the kernel has put a column's values, as a typed array's constructor takes it. */
  private output(extra = 0): [buffer: ArrayBuffer, at: number, length: number] {
    return [this.bytes.buffer as ArrayBuffer, this.wasm.VALUES.value, this.wasm.rows.value + extra];
  }

  /** Undefined if a field is not a plain number. */
  numbers(field: number, decimalComma: boolean): Float64Array | undefined {
    return this.wasm.readNumbers(field, decimalMark(decimalComma)) ? new Float64Array(...this.output()) : undefined;
  }

  /** Integers of this many bytes, or of more if they need it. Undefined if a field is not a plain integer. */
  integers(field: number, width: number): Uint8Array | Int32Array | BigInt64Array | undefined {
    const needed = this.wasm.readIntegers(field, width);
    if (needed > width) return this.integers(field, needed);
    return needed === 0 ? undefined : new INTEGERS[width as 1 | 4 | 8](...this.output());
  }

  /** The texts without their quotes. */
  texts(field: number): { bytes: Uint8Array; offsets: Uint32Array } {
    this.wasm.readTexts(field, this.copies);
    const offsets = new Uint32Array(...this.output(1));
    return { bytes: this.bytes.subarray(this.copies, this.copies + offsets[offsets.length - 1]), offsets };
  }
}

// A file's first rows as strings, from which its layout is found.
import { RanksumError } from '../../../errors.js';
import { type Dialect, type Quote, Tokens } from '../../../kernel/text/tokens.js';
import type { ByteStream } from '../source.js';
import { lineTooLong, MAX_LINE_BYTES } from '../text/cursor.js';

/** Room for a title, a header and some rows, however wide the table. */
const MIN_LINES = 200;
const MAX_LINES = 1000;

export interface TextHead {
  /** The first line that is not blank and those after it, without their line ends. None in a blank file. */
  lines: string[];
  /** Where each of the lines starts in the source, and where the last one ends. */
  starts: number[];
  /** The file's line of the first. */
  line: number;
}

/** The first whole lines of a text, from at least so many bytes. The source does not move. */
export async function peekHead(source: ByteStream, size = 2 ** 16): Promise<TextHead> {
  const bytes = await source.peek(size);
  const isWholeFile = bytes.length < size;
  const lineEnd = isWholeFile ? /\r\n|\n|\r|$/g : /\r\n|\n|\r(?!$)/g;
  const head: TextHead = { lines: [], starts: [0], line: 1 };
  // In Latin-1 a character is a byte, so positions in this text hold for the bytes.
  for (const { index, 0: ending } of bytes.toString('latin1').matchAll(lineEnd)) {
    const line = bytes.toString('utf8', head.starts.at(-1), index);
    if (head.lines.length === 0 && line.trim() === '') {
      head.starts[0] = index + ending.length;
      head.line++;
    } else {
      head.starts.push(index + ending.length);
      if (head.lines.push(line) === MAX_LINES) break;
    }
  }
  if (isWholeFile || head.lines.length >= MIN_LINES) return head;
  if (size < MAX_LINE_BYTES) return peekHead(source, size < 2 ** 20 ? 2 ** 20 : MAX_LINE_BYTES);
  if (head.lines.length > 0) return head;
  if (head.starts[0] < MAX_LINE_BYTES - 2) throw lineTooLong(head.line);
  throw new RanksumError('LIMIT_EXCEEDED', 'the file begins with more than 16 MiB of blank lines');
}

function tokenize(text: string, dialect: Dialect): Tokens {
  const bytes = Buffer.from(text);
  return new Tokens({ length: bytes.length, stop: bytes.length, isLast: true, fill: (to) => to.set(bytes) }, dialect);
}

/** The fields of a text's first record, by the first quoting that reads it. None if it is blank. */
export function firstRecord(text: string, delimiter: string, asked: Quote | undefined): string[] {
  for (const quote of [asked ?? 'double', 'backslash', 'none'] as const) {
    const tokens = tokenize(text, { delimiter, quote });
    if (tokens.records === 0) continue;
    return Array.from({ length: tokens.fieldCount(0) }, (_, field) => tokens.fieldText(0, field));
  }
  return [];
}

/** The rows of some lines, up to any fault in their quotes. */
export class LineSample {
  readonly dialect: Dialect;
  /** Of each row that is not blank. */
  readonly fieldCounts: number[];
  private readonly text: string;

  /**
   * A whole row has `fieldCount` fields or, without that, as many as the first. Backslashes escape quotes if doubled
   * quotes leave a fault, and they give more whole rows.
   */
  constructor(lines: string[], delimiter: string, asked: Quote | undefined, fieldCount?: number) {
    this.text = lines.join('\n');
    const readAs = (quote: Quote) => {
      const tokens = tokenize(this.text, { delimiter, quote });
      const counts = Array.from({ length: tokens.records }, (_, record) => tokens.fieldCount(record)).filter(Boolean);
      const whole = counts.filter((count) => count === (fieldCount ?? counts[0])).length;
      return {
        quote,
        counts,
        whole,
        isSound: whole === counts.length && tokens.recordText(tokens.records).length === 0,
      };
    };
    const first = readAs(asked ?? 'double');
    const second = asked || first.isSound || !this.text.includes('\\"') ? first : readAs('backslash');
    const { quote, counts } = second.whole > first.whole ? second : first;
    this.dialect = { delimiter, quote };
    this.fieldCounts = counts;
  }

  /** The share of the rows that have this many fields. It is 1 without rows. */
  shareWith(fieldCount: number): number {
    const { fieldCounts } = this;
    return fieldCounts.length === 0
      ? 1
      : fieldCounts.filter((count) => count === fieldCount).length / fieldCounts.length;
  }

  /** The texts of some fields in every row, or only those that have this character. */
  texts(fields: number[], having = ''): string[] {
    const texts: string[] = [];
    // A delimiter only gets into a field between quotes.
    if (!this.text.includes(having === this.dialect.delimiter ? '"' : having)) return texts;
    const tokens = tokenize(this.text, this.dialect);
    for (let record = 0; record < tokens.records; record++) {
      const count = tokens.fieldCount(record);
      for (const field of fields) if (field < count) texts.push(tokens.fieldText(record, field));
    }
    return texts.filter((text) => text.includes(having));
  }
}

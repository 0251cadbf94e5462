// A file's first rows as strings, from which its layout is found.
import { type Dialect, type Quote, Tokens } from '../../../kernel/text/tokens.js';

function tokensOf(text: string, dialect: Dialect): Tokens {
  const bytes = Buffer.from(text);
  return new Tokens(bytes.length, (target) => target.set(bytes), true, dialect);
}

/** The fields of a text's first record, by the first quoting that reads it. None if it is blank. */
export function firstRecord(text: string, delimiter: string, asked: Quote | undefined): string[] {
  for (const quote of [asked ?? 'double', 'backslash', 'none'] as const) {
    const tokens = tokensOf(text, { delimiter, quote });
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
      const tokens = tokensOf(this.text, { delimiter, quote });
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
    const tokens = tokensOf(this.text, this.dialect);
    for (let record = 0; record < tokens.records; record++) {
      const count = tokens.fieldCount(record);
      for (const field of fields) if (field < count) texts.push(tokens.fieldText(record, field));
    }
    return texts.filter((text) => text.includes(having));
  }
}

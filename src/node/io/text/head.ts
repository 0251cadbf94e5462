import { RanksumError } from '../../../errors.js';
import type { ByteStream } from '../source.js';
import { lineTooLong, MAX_LINE_BYTES } from './cursor.js';

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const HEAD_SIZES = [2 ** 16, 2 ** 20, MAX_LINE_BYTES + '\r\n'.length];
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

function headOf(bytes: Buffer, isWholeFile: boolean): TextHead {
  // In Latin-1 a character is a byte, so positions in this text hold for the bytes.
  const text = bytes.toString('latin1');
  const lineEnd = isWholeFile ? /\r\n|\n|\r|$/g : /\r\n|\n|\r(?!$)/g;
  const head: TextHead = { lines: [], starts: [0], line: 1 };
  for (const { index, 0: ending } of text.matchAll(lineEnd)) {
    const line = bytes.toString('utf8', head.starts.at(-1), index);
    if (head.lines.length === 0 && line.trim() === '') {
      head.starts[0] = index + ending.length;
      head.line++;
    } else {
      head.starts.push(index + ending.length);
      if (head.lines.push(line) === MAX_LINES) break;
    }
  }
  return head;
}

export async function skipByteOrderMark(source: ByteStream): Promise<void> {
  if (BYTE_ORDER_MARK.equals(await source.peek(BYTE_ORDER_MARK.length))) await source.take(BYTE_ORDER_MARK.length);
}

/** The first whole lines of a text. The source moves past a byte order mark, and no further. */
export async function peekHead(source: ByteStream): Promise<TextHead> {
  await skipByteOrderMark(source);
  let head = headOf(Buffer.alloc(0), false);
  for (const size of HEAD_SIZES) {
    const bytes = await source.peek(size);
    head = headOf(bytes, bytes.length < size);
    if (bytes.length < size || head.lines.length >= MIN_LINES) return head;
  }
  if (head.lines.length > 0) return head;
  if (head.starts[0] < MAX_LINE_BYTES) throw lineTooLong(head.line);
  throw new RanksumError('LIMIT_EXCEEDED', 'the file begins with more than 16 MiB of blank lines');
}

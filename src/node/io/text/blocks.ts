// Cuts text into splits without scanning it. Where a split's first record starts is only known once the split before
// it has been read, so its reader guesses, and `settleSeam` checks the guess.
import { Spares } from '../../../kernel/spares.js';
import type { Extent } from '../extent.js';
import type { ByteStream } from '../source.js';
import type { Parts, ReadOptions } from '../types.js';

const MAX_SPLIT_BYTES = 48 * 2 ** 20;
/** For a stream, whose splits wait in memory for a thread, and for a file that would have too few to share out. */
const SHORT_SPLIT_BYTES = 4 * 2 ** 20;
/** More splits share out better, and longer ones pay less for each slice. So both grow as the root of a file's size. */
const ROOT_SCALE_BYTES = 2 * 2 ** 20;
export const SEARCH_BYTES = 2 ** 12;

/** A line ends at LF, CRLF or a lone CR. A CR with nothing after it may be half of a CRLF. */
export const LINE_END = /\r\n|\n|\r(?=[^\n])/g;

/** The text of one split: the records that begin from `start` up to `stop`. Offsets count from the text's first record. */
export interface TextBlock {
  /** All of a file's text, since the last record runs on past `stop`. Of a stream, only the split's own bytes. */
  data: Extent;
  /** The offset of the first byte of `data`. */
  offset: number;
  start: number;
  stop: number;
  /** Whether the text ends where `data` does. */
  isLast: boolean;
  /** The file's line at which the text begins. */
  firstLine: number;
  /** Matches what usually comes just before a record. */
  recordEnd: RegExp;
}

/** How far the records of a text have been read. Plain data. */
export interface Seam {
  /** Where the next record begins. */
  offset: number;
  line: number;
  /** Of a stream, the bytes from there to the end of the split. */
  rest?: Uint8Array;
  /** Where a split that was read without `after` supposed that it began. `line` then counts from there. */
  guess?: number;
  /** A record has shown that backslashes escape quotes. */
  hasEscapes?: boolean;
  /** Before any such record: a backslash stood near quotes, and a value was read that escapes would have changed. */
  passedBackslash?: boolean;
  keptBackslashes?: boolean;
}

/**
 * Joins a split that has been read to those before it. `before` is what this gave for the last split, and `reached` is
 * what `readSplit` returned. Gives `'again'` where the split began on a wrong guess, and must be read with `after`.
 */
export function settleSeam(before: Seam | undefined, reached: Seam | undefined): Seam | undefined | 'again' {
  if (reached?.guess === undefined) return reached;
  if (before?.offset !== reached.guess) return 'again';
  // The split took quotes as doubled at first. That was wrong if it passed a backslash after the file had turned to
  // escapes, or if it turned to escapes itself after an earlier value had kept its backslashes.
  if (before.hasEscapes ? reached.passedBackslash : before.keptBackslashes && reached.hasEscapes) return 'again';
  const hasEscapes = before.hasEscapes || reached.hasEscapes;
  const keptBackslashes = before.keptBackslashes || reached.keptBackslashes;
  return { offset: reached.offset, line: before.line + reached.line, rest: reached.rest, hasEscapes, keptBackslashes };
}

/** A stream's blocks reach the workers in shared buffers, which are used again, since fresh memory is slow to touch. */
const buffers = new Spares(() => new SharedArrayBuffer(SHORT_SPLIT_BYTES));
const lent = new WeakSet<ArrayBufferLike>();

/** Takes back the memory of a block that nothing will read again. */
export function releaseBlock({ data }: TextBlock): void {
  if (data instanceof Uint8Array && lent.delete(data.buffer)) buffers.give([data.buffer as SharedArrayBuffer]);
}

/** Where the last record of some bytes seems to begin, or else their end. */
function lastRecordStart(bytes: Buffer, recordEnd: RegExp): number {
  for (let length = SEARCH_BYTES; ; length *= 16) {
    const from = Math.max(0, bytes.length - length);
    const last = [...bytes.toString('latin1', from).matchAll(recordEnd)].at(-1);
    if (last !== undefined) return from + last.index + last[0].length;
    if (from === 0) return bytes.length;
  }
}

/** Cuts the rest of a source into blocks, each with what all have in `common`. */
export async function* cutText<Common extends Pick<TextBlock, 'firstLine' | 'recordEnd'>>(
  source: ByteStream,
  common: Common,
  { sizes: { split: mostBytes = MAX_SPLIT_BYTES } = {} }: ReadOptions,
): Parts<Common & TextBlock> {
  if (!source.read) {
    const before = source.progress();
    const data = await source.takeRest();
    const longest = Math.min(mostBytes, Math.max(SHORT_SPLIT_BYTES, Math.sqrt(data.length * ROOT_SCALE_BYTES)));
    const size = Math.ceil(data.length / Math.ceil(data.length / longest));
    for (let start = 0; start < data.length; start += size) {
      const stop = Math.min(start + size, data.length);
      yield [{ ...common, data, offset: 0, start, stop, isLast: true }, before + stop];
    }
    return;
  }
  /** The start of a record that the last block did not have all of. */
  let rest = Buffer.alloc(0);
  for (let start = 0, isLast = (await source.peek(1)).length === 0; !isLast; ) {
    const room = mostBytes < SHORT_SPLIT_BYTES ? Buffer.alloc(mostBytes) : Buffer.from(buffers.take());
    if (room.length === SHORT_SPLIT_BYTES) lent.add(room.buffer);
    const length = rest.copy(room) + (await source.read(room.subarray(rest.length)));
    isLast = (await source.peek(1)).length === 0;
    const data = room.subarray(0, isLast ? length : lastRecordStart(room, common.recordEnd));
    rest = Buffer.from(room.subarray(data.length, length));
    yield [{ ...common, data, offset: start, start, stop: start + data.length, isLast }, source.progress()];
    start += data.length;
  }
}

// Cuts text into splits without scanning it. Where a split's first record starts is only known once the split before
// it has been read, so its reader guesses, and `settleSeam` checks the guess.
import { Spares } from '../../../kernel/spares.js';
import type { Extent } from '../extent.js';
import type { ByteStream } from '../source.js';

/** For a stream, whose splits wait in memory for a thread, and for a file that would have too few to share out. */
const SHORT_SPLIT_BYTES = 4 * 2 ** 20;
/** More splits share out better, and longer ones pay less for each slice. So both grow as the root of a file's size. */
const ROOT_SCALE_BYTES = 2 * 2 ** 20;
const SEARCH_BYTES = 2 ** 12;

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
}

export interface Cutting {
  /** The file's line at which the source stands. */
  line: number;
  splitBytes: number;
  /** Matches what usually comes just before a record. */
  recordEnd: RegExp;
}

/** A stream's blocks reach the workers in shared buffers, which are used again, since fresh memory is slow to touch. */
const buffers = new Spares(() => new SharedArrayBuffer(SHORT_SPLIT_BYTES));
const lent = new WeakSet<ArrayBufferLike>();

function roomForBlock(size: number): Buffer {
  if (size < SHORT_SPLIT_BYTES) return Buffer.allocUnsafeSlow(size);
  const buffer = buffers.take();
  lent.add(buffer);
  return Buffer.from(buffer);
}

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

/** Cuts the rest of a source into blocks. `progress` counts the bytes of the stored file up to each one's end. */
export async function* readBlocks(
  source: ByteStream,
  { line: firstLine, splitBytes, recordEnd }: Cutting,
): AsyncIterable<{ block: TextBlock; progress: number }> {
  if (!source.read) {
    const before = source.progress();
    const data = await source.takeRest();
    const longest = Math.min(splitBytes, Math.max(SHORT_SPLIT_BYTES, Math.sqrt(data.length * ROOT_SCALE_BYTES)));
    const size = Math.ceil(data.length / Math.ceil(data.length / longest));
    for (let start = 0; start < data.length; start += size) {
      const stop = Math.min(start + size, data.length);
      yield { block: { data, offset: 0, start, stop, isLast: true, firstLine }, progress: before + stop };
    }
    return;
  }
  const size = Math.min(splitBytes, SHORT_SPLIT_BYTES);
  /** The start of a record that the last block did not have all of. */
  let rest = Buffer.alloc(0);
  for (let start = 0, isLast = (await source.peek(1)).length === 0; !isLast; ) {
    const room = roomForBlock(size);
    const length = rest.copy(room) + (await source.read(room.subarray(rest.length)));
    isLast = (await source.peek(1)).length === 0;
    const data = room.subarray(0, isLast ? length : lastRecordStart(room, recordEnd));
    rest = Buffer.from(room.subarray(data.length, length));
    const stop = start + data.length;
    yield { block: { data, offset: start, start, stop, isLast, firstLine }, progress: source.progress() };
    start = stop;
  }
}

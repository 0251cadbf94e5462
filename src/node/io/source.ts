import { RanksumError, truncated } from '../../errors.js';
import { makeCopier } from '../../kernel/copy.js';
import { bytesOf, type Extent, knownBytes, readEnds, type StoredFile, sliceOf } from './extent.js';

/** The most of a stream that is held at once: one Arrow record batch, or a whole file whose index is at its end. */
const MAX_HELD_BYTES = 2 ** 30;

/** An input's bytes from front to back, unpacked where need be. */
export interface ByteStream {
  /** Only a stream has it: moves the next bytes into `target`, and counts them. A file is taken as places, for free. */
  read?(target: Uint8Array): Promise<number>;
  /** The next bytes, fewer only at the end, without moving on. They are valid until the next call. */
  peek(length: number): Promise<Buffer>;
  take(length: number): Promise<Extent>;
  takeRest(): Promise<Extent>;
  /** Moves past bytes that have been peeked at. */
  skip(length: number): void;
  /** How many bytes of the stored file have been passed. */
  progress(): number;
}

export function fileSource(stored: StoredFile): ByteStream {
  const { size } = stored;
  const file = { file: stored, start: 0, length: size };
  let position = 0;
  let space = Buffer.alloc(0);
  readEnds(stored);

  async function take(length: number): Promise<Extent> {
    const extent = sliceOf(file, position, length);
    position += length;
    return extent;
  }

  return {
    async peek(length) {
      const extent = sliceOf(file, position, Math.min(length, size - position));
      if (extent.length > space.length && !knownBytes(extent)) space = Buffer.allocUnsafeSlow(extent.length);
      return bytesOf(extent, space);
    },
    skip(length) {
      position += length;
    },
    take,
    takeRest: () => take(size - position),
    progress: () => position,
  };
}

export function streamSource(incoming: AsyncIterator<Uint8Array>, progress?: () => number): ByteStream {
  let held = Buffer.alloc(0);
  let start = 0;
  let end = 0;
  let taken = 0;

  function append(chunk: Uint8Array): void {
    if (end + chunk.length > held.length) {
      const needed = end - start + chunk.length;
      const next = 1.5 * needed <= held.length ? held : Buffer.allocUnsafeSlow(2 * needed);
      end = held.copy(next, 0, start, end);
      start = 0;
      held = next;
    }
    held.set(chunk, end);
    end += chunk.length;
  }

  async function peek(length: number): Promise<Buffer> {
    while (end - start < length) {
      if (end - start > MAX_HELD_BYTES) {
        throw new RanksumError(
          'LIMIT_EXCEEDED',
          'over 1 GiB of this stream is needed at once: give it as a plain file',
        );
      }
      const { done, value } = await incoming.next();
      if (done) break;
      append(value);
    }
    return held.subarray(start, Math.min(end, start + length));
  }

  function skip(length: number): void {
    start += length;
    taken += length;
  }

  function pass(bytes: Buffer): Buffer {
    skip(bytes.length);
    return bytes;
  }

  /** Chunks go straight to the target. Only what is left of the last one is held. */
  async function read(target: Uint8Array): Promise<number> {
    let chunk: Uint8Array = pass(held.subarray(start, Math.min(end, start + target.length)));
    makeCopier(chunk, true)(0, chunk.length, target, 0);
    let filled = chunk.length;
    while (filled < target.length) {
      const next = await incoming.next();
      if (next.done) break;
      chunk = next.value;
      const count = Math.min(chunk.length, target.length - filled);
      makeCopier(chunk, true)(0, count, target, filled);
      if (count < chunk.length) append(chunk.subarray(count));
      filled += count;
      taken += count;
    }
    return filled;
  }

  return {
    read,
    peek,
    skip,
    async take(length) {
      const bytes = await peek(length);
      if (bytes.length !== length) throw truncated('it points past its own end');
      return new Uint8Array(pass(bytes));
    },
    takeRest: async () => pass(await peek(Infinity)),
    progress: progress ?? (() => taken),
  };
}

/** Takes the next bytes: this many, or fewer at the end. */
export async function takeChunk(source: ByteStream, most: number): Promise<Buffer> {
  return bytesOf(await source.take((await source.peek(most)).length));
}

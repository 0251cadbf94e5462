import { RanksumError } from '../../errors.js';
import { bytesOf, type Extent, readEnds, type StoredFile, sliceOf } from './extent.js';
import { truncated } from './file-error.js';

/** The most of a stream that is held at once: one Arrow record batch, or a whole file whose index is at its end. */
const MAX_HELD_BYTES = 2 ** 30;

/** An input's bytes from front to back, unpacked where need be. */
export interface Source {
  /** Whether what is taken is only a place in a file, which costs nothing. */
  readonly isFile: boolean;
  /** The next bytes, fewer only at the end, without moving on. They are valid until the next call. */
  peek(length: number): Promise<Buffer>;
  take(length: number): Promise<Extent>;
  takeRest(): Promise<Extent>;
  /** How many bytes of the stored file have been passed. */
  progress(): number;
}

export function fileSource(stored: StoredFile): Source {
  const { size } = stored;
  const file = { file: stored, start: 0, length: size };
  let position = 0;
  readEnds(stored);

  async function take(length: number): Promise<Extent> {
    const extent = sliceOf(file, position, length);
    position += length;
    return extent;
  }

  return {
    isFile: true,
    peek: async (length) => bytesOf(sliceOf(file, position, Math.min(length, size - position))),
    take,
    takeRest: () => take(size - position),
    progress: () => position,
  };
}

export function streamSource(incoming: AsyncIterator<Uint8Array>, progress?: () => number): Source {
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

  function pass(bytes: Buffer): Buffer {
    start += bytes.length;
    taken += bytes.length;
    return bytes;
  }

  return {
    isFile: false,
    peek,
    async take(length) {
      const bytes = await peek(length);
      if (bytes.length !== length) throw truncated('it points past its own end');
      return new Uint8Array(pass(bytes));
    },
    takeRest: async () => pass(await peek(Infinity)),
    progress: progress ?? (() => taken),
  };
}

import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { RanksumError } from '../../errors.js';
import { bytesOf, type Extent, sliceOf } from './extent.js';
import { truncated } from './file-error.js';
import { type Input, STANDARD_INPUT } from './inputs.js';

/** The most of a stream that is held at once: one Arrow record batch, or a whole file whose index is at its end. */
const MAX_HELD_BYTES = 2 ** 30;
const CHUNK_BYTES = 2 ** 20;

/** An input's bytes from front to back, gunzipped where need be. */
export interface Source {
  /** The next bytes, fewer only at the end, without moving on. They are valid until the next call. */
  peek(length: number): Promise<Buffer>;
  take(length: number): Promise<Extent>;
  takeRest(): Promise<Extent>;
  /** How many bytes of the stored file have been passed. */
  progress(): number;
}

function fileSource(path: string, size: number): Source {
  const file = { path, start: 0, length: size };
  let position = 0;
  let space: Buffer = Buffer.alloc(0);

  async function take(length: number): Promise<Extent> {
    const extent = sliceOf(file, position, length);
    position += length;
    return extent;
  }

  return {
    async peek(length) {
      const bytes = bytesOf(sliceOf(file, position, Math.min(length, size - position)), space);
      if (bytes.length > space.length) space = bytes;
      return bytes;
    },
    take,
    takeRest: () => take(size - position),
    progress: () => position,
  };
}

function streamSource(stream: Readable, progress?: () => number): Source & { chunks(): AsyncIterable<Buffer> } {
  const incoming: AsyncIterableIterator<Buffer> = stream[Symbol.asyncIterator]();
  let held = Buffer.alloc(0);
  let start = 0;
  let end = 0;
  let taken = 0;

  function append(chunk: Buffer): void {
    if (end + chunk.length > held.length) {
      const needed = end - start + chunk.length;
      const next = 1.5 * needed <= held.length ? held : Buffer.allocUnsafeSlow(2 * needed);
      end = held.copy(next, 0, start, end);
      start = 0;
      held = next;
    }
    end += chunk.copy(held, end);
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
    peek,
    async take(length) {
      const bytes = await peek(length);
      if (bytes.length !== length) throw truncated('it points past its own end');
      return new Uint8Array(pass(bytes));
    },
    takeRest: async () => pass(await peek(Infinity)),
    progress: progress ?? (() => taken),
    async *chunks() {
      yield held.subarray(start, end);
      yield* incoming;
    },
  };
}

async function isGzip(source: Source): Promise<boolean> {
  const [first, second] = await source.peek(2);
  return first === 0x1f && second === 0x8b;
}

/** Opens an input. The streams that it opens are added to `streams`, for the caller to destroy. */
export async function openSource({ path, size }: Input, streams: Readable[]): Promise<Source> {
  if (size !== undefined) {
    const file = fileSource(path, size);
    if (!(await isGzip(file))) return file;
  }
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  streams.push(stream);
  const stored = streamSource(stream);
  if (!(await isGzip(stored))) return stored;

  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  streams.push(gunzip);
  // A failure destroys gunzip, and so reaches its reader.
  pipeline(stored.chunks(), gunzip, () => {});
  return streamSource(gunzip, () => gunzip.bytesWritten);
}

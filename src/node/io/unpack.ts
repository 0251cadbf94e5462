// Whole inputs that are packed with gzip or Zstandard.
import { on } from 'node:events';
import type { Readable } from 'node:stream';
import { createGunzip, type Gunzip } from 'node:zlib';
import { RanksumError } from '../../errors.js';
import { MemoryRefusal } from '../../kernel/instantiate.js';
import { type ByteStream, takeChunk } from './source.js';

/** zlib waits for this thread after each chunk in or out, so the chunks are long. */
const GZIP_BYTES = 2 ** 21;
const LEAST_CHUNK_BYTES = 2 ** 16;
/** zlib works on a thread of its own, and goes on until this many chunks wait to be parsed. */
const CHUNKS_AHEAD = 4;
const ZSTD_BYTES = 2 ** 16;

/** Moves past zero bytes, with which tapes and some uploaders fill up a block. False at the end of the source. */
async function skipPadding(stored: ByteStream): Promise<boolean> {
  for (;;) {
    const bytes = await stored.peek(GZIP_BYTES);
    const first = bytes.findIndex((byte) => byte !== 0);
    stored.skip(first < 0 ? bytes.length : first);
    if (first >= 0 || bytes.length === 0) return first >= 0;
  }
}

/** Writes bytes until zlib takes no more. It reads one member after another, but stops for good at a zero between them. */
async function feed(gunzip: Gunzip, stored: ByteStream): Promise<void> {
  for (;;) {
    const bytes = await stored.peek(GZIP_BYTES);
    if (bytes.length === 0) return void gunzip.end();
    const before = gunzip.bytesWritten;
    await new Promise((resolve) => gunzip.write(bytes, resolve));
    const used = gunzip.bytesWritten - before;
    stored.skip(used);
    if (used < bytes.length) return;
  }
}

/** The contents of every gzip member of a source. */
export async function* gzip(stored: ByteStream, streams: Readable[]): AsyncGenerator<Uint8Array> {
  while (await skipPadding(stored)) {
    const gunzip = createGunzip({ chunkSize: LEAST_CHUNK_BYTES + 2 * (await stored.peek(GZIP_BYTES)).length });
    streams.push(gunzip);
    const feeding = feed(gunzip, stored).catch((error) => gunzip.destroy(error));
    const ahead = { close: ['end', 'close'], highWaterMark: CHUNKS_AHEAD, lowWaterMark: CHUNKS_AHEAD };
    for await (const [chunk] of on(gunzip, 'data', ahead)) yield chunk;
    await feeding;
    streams.pop();
  }
}

/** The contents of every Zstandard frame of a source. */
export async function* zstd(stored: ByteStream): AsyncGenerator<Uint8Array> {
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init().catch((error) => Promise.reject(error instanceof RangeError ? new MemoryRefusal(error) : error));
  // The decoder asks for input without waiting, at most once in a step, so one chunk is kept ready for it.
  const ready: Uint8Array[] = [];
  let idleSteps = 0;
  function* chunks(): Iterable<Uint8Array> {
    for (; ready[0]?.length > 0; idleSteps = 0) yield* ready.splice(0);
  }
  const steps = decoder.decodeStreaming(chunks());
  for (;;) {
    ready[0] ??= await takeChunk(stored, ZSTD_BYTES);
    let step: IteratorResult<Uint8Array>;
    try {
      step = steps.next();
    } catch (cause) {
      throw new RanksumError('INVALID_FILE', 'the ZSTD data is truncated or damaged', {}, { cause });
    }
    if (step.done) return;
    if (step.value.length > 0) yield step.value;
    // The decoder does not report damage, but stops moving. A sound step that gives nothing takes at least a byte.
    else if (++idleSteps > ZSTD_BYTES)
      throw new RanksumError('INVALID_FILE', 'the ZSTD data is damaged, or was packed with a window above 128 MiB');
  }
}

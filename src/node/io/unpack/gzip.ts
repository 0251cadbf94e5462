import { on } from 'node:events';
import type { Readable } from 'node:stream';
import { createGunzip, type Gunzip } from 'node:zlib';
import type { ByteStream } from '../source.js';

const CHUNK_BYTES = 2 ** 20;
/** zlib works on a thread of its own, and goes on until this many chunks wait to be parsed. */
const CHUNKS_AHEAD = 16;

/** Moves past zero bytes, with which tapes and some uploaders fill up a block. False at the end of the source. */
async function skipPadding(stored: ByteStream): Promise<boolean> {
  for (;;) {
    const bytes = await stored.peek(CHUNK_BYTES);
    const first = bytes.findIndex((byte) => byte !== 0);
    stored.skip(first < 0 ? bytes.length : first);
    if (first >= 0 || bytes.length === 0) return first >= 0;
  }
}

/** Writes bytes until zlib takes no more. It reads one member after another, but stops for good at a zero between them. */
async function feed(gunzip: Gunzip, stored: ByteStream): Promise<void> {
  for (;;) {
    const bytes = await stored.peek(CHUNK_BYTES);
    if (bytes.length === 0) return void gunzip.end();
    const before = gunzip.bytesWritten;
    await new Promise((resolve) => gunzip.write(bytes, resolve));
    const used = gunzip.bytesWritten - before;
    stored.skip(used);
    if (used < bytes.length) return;
  }
}

/** The contents of every gzip member of a source. */
export async function* gunzipped(stored: ByteStream, streams: Readable[]): AsyncGenerator<Uint8Array> {
  while (await skipPadding(stored)) {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    streams.push(gunzip);
    const feeding = feed(gunzip, stored).catch((error) => gunzip.destroy(error));
    const ahead = { close: ['end', 'close'], highWaterMark: CHUNKS_AHEAD, lowWaterMark: CHUNKS_AHEAD };
    for await (const [chunk] of on(gunzip, 'data', ahead)) yield chunk;
    await feeding;
    streams.pop();
  }
}

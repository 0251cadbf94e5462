import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { type StoredFile, withExtent } from './extent.js';
import { STANDARD_INPUT } from './folders.js';
import type { Input } from './inputs.js';
import { fileSource, type Source, streamSource } from './source.js';

const CHUNK_BYTES = 2 ** 20;

async function compressionOf(source: Source): Promise<'gzip' | 'zstd' | undefined> {
  const start = (await source.peek(4)).toString('hex');
  if (start.startsWith('1f8b')) return 'gzip';
  // A ZSTD frame, or one of the frames to skip that pzstd begins with.
  return /^(28b52ffd|5.2a4d18)/.test(start) ? 'zstd' : undefined;
}

/** A stream's chunks and, at their end, the check that its file is still the one that was listed. */
async function* chunksOf(stream: Readable, file: StoredFile | undefined): AsyncGenerator<Uint8Array> {
  yield* stream;
  if (file) withExtent({ file, start: 0, length: 0 }, () => {});
}

/** Opens an input. The streams that it opens are added to `streams`, for the caller to destroy. */
export async function openSource({ path, file }: Input, streams: Readable[]): Promise<Source> {
  if (file !== undefined) {
    const plain = fileSource(file);
    if ((await compressionOf(plain)) === undefined) return plain;
  }
  const stream = path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  streams.push(stream);
  const stored = streamSource(chunksOf(stream, file));
  switch (await compressionOf(stored)) {
    case 'gzip':
      return streamSource((await import('./unpack/gzip.js')).gunzipped(stored, streams), stored.progress);
    case 'zstd':
      return streamSource((await import('./unpack/zstd.js')).unzstd(stored), stored.progress);
    default:
      return stored;
  }
}

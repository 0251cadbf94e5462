import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { STANDARD_INPUT } from './folders.js';
import type { Input } from './inputs.js';
import { type ByteStream, fileSource, streamSource } from './source.js';
import { readStandardInput } from './standard-input.js';

async function compressionOf(source: ByteStream): Promise<'gzip' | 'zstd' | undefined> {
  const start = (await source.peek(4)).toString('hex');
  if (start.startsWith('1f8b')) return 'gzip';
  // A ZSTD frame, or one of the frames to skip that pzstd begins with.
  return /^(28b52ffd|5.2a4d18)/.test(start) ? 'zstd' : undefined;
}

function readStream(path: string, streams: Readable[]): AsyncIterator<Uint8Array> {
  if (path === STANDARD_INPUT) return readStandardInput(streams);
  const pipe = createReadStream(path);
  streams.push(pipe);
  return pipe[Symbol.asyncIterator]();
}

/** Opens an input. The streams that it opens are added to `streams`, for the caller to destroy. */
export async function openSource({ path, file }: Input, streams: Readable[]): Promise<ByteStream> {
  const stored = file ? fileSource(file) : streamSource(readStream(path, streams));
  switch (await compressionOf(stored)) {
    case 'gzip':
      return streamSource((await import('./unpack/gzip.js')).gunzipped(stored, streams), stored.progress);
    case 'zstd':
      return streamSource((await import('./unpack/zstd.js')).unzstd(stored), stored.progress);
    default:
      return stored;
  }
}

import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { STANDARD_INPUT } from './folders.js';
import type { Input } from './inputs.js';
import { type ByteStream, fileSource, streamSource } from './source.js';
import { readStandardInput } from './standard-input.js';

function readStream(path: string, streams: Readable[]): AsyncIterator<Uint8Array> {
  if (path === STANDARD_INPUT) return readStandardInput(streams);
  const pipe = createReadStream(path);
  streams.push(pipe);
  return pipe[Symbol.asyncIterator]();
}

/** Opens and unpacks an input. The streams that it opens are added to `streams`, for the caller to destroy. */
export async function openSource({ path, file }: Input, streams: Readable[]): Promise<ByteStream> {
  const stored = file ? fileSource(file) : streamSource(readStream(path, streams));
  const start = (await stored.peek(4)).toString('hex');
  // ZSTD begins with a frame or, from pzstd, with one of the frames to skip.
  const packing = start.startsWith('1f8b') ? 'gzip' : /^(28b52ffd|5.2a4d18)/.test(start) && 'zstd';
  return packing ? streamSource((await import('./unpack.js'))[packing](stored, streams), stored.progress) : stored;
}

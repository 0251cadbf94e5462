// `process.stdin` allocates a buffer for every 64 KiB of a pipe, and collecting those takes longer than parsing them.
import { fstatSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import type { Readable } from 'node:stream';

const RING_BYTES = 2 ** 22;
const READ_BYTES = 2 ** 16;

let isOurs = false;

/** Promises that nothing has touched `process.stdin`, which may hold bytes that it has read ahead. */
export function ownStandardInput(): void {
  isOurs = true;
}

/** Reads the pipe into one ring of bytes. Each chunk is lent until the next is asked for. */
async function* readPipe(streams: Readable[]): AsyncGenerator<Uint8Array> {
  const ring = Buffer.allocUnsafeSlow(RING_BYTES);
  let [written, passed] = [0, 0];
  let wake = (): void => {};
  const hasRoom = (): boolean => written - passed + READ_BYTES <= RING_BYTES;
  const onread = {
    buffer: () => ring.subarray(written % RING_BYTES, (written % RING_BYTES) + READ_BYTES),
    callback(length: number): boolean {
      written += length;
      // All that can be read at once makes one chunk.
      if (written - length === passed) setImmediate(() => wake());
      return hasRoom();
    },
  };
  const { Socket } = process.getBuiltinModule('node:net');
  const pipe = new Socket({ fd: 0, readable: true, writable: false, onread } as SocketConstructorOpts);
  streams.push(pipe);
  let isClosed = false;
  pipe.on('error', () => {});
  pipe.on('close', () => {
    isClosed = true;
    wake();
  });
  while (passed < written || !isClosed) {
    if (hasRoom()) pipe.resume();
    if (passed === written) await new Promise<void>((resolve) => (wake = resolve));
    const chunk = ring.subarray(passed % RING_BYTES, (passed % RING_BYTES) + written - passed);
    yield chunk;
    passed += chunk.length;
  }
  if (!pipe.readableEnded) throw pipe.errored ?? new Error('it was closed');
}

/** The stream that it opens is added to `streams`, for the caller to destroy. */
export function readStandardInput(streams: Readable[]): AsyncIterator<Uint8Array> {
  const stats = fstatSync(0);
  if (isOurs && (stats.isFIFO() || stats.isSocket())) return readPipe(streams);
  streams.push(process.stdin);
  return process.stdin[Symbol.asyncIterator]();
}

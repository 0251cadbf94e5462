import { closeSync, openSync, readSync } from 'node:fs';
import { truncated } from './file-error.js';

/** A run of bytes: its place in a file, for any thread to read, or the bytes themselves where they came from a stream. */
export type Extent = { path: string; start: number; length: number } | Uint8Array;

/** Node aborts on a single read of 2 GiB. */
const MAX_READ = 2 ** 30;

export function sliceOf(extent: Extent, start: number, length: number): Extent {
  if (!(start >= 0 && length >= 0 && start + length <= extent.length)) throw truncated('it points past its own end');
  if (extent instanceof Uint8Array) return extent.subarray(start, start + length);
  return { path: extent.path, start: extent.start + start, length };
}

/** The same bytes in a buffer of their own: posting a view to a worker would copy all that lies under it. */
export function standalone(extent: Extent): Extent {
  return extent instanceof Uint8Array ? new Uint8Array(extent) : extent;
}

/** The bytes of an extent. Those of a file are read into `space`, where it is given and large enough. */
export function bytesOf(extent: Extent, space?: Buffer): Buffer {
  const { length } = extent;
  if (extent instanceof Uint8Array) return Buffer.from(extent.buffer, extent.byteOffset, length);
  const bytes = space && space.length >= length ? space.subarray(0, length) : Buffer.allocUnsafeSlow(length);
  const descriptor = openSync(extent.path, 'r');
  try {
    for (let filled = 0; filled < length; ) {
      const count = readSync(descriptor, bytes, filled, Math.min(length - filled, MAX_READ), extent.start + filled);
      if (count === 0) throw truncated('it shrank while it was being read');
      filled += count;
    }
  } finally {
    closeSync(descriptor);
  }
  return bytes;
}

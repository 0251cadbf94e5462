import { bytesOf, type Extent, type StoredFile } from '../extent.js';

/** A read takes more than was asked for, to hold the next page's header, and more again while reads follow on. */
const MIN_AHEAD_BYTES = 2 ** 14;
const MAX_AHEAD_BYTES = 2 ** 19;
const MAX_LENT_BYTES = 2 ** 22;

/** A thread reads through one buffer, since fresh memory is slow to touch. */
let space: Buffer | undefined;
let last: { file: StoredFile; start: number; bytes: Buffer; ahead: number } | undefined;

/** The bytes of an extent, until the next call. */
export function lendBytes(extent: Extent): Uint8Array {
  if (extent instanceof Uint8Array) return extent;
  const { file, start, length } = extent;
  if (length > MAX_LENT_BYTES) return bytesOf(extent);
  let read = last?.file === file && start >= last.start && start <= last.start + last.bytes.length ? last : undefined;
  if (!read || start + length > read.start + read.bytes.length) {
    const ahead = read ? Math.min(2 * read.ahead, MAX_AHEAD_BYTES) : MIN_AHEAD_BYTES;
    space ??= Buffer.allocUnsafeSlow(MAX_LENT_BYTES + MAX_AHEAD_BYTES);
    // A read that fails may have overwritten the last one.
    last = undefined;
    const bytes = bytesOf({ file, start, length: Math.min(length + ahead, file.size - start) }, space);
    read = last = { file, start, bytes, ahead };
  }
  return new Uint8Array(read.bytes.buffer, read.bytes.byteOffset + start - read.start, length);
}

/** Bytes that are posted to a worker without being copied. */
export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(new SharedArrayBuffer(length));
}

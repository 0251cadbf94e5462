import type { TypedArray } from '../columns/types.js';

export function bytesIn({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/**
 * Copies an array's bytes as they are. Where either side is shared between threads, `set` and `copy` move a word or a
 * byte at a time. Filling a buffer with a pattern of its own length is a plain memcpy.
 */
export function copyBytes(source: TypedArray, target: Uint8Array, at: number): void {
  if (source.buffer instanceof ArrayBuffer && target.buffer instanceof ArrayBuffer) target.set(bytesIn(source), at);
  else if (source.length > 0)
    Buffer.from(target.buffer, target.byteOffset + at, source.byteLength).fill(bytesIn(source));
}

import type { TypedArray } from '../arrays.js';

/** Copies the bytes of the source's values, `from` one index `to` another, to an offset in the target. */
type Copier = (from: number, to: number, target: Uint8Array, at: number) => void;

/**
 * For copying an array in many blocks, since reading its `buffer` costs as much as copying a short one.
 * Where either side is shared between threads, `set` moves a word or a byte at a time. Filling a buffer with a pattern
 * of its own length is a plain memcpy.
 */
export function copierOf(source: TypedArray, sharedTarget = false): Copier {
  const { buffer, byteOffset, BYTES_PER_ELEMENT: width } = source;
  const shared = sharedTarget || !(buffer instanceof ArrayBuffer);
  return (from, to, target, at) => {
    const bytes = new Uint8Array(buffer, byteOffset + from * width, (to - from) * width);
    if (!shared) target.set(bytes, at);
    else if (to > from) Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
  };
}

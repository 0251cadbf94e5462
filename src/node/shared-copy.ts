import { setSharedCopy } from '../kernel/copy.js';

/** A shorter copy is done before a Buffer would have been made for it. */
const LEAST_BYTES = 1024;

/** Speeds up this thread's copies to and from shared memory: filling a Buffer with as many bytes is a plain memcpy. */
export function useFastSharedCopy(): void {
  setSharedCopy((bytes, target, at) => {
    if (bytes.length < LEAST_BYTES) target.set(bytes, at);
    else Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
  });
}

import { setSharedCopy } from '../kernel/copy.js';

/** Speeds up this thread's copies to and from shared memory: filling a Buffer with as many bytes is a plain memcpy. */
export function useFastSharedCopy(): void {
  setSharedCopy((bytes, target, at) => {
    if (bytes.length > 0) Buffer.from(target.buffer, target.byteOffset + at, bytes.length).fill(bytes);
  });
}

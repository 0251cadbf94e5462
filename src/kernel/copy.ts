import type { TypedArray } from '../columns/types.js';

/** Copies an array's bytes as they are. `set` is several times slower where either side is shared between threads. */
export function copyBytes(source: TypedArray, target: Uint8Array, at: number): void {
  Buffer.from(source.buffer, source.byteOffset, source.byteLength).copy(target, at);
}

import { kernel, MemoryBlock } from './memory.js';

/** A footer stays in the kernel while its values are measured, one after another. */
let loaded: { bytes: Uint8Array; block: MemoryBlock } | undefined;

/** The bytes of a Thrift value of this type. It is negative if they make no sense, and may reach past their end. */
export function measureValue(bytes: Uint8Array, start: number, type: number): number {
  if (loaded?.bytes !== bytes) {
    const block = MemoryBlock.of(bytes);
    loaded?.block.free();
    loaded = { bytes, block };
  }
  const { at, end } = loaded.block;
  return (kernel.skipValue(at + start, end, type, 0) >>> 0) - at - start;
}

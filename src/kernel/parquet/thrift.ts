import { kernel, MemoryBlock } from './memory.js';

/** A footer stays in the kernel while its values are measured, one after another. It may be part of a whole file, which is not kept. */
let loaded: { bytes: WeakSet<Uint8Array>; block: MemoryBlock } | undefined;

/** The bytes of a Thrift value of this type. It is negative if they make no sense, and may reach past their end. */
export function measureValue(bytes: Uint8Array, start: number, type: number): number {
  if (!loaded?.bytes.has(bytes)) {
    const block = MemoryBlock.of(bytes);
    loaded?.block.free();
    loaded = { bytes: new WeakSet([bytes]), block };
  }
  const { at, end } = loaded.block;
  return (kernel.skipValue(at + start, end, type, 0) >>> 0) - at - start;
}

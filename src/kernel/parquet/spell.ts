import type { Texts } from '../keys/column.js';
import { heap, kernel, MemoryBlock, withBlock, words } from './memory.js';

/** UUIDs of 16 bytes as text, with no string made for each. */
export function spellUuids(uuids: Uint8Array): Texts {
  const count = uuids.length / 16;
  const offsetBytes = 4 * (count + 1);
  return withBlock(MemoryBlock.of(uuids), (from) =>
    withBlock(new MemoryBlock(offsetBytes + 36 * count), ({ at }) => {
      kernel.spellUuids(from.at, count, at + offsetBytes, at);
      const offsets = words.slice(at / 4, at / 4 + count + 1);
      return { bytes: heap.slice(at + offsetBytes, at + offsetBytes + offsets[count]), offsets };
    }),
  );
}

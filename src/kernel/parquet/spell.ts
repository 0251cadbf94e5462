// Ids as text, with no string made for each.
import { bytesIn, type TypedArray } from '../../arrays.js';
import type { Texts } from './cursor.js';
import { Block, heap, kernel, withBlock, words } from './memory.js';

function spelled(
  input: Uint8Array,
  count: number,
  longest: number,
  spell: (from: number, bytes: number, offsets: number) => void,
): Texts {
  const offsetBytes = 4 * (count + 1);
  return withBlock(Block.of(input), (from) =>
    withBlock(new Block(offsetBytes + longest * count), ({ at }) => {
      spell(from.at, at + offsetBytes, at);
      const offsets = words.slice(at / 4, at / 4 + count + 1);
      return { bytes: heap.slice(at + offsetBytes, at + offsetBytes + offsets[count]), offsets };
    }),
  );
}

export function spellIntegers(integers: TypedArray): Texts {
  const { length, BYTES_PER_ELEMENT: size } = integers;
  const isSigned = !integers[Symbol.toStringTag].includes('Uint');
  return spelled(bytesIn(integers), length, 20, (from, bytes, offsets) =>
    kernel.spellIntegers(from, length, size, isSigned, bytes, offsets),
  );
}

export function spellUuids(uuids: Uint8Array): Texts {
  const count = uuids.length / 16;
  return spelled(uuids, count, 36, (from, bytes, offsets) => kernel.spellUuids(from, count, bytes, offsets));
}

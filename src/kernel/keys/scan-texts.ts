// Passes over the bytes of texts that have not been packed.
import type { Numbering } from '../codes.js';
import type { Texts } from './column.js';
import { keyKernel } from './packed.js';

/** See assembly/keys/short-texts.ts. */
const [SHORT_TEXT_BYTES, SHORT_SLOTS, SHORT_SLOT_BYTES] = [15, 2 ** 12 + 32, 32];

/** Numbers texts, if they are few and short. */
export function numberShortTexts({ bytes, offsets }: Texts): Numbering | undefined {
  const length = offsets.length - 1;
  if (offsets[length] - offsets[0] > SHORT_TEXT_BYTES * length) return undefined;
  const [codes, firstRows] = [new Uint32Array(length), new Uint32Array(Math.min(length, SHORT_SLOTS))];
  return keyKernel.use((kernel) => {
    const table = kernel.zeros(SHORT_SLOT_BYTES * SHORT_SLOTS);
    let known = 0;
    const isNumbered = keyKernel.eachWindow(length, ({ wasm, part, from, count }) => {
      const own = bytes.subarray(offsets[from], offsets[from + count]);
      if (own.length > SHORT_TEXT_BYTES * count) return false;
      const [text, starts] = [kernel.write(own), kernel.write(offsets.subarray(from, from + count + 1))];
      const [out, firsts] = [kernel.allocate(4 * count), kernel.allocate(4 * count)];
      const added = wasm.numberShortTexts(text, starts, count, from, table, known, out, firsts);
      if (added < 0) return false;
      known += kernel.read(firsts, firstRows.subarray(known, known + added)).length;
      return kernel.read(out, part(codes));
    });
    return isNumbered ? { codes, firstRows: firstRows.subarray(0, known) } : undefined;
  });
}

/** Of a short run of entries, those that may have another spelling as keys, as far as their ASCII bytes show. */
export function scanTexts(
  { bytes, offsets }: Texts,
  from: number,
  to: number,
): { doubtful: Uint32Array; isAscii: boolean } {
  return keyKernel.use((kernel) => {
    const own = bytes.subarray(offsets[from], offsets[to]);
    const [text, starts] = [kernel.write(own), kernel.write(offsets.subarray(from, to + 1))];
    const out = kernel.allocate(4 * (to - from));
    const doubtful = kernel.read(out, new Uint32Array(kernel.wasm.findDoubtful(text, starts, to - from, from, out)));
    return { doubtful, isAscii: kernel.wasm.isAscii(text, own.length) === 1 };
  });
}

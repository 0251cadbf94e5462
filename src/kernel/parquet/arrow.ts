// Arrow's bitmaps, offsets, codes and views. `valid` has a word for each row, which is 0 for a null.
import type { TypedArray } from '../../arrays.js';
import { truncated } from '../../errors.js';
import { heap, kernel, MemoryBlock, withBlock, withCopies, words, written } from './memory.js';

/** Each bit, after the first `skipped`, as 0 or 1. */
export function spreadBits(bits: Uint8Array, skipped: number, into: Int32Array): Int32Array {
  return withCopies([bits], (at) => written(into, (to) => kernel.spreadBits(to, at, skipped, into.length)));
}

/** Turns `valid` itself into picks of each row's own value. */
export function picksOfValid(valid: Int32Array): Int32Array {
  return withCopies([valid], (at) => {
    kernel.picksOfValid(at, valid.length);
    valid.set(new Int32Array(heap.buffer, at, valid.length));
    return valid;
  });
}

export function picksOfCodes(
  codes: TypedArray,
  valid: Int32Array | undefined,
  entries: number,
  into: Int32Array,
): Int32Array {
  const isSigned = !codes[Symbol.toStringTag].includes('Uint');
  return withCopies([codes, valid], (at, validAt) =>
    written(into, (to) => {
      if (kernel.picksOfCodes(to, at, validAt, codes.length, codes.BYTES_PER_ELEMENT, isSigned, entries)) return;
      throw truncated('a value is not in its dictionary');
    }),
  );
}

/** Writes stored offsets of `size` bytes as ones that start at 0, and returns the first. */
export function rebase(stored: Uint8Array, size: number, into: Uint32Array): number {
  let first = -1;
  withCopies([stored], (at) =>
    written(into, (to) => {
      first = kernel.rebase(to, at, into.length, size);
    }),
  );
  if (first < 0) throw truncated('the offsets of a column are impossible');
  return first;
}

/** The data buffers that views point into. */
export interface ViewData {
  count: number;
  read(buffer: number, start: number, length: number): Uint8Array;
  /** An array for the bytes of all texts. */
  allocate(length: number): Uint8Array;
}

/** The texts of views end to end, with their offsets in `offsets`. Of a data buffer, only the part in use is read. */
export function joinViews(
  views: Uint8Array,
  valid: Int32Array | undefined,
  data: ViewData,
  offsets: Uint32Array,
): Uint8Array {
  const rows = offsets.length - 1;
  const empty = Uint32Array.from({ length: 2 * data.count }, (_, at) => (at % 2 === 0 ? 2 ** 32 - 1 : 0));
  return withCopies([views, valid, empty], (viewsAt, validAt, spansAt) => {
    const total = kernel.measureViews(spansAt, viewsAt, validAt, rows, data.count);
    if (total < 0) throw truncated('a text is in a buffer that is not there');
    const bytes = data.allocate(total);
    const spans = words.slice(spansAt / 4, spansAt / 4 + empty.length);
    const parts = Array.from({ length: data.count }, (_, at) =>
      data.read(at, spans[2 * at], Math.max(0, spans[2 * at + 1] - spans[2 * at])),
    );
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    return withBlock(new MemoryBlock(length), ({ at: start }) => {
      let at = start;
      for (const [buffer, part] of parts.entries()) {
        heap.set(part, at);
        // The spans are overwritten with the address at which each whole buffer would start. It may wrap below 0.
        words[spansAt / 4 + buffer] = at - spans[2 * buffer];
        at += part.length;
      }
      return written(bytes, (to) =>
        written(offsets, (offsetsAt) => kernel.joinViews(to, offsetsAt, viewsAt, spansAt, rows)),
      );
    });
  });
}

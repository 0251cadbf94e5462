// Arrow's views, which polars writes for text. A view is four words: a length, then the text if it fits twelve bytes,
// or else its first four bytes, its data buffer and its offset there.
import { truncated } from '../../../errors.js';
import type { Texts } from '../../../kernel/parquet/cursor.js';
import type { Buffers } from './buffers.js';

const MAX_INLINE = 12;
const LONG_TEXT = 128;

const viewOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new DataView(buffer, byteOffset, byteLength);

/** The texts end to end. A row whose `valid` is 0 may have any view, and is left empty. */
export function textsOfViews(
  buffers: Buffers,
  views: Int32Array,
  data: number[],
  valid: Int32Array | undefined,
): Texts {
  const count = views.length / 4;
  const offsets = new Uint32Array(count + 1);
  // Only the part of each data buffer that these rows point into is read.
  const starts = new Float64Array(data.length).fill(Infinity);
  const ends = new Float64Array(data.length);
  let total = 0;
  for (let row = 0; row < count; row++) {
    const length = valid && valid[row] === 0 ? 0 : views[4 * row] >>> 0;
    if (length > MAX_INLINE) {
      const buffer = views[4 * row + 2] >>> 0;
      if (buffer >= data.length) throw truncated('a text is in a buffer that is not there');
      starts[buffer] = Math.min(starts[buffer], views[4 * row + 3]);
      ends[buffer] = Math.max(ends[buffer], views[4 * row + 3] + length);
    }
    total += length;
    offsets[row + 1] = total;
  }
  const parts = data.map((buffer, at) => buffers.bytes(buffer, starts[at], Math.max(0, ends[at] - starts[at])));
  buffers.check(total);

  const bytes = new Uint8Array(total + MAX_INLINE);
  const [target, sources] = [viewOf(bytes), parts.map(viewOf)];
  for (let row = 0; row < count; row++) {
    const to = offsets[row];
    const length = offsets[row + 1] - to;
    if (length <= MAX_INLINE) {
      // What is too much is overwritten by the next text.
      for (let word = 0; word < 3; word++) target.setInt32(to + 4 * word, views[4 * row + 1 + word], true);
      continue;
    }
    const buffer = views[4 * row + 2];
    const from = views[4 * row + 3] - starts[buffer];
    if (length >= LONG_TEXT) {
      bytes.set(parts[buffer].subarray(from, from + length), to);
      continue;
    }
    const source = sources[buffer];
    for (let at = 0; at < length - 4; at += 4) target.setInt32(to + at, source.getInt32(from + at, true), true);
    target.setInt32(to + length - 4, source.getInt32(from + length - 4, true), true);
  }
  return { bytes: bytes.subarray(0, total), offsets };
}

// Arrow's offsets and views: see assembly/arrow.
import { truncated } from '../errors.js';
import { SharedKernel } from './kernel.js';
import { arrowWasm } from './wasm/arrow.js';

const arrow = new SharedKernel(arrowWasm);

/** Stored offsets of `size` bytes as ones that start at 0, and the first. */
export function rebase(stored: Uint8Array, size: number): [offsets: Uint32Array, first: number] {
  return arrow.use((kernel) => {
    const [at, count] = [kernel.write(stored), stored.length / size];
    const first = kernel.wasm.rebase(at, at, count, size);
    if (first < 0) throw truncated('the offsets of a column are impossible');
    return [kernel.read(at, new Uint32Array(count)), first];
  });
}

/**
 * The texts of views, end to end. Of each of the data `buffers`, only the span that they use is `read`. `check` throws if
 * so many bytes may not be held.
 */
export function joinViews(
  stored: Uint8Array,
  valid: Uint8Array | undefined,
  buffers: number,
  read: (buffer: number, start: number, length: number) => Uint8Array,
  check: (bytes: number) => void,
) {
  return arrow.use((kernel) => {
    const [views, spans, rows] = [kernel.write(stored), kernel.zeros(8 * buffers), stored.length / 16];
    let held = kernel.wasm.measureViews(spans, views, valid ? kernel.write(valid) : 0, rows, buffers);
    if (held < 0) throw truncated('a text is in a buffer that is not there');
    check(held);
    const [bytes, offsets] = [new Uint8Array(held), new Uint32Array(rows + 1)];
    for (let buffer = 0, word = spans / 4; buffer < buffers; buffer++, word += 2) {
      const [end, length] = kernel.u32.subarray(word);
      held += length;
      check(held);
      // The address at which the whole buffer would start may wrap below 0.
      const origin = length && kernel.write(read(buffer, end - length, length)) + length - end;
      kernel.u32[word] = origin;
    }
    const [bytesAt, offsetsAt] = [kernel.allocate(bytes.length), kernel.allocate(offsets.byteLength)];
    kernel.wasm.joinViews(bytesAt, offsetsAt, views, spans, rows);
    return { bytes: kernel.read(bytesAt, bytes), offsets: kernel.read(offsetsAt, offsets) };
  });
}

import type { FloatArray } from '../../arrays.js';
import { after, FREE, withKernel } from './kernel.js';

const WINDOW_VALUES = 2 ** 16;
/** Each column of a window costs a call, so it is not made shorter than this. It is odd, or columns would share cache sets. */
const LEAST_ROWS = 255;

/** The row-major matrix of columns of one length. It is in single precision if they all are. */
export function interleave(columns: readonly FloatArray[]): FloatArray {
  const Floats = columns.every((column) => column.BYTES_PER_ELEMENT === 4) ? Float32Array : Float64Array;
  const [{ length }] = columns;
  const matrix = new Floats(columns.length * length);
  const step = Math.min(length, Math.max(LEAST_ROWS, (WINDOW_VALUES / columns.length) | 1));
  const bytes = Floats.BYTES_PER_ELEMENT * step * columns.length;
  const out = after(FREE, bytes);
  return withKernel((kernel) => {
    kernel.reach(after(out, bytes));
    const window = new Floats(kernel.u8.buffer, FREE, step * columns.length);
    for (let from = 0; from < length; from += step) {
      const rows = Math.min(step, length - from);
      for (let index = 0; index < columns.length; index++)
        window.set(rows === length ? columns[index] : columns[index].subarray(from, from + rows), index * rows);
      kernel.wasm.interleave(FREE, Floats.BYTES_PER_ELEMENT, columns.length, rows, out);
      kernel.read(out, matrix.subarray(from * columns.length, (from + rows) * columns.length));
    }
    return matrix;
  });
}

// Small passes over whole columns: see assembly/passes. Copying a window in and out costs a tenth of a loop in JavaScript.
import { arrayLike, type FloatArray, isFloatArray, type TypedArray } from '../arrays.js';
import { type Kernel, RESULT, rowsPerWindow, SharedKernel, type Window } from './kernel.js';
import { type PassesKernels, passesWasm } from './wasm/passes.js';

export const passes = new SharedKernel(passesWasm);

export interface Range {
  lowest: number;
  highest: number;
}

const RANGE_KERNELS = { u8: 'byteRange', u32: 'wordRange', f32: 'range32', f64: 'range64' } as const;
/** A window of this size stays in the first-level cache. */
const RANGE_BYTES = 2 ** 14;

const floatType = (values: FloatArray): 'f32' | 'f64' => (values.BYTES_PER_ELEMENT === 4 ? 'f32' : 'f64');

/** NaN at both ends if a value is NaN. Integers are read as unsigned. */
export function findRange(values: FloatArray | Uint8Array | Uint32Array): Range {
  const integerType = values.BYTES_PER_ELEMENT === 1 ? 'u8' : 'u32';
  const type = isFloatArray(values) ? floatType(values) : integerType;
  const range = { lowest: Infinity, highest: -Infinity };
  const extend = ({ kernel, wasm, load, count }: Window<PassesKernels>): void => {
    wasm[RANGE_KERNELS[type]](load(values, type), count, RESULT);
    range.lowest = Math.min(range.lowest, kernel.result(0));
    range.highest = Math.max(range.highest, kernel.result(1));
  };
  passes.eachWindow(values.length, extend, RANGE_BYTES / values.BYTES_PER_ELEMENT);
  return range;
}

/** Like `writeAs('f64')`, but widens f32 with SIMD. Absent values are at the address 0. */
export function writeDoubles(
  kernel: Kernel<Pick<PassesKernels, 'widen'>>,
  values: FloatArray | undefined,
  address?: number,
): number {
  if (!values) return 0;
  const at = address ?? kernel.allocate(8 * values.length);
  if (values.BYTES_PER_ELEMENT === 8) {
    kernel.f64.set(values, at / 8);
  } else {
    // They wait in the area's second half, which the wide ones reach only after those there have been read.
    const narrow = at + 16 * Math.ceil(values.length / 4 + 1);
    kernel.f32.set(values, narrow / 4);
    kernel.wasm.widen(narrow, at, values.length);
  }
  return at;
}

/** 1 for each label of `least` or more, and 1 for each that is neither 0 nor 1. */
export function flagLabels(labels: FloatArray, least: number): { positives: Uint8Array; otherLabels: Uint8Array } {
  const otherLabels = new Uint8Array(labels.length);
  const positives = passes.fill(new Uint8Array(labels.length), ({ kernel, wasm, part, count }, out) => {
    const others = kernel.allocate(count);
    wasm.flagLabels(writeDoubles(kernel, part(labels)), count, least, out, others);
    kernel.read(others, part(otherLabels));
  });
  return { positives, otherLabels };
}

/** Whether a table of this many entries costs little beside a pass over this many rows. */
export function isAffordable(entries: number, rows: number): boolean {
  return entries <= Math.min(8 * rows + 1024, 2 ** 24);
}

export function asWords({ buffer, byteOffset, byteLength }: TypedArray): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

/** Without a copy of the entries. Values move as integer words, so that no BigInt is made. */
function gatherInPlace(entries: TypedArray, indices: Int32Array, width: number, out: TypedArray): void {
  const [from, to] = entries.BYTES_PER_ELEMENT >= 4 ? [asWords(entries), asWords(out)] : [entries, out];
  const stride = width * Math.ceil(entries.BYTES_PER_ELEMENT / 4);
  for (let row = 0, place = 0; row < indices.length; row++) {
    const start = stride * indices[row];
    for (let at = 0; at < stride; at++) to[place++] = start < 0 ? -1 : from[start + at];
  }
}

/**
 * The entries that the indices point to, each of `width` values. The index −1 gives values with all their bits set,
 * which is −1 or NaN. `out` may be the indices themselves.
 */
export function gather<Values extends TypedArray>(
  entries: Values,
  indices: Uint32Array | Int32Array,
  width = 1,
  out = arrayLike(entries, indices.length * width),
): Values {
  // Narrow entries are worth copying even if there are many, since JavaScript waits for each miss of the cache.
  const isLong =
    !isAffordable(entries.length, indices.length) && entries.byteLength > Math.min(256 * indices.length, 2 ** 25);
  if (isLong || width > 1) {
    gatherInPlace(entries, asWords(indices), width, out);
    return out;
  }
  return passes.use((kernel) => {
    const table = kernel.write(entries);
    kernel.u8.fill(255, table - 8, table);
    return passes.fill(out, ({ wasm, load, count }, picked) =>
      wasm.pick(table, entries.length, entries.BYTES_PER_ELEMENT, load(indices), count, picked),
    );
  });
}

/** The row-major matrix with one column after another. */
export function transposed<Cells extends FloatArray | Uint8Array>(matrix: Cells, width: number): Cells {
  const [rows, bytes] = [matrix.length / width, matrix.BYTES_PER_ELEMENT];
  return passes.use((kernel) => {
    const columns = kernel.allocate(matrix.byteLength);
    const transpose = ({ wasm, load, from, count }: Window<PassesKernels>): void =>
      wasm.transpose(load(matrix), bytes, count, width, columns + from * bytes, rows * bytes);
    passes.eachWindow(rows, transpose, rowsPerWindow(width));
    return kernel.read(columns, arrayLike(matrix, matrix.length));
  });
}

/** Each column of a window costs a call, so it is not made shorter than this. It is odd, or columns would share cache sets. */
const LEAST_INTERLEAVED_ROWS = 255;

/** The row-major matrix of columns of one length. It is in single precision if they all are. */
export function interleave(columns: readonly FloatArray[]): FloatArray {
  const Floats = columns.every((column) => column.BYTES_PER_ELEMENT === 4) ? Float32Array : Float64Array;
  const [width, rows, bytes] = [columns.length, columns[0].length, Floats.BYTES_PER_ELEMENT];
  const matrix = new Floats(width * rows);
  const transpose = ({ kernel, wasm, part, count }: Window<PassesKernels>): void => {
    const [stacked, out] = [kernel.allocate(bytes * count * width), kernel.allocate(bytes * count * width)];
    const type = floatType(matrix);
    for (let index = 0; index < width; index++)
      kernel.writeAs(type, part(columns[index]), stacked + bytes * count * index);
    wasm.transpose(stacked, bytes, width, count, out, bytes * width);
    kernel.read(out, part(matrix));
  };
  passes.eachWindow(rows, transpose, Math.max(LEAST_INTERLEAVED_ROWS, rowsPerWindow(width) | 1));
  return matrix;
}

type Words = Uint32Array | Int32Array;

/** Writes each value plus `term`, which may be negative, to `out` from a place on. The −1 of a null stays as it is. */
export function addToAll(values: Words, term: number, out: Words, place = 0): void {
  passes.fill(out.subarray(place, place + values.length), ({ wasm, load, count }, sums) =>
    wasm.addToAll(load(values), count, term, sums),
  );
}

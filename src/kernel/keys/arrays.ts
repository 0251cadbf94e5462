// Passes over codes, integers and offsets: see assembly/keys/arrays.ts. Copying a window in and out costs a tenth of a
// loop in JavaScript.
import { arrayLike, bytesIn, type TypedArray } from '../../arrays.js';
import { copierOf, isShared } from '../copy.js';
import type { TextColumn } from './column.js';
import { after, FREE, type KeyKernel, withKernel } from './kernel.js';

const WINDOW_ROWS = 2 ** 14;
/** Two windows of values up to 8 bytes wide, and then what lasts for a whole call. */
const INPUT = FREE;
const OUTPUT = after(INPUT, 8 * WINDOW_ROWS);
const LASTING = after(OUTPUT, 8 * WINDOW_ROWS);

/** Whether a table of this many entries costs little beside a pass over this many rows. */
export function isAffordable(entries: number, rows: number): boolean {
  return entries <= Math.min(8 * rows + 1024, 2 ** 24);
}

/** Copies each window of values to INPUT as they are, and visits it, until a visit returns false. */
function eachWindow(kernel: KeyKernel, values: TypedArray, visit: (from: number, count: number) => unknown): boolean {
  kernel.reach(LASTING);
  const copy = copierOf(values);
  for (let from = 0; from < values.length; from += WINDOW_ROWS) {
    const count = Math.min(WINDOW_ROWS, values.length - from);
    copy(from, from + count, kernel.u8, INPUT);
    if (visit(from, count) === false) return false;
  }
  return true;
}

/** Copies values from an address to their place in an array. */
export function copyOut({ u8 }: KeyKernel, at: number, count: number, out: TypedArray, place = 0): void {
  const width = out.BYTES_PER_ELEMENT;
  copierOf(u8, isShared(out.buffer))(at, at + count * width, bytesIn(out), place * width);
}

export function wordsOf({ buffer, byteOffset, byteLength }: TypedArray): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

/** For a dictionary that is too long to copy. Wide values move as two words, so that no BigInt is made. */
function pickInPlace(entries: TypedArray, indices: Uint32Array, out: TypedArray): void {
  const stride = entries.BYTES_PER_ELEMENT === 8 ? 2 : 1;
  const [from, to] = stride === 2 ? [wordsOf(entries), wordsOf(out)] : [entries, out];
  for (let row = 0; row < indices.length; row++) {
    const at = stride * indices[row];
    to[stride * row] = from[at];
    if (stride === 2) to[2 * row + 1] = from[at + 1];
  }
}

/** The entries that the indices point to. `out` is of the entries' kind, and may be the indices themselves. */
export function pick<Values extends TypedArray>(
  entries: Values,
  indices: Uint32Array,
  out = arrayLike(entries, indices.length),
): Values {
  // Narrow entries are worth copying even if there are many, since JavaScript waits for each miss of the cache.
  if (!isAffordable(entries.length, indices.length) && entries.byteLength > Math.min(64 * indices.length, 2 ** 25)) {
    pickInPlace(entries, indices, out);
    return out;
  }
  return withKernel((kernel) => {
    kernel.reach(LASTING + entries.byteLength);
    copierOf(entries)(0, entries.length, kernel.u8, LASTING);
    eachWindow(kernel, indices, (from, count) => {
      kernel.wasm.pick(LASTING, entries.BYTES_PER_ELEMENT, INPUT, count, OUTPUT);
      copyOut(kernel, OUTPUT, count, out, from);
    });
    return out;
  });
}

/** Writes each value plus `term`, which may be negative, to `out` from a place on. */
export function addToAll(values: Uint32Array, term: number, out: Uint32Array, place: number): void {
  withKernel((kernel) =>
    eachWindow(kernel, values, (from, count) => {
      kernel.wasm.addToAll(INPUT, count, term);
      copyOut(kernel, INPUT, count, out, place + from);
    }),
  );
}

/** Whether every value is from 0 to 255. */
export function fitBytes(values: Int32Array): boolean {
  return withKernel((kernel) =>
    eachWindow(kernel, values, (_, count) => kernel.wasm.bitsOfAll(INPUT, count) >>> 8 === 0),
  );
}

/** 64-bit integers as 32-bit ones, if they fit. */
export function lowWords(values: BigInt64Array | BigUint64Array): Int32Array | undefined {
  const signed = values[Symbol.toStringTag] === 'BigInt64Array';
  const words = new Int32Array(values.length);
  const fit = withKernel((kernel) =>
    eachWindow(kernel, values, (from, count) => {
      if (!kernel.wasm.lowWords(INPUT, count, signed)) return false;
      return copyOut(kernel, INPUT, count, words, from);
    }),
  );
  return fit ? words : undefined;
}

/** Rows numbered by their values, in order of first appearance. */
export interface Numbering {
  codes: Uint32Array;
  /** The first row with each code. */
  firstRows: number[];
  /** Set where it is known that no key has two codes. */
  isDistinct?: true;
}

/** An offset for the values that index the marks, so that small negative ones such as −1 fit too. */
const BIAS = 128;

/** Numbers integers of up to 32 bits, if they are small enough to index an array. */
export function numberSmall(values: ArrayLike<number> & TypedArray): Numbering | undefined {
  return withKernel((kernel) => {
    const codes = new Uint32Array(values.length);
    const firstRows: number[] = [];
    kernel.reach(LASTING);
    for (let from = 0, span = 0; from < values.length; from += WINDOW_ROWS) {
      const count = Math.min(WINDOW_ROWS, values.length - from);
      kernel.u32.set(values.subarray(from, from + count) as Uint32Array, INPUT / 4);
      kernel.wasm.addToAll(INPUT, count, BIAS);
      const needed = (kernel.wasm.bitsOfAll(INPUT, count) >>> 0) + 1;
      if (!isAffordable(needed, values.length)) return undefined;
      kernel.reach(LASTING + 4 * needed);
      kernel.u8.fill(0, LASTING + 4 * span, LASTING + 4 * needed);
      span = Math.max(span, needed);
      const added = kernel.wasm.renumber(INPUT, count, from, LASTING, firstRows.length, OUTPUT);
      for (let index = 0; index < added; index++) firstRows.push(kernel.u32[OUTPUT / 4 + index]);
      codes.set(kernel.u32.subarray(INPUT / 4, INPUT / 4 + count), from);
    }
    return { codes, firstRows, isDistinct: true };
  });
}

/** What `scanTexts` may find. */
export const TEXT_FLAGS = { empty: 1, spaceAtEdge: 2, notAscii: 4 } as const;

/** The flags of the entries `from` one `to` another, which should take no more than a few megabytes. */
export function scanTexts({ bytes, offsets }: TextColumn, from: number, to: number): number {
  return withKernel((kernel) => {
    const text = after(FREE, 4 * (to - from + 1));
    kernel.reach(after(text, offsets[to] - offsets[from]));
    copierOf(offsets)(from, to + 1, kernel.u8, FREE);
    copierOf(bytes)(offsets[from], offsets[to], kernel.u8, text);
    return kernel.wasm.scanTexts(text, FREE, to - from);
  });
}

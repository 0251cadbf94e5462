// Passes over codes, integers and offsets: see assembly/keys/arrays.ts. Copying a window in and out costs a tenth of a
// loop in JavaScript.

import { arrayLike, bytesIn, isBigIntArray, type TypedArray } from '../../arrays.js';
import { isShared, makeCopier } from '../copy.js';
import { END, OUT, RAW, scans, withRoomIn } from '../sums/windows.js';
import type { Texts } from './column.js';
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
  const copy = makeCopier(values);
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
  makeCopier(u8, isShared(out.buffer))(at, at + count * width, bytesIn(out), place * width);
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
    !isAffordable(entries.length, indices.length) && entries.byteLength > Math.min(64 * indices.length, 2 ** 25);
  if (isLong || width > 1) {
    gatherInPlace(entries, asWords(indices), width, out);
    return out;
  }
  // The scan module does this, so that a bundle which only reads a column needs no kernel of keys.
  const [table, size] = [END + 16, entries.BYTES_PER_ELEMENT];
  return withRoomIn(scans(), 32 + entries.byteLength, ({ wasm, u8 }) => {
    u8.fill(255, table - 8, table);
    makeCopier(entries)(0, entries.length, u8, table);
    const [copyIndices, copyPicked, bytes] = [makeCopier(indices), makeCopier(u8, isShared(out.buffer)), bytesIn(out)];
    for (let from = 0; from < indices.length; from += WINDOW_ROWS) {
      const count = Math.min(WINDOW_ROWS, indices.length - from);
      copyIndices(from, from + count, u8, RAW);
      wasm.pick(table, size, RAW, count, OUT);
      copyPicked(OUT, OUT + count * size, bytes, from * size);
    }
    return out;
  });
}

/** For each value, the first, second or third outcome as it is below, at or above the bound, or 255 for NaN. */
export function compareAll(
  values: TypedArray,
  bound: number | bigint,
  [below, at, above]: readonly number[],
): Uint8Array {
  const met = new Uint8Array(values.length);
  const outcomes = 255 | (below << 8) | (at << 16) | (above << 24);
  return withKernel((kernel) => {
    kernel.reach(LASTING);
    for (let from = 0; from < values.length; from += WINDOW_ROWS) {
      const window = values.subarray(from, from + WINDOW_ROWS);
      if (isBigIntArray(window)) {
        kernel.u8.set(bytesIn(window), INPUT);
        kernel.wasm.compareLongs(INPUT, window.length, BigInt(bound), outcomes, OUTPUT);
      } else {
        kernel.f64.set(window, INPUT / 8);
        kernel.wasm.compareDoubles(INPUT, window.length, Number(bound), outcomes, OUTPUT);
      }
      copyOut(kernel, OUTPUT, window.length, met, from);
    }
    return met;
  });
}

/** 1 for each row where both flags are 1. */
export function keepBoth(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = first.slice();
  if (first === second) return both;
  withKernel((kernel) =>
    eachWindow(kernel, second, (from, count) => {
      kernel.u8.set(first.subarray(from, from + count), OUTPUT);
      kernel.wasm.keepBoth(INPUT, count, OUTPUT);
      copyOut(kernel, OUTPUT, count, both, from);
    }),
  );
  return both;
}

/** The rows whose flag is 1 and not 0. */
export function setRows(flags: Uint8Array): Uint32Array {
  const rows = new Uint32Array(flags.length);
  let found = 0;
  withKernel((kernel) =>
    eachWindow(kernel, flags, (from, count) => {
      const added = kernel.wasm.setRows(INPUT, count, from, OUTPUT);
      copyOut(kernel, OUTPUT, added, rows, found);
      found += added;
    }),
  );
  return rows.subarray(0, found);
}

/** Writes each value plus `term`, which may be negative, to `out` from a place on. */
export function addToAll(
  values: Uint32Array | Int32Array,
  term: number,
  out: Uint32Array | Int32Array,
  place: number,
): void {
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
    return { codes, firstRows };
  });
}

/**
 * Of the entries `from` one `to` another, those that may have another spelling as keys, as far as their ASCII bytes
 * show. They should take no more than a few megabytes.
 */
export function scanTexts(
  { bytes, offsets }: Texts,
  from: number,
  to: number,
): { doubtful: Uint32Array; isAscii: boolean } {
  return withKernel((kernel) => {
    const [count, size] = [to - from, offsets[to] - offsets[from]];
    const found = after(FREE, 4 * (count + 1));
    const text = after(found, 4 * count);
    kernel.reach(after(text, size));
    makeCopier(offsets)(from, to + 1, kernel.u8, FREE);
    makeCopier(bytes)(offsets[from], offsets[to], kernel.u8, text);
    const doubts = kernel.wasm.findDoubtful(text, FREE, count, from, found);
    return {
      doubtful: kernel.u32.slice(found / 4, found / 4 + doubts),
      isAscii: kernel.wasm.isAscii(text, size) !== 0,
    };
  });
}

/** See assembly/keys/short-texts.ts. */
const [SHORT_TEXT_BYTES, SHORT_TABLE_BYTES] = [15, 32 * (2 ** 12 + 32)];

/** Numbers the rows of text without codes, if they are a few short texts. */
export function numberShortTexts({ bytes, offsets }: Texts): Numbering | undefined {
  const length = offsets.length - 1;
  if (offsets[length] - offsets[0] > SHORT_TEXT_BYTES * length) return undefined;
  return withKernel((kernel) => {
    const [firsts, text] = [OUTPUT + 4 * WINDOW_ROWS, after(LASTING, SHORT_TABLE_BYTES)];
    kernel.reach(after(text, SHORT_TEXT_BYTES * WINDOW_ROWS));
    const { wasm, u8, u32 } = kernel;
    u8.fill(0, LASTING, text);
    const codes = new Uint32Array(length);
    const firstRows: number[] = [];
    for (let from = 0; from < length; from += WINDOW_ROWS) {
      const count = Math.min(WINDOW_ROWS, length - from);
      if (offsets[from + count] - offsets[from] > SHORT_TEXT_BYTES * count) return undefined;
      makeCopier(offsets)(from, from + count + 1, u8, INPUT);
      makeCopier(bytes)(offsets[from], offsets[from + count], u8, text);
      const added = wasm.numberShortTexts(text, INPUT, count, from, LASTING, firstRows.length, OUTPUT, firsts);
      if (added < 0) return undefined;
      for (let index = 0; index < added; index++) firstRows.push(u32[firsts / 4 + index]);
      copyOut(kernel, OUTPUT, count, codes, from);
    }
    return { codes, firstRows };
  });
}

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

/** Copies each window of values to INPUT, as they are or as another type, and visits it until a visit returns false. */
function eachWindow(
  values: TypedArray,
  visit: (kernel: KeyKernel, count: number, from: number) => unknown,
  type?: 'u32' | 'f64',
): boolean {
  return withKernel((kernel) => {
    kernel.reach(LASTING);
    for (let from = 0; from < values.length; from += WINDOW_ROWS) {
      const window = values.subarray(from, from + WINDOW_ROWS);
      if (type) kernel[type].set(window as Float64Array, INPUT / kernel[type].BYTES_PER_ELEMENT);
      else kernel.write(window, INPUT);
      if (visit(kernel, window.length, from) === false) return false;
    }
    return true;
  });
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
  const isLong = isBigIntArray(values);
  const compare = (kernel: KeyKernel, count: number, from: number): void => {
    if (isLong) kernel.wasm.compareLongs(INPUT, count, BigInt(bound), outcomes, OUTPUT);
    else kernel.wasm.compareDoubles(INPUT, count, Number(bound), outcomes, OUTPUT);
    kernel.read(OUTPUT, met.subarray(from, from + count));
  };
  eachWindow(values, compare, isLong ? undefined : 'f64');
  return met;
}

/** 1 for each row where both flags are 1. */
export function keepBoth(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = first.slice();
  if (first === second) return both;
  eachWindow(second, (kernel, count, from) => {
    const window = both.subarray(from, from + count);
    kernel.wasm.keepBoth(INPUT, count, kernel.write(window, OUTPUT));
    kernel.read(OUTPUT, window);
  });
  return both;
}

/** The rows whose flag is 1 and not 0. */
export function setRows(flags: Uint8Array): Uint32Array {
  const rows = new Uint32Array(flags.length);
  let found = 0;
  eachWindow(flags, (kernel, count, from) => {
    const added = kernel.wasm.setRows(INPUT, count, from, OUTPUT);
    kernel.read(OUTPUT, rows.subarray(found, found + added));
    found += added;
  });
  return rows.subarray(0, found);
}

/** Writes each value plus `term`, which may be negative, to `out` from a place on. */
export function addToAll(
  values: Uint32Array | Int32Array,
  term: number,
  out: Uint32Array | Int32Array,
  place: number,
): void {
  eachWindow(values, (kernel, count, from) => {
    kernel.wasm.addToAll(INPUT, count, term);
    kernel.read(INPUT, out.subarray(place + from, place + from + count));
  });
}

/** Integers in an array of 8 or 32 bits, if they fit one. Other arrays stay as they are. */
export function narrowest(values: TypedArray): TypedArray {
  const words = isBigIntArray(values) ? lowWords(values) : values;
  if (words?.[Symbol.toStringTag] !== 'Int32Array') return values;
  const areBytes = eachWindow(words, ({ wasm }, count) => wasm.bitsOfAll(INPUT, count) >>> 8 === 0);
  return areBytes ? new Uint8Array(words as Int32Array) : words;
}

/** 64-bit integers as 32-bit ones, if they fit. */
export function lowWords(values: BigInt64Array | BigUint64Array): Int32Array | undefined {
  const isSigned = values[Symbol.toStringTag] === 'BigInt64Array';
  const words = new Int32Array(values.length);
  const narrow = (kernel: KeyKernel, count: number, from: number): unknown =>
    Boolean(kernel.wasm.lowWords(INPUT, count, isSigned)) && kernel.read(INPUT, words.subarray(from, from + count));
  return eachWindow(values, narrow) ? words : undefined;
}

/** Rows numbered by their values, in order of first appearance. */
export interface Numbering {
  codes: Uint32Array;
  /** The first row with each code. */
  firstRows: Uint32Array;
}

/** An offset for the values that index the marks, so that small negative ones such as −1 fit too. */
const BIAS = 128;

/** Numbers integers of up to 32 bits, if they are small enough to index an array of marks. */
export function numberSmall(values: TypedArray): Numbering | undefined {
  const [codes, firstRows] = [new Uint32Array(values.length), new Uint32Array(values.length)];
  let [marks, known] = [0, 0];
  const renumber = (kernel: KeyKernel, count: number, from: number): boolean => {
    kernel.wasm.addToAll(INPUT, count, BIAS);
    const needed = (kernel.wasm.bitsOfAll(INPUT, count) >>> 0) + 1;
    if (!isAffordable(needed, values.length)) return false;
    kernel.reach(LASTING + 4 * needed);
    kernel.u8.fill(0, LASTING + 4 * marks, LASTING + 4 * needed);
    marks = Math.max(marks, needed);
    const added = kernel.wasm.renumber(INPUT, count, from, LASTING, known, OUTPUT);
    kernel.read(INPUT, codes.subarray(from, from + count));
    known += kernel.read(OUTPUT, firstRows.subarray(known, known + added)).length;
    return true;
  };
  return eachWindow(values, renumber, 'u32') ? { codes, firstRows: firstRows.subarray(0, known) } : undefined;
}

/** See assembly/keys/short-texts.ts. */
const [SHORT_TEXT_BYTES, SHORT_SLOTS, SHORT_SLOT_BYTES] = [15, 2 ** 12 + 32, 32];

/** Numbers texts, if they are few and short. */
export function numberShortTexts({ bytes, offsets }: Texts): Numbering | undefined {
  const length = offsets.length - 1;
  if (offsets[length] - offsets[0] > SHORT_TEXT_BYTES * length) return undefined;
  const [codes, firstRows] = [new Uint32Array(length), new Uint32Array(Math.min(length, SHORT_SLOTS))];
  const [firsts, text] = [OUTPUT + 4 * WINDOW_ROWS, after(LASTING, SHORT_SLOT_BYTES * SHORT_SLOTS)];
  let known = 0;
  const isNumbered = eachWindow(offsets.subarray(0, length), (kernel, count, from) => {
    const own = bytes.subarray(offsets[from], offsets[from + count]);
    if (own.length > SHORT_TEXT_BYTES * count) return false;
    kernel.reach(after(text, own.length));
    if (from === 0) kernel.u8.fill(0, LASTING, text);
    kernel.u32[INPUT / 4 + count] = offsets[from + count];
    const added = kernel.wasm.numberShortTexts(
      kernel.write(own, text),
      INPUT,
      count,
      from,
      LASTING,
      known,
      OUTPUT,
      firsts,
    );
    if (added < 0) return false;
    known += kernel.read(firsts, firstRows.subarray(known, known + added)).length;
    return kernel.read(OUTPUT, codes.subarray(from, from + count));
  });
  return isNumbered ? { codes, firstRows: firstRows.subarray(0, known) } : undefined;
}

/** Of a short run of entries, those that may have another spelling as keys, as far as their ASCII bytes show. */
export function scanTexts(
  { bytes, offsets }: Texts,
  from: number,
  to: number,
): { doubtful: Uint32Array; isAscii: boolean } {
  return withKernel((kernel) => {
    const [starts, own] = [offsets.subarray(from, to + 1), bytes.subarray(offsets[from], offsets[to])];
    const [first, found, text] = [starts.byteLength, starts.byteLength, own.length].map(kernel.allocator());
    const doubts = kernel.wasm.findDoubtful(
      kernel.write(own, text),
      kernel.write(starts, first),
      to - from,
      from,
      found,
    );
    return {
      doubtful: kernel.read(found, new Uint32Array(doubts)),
      isAscii: kernel.wasm.isAscii(text, own.length) !== 0,
    };
  });
}

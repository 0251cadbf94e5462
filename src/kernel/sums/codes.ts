// Passes in which each row's code, such as its slice, says where it goes. See assembly/sums/codes.ts.
import { arrayLike, bytesIn, type TypedArray } from '../../arrays.js';
import { makeCopier } from '../copy.js';
import { scratchWords } from '../scratch.js';
import { END, RAW, SPARE, WINDOW_CAPACITY, WINDOW_ROWS, windows, withRoom } from './windows.js';

const STEP_ROWS = 4 * WINDOW_ROWS;

/** Copies each window of a column to an address, and visits it. */
function eachWindow(column: TypedArray, address: number, visit: (from: number, count: number) => void): void {
  const copy = makeCopier(column);
  for (let from = 0; from < column.length; from += STEP_ROWS) {
    const to = Math.min(column.length, from + STEP_ROWS);
    copy(from, to, windows().u8, address);
    visit(from, to - from);
  }
}

function wordsAt(address: number, count: number): Uint32Array {
  return new Uint32Array(windows().u8.buffer, address, count);
}

/** The number of rows with each code. Every code is below `limit`. */
export function countCodes(codes: Uint32Array, limit: number): Uint32Array {
  return withRoom(4 * limit, ({ wasm }) => {
    wordsAt(END, limit).fill(0);
    eachWindow(codes, RAW, (_, count) => wasm.countCodes(RAW, count, END));
    return wordsAt(END, limit).slice();
  });
}

/**
 * Copies of the columns with their rows in the order of their codes. `firsts` is the place of each code's first row.
 * A column may have several values in a row.
 */
export function orderByCode(
  codes: Uint32Array,
  firsts: Uint32Array,
  columns: readonly TypedArray[],
  shared: boolean,
): TypedArray[] {
  const aligned = (bytes: number): number => Math.ceil(bytes / 16) * 16;
  const outs = [END + aligned(firsts.byteLength)];
  for (const { byteLength } of columns) outs.push(outs[outs.length - 1] + aligned(byteLength));
  const rows = codes.length;
  const widest = Math.max(...columns.map(({ length }) => length / rows));
  const step = Math.max(1, Math.min(STEP_ROWS, Math.floor(WINDOW_CAPACITY / widest)));
  return withRoom(outs[columns.length] - END, ({ wasm, u8 }) => {
    wordsAt(END, firsts.length).set(firsts);
    const [copyCodes, ...copiers] = [codes, ...columns].map((column) => makeCopier(column));
    for (let from = 0; from < rows; from += step) {
      const to = Math.min(rows, from + step);
      copyCodes(from, to, u8, RAW);
      wasm.placeCodes(RAW, to - from, END);
      for (const [index, { length, byteLength }] of columns.entries()) {
        copiers[index]((from * length) / rows, (to * length) / rows, u8, SPARE);
        wasm.put(SPARE, byteLength / rows, RAW, to - from, outs[index]);
      }
    }
    return columns.map((column, index) => {
      const ordered = arrayLike(column, column.length, shared);
      makeCopier(u8, shared)(outs[index], outs[index] + column.byteLength, bytesIn(ordered), 0);
      return ordered;
    });
  });
}

/**
 * Each row's entry in a table, and the rows that have none: theirs is 0, or their code is negative or past its end.
 * The codes may be any integers of up to 32 bits.
 */
export function translateCodes(codes: Uint32Array, table: Uint32Array): { entries: Uint32Array; missed: Uint32Array } {
  const entries = scratchWords(codes.length);
  const missedAt = END + 4 * (table.length + 1);
  return withRoom(missedAt + 4 * codes.length - END, ({ wasm }) => {
    wordsAt(END, table.length + 1)
      .fill(0, table.length)
      .set(table);
    const window = wordsAt(RAW, STEP_ROWS);
    let found = 0;
    for (let from = 0; from < codes.length; from += STEP_ROWS) {
      const count = Math.min(STEP_ROWS, codes.length - from);
      window.set(codes.subarray(from, from + count));
      found += wasm.translateCodes(RAW, count, END, table.length, from, missedAt + 4 * found);
      entries.set(window.subarray(0, count), from);
    }
    return { entries, missed: wordsAt(missedAt, found).slice() };
  });
}

/** Each row's first × width + second, which must fit 32 bits. */
export function combineCodes(first: Uint32Array, second: Uint32Array, width: number): Uint32Array {
  const combined = scratchWords(first.length);
  const copySecond = makeCopier(second);
  eachWindow(first, RAW, (from, count) => {
    copySecond(from, from + count, windows().u8, SPARE);
    windows().wasm.combineCodes(RAW, SPARE, count, width);
    combined.set(wordsAt(RAW, count), from);
  });
  return combined;
}

/** 1 for each entry of a list of offsets that ends where it starts, else 0. */
export function emptyEntries(offsets: Uint32Array): Uint8Array {
  const flags = new Uint8Array(offsets.length - 1);
  const { wasm, u8 } = windows();
  const copy = makeCopier(offsets);
  for (let from = 0; from < flags.length; from += STEP_ROWS) {
    const count = Math.min(STEP_ROWS, flags.length - from);
    copy(from, from + count + 1, u8, RAW);
    wasm.flagEmpty(RAW, count, SPARE);
    flags.set(u8.subarray(SPARE, SPARE + count), from);
  }
  return flags;
}

// From a column in any form to the kernel's records (assembly/keys/records.ts), a window at a time.
import { isBigIntArray, isFloatArray, isTypedArray, type TypedArray } from '../../arrays.js';
import { makeCopier } from '../copy.js';
import { type Column, isCodedColumn, isMissing, isTextColumn, type KeyColumn, type TextColumn } from './column.js';
import { after, type KeyKernel } from './kernel.js';
import { TextBuilder } from './text.js';

const WINDOW_KEYS = 4096;
const WINDOW_BYTES = 2 ** 20;

/** Whole numbers, with NaN for a missing one, or text without codes. The next window may reuse its arrays. */
export type KeyWindow = TypedArray | TextColumn;

let numbers: Float64Array | undefined;
let longs: BigInt64Array | undefined;
let builder: TextBuilder | undefined;

function emptyBuilder(): TextBuilder {
  if (!builder || builder.size > 2 * WINDOW_BYTES) builder = new TextBuilder(WINDOW_KEYS);
  builder.clear();
  return builder;
}

function textWindow(column: TextColumn, from: number, to: number): TextColumn {
  const { bytes, offsets, codes } = column;
  if (codes) {
    const texts = emptyBuilder();
    texts.addRows(column, from, to, WINDOW_BYTES);
    return texts.column();
  }
  let length = to - from;
  while (length > 1 && offsets[from + length] - offsets[from] > WINDOW_BYTES) length >>= 1;
  return { length, bytes, offsets: offsets.subarray(from, from + length + 1) };
}

function asNumbers(values: Column): Float64Array | undefined {
  numbers ??= new Float64Array(WINDOW_KEYS);
  for (let key = 0; key < values.length; key++) {
    const value = values[key];
    if (Number.isSafeInteger(value)) numbers[key] = value as number;
    else if (isMissing(value)) numbers[key] = NaN;
    else return undefined;
  }
  return numbers.subarray(0, values.length);
}

function asLongs(values: Column): BigInt64Array | undefined {
  longs ??= new BigInt64Array(WINDOW_KEYS);
  for (let key = 0; key < values.length; key++) {
    const value = values[key];
    if (typeof value !== 'bigint' || BigInt.asIntN(64, value) !== value) return undefined;
    longs[key] = value;
  }
  return longs.subarray(0, values.length);
}

function valueWindow(values: Column, firstRow: number, name: string): KeyWindow {
  if (isTypedArray(values) && !isFloatArray(values)) return values;
  const integers = asNumbers(values) ?? asLongs(values);
  if (integers) return integers;
  const texts = emptyBuilder();
  for (let key = 0; key < values.length && texts.size < WINDOW_BYTES; key++) {
    texts.addValue(values[key], firstRow + key, name);
  }
  return texts.column();
}

/** At least one key from row `from` on, and none from `end` on. A value that is no key is an error in column `name`. */
export function windowAt(column: KeyColumn, name: string, from: number, end = column.length): KeyWindow {
  const to = Math.min(end, from + WINDOW_KEYS);
  if (isTypedArray(column)) return valueWindow(column.subarray(from, to), from, name);
  if (isTextColumn(column)) return textWindow(column, from, to);
  if (!isCodedColumn(column)) return valueWindow(column.slice(from, to), from, name);
  const values = new Array(to - from);
  for (let row = from; row < to; row++) values[row - from] = column.values[column.codes[row]];
  return valueWindow(values, from, name);
}

/** The most bytes that a window's records can take. */
export function mostBytesOf(window: KeyWindow): number {
  return 9 * window.length + (isTypedArray(window) ? 0 : window.offsets[window.length] - window.offsets[0]);
}

/** Writes a window's records at `out`, and returns their end. It uses the memory after them as well. */
export function pack(kernel: KeyKernel, window: KeyWindow, out: number): number {
  const { length } = window;
  const most = mostBytesOf(window);
  const input = after(out, most);
  kernel.reach(after(input, most + 4));
  const { wasm, u8, u32, f64 } = kernel;
  if (isBigIntArray(window)) {
    makeCopier(window)(0, length, u8, input);
    return wasm.packIntegers(input, length, window[Symbol.toStringTag] === 'BigInt64Array', out) >>> 0;
  }
  if (isTypedArray(window)) {
    f64.set(window, input / 8);
    return wasm.packNumbers(input, length, out) >>> 0;
  }
  const { bytes, offsets } = window;
  const text = input + 4 * (length + 1);
  u32.set(offsets.subarray(0, length + 1), input / 4);
  makeCopier(bytes)(offsets[0], offsets[length], u8, text);
  return wasm.packTexts(text, input, length, out) >>> 0;
}

/** The text of `count` records that lie `gap` bytes apart between two addresses. It uses the memory from `free` on. */
export function spell(
  kernel: KeyKernel,
  [start, end]: readonly [number, number],
  count: number,
  gap: number,
  free: number,
): TextColumn {
  const text = after(free, 4 * (count + 1));
  kernel.reach(after(text, end - start + 11 * count));
  kernel.wasm.spellKeys(start, count, gap, text, free);
  const offsets = kernel.u32.slice(free / 4, free / 4 + count + 1);
  return { length: count, bytes: kernel.u8.slice(text, text + offsets[count]), offsets };
}

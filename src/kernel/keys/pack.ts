// Between keys and the kernel's records (assembly/keys/records.ts), a window at a time.

import type { FloatArray } from '../../arrays.js';
import { isBigIntArray, isFloatArray, isTypedArray, type TypedArray } from '../../arrays.js';
import { gather } from './arrays.js';
import type { Keys, Texts } from './column.js';
import { after, type KeyKernel } from './kernel.js';
import { TextBuilder } from './text.js';

const WINDOW_KEYS = 4096;
const WINDOW_BYTES = 2 ** 20;

/** Some consecutive keys, from `row` on. The next window may reuse their arrays. */
export interface KeyWindow {
  row: number;
  count: number;
  /** Whole numbers, with NaN for a missing one, or text. */
  keys: TypedArray | Texts;
  /** The most that their records can take. */
  mostBytes: number;
}

let builder: TextBuilder | undefined;

function areWhole(values: FloatArray): boolean {
  for (let at = 0; at < values.length; at++)
    if (!Number.isSafeInteger(values[at]) && !Number.isNaN(values[at])) return false;
  return true;
}

/** The keys `from` one row `to` another, or fewer if their text is long. Numbers have no picks. */
function takeKeys({ store, picks }: Keys, from: number, to: number): KeyWindow['keys'] {
  const { values, bytes, offsets } = store;
  if (isTypedArray(values)) {
    const numbers = values.subarray(from, to);
    if (!isFloatArray(numbers) || areWhole(numbers)) return numbers;
  } else if (bytes && offsets && !picks) {
    let count = to - from;
    while (count > 1 && offsets[from + count] - offsets[from] > WINDOW_BYTES) count >>= 1;
    return { bytes, offsets: offsets.subarray(from, from + count + 1) };
  }
  if (!builder || builder.size > 2 * WINDOW_BYTES) builder = new TextBuilder(WINDOW_KEYS);
  builder.clear();
  if (!values) builder.addRows(store as Texts, from, to, picks, WINDOW_BYTES);
  else for (let row = from; row < to && builder.size < WINDOW_BYTES; row++) builder.addKey(values[picks?.[row] ?? row]);
  return builder.texts();
}

export function* keyWindows(given: Keys): Generator<KeyWindow> {
  const { length, store, picks } = given;
  const values = picks && isTypedArray(store.values) && gather(store.values, picks);
  const column = values ? { length, store: { length, values } } : given;
  for (let row = 0, count = 0; row < length; row += count) {
    const keys = takeKeys(column, row, Math.min(length, row + WINDOW_KEYS));
    count = isTypedArray(keys) ? keys.length : keys.offsets.length - 1;
    yield { row, count, keys, mostBytes: 9 * count + (isTypedArray(keys) ? 0 : keys.offsets[count] - keys.offsets[0]) };
  }
}

/** Writes a window's records at `out`, and returns their end. It uses the memory after them as well. */
export function pack(kernel: KeyKernel, { keys, count, mostBytes }: KeyWindow, out: number): number {
  const input = after(out, mostBytes);
  kernel.reach(after(input, mostBytes + 4));
  const { wasm, f64 } = kernel;
  if (isBigIntArray(keys))
    return wasm.packIntegers(kernel.write(keys, input), count, keys[Symbol.toStringTag] === 'BigInt64Array', out) >>> 0;
  if (isTypedArray(keys)) {
    f64.set(keys, input / 8);
    return wasm.packNumbers(input, count, out) >>> 0;
  }
  const { bytes, offsets } = keys;
  const text = kernel.write(bytes.subarray(offsets[0], offsets[count]), input + offsets.byteLength);
  return wasm.packTexts(text, kernel.write(offsets, input), count, out) >>> 0;
}

/** The text of `count` records that lie `gap` bytes apart, from `start` to `end`. It uses the memory from `free` on. */
export function spell(kernel: KeyKernel, start: number, end: number, count: number, gap: number, free: number): Texts {
  const text = after(free, 4 * (count + 1));
  kernel.reach(after(text, end - start + 11 * count));
  kernel.wasm.spellKeys(start, count, gap, text, free);
  const offsets = kernel.u32.slice(free / 4, free / 4 + count + 1);
  return { bytes: kernel.u8.slice(text, text + offsets[count]), offsets };
}

// Between keys and the kernel's records: see assembly/keys/records.ts.
import { type FloatArray, isBigIntArray, isFloatArray, isTypedArray, type TypedArray } from '../../arrays.js';
import { type Kernel, SharedKernel } from '../kernel.js';
import { addToAll, gather } from '../passes.js';
import { type KeysKernels, keysWasm } from '../wasm/keys.js';
import type { Keys, Texts } from './column.js';
import { newTextBytes, TextBuilder } from './text.js';

export type KeyKernel = Kernel<KeysKernels>;

export const keyKernel = new SharedKernel(keysWasm);

/** The kernel's records, one after another. They stay in memory or in a spill file, and are no part of a stored format. */
export interface PackedKeys {
  records: Uint8Array;
  count: number;
}

/** Records in a kernel's memory. */
export interface LoadedKeys {
  start: number;
  end: number;
  count: number;
}

const WINDOW_KEYS = 4096;
const WINDOW_BYTES = 2 ** 20;
/** A number's record has a tag and 8 bytes. A text's has less than that before the text. */
const NUMBER_BYTES = 9;

let builder: TextBuilder | undefined;

function areWhole(values: FloatArray): boolean {
  for (let at = 0; at < values.length; at++)
    if (!Number.isSafeInteger(values[at]) && !Number.isNaN(values[at])) return false;
  return true;
}

/** A window of keys from a row on, as whole numbers with NaN for a missing one, or as text. The next may reuse its arrays. */
function takeKeys({ length, store, picks }: Keys, from: number): TypedArray | Texts {
  const to = Math.min(length, from + WINDOW_KEYS);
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

/** Writes records at the kernel's `free`, moves that past them, and returns their number. */
function pack(kernel: KeyKernel, keys: TypedArray | Texts): number {
  const { wasm, free: out } = kernel;
  const count = isTypedArray(keys) ? keys.length : keys.offsets.length - 1;
  kernel.allocate(NUMBER_BYTES * count);
  if (isBigIntArray(keys)) {
    kernel.free = wasm.packIntegers(kernel.write(keys), count, keys[Symbol.toStringTag] === 'BigInt64Array', out) >>> 0;
  } else if (isTypedArray(keys)) {
    kernel.free = wasm.packNumbers(kernel.writeAs('f64', keys), count, out) >>> 0;
  } else {
    const text = keys.bytes.subarray(keys.offsets[0], keys.offsets[count]);
    kernel.allocate(text.length);
    kernel.free = wasm.packTexts(kernel.write(text), kernel.write(keys.offsets), count, out) >>> 0;
  }
  return count;
}

/** Numbers are packed straight from their array, so any picks are followed first. */
function gatherNumbers(keys: Keys): Keys {
  const { length, store, picks } = keys;
  if (!picks || !isTypedArray(store.values)) return keys;
  return { length, store: { length, values: gather(store.values, picks) } };
}

/** Puts the keys' records in a new area. It stops early once they take `mostBytes`. */
export function loadKeys(kernel: KeyKernel, keys: Keys | PackedKeys, mostBytes = Infinity): LoadedKeys {
  if ('records' in keys) return { start: kernel.write(keys.records), end: kernel.free, count: keys.count };
  const [column, start] = [gatherNumbers(keys), kernel.allocate(0)];
  let count = 0;
  while (count < column.length && kernel.free - start < mostBytes) count += pack(kernel, takeKeys(column, count));
  return { start, end: kernel.free, count };
}

/** Packs the keys a window at a time, and visits each with the row of its first key. */
export function eachPacked(keys: Keys, visit: (kernel: KeyKernel, loaded: LoadedKeys, row: number) => void): void {
  const column = gatherNumbers(keys);
  for (let row = 0; row < column.length; ) {
    keyKernel.use((kernel) => {
      const start = kernel.allocate(0);
      const count = pack(kernel, takeKeys(column, row));
      visit(kernel, { start, end: kernel.free, count }, row);
      row += count;
    });
  }
}

export function packKeys(keys: Keys, mostBytes?: number): PackedKeys {
  return keyKernel.use((kernel) => {
    const { start, end, count } = loadKeys(kernel, keys, mostBytes);
    return { records: kernel.u8.slice(start, end), count };
  });
}

/** The text of records that lie `gap` bytes apart. */
export function spell(kernel: KeyKernel, { start, end, count }: LoadedKeys, gap = 0): Texts {
  // A number has up to 20 characters.
  const [starts, text] = [kernel.allocate(4 * (count + 1)), kernel.allocate(end - start + (20 - NUMBER_BYTES) * count)];
  kernel.wasm.spellKeys(start, count, gap, text, starts);
  const offsets = kernel.u32.slice(starts / 4, starts / 4 + count + 1);
  return { bytes: kernel.u8.slice(text, text + offsets[count]), offsets };
}

export function joinTexts(runs: readonly Texts[]): Texts {
  const texts = runs.map(({ bytes, offsets }) => bytes.subarray(offsets[0], offsets.at(-1)));
  const bytes = newTextBytes(texts.reduce((sum, text) => sum + text.length, 0));
  const offsets = new Uint32Array(runs.reduce((sum, run) => sum + run.offsets.length - 1, 1));
  let entry = 0;
  for (const [index, run] of runs.entries()) {
    bytes.set(texts[index], offsets[entry]);
    addToAll(run.offsets, offsets[entry] - run.offsets[0], offsets, entry);
    entry += run.offsets.length - 1;
  }
  return { bytes, offsets };
}

/** Each row's canonical text as bytes. No string is made for a whole number. */
export function spellKeys(keys: Keys): Texts {
  const runs: Texts[] = [];
  eachPacked(keys, (kernel, loaded) => runs.push(spell(kernel, loaded)));
  return runs.length === 1 ? runs[0] : joinTexts(runs);
}

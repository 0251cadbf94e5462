// What is made of keys without a table.

import { addToAll } from './arrays.js';
import type { Keys, Texts } from './column.js';
import { after, FREE, type KeyKernel, withKernel } from './kernel.js';
import type { KeyWindow } from './pack.js';
import { keyWindows, pack, spell } from './pack.js';
import { newTextBytes } from './text.js';

/** The kernel's records, one after another. They stay in memory or in a spill file, and are no part of a stored format. */
export interface PackedKeys {
  records: Uint8Array;
  count: number;
}

/** Packs each window at FREE, and visits it with the end of its records. */
export function eachPacked(keys: Keys, visit: (kernel: KeyKernel, window: KeyWindow, end: number) => void): void {
  withKernel((kernel) => {
    for (const window of keyWindows(keys)) visit(kernel, window, pack(kernel, window, FREE));
  });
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
  eachPacked(keys, (kernel, { count }, end) => runs.push(spell(kernel, FREE, end, count, 0, after(end, 0))));
  return runs.length === 1 ? runs[0] : joinTexts(runs);
}

/** Puts the keys' records at FREE. It stops early once they take `mostBytes`. */
export function loadKeys(
  kernel: KeyKernel,
  keys: Keys | PackedKeys,
  mostBytes = Infinity,
): { count: number; end: number } {
  if ('records' in keys) {
    const { records, count } = keys;
    kernel.reach(after(FREE, records.length));
    return { count, end: kernel.write(records, FREE) + records.length };
  }
  let [count, end] = [0, FREE];
  for (const window of keyWindows(keys)) {
    end = pack(kernel, window, end);
    count += window.count;
    if (end - FREE >= mostBytes) break;
  }
  return { count, end };
}

export function packKeys(keys: Keys, mostBytes?: number): PackedKeys {
  return withKernel((kernel) => {
    const { count, end } = loadKeys(kernel, keys, mostBytes);
    return { records: kernel.u8.slice(FREE, end), count };
  });
}

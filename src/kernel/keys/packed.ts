// What is made of keys without a table. Packed keys are the kernel's records, one after another. They stay in memory or
// in a spill file, and are no part of a stored format.
import { makeCopier } from '../copy.js';
import { addToAll, copyOut } from './arrays.js';
import type { KeyColumn, TextColumn } from './column.js';
import { after, FREE, type KeyKernel, withKernel } from './kernel.js';
import { pack, spell, windowAt } from './pack.js';
import { newTextBytes } from './text.js';

const ORDINALS_AT_ONCE = 2 ** 14;

export interface PackedKeys {
  records: Uint8Array;
  count: number;
}

/** A column's rows `from` one `to` another, or fewer if they take `mostBytes` before that. */
export interface KeyRange {
  column: KeyColumn;
  name: string;
  from: number;
  to: number;
  mostBytes: number;
}

/** Packs each window at FREE, and visits it with its first row and the end of its records. */
function eachWindow(
  column: KeyColumn,
  name: string,
  visit: (kernel: KeyKernel, row: number, count: number, end: number) => void,
): void {
  withKernel((kernel) => {
    for (let row = 0; row < column.length; ) {
      const window = windowAt(column, name, row);
      visit(kernel, row, window.length, pack(kernel, window, FREE));
      row += window.length;
    }
  });
}

/** Each row's fold: see src/columns/folds.ts. */
export function foldKeys(column: KeyColumn, name: string, folds: number, seed: number): Uint16Array {
  const result = new Uint16Array(column.length);
  eachWindow(column, name, ({ wasm, u8 }, row, count, end) => {
    // There is room for the folds, since the unpacked window lay here and was larger.
    const out = after(end, 0);
    wasm.foldKeys(FREE, count, seed, folds, out);
    result.set(new Uint16Array(u8.buffer, out, count), row);
  });
  return result;
}

/** The folds of the whole numbers from `first` on. */
export function foldOrdinals(first: number, count: number, folds: number, seed: number): Uint16Array {
  return withKernel((kernel) => {
    const result = new Uint16Array(count);
    kernel.reach(FREE + 2 * ORDINALS_AT_ONCE);
    for (let done = 0; done < count; done += ORDINALS_AT_ONCE) {
      const length = Math.min(ORDINALS_AT_ONCE, count - done);
      kernel.wasm.foldOrdinals(first + done, length, seed, folds, FREE);
      copyOut(kernel, FREE, length, result, done);
    }
    return result;
  });
}

/** One column from several that have no codes. */
export function joinTexts(runs: readonly TextColumn[]): TextColumn {
  const texts = runs.map(({ length, bytes, offsets }) => bytes.subarray(offsets[0], offsets[length]));
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const bytes = newTextBytes(texts.reduce((sum, text) => sum + text.length, 0));
  const offsets = new Uint32Array(length + 1);
  let entry = 0;
  for (const [index, run] of runs.entries()) {
    bytes.set(texts[index], offsets[entry]);
    addToAll(run.offsets.subarray(0, run.length + 1), offsets[entry] - run.offsets[0], offsets, entry);
    entry += run.length;
  }
  return { length, bytes, offsets };
}

/** Each row's canonical text as bytes. No string is made for a whole number. */
export function spellKeys(column: KeyColumn, name: string): TextColumn {
  const runs: TextColumn[] = [];
  eachWindow(column, name, (kernel, _, count, end) => runs.push(spell(kernel, [FREE, end], count, 0, after(end, 0))));
  return joinTexts(runs);
}

/** Puts the keys' records at FREE. */
export function loadKeys(kernel: KeyKernel, keys: KeyRange | PackedKeys): { count: number; end: number } {
  if ('records' in keys) {
    const { records, count } = keys;
    kernel.reach(after(FREE, records.length));
    makeCopier(records)(0, records.length, kernel.u8, FREE);
    return { count, end: FREE + records.length };
  }
  const { column, name, from, to, mostBytes } = keys;
  let [row, end] = [from, FREE];
  while (row < to && end - FREE < mostBytes) {
    const window = windowAt(column, name, row, to);
    end = pack(kernel, window, end);
    row += window.length;
  }
  return { count: row - from, end };
}

export function packKeys(keys: KeyRange): PackedKeys {
  return withKernel((kernel) => {
    const { count, end } = loadKeys(kernel, keys);
    return { records: kernel.u8.slice(FREE, end), count };
  });
}

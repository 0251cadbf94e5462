// What is made of keys without a table. Packed keys are the kernel's records, one after another. They stay in memory or
// in a spill file, and are no part of a stored format.
import { copierOf } from '../copy.js';
import type { KeyColumn, TextColumn } from './column.js';
import { after, borrowKernel, FREE, type KeyKernel, releaseKernel } from './kernel.js';
import { pack, spell, windowAt } from './pack.js';
import { TextBuilder } from './text.js';

export const PARTITIONS = 256;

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

/** Keys in the order of their partitions. */
export interface PartitionedKeys extends PackedKeys {
  /** The key that each place holds. */
  order: Uint32Array;
  /** Where each partition starts, and then the end: as places, and as offsets in `records`. */
  starts: Uint32Array;
  offsets: Uint32Array;
}

function withKernel<Result>(use: (kernel: KeyKernel) => Result): Result {
  const kernel = borrowKernel();
  try {
    return use(kernel);
  } finally {
    releaseKernel(kernel);
  }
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
    // The window itself lay here, and was larger.
    const out = after(end, 0);
    wasm.foldKeys(FREE, count, seed, folds, out);
    result.set(new Uint16Array(u8.buffer, out, count), row);
  });
  return result;
}

/** Each row's canonical text as bytes. No string is made for a whole number. */
export function spellKeys(column: KeyColumn, name: string): TextColumn {
  const texts = new TextBuilder(column.length);
  eachWindow(column, name, (kernel, _, count, end) => {
    texts.addColumn(spell(kernel, [FREE, end], count, 0, after(end, 0)));
  });
  return texts.column();
}

/** Puts the keys' records at FREE. */
function load(kernel: KeyKernel, keys: KeyRange | PackedKeys): { count: number; end: number } {
  if ('records' in keys) {
    const { records, count } = keys;
    kernel.reach(after(FREE, records.length));
    copierOf(records)(0, records.length, kernel.u8, FREE);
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
    const { count, end } = load(kernel, keys);
    return { records: kernel.u8.slice(FREE, end), count };
  });
}

/** Sorts keys by a fixed hash, so that a key has the same partition everywhere, or else in the order of other keys. */
export function partitionKeys(
  keys: KeyRange | PackedKeys,
  shared: boolean,
  like?: Pick<PartitionedKeys, 'order' | 'starts'>,
): PartitionedKeys {
  return withKernel((kernel) => {
    const { count, end } = load(kernel, keys);
    const size = end - FREE;
    const addresses = after(end, 0);
    const order = after(addresses, 4 * count);
    const starts = after(order, 4 * count);
    const offsets = after(starts, 4 * (PARTITIONS + 1));
    const out = after(offsets, 4 * (PARTITIONS + 1));
    kernel.reach(after(out, size));
    const { wasm, u8, u32 } = kernel;
    const wordsAt = (at: number, length: number) => u32.slice(at / 4, at / 4 + length);
    wasm.indexKeys(FREE, count, addresses);
    if (like) {
      u32.set(like.order, order / 4);
      u32.set(like.starts, starts / 4);
    } else {
      wasm.orderKeys(addresses, count, out, order, starts);
    }
    wasm.gatherKeys(addresses, order, starts, out, offsets);
    const records = shared ? new Uint8Array(new SharedArrayBuffer(size)) : u8.slice(out, out + size);
    if (shared) copierOf(u8, true)(out, out + size, records, 0);
    return {
      records,
      count,
      order: like?.order ?? wordsAt(order, count),
      starts: like?.starts ?? wordsAt(starts, PARTITIONS + 1),
      offsets: wordsAt(offsets, PARTITIONS + 1),
    };
  });
}

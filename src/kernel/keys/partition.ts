// Sorts keys, and the columns of their rows, into partitions by a fixed hash: see assembly/keys/partition.ts.

import type { TypedArray } from '../../arrays.js';
import { makeCopier } from '../copy.js';
import { copyOut } from './arrays.js';
import type { Keys } from './column.js';
import { after, FREE, type KeyKernel, withKernel } from './kernel.js';
import { loadKeys, type PackedKeys } from './packed.js';

const PARTITIONS = 256;
/** A u32 for each partition, and for each that takes unused entries. */
const TABLE_BYTES = 8 * PARTITIONS;
const WINDOW_ROWS = 2 ** 13;

/** Each row's partition, and the place at which each partition starts, followed by the end. */
export interface RowOrder {
  partitions: Uint16Array;
  starts: Uint32Array;
}

/** Records in the order of their partitions, with the byte at which each partition starts, followed by the end. */
export interface OrderedKeys {
  records: Uint8Array;
  offsets: Uint32Array;
}

export interface Partitioned extends OrderedKeys {
  rows: RowOrder;
  /** As `offsets`, but counted in keys. */
  starts: Uint32Array;
  /** With codes: for each row, in its new order, the place of its key. */
  entries?: Uint32Array;
}

function memoryOf(bytes: number, shared: boolean): ArrayBufferLike {
  return shared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
}

/** Hands out areas of these sizes, one after another from `start` on. */
function areas(kernel: KeyKernel, start: number, ...sizes: number[]): number[] {
  let end = after(start, 0);
  const addresses = sizes.map((size) => {
    const at = end;
    end = after(at, size);
    return at;
  });
  kernel.reach(end);
  return addresses;
}

function startsOf({ wasm, u32 }: KeyKernel, partitions: number, count: number, cursors: number): Uint32Array {
  wasm.countPartitions(partitions, count, cursors);
  return u32.slice(cursors / 4, cursors / 4 + PARTITIONS + 1);
}

/** The records that `gatherKeys` has written. */
function takeKeys(kernel: KeyKernel, ends: number, out: number, shared: boolean): OrderedKeys {
  const offsets = new Uint32Array(PARTITIONS + 1);
  copyOut(kernel, ends, PARTITIONS, offsets, 1);
  const records = new Uint8Array(memoryOf(offsets[PARTITIONS], shared));
  copyOut(kernel, out, records.length, records);
  return { records, offsets };
}

/** The keys are those of rows or, with `codes`, a dictionary's. Of a dictionary, only the keys that rows hold are kept. */
export function partitionKeys(
  keys: Keys | PackedKeys,
  shared: boolean,
  codes?: Uint32Array,
  mostBytes?: number,
): Partitioned {
  return withKernel((kernel) => {
    const { count, end } = loadKeys(kernel, keys, mostBytes);
    const coded = codes?.length ?? 0;
    const sizes = [
      2 * count,
      TABLE_BYTES,
      TABLE_BYTES,
      4 * count,
      end - FREE,
      codes ? 4 * count : 0,
      4 * coded,
      2 * coded,
      4 * coded,
    ];
    const [ofKeys, cursors, ends, sources, out, places, given, ofRows, ordered] = areas(kernel, end, ...sizes);
    const { wasm, u8 } = kernel;
    wasm.partitionKeys(FREE, count, codes !== undefined, ofKeys);
    if (codes) {
      makeCopier(codes)(0, coded, u8, given);
      wasm.partitionRows(given, coded, ofKeys, ofRows);
    }
    const starts = startsOf(kernel, ofKeys, count, cursors);
    wasm.gatherKeys(FREE, count, ofKeys, cursors, sources, codes ? places : 0, out, ends);
    const partitions = new Uint16Array(codes ? coded : count);
    copyOut(kernel, codes ? ofRows : ofKeys, partitions.length, partitions);
    const result = { ...takeKeys(kernel, ends, out, shared), starts };
    if (!codes) return { ...result, rows: { partitions, starts } };

    const rows = { partitions, starts: startsOf(kernel, ofRows, coded, cursors) };
    const entries = new Uint32Array(memoryOf(4 * coded, shared));
    wasm.pick(places, 4, given, coded, given);
    wasm.scatter(given, 4, coded, ofRows, cursors, ordered);
    copyOut(kernel, ordered, coded, entries);
    return { ...result, rows, entries };
  });
}

/** Other keys of the same rows, in the rows' order. */
export function orderKeys(keys: Keys | PackedKeys, { partitions, starts }: RowOrder, shared: boolean): OrderedKeys {
  return withKernel((kernel) => {
    const { count, end } = loadKeys(kernel, keys);
    const sizes = [2 * count, TABLE_BYTES, TABLE_BYTES, 4 * count, end - FREE];
    const [ofRows, cursors, ends, sources, out] = areas(kernel, end, ...sizes);
    kernel.u32.set(starts, cursors / 4);
    makeCopier(partitions)(0, count, kernel.u8, ofRows);
    kernel.wasm.gatherKeys(FREE, count, ofRows, cursors, sources, 0, out, ends);
    return takeKeys(kernel, ends, out, shared);
  });
}

/** Writes a column, from its row `first` on, to `out` in the rows' order. */
export function orderColumn(
  column: TypedArray,
  first: number,
  { partitions, starts }: RowOrder,
  out: TypedArray,
): void {
  withKernel((kernel) => {
    const width = column.BYTES_PER_ELEMENT;
    const sizes = [TABLE_BYTES, 2 * WINDOW_ROWS, width * WINDOW_ROWS, out.byteLength];
    const [cursors, ofRows, values, ordered] = areas(kernel, FREE, ...sizes);
    const [copyPartitions, copyValues] = [makeCopier(partitions), makeCopier(column)];
    kernel.u32.set(starts, cursors / 4);
    for (let from = 0; from < out.length; from += WINDOW_ROWS) {
      const to = Math.min(out.length, from + WINDOW_ROWS);
      copyPartitions(from, to, kernel.u8, ofRows);
      copyValues(first + from, first + to, kernel.u8, values);
      kernel.wasm.scatter(values, width, to - from, ofRows, cursors, ordered);
    }
    copyOut(kernel, ordered, out.length, out);
  });
}

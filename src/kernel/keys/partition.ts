// Sorts keys, and the columns of their rows, into partitions by a fixed hash: see assembly/keys/partition.ts.

import type { TypedArray } from '../../arrays.js';
import type { Keys } from './column.js';
import { FREE, type KeyKernel, withKernel } from './kernel.js';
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

const newBuffer = (bytes: number, shared: boolean) => (shared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes));

/** Sets the cursors to the place at which each partition starts, and returns those. */
function findStarts(kernel: KeyKernel, partitions: number, count: number, cursors: number): Uint32Array {
  kernel.wasm.countPartitions(partitions, count, cursors);
  return kernel.read(cursors, new Uint32Array(PARTITIONS + 1));
}

/** The records at FREE, by their partitions. `free` is where unused memory starts. With `places`, each key's new place is written there. */
function orderRecords(
  kernel: KeyKernel,
  { count, end }: ReturnType<typeof loadKeys>,
  [partitions, cursors, places, free]: number[],
  shared: boolean,
): OrderedKeys {
  const [ends, sources, out] = [TABLE_BYTES, 4 * count, end - FREE].map(kernel.allocator(free));
  kernel.wasm.gatherKeys(FREE, count, partitions, cursors, sources, places, out, ends);
  const offsets = new Uint32Array(PARTITIONS + 1);
  kernel.read(ends, offsets.subarray(1));
  return { records: kernel.read(out, new Uint8Array(newBuffer(offsets[PARTITIONS], shared))), offsets };
}

/**
 * The keys are those of rows or, with `codes`, a dictionary's. Of a dictionary, only the keys that rows hold are kept.
 * Of rows, only the first are taken if they fill `mostBytes`.
 */
export function partitionKeys(
  keys: Keys | PackedKeys,
  shared: boolean,
  codes?: Uint32Array,
  mostBytes?: number,
): Partitioned {
  return withKernel((kernel) => {
    const { wasm } = kernel;
    const loaded = loadKeys(kernel, keys, mostBytes);
    const [{ count }, rows] = [loaded, codes?.length ?? 0];
    const allocate = kernel.allocator(loaded.end);
    const [ofKeys, cursors, given, ofRows, ordered] = [2 * count, TABLE_BYTES, 4 * rows, 2 * rows, 4 * rows].map(
      allocate,
    );
    const places = codes ? allocate(4 * count) : 0;
    wasm.partitionKeys(FREE, count, codes !== undefined, ofKeys);
    if (codes) wasm.partitionRows(kernel.write(codes, given), rows, ofKeys, ofRows);
    const starts = findStarts(kernel, ofKeys, count, cursors);
    const result = { ...orderRecords(kernel, loaded, [ofKeys, cursors, places, allocate(0)], shared), starts };
    if (!codes) return { ...result, rows: { partitions: kernel.read(ofKeys, new Uint16Array(count)), starts } };

    const order = {
      partitions: kernel.read(ofRows, new Uint16Array(rows)),
      starts: findStarts(kernel, ofRows, rows, cursors),
    };
    wasm.pick(places, 4, given, rows, given);
    wasm.scatter(given, 4, rows, ofRows, cursors, ordered);
    return { ...result, rows: order, entries: kernel.read(ordered, new Uint32Array(newBuffer(4 * rows, shared))) };
  });
}

/** Other keys of the same rows, in the rows' order. */
export function orderKeys(keys: Keys | PackedKeys, { partitions, starts }: RowOrder, shared: boolean): OrderedKeys {
  return withKernel((kernel) => {
    const loaded = loadKeys(kernel, keys);
    const [ofRows, cursors, free] = [partitions.byteLength, TABLE_BYTES, 0].map(kernel.allocator(loaded.end));
    return orderRecords(
      kernel,
      loaded,
      [kernel.write(partitions, ofRows), kernel.write(starts, cursors), 0, free],
      shared,
    );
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
    const [cursors, ofRows, values, ordered] = sizes.map(kernel.allocator());
    kernel.write(starts, cursors);
    for (let from = 0; from < out.length; from += WINDOW_ROWS) {
      const to = Math.min(out.length, from + WINDOW_ROWS);
      kernel.write(partitions.subarray(from, to), ofRows);
      kernel.write(column.subarray(first + from, first + to), values);
      kernel.wasm.scatter(values, width, to - from, ofRows, cursors, ordered);
    }
    kernel.read(ordered, out);
  });
}

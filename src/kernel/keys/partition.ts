// Sorts keys into partitions by a fixed hash: see assembly/keys/partition.ts. `orderByCode` then orders their rows.
import { arrayLike } from '../../arrays.js';
import type { Keys } from './column.js';
import { type KeyKernel, keyKernel, type LoadedKeys, loadKeys, type PackedKeys } from './packed.js';

const PARTITIONS = 256;
/** A u32 for each partition, and for each that takes unused entries. */
const TABLE_BYTES = 8 * PARTITIONS;

/** Each row's partition, and the place at which each partition starts, followed by the end. */
export interface RowOrder {
  partitions: Uint32Array;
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

/** The place at which each partition starts, and the address of cursors that are set to those. */
function findStarts(kernel: KeyKernel, partitions: number, count: number): [starts: Uint32Array, cursors: number] {
  const cursors = kernel.allocate(TABLE_BYTES);
  kernel.wasm.countPartitions(partitions, count, cursors);
  return [kernel.read(cursors, new Uint32Array(PARTITIONS + 1)), cursors];
}

/** Takes the addresses of the keys' partitions and of their cursors. With `places`, each key's new place is written there. */
function orderRecords(
  kernel: KeyKernel,
  { start, end, count }: LoadedKeys,
  { partitions, cursors, places = 0 }: { partitions: number; cursors: number; places?: number },
  shared: boolean,
): OrderedKeys {
  const [ends, sources, out] = [TABLE_BYTES, 4 * count, end - start].map((bytes) => kernel.allocate(bytes));
  kernel.wasm.gatherKeys(start, count, partitions, cursors, sources, places, out, ends);
  const offsets = new Uint32Array(PARTITIONS + 1);
  kernel.read(ends, offsets.subarray(1));
  return { records: kernel.read(out, arrayLike(kernel.u8, offsets[PARTITIONS], shared)), offsets };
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
  return keyKernel.use((kernel) => {
    const { wasm } = kernel;
    const loaded = loadKeys(kernel, keys, mostBytes);
    const { start, count } = loaded;
    const partitions = kernel.allocate(4 * count);
    wasm.partitionKeys(start, count, codes !== undefined, partitions);
    if (!codes) {
      const [starts, cursors] = findStarts(kernel, partitions, count);
      const rows = { partitions: kernel.read(partitions, new Uint32Array(count)), starts };
      return { ...orderRecords(kernel, loaded, { partitions, cursors }, shared), starts, rows };
    }

    const { length } = codes;
    const [ofRows, entries, places] = [length, length, count].map((words) => kernel.allocate(4 * words));
    const codesAt = kernel.write(codes);
    wasm.partitionRows(codesAt, length, partitions, ofRows);
    const [starts, cursors] = findStarts(kernel, partitions, count);
    const ordered = orderRecords(kernel, loaded, { partitions, cursors, places }, shared);
    const [rowStarts, rowCursors] = findStarts(kernel, ofRows, length);
    wasm.orderEntries(codesAt, length, places, ofRows, rowCursors, entries);
    const rows = { partitions: kernel.read(ofRows, new Uint32Array(length)), starts: rowStarts };
    return { ...ordered, starts, rows, entries: kernel.read(entries, arrayLike(kernel.u32, length, shared)) };
  });
}

/** Other keys of the same rows, in the rows' order. */
export function orderKeys(keys: Keys | PackedKeys, { partitions, starts }: RowOrder, shared: boolean): OrderedKeys {
  return keyKernel.use((kernel) => {
    const order = { partitions: kernel.write(partitions), cursors: kernel.write(starts) };
    return orderRecords(kernel, loadKeys(kernel, keys), order, shared);
  });
}

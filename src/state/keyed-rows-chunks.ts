// The form in which keyed rows are kept. A chunk's rows are ordered by partition, which a fixed hash of the group gives,
// so a range of partitions holds whole groups and can be read on its own. A chunk is never changed once it is made.
import { isTypedArray, type TypedArray } from '../arrays.js';
import { addToAll, gather } from '../kernel/keys/arrays.js';
import type { PackedKeys } from '../kernel/keys/packed.js';
import type { KeyTable } from '../kernel/keys/table.js';
import type { Spilled } from './state.js';

export interface KeyedRowsSpec {
  kind: 'keyedRows';
  models: number;
  weighted: boolean;
  items: boolean;
  /** Set where each of the tally's rows is a query, and is kept as a row for each of its ids. */
  ofQueries?: true;
  /** 1 without intervals. */
  folds: number;
}

// The places of a chunk's columns. An absent column is 1 for weights, and otherwise 0.
/** Packed keys: one for each row or, with ENTRIES, for each entry. */
export const GROUPS = 0;
/** Packed keys, one for each row. */
export const ITEMS = 1;
/** Each row's index among the GROUPS, where they came as a dictionary. */
export const ENTRIES = 2;
export const GRADES = 3;
export const WEIGHTS = 4;
export const FOLDS = 5;
/** 1 for a row that counts only toward its slices, and not toward slice 0. */
export const APART = 6;
/** A column for each model. After those comes one for each cross: the row's slice in it, or 0 for none. */
export const SCORES = 7;

// A bound is four numbers, which say where a partition starts.
const ROW = 0;
const ENTRY = 1;
const GROUP_BYTE = 2;
const ITEM_BYTE = 3;
const BOUND = 4;

export interface KeyedChunk<Values = TypedArray | Spilled> {
  count: number;
  /** A bound for each partition, and one for the end. The columns begin at the first, which need not be 0. */
  bounds: Uint32Array;
  columns: (Values | undefined)[];
  /** The slice that each value in the crosses' columns stands for, where it is not itself. */
  slices?: Uint32Array;
}

/** A chunk in memory. */
export type LoadedChunk = KeyedChunk<TypedArray>;

/** From the starts of the partitions, each list ending with the total. */
export function boundsOf(
  ...starts: [rows: Starts, entries: Starts, groupBytes: Starts, itemBytes?: Starts]
): Uint32Array {
  const bounds = new Uint32Array(BOUND * starts[ROW].length);
  for (let at = 0; at < bounds.length; at++) bounds[at] = starts[at % BOUND]?.[Math.floor(at / BOUND)] ?? 0;
  return bounds;
}
type Starts = ArrayLike<number>;

export function partitionsIn({ bounds }: KeyedChunk): number {
  return bounds.length / BOUND - 1;
}

const ARRAYS = { Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array };

/** A view of the same kind as `values`, which may be a subclass or come from another realm. */
export function viewLike(values: TypedArray, buffer: ArrayBufferLike, at: number, length: number): TypedArray {
  return new ARRAYS[values[Symbol.toStringTag] as keyof typeof ARRAYS](buffer as ArrayBuffer, at, length);
}

export function newLike(values: TypedArray, length: number, shared = false): TypedArray {
  if (shared) return viewLike(values, new SharedArrayBuffer(length * values.BYTES_PER_ELEMENT), 0, length);
  return new ARRAYS[values[Symbol.toStringTag] as keyof typeof ARRAYS](length);
}

/** The bytes of the columns that are in memory. */
export function chunkBytes({ columns }: KeyedChunk): number {
  let bytes = 0;
  for (const column of columns) if (isTypedArray(column)) bytes += column.byteLength;
  return bytes;
}

export function countRows(chunks: readonly KeyedChunk[]): number {
  return chunks.reduce((rows, { count }) => rows + count, 0);
}

/** The rows of each partition, and about how many bytes they take in memory. All chunks have the same partitions. */
export function measurePartitions(chunks: readonly KeyedChunk[]): { rows: number[]; bytes: number[] } {
  const rows = new Array<number>(chunks.length > 0 ? partitionsIn(chunks[0]) : 0).fill(0);
  const bytes = rows.slice();
  for (const { bounds, columns } of chunks) {
    let width = 0;
    // A spilled column does not say how wide it is.
    for (const column of columns.slice(ENTRIES))
      if (column) width += isTypedArray(column) ? column.BYTES_PER_ELEMENT : 8;
    for (let partition = 0; partition < rows.length; partition++) {
      const at = BOUND * partition;
      const count = bounds[at + BOUND + ROW] - bounds[at + ROW];
      rows[partition] += count;
      bytes[partition] += count * width + bounds[at + BOUND + GROUP_BYTE] - bounds[at + GROUP_BYTE];
      bytes[partition] += bounds[at + BOUND + ITEM_BYTE] - bounds[at + ITEM_BYTE];
    }
  }
  return { rows, bytes };
}

/** Consecutive ranges whose sizes total at most `most`, unless one alone is larger. Empty ones are left out. */
export function cutRanges(sizes: readonly number[], most: number): [from: number, to: number][] {
  const ranges: [number, number][] = [];
  for (let from = 0, to = 0; to < sizes.length; from = to) {
    let total = 0;
    while (to < sizes.length && (total === 0 || total + sizes[to] <= most)) total += sizes[to++];
    if (total > 0) ranges.push([from, to]);
  }
  return ranges;
}

export function rowsIn({ bounds }: KeyedChunk, from: number, to: number): number {
  return bounds[BOUND * to + ROW] - bounds[BOUND * from + ROW];
}

/** The rows of a range of partitions, from the chunks that have any: as views, or read from disk. */
export function cut(chunks: readonly KeyedChunk[], from: number, to: number): LoadedChunk[] {
  const parts: LoadedChunk[] = [];
  for (const chunk of chunks) {
    const count = rowsIn(chunk, from, to);
    if (count === 0) continue;
    const { bounds, slices } = chunk;
    const columns = chunk.columns.map((column, place) => {
      const unit = place === GROUPS ? GROUP_BYTE : place === ITEMS ? ITEM_BYTE : ROW;
      const start = bounds[BOUND * from + unit] - bounds[unit];
      const end = bounds[BOUND * to + unit] - bounds[unit];
      if (!isTypedArray(column)) return column?.read(start, end);
      return end - start === column.length ? column : column.subarray(start, end);
    });
    parts.push({ count, bounds: bounds.slice(BOUND * from, BOUND * (to + 1)), columns, slices });
  }
  return parts;
}

/** The chunk with its slices renumbered. The table of new numbers is kept beside it, or applied now if that is smaller. */
export function withSlices<Given extends KeyedChunk>(
  chunk: Given,
  slices: Uint32Array | undefined,
  spec: KeyedRowsSpec,
): Given {
  const crosses = chunk.columns.slice(SCORES + spec.models);
  if (!slices || slices.length <= chunk.count || !crosses.every(isTypedArray)) return { ...chunk, slices };
  const translated = crosses.map((column) => gather(slices, new Uint32Array(column as Uint32Array)));
  return { ...chunk, columns: [...chunk.columns.slice(0, SCORES + spec.models), ...translated], slices: undefined };
}

/** The chunk with each fold f as fold `order[f]`. */
export function withFolds(chunk: KeyedChunk, order: Uint16Array): KeyedChunk {
  const folds = chunk.columns[FOLDS];
  if (!folds) return chunk;
  const reorder = (values: TypedArray): Uint16Array => (values as Uint16Array).map((fold) => order[fold]);
  const column: TypedArray | Spilled = isTypedArray(folds)
    ? reorder(folds)
    : { length: folds.length, read: (from, to) => reorder(folds.read(from, to)) };
  return { ...chunk, columns: chunk.columns.with(FOLDS, column) };
}

export function countCrosses(parts: readonly KeyedChunk[], spec: KeyedRowsSpec): number {
  return parts.reduce((most, { columns }) => Math.max(most, columns.length - SCORES - spec.models), 0);
}

/** Writes one column of all the parts to `out`, which is at least as wide. Slices are translated, and then need 32 bits. */
export function writeColumn(parts: readonly LoadedChunk[], place: number, spec: KeyedRowsSpec, out: TypedArray): void {
  const values = out as Float64Array;
  let at = 0;
  for (const { count, columns, slices } of parts) {
    const column = columns[place] as Float64Array | undefined;
    if (column) values.set(column, at);
    else values.fill(Number(place === WEIGHTS), at, at + count);
    if (column && slices && place >= SCORES + spec.models) {
      const written = out.subarray(at, at + count) as Uint32Array;
      gather(slices, written, 1, written);
    }
    at += column?.length ?? count;
  }
}

/** One column of all the parts, in the widest of their types, or undefined if none of them has it. */
export function joinColumn(parts: readonly LoadedChunk[], place: number, spec: KeyedRowsSpec): TypedArray | undefined {
  let widest: TypedArray | undefined;
  let length = 0;
  for (const { count, columns, slices } of parts) {
    const column = place >= SCORES + spec.models ? (slices ?? columns[place]) : columns[place];
    if (column && column.BYTES_PER_ELEMENT > (widest?.BYTES_PER_ELEMENT ?? 0)) widest = column;
    length += columns[place]?.length ?? count;
  }
  const joined = widest && newLike(widest, length);
  if (joined) writeColumn(parts, place, spec, joined);
  return joined;
}

/** The code that a table gives each row's group or item. */
export function encodeKeys(
  parts: readonly LoadedChunk[],
  place: typeof GROUPS | typeof ITEMS,
  table: KeyTable,
): Uint32Array {
  const runs = parts.map(({ count, bounds, columns }): PackedKeys => {
    const entries = bounds[bounds.length - BOUND + ENTRY] - bounds[ENTRY];
    return { records: columns[place] as Uint8Array, count: place === GROUPS ? entries : count };
  });
  const ofEntries = table.addPacked(runs);
  if (place === ITEMS || parts.every(({ columns }) => !columns[ENTRIES])) return ofEntries;
  const indices = new Uint32Array(countRows(parts));
  let [at, first] = [0, 0];
  for (const [index, { count, bounds, columns }] of parts.entries()) {
    const entries = columns[ENTRIES] as Uint32Array | undefined;
    if (entries) addToAll(entries, first - bounds[ENTRY], indices, at);
    else addToAll(ordinals(count), first, indices, at);
    at += count;
    first += runs[index].count;
  }
  return gather(ofEntries, indices, 1, indices);
}

let knownOrdinals = new Uint32Array(0);

/** 0, 1, 2 and so on. */
function ordinals(count: number): Uint32Array {
  if (knownOrdinals.length < count) knownOrdinals = new Uint32Array(2 * count).map((_, index) => index);
  return knownOrdinals.subarray(0, count);
}

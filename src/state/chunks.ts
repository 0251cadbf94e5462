// Rows kept in columns, by part. A part is a slice or, where each class is kept apart, slice × classes + class.

import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../arrays.js';
import { makeCopier } from '../kernel/copy.js';
import { gather } from '../kernel/keys/arrays.js';
import { groupByCode } from './sectors.js';
import type { Footprint, Rows, Spill, Spilled } from './state.js';

export type ChunkColumns = Record<string, TypedArray>;

/** Some parts' rows, one part after another. Nothing changes a chunk, so partials may share it. */
export interface Chunk {
  /** A part may come more than once. */
  parts: Uint32Array;
  /** Where the rows of each entry of `parts` start, and at the end their total. */
  starts: Uint32Array;
  columns: Record<string, TypedArray | Spilled>;
}

/** Chunks, with their running footprint. */
export interface Chunks extends Footprint {
  list: Chunk[];
}

/** Below this many rows, a chunk's objects weigh more than its values. */
const SMALL_ROWS = 256;
const CHUNK_BYTES = 600;
/** An entry of `parts` and of `starts`, and two of the index that reads them. */
const ENTRY_BYTES = 16;

export function noChunks(): Chunks {
  return { list: [], movable: 0, fixed: 0, heap: 0 };
}

export function rowsIn({ starts }: Chunk): number {
  return starts[starts.length - 1];
}

export function isInMemory({ columns }: Chunk): boolean {
  return Object.values(columns).every(isTypedArray);
}

/** `sign` is −1 for a chunk that is taken away. */
function count(chunks: Chunks, chunk: Chunk, sign: number): void {
  // Only a spilled chunk's index must stay in memory. Sorting frees the index of any other chunk.
  const index = CHUNK_BYTES + ENTRY_BYTES * chunk.parts.length;
  chunks[isInMemory(chunk) ? 'movable' : 'fixed'] += sign * index;
  for (const column of Object.values(chunk.columns))
    if (isTypedArray(column)) chunks.movable += sign * column.byteLength;
}

export function loadValues(column: TypedArray | Spilled, from: number, to: number): TypedArray {
  return isTypedArray(column) ? column.subarray(from, to) : column.read(from, to);
}

/** Finds the array type that can hold the values of all these columns. */
export function widest(columns: readonly TypedArray[]): TypedArray {
  return columns.reduce((most, column) => (column.BYTES_PER_ELEMENT > most.BYTES_PER_ELEMENT ? column : most));
}

export function concatenated(columns: readonly TypedArray[]): TypedArray {
  if (columns.length === 1) return columns[0];
  const length = columns.reduce((sum, column) => sum + column.length, 0);
  const joined = arrayLike(widest(columns), length) as Float64Array;
  let at = 0;
  for (const column of columns) {
    joined.set(column as Float64Array, at);
    at += column.length;
  }
  return joined;
}

/** Joins chunks that are in memory into one. */
export function joinChunks(chunks: readonly Chunk[]): Chunk {
  const parts: number[] = [];
  const starts = [0];
  for (const chunk of chunks) {
    const first = starts[starts.length - 1];
    for (const [entry, part] of chunk.parts.entries()) {
      if (parts.at(-1) !== part) parts.push(part);
      starts[parts.length] = first + chunk.starts[entry + 1];
    }
  }
  const columnOf = (name: string): TypedArray => concatenated(chunks.map(({ columns }) => columns[name] as TypedArray));
  return {
    parts: Uint32Array.from(parts),
    starts: Uint32Array.from(starts),
    columns: Object.fromEntries(Object.keys(chunks[0].columns).map((name) => [name, columnOf(name)])),
  };
}

/** Small chunks are joined like the digits of a binary counter, so a row is copied only a few times. */
export function appendChunk(chunks: Chunks, chunk: Chunk): void {
  const { list } = chunks;
  let last = chunk;
  while (list.length > 0 && rowsIn(last) < SMALL_ROWS && isInMemory(last)) {
    const before = list[list.length - 1];
    if (rowsIn(before) > rowsIn(last) || !isInMemory(before)) break;
    count(chunks, list.pop() as Chunk, -1);
    last = joinChunks([before, last]);
  }
  list.push(last);
  count(chunks, last, 1);
}

function reorderFolds(chunk: Chunk, order: Uint16Array): Chunk {
  const { folds } = chunk.columns;
  if (!folds) return chunk;
  const read = (from: number, to: number): Uint16Array =>
    (loadValues(folds, from, to) as Uint16Array).map((fold) => order[fold]);
  const { length } = folds;
  return { ...chunk, columns: { ...chunk.columns, folds: isTypedArray(folds) ? read(0, length) : { length, read } } };
}

/** Adds another partial's chunks, whose slice s is `slices[s]` here. No row is touched. */
export function appendChunks(
  into: Chunks,
  from: Chunks,
  slices: Uint32Array,
  classes: number,
  order?: Uint16Array,
): Chunks {
  const translate = (part: number): number => slices[Math.floor(part / classes)] * classes + (part % classes);
  for (const chunk of from.list) {
    const parts =
      classes === 1 && chunk.parts.length > SMALL_ROWS ? gather(slices, chunk.parts) : chunk.parts.map(translate);
    appendChunk(into, { ...(order ? reorderFolds(chunk, order) : chunk), parts });
  }
  return into;
}

export function spillChunk(chunk: Chunk, spill: Spill): Chunk {
  const entries = Object.entries(chunk.columns).map(([name, column]) => [
    name,
    isTypedArray(column) ? spill(column) : column,
  ]);
  return { ...chunk, columns: Object.fromEntries(entries) };
}

export function spillChunks({ list }: Chunks, spill: Spill): Chunks {
  const spilled = noChunks();
  for (const chunk of list) appendChunk(spilled, spillChunk(chunk, spill));
  return spilled;
}

export function chunkOfPart(part: number, rows: number, columns: ChunkColumns): Chunk {
  return { parts: Uint32Array.of(part), starts: Uint32Array.of(0, rows), columns };
}

function copyToShared(column: TypedArray): TypedArray {
  const copy = arrayLike(column, column.length, true);
  makeCopier(column, true)(0, column.length, bytesIn(copy), 0);
  return copy;
}

/** A chunk of all of a batch's rows as slice 0, then one for each cross. Columns that are undefined are left out. */
export function chunksBySlice(
  { count: rows, slicings, sliceCount, apart }: Rows,
  given: Record<string, TypedArray | undefined>,
  borrow: boolean,
  shared = false,
): Chunk[] {
  const names = Object.keys(given).filter((name) => given[name]);
  const columns = names.map((name) => given[name] as TypedArray);
  const named = (arrays: TypedArray[]): ChunkColumns => {
    const all: ChunkColumns = {};
    for (const [at, name] of names.entries()) all[name] = arrays[at];
    return all;
  };
  const ofCross = (slices: Uint32Array): Chunk => {
    const { codes, starts, order } = groupByCode(slices, sliceCount);
    return { parts: codes, starts, columns: named(order(columns, shared)) };
  };
  if (apart) return slicings.map(ofCross);
  // With folds, one worker sorts all the rows, so it too must be able to read them where they are.
  const own = named(
    columns.map((column) => (shared && given.folds ? copyToShared(column) : borrow ? column : column.slice())),
  );
  return [chunkOfPart(0, rows, own), ...slicings.map(ofCross)];
}

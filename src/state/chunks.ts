// How every state that keeps rows holds them: in chunks of named columns, each of which is in memory or on disk.
// A chunk's rows are ordered by part. That is a slice, or slice × classes + class, or a partition of the groups.
import { arrayLike, isTypedArray, type TypedArray } from '../arrays.js';
import { isShared } from '../kernel/copy.js';
import { gather } from '../kernel/passes.js';
import type { Work } from '../work.js';
import { type ArrayRule, checkArray, expectThat, SCORE } from './checks.js';
import { translateSectors } from './sectors.js';
import type { Footprint, Spill, Spilled } from './state.js';

export type ChunkColumn = TypedArray | Spilled;
export type ChunkColumns = Record<string, TypedArray>;

/** Nothing changes a chunk, so partials may share it. */
export interface Chunk<Values extends ChunkColumn = ChunkColumn> {
  /** A part may come more than once. */
  parts: Uint32Array;
  /** The row at which each entry of `parts` starts, and then the end. A chunk that is cut from another keeps its numbers. */
  starts: Uint32Array;
  /** The same for the columns whose rows differ in length, counted in their own values. */
  offsets?: Record<string, Uint32Array>;
  columns: Record<string, Values>;
}

export type LoadedChunk = Chunk<TypedArray>;

/** Chunks, with their running totals. */
export interface Chunks<Kind extends Chunk = Chunk> extends Footprint {
  list: Kind[];
  rows: number;
}

/** Below this many rows, a chunk's objects weigh more than its values. */
const SMALL_ROWS = 256;
const CHUNK_BYTES = 600;
/** An entry of `parts` and of `starts`, and two of the index that reads them. */
const ENTRY_BYTES = 16;

export function noChunks<Kind extends Chunk = Chunk>(): Chunks<Kind> {
  return { list: [], rows: 0, movable: 0, fixed: 0, heap: 0 };
}

export function chunkOfPart(part: number, rows: number, columns: ChunkColumns): LoadedChunk {
  return { parts: new Uint32Array([part]), starts: new Uint32Array([0, rows]), columns };
}

export function rowsIn({ starts }: Pick<Chunk, 'starts'>): number {
  return starts[starts.length - 1] - starts[0];
}

export function isInMemory(chunk: Chunk): chunk is LoadedChunk {
  return Object.values(chunk.columns).every(isTypedArray);
}

export function loadValues(column: ChunkColumn, from: number, to: number): TypedArray {
  return isTypedArray(column) ? column.subarray(from, to) : column.read(from, to);
}

/** Changes each column. Those that are undefined are left out. */
export function mapColumns<From, To>(
  columns: Record<string, From | undefined>,
  change: (column: From, name: string) => To,
): Record<string, To> {
  const changed: Record<string, To> = {};
  for (const name in columns) if (columns[name]) changed[name] = change(columns[name], name);
  return changed;
}

/** Some rows of a chunk that has no `offsets`: views, or what has been read from disk. */
export function loadRows(columns: Chunk['columns'], rows: number, from: number, to: number): ChunkColumns {
  return mapColumns(columns, (column) =>
    loadValues(column, (from * column.length) / rows, (to * column.length) / rows),
  );
}

/** The array whose type can hold the values of all. */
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

/** A chunk's column. In place of one that it lacks, each row has a weight of 1, and otherwise 0. */
export function columnOrDefault(chunk: LoadedChunk, name: string): TypedArray {
  return chunk.columns[name] ?? new Uint8Array(rowsIn(chunk)).fill(Number(name === 'weights'));
}

export function joinChunks(chunks: readonly LoadedChunk[]): LoadedChunk {
  const parts: number[] = [];
  const starts = [0];
  for (const chunk of chunks) {
    const first = starts[starts.length - 1] - chunk.starts[0];
    for (let entry = 0; entry < chunk.parts.length; entry++) {
      if (parts.at(-1) !== chunk.parts[entry]) parts.push(chunk.parts[entry]);
      starts[parts.length] = first + chunk.starts[entry + 1];
    }
  }
  const all: ChunkColumns = Object.assign({}, ...chunks.map(({ columns }) => columns));
  const columns = mapColumns(all, (_, name) => concatenated(chunks.map((chunk) => columnOrDefault(chunk, name))));
  return { parts: new Uint32Array(parts), starts: new Uint32Array(starts), columns };
}

/** `sign` is −1 for a chunk that is taken away. */
function addTotals(chunks: Chunks, chunk: Chunk, sign: number): void {
  chunks.rows += sign * rowsIn(chunk);
  // Only a spilled chunk's index must stay in memory. Sorting frees the index of any other chunk.
  chunks[isInMemory(chunk) ? 'movable' : 'fixed'] += sign * (CHUNK_BYTES + ENTRY_BYTES * chunk.parts.length);
  for (const column of Object.values(chunk.columns))
    if (isTypedArray(column)) chunks.movable += sign * column.byteLength;
}

export function pushChunk<Kind extends Chunk>(chunks: Chunks<Kind>, chunk: Kind): void {
  chunks.list.push(chunk);
  addTotals(chunks, chunk, 1);
}

/** Like `pushChunk`, but small chunks are joined like the digits of a binary counter. So a row is copied only a few times. */
export function appendChunk(chunks: Chunks, chunk: Chunk): void {
  const before = chunks.list.at(-1);
  const areSmall = before && rowsIn(before) <= rowsIn(chunk) && rowsIn(chunk) < SMALL_ROWS;
  if (areSmall && isInMemory(before) && isInMemory(chunk)) {
    addTotals(chunks, chunks.list.pop() as Chunk, -1);
    appendChunk(chunks, joinChunks([before, chunk]));
  } else pushChunk(chunks, chunk);
}

/** Values on disk stay there, and are translated when they are read. */
function recodeColumn(codes: ChunkColumn, table: TypedArray): ChunkColumn {
  if (!isTypedArray(codes))
    return { length: codes.length, read: (from, to) => recodeColumn(codes.read(from, to), table) as TypedArray };
  const words = codes.BYTES_PER_ELEMENT === 4 ? (codes as Uint32Array) : new Uint32Array(codes as Uint16Array);
  return gather(table, words, 1, arrayLike(table, codes.length, isShared(codes.buffer)));
}

/** Replaces each code c by `table[c]`, in the columns that have a table. */
export function recodeChunk<Kind extends Chunk>(
  chunk: Kind,
  findTable: (name: string) => TypedArray | undefined,
): Kind {
  const recode = (column: ChunkColumn, name: string): ChunkColumn => {
    const table = findTable(name);
    return table ? recodeColumn(column, table) : column;
  };
  return { ...chunk, columns: mapColumns(chunk.columns, recode) };
}

/** Adds another partial's chunks of slices. See `StateKind.merge`. */
export function mergeChunks(
  into: Chunks,
  from: Chunks,
  slices: Uint32Array,
  classes: number,
  order?: Uint16Array,
): void {
  const places = translateSectors(slices, classes);
  for (const chunk of from.list) {
    const parts =
      chunk.parts.length > SMALL_ROWS ? gather(places, chunk.parts) : chunk.parts.map((part) => places[part]);
    appendChunk(into, { ...recodeChunk(chunk, (name) => (name === 'folds' ? order : undefined)), parts });
  }
}

export function spillChunk<Kind extends Chunk>(chunk: Kind, spill: Spill): Kind {
  return { ...chunk, columns: mapColumns(chunk.columns, (column) => (isTypedArray(column) ? spill(column) : column)) };
}

/** Spills one chunk at a time, so a failure loses nothing. */
export function* spillChunks(chunks: Chunks, spill: Spill): Work {
  for (const [index, chunk] of chunks.list.entries()) {
    if (!isInMemory(chunk)) continue;
    chunks.list[index] = spillChunk(chunk, spill);
    addTotals(chunks, chunk, -1);
    addTotals(chunks, chunks.list[index], 1);
    yield 0;
  }
}

/** A stored chunk is its parts, their starts, and a column for each rule. A row has `width` scores. */
export function decodeChunk(
  [parts, starts, ...arrays]: TypedArray[],
  partCount: number,
  rules: Record<string, ArrayRule | undefined>,
  width = 1,
): LoadedChunk {
  const what = 'the slices of its rows are';
  expectThat(starts instanceof Uint32Array && starts.length > 1, what);
  expectThat(
    starts.every((start, entry) => (entry === 0 ? start === 0 : start > starts[entry - 1])),
    what,
  );
  const columns = mapColumns(rules, (rule) =>
    checkArray(arrays.shift(), rule, rowsIn({ starts }) * (rule === SCORE ? width : 1)),
  );
  expectThat(arrays.length === 0, 'its rows are');
  return { parts: checkArray(parts, [what, [Uint32Array], 0, partCount - 1], starts.length - 1), starts, columns };
}

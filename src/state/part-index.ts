import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../arrays.js';
import { makeCopier } from '../kernel/copy.js';
import { findRange } from '../kernel/passes.js';
import {
  type Chunk,
  type ChunkColumn,
  type ChunkColumns,
  type LoadedChunk,
  loadRows,
  loadValues,
  mapColumns,
  rowsIn,
  widest,
} from './chunks.js';

/** Where the rows of consecutive parts lie. Plain data. */
export interface PartTable {
  /** A chunk that holds none of these parts may be left out. */
  chunks: (Pick<Chunk, 'columns'> & { rows: number })[];
  firstPart: number;
  /** For each part, and for the end, the number of extents before it. */
  firsts: Uint32Array;
  /** For each extent: the index of its chunk, its first row and its end. */
  extents: Uint32Array;
}

const EXTENT_VALUES = 3;
/** Shorter extents are copied by a loop, since making a view costs as much. */
const SHORT_VALUES = 64;

function countParts(parts: Uint32Array, counts: Uint32Array): void {
  for (let entry = 0; entry < parts.length; entry++) counts[parts[entry]]++;
}

function cumulate(counts: Uint32Array): void {
  for (let part = 1; part < counts.length; part++) counts[part] += counts[part - 1];
}

/** Each part is filled from its end backwards, so `ends` become the parts' starts. */
function placeExtents(chunk: number, { parts, starts }: Chunk, ends: Uint32Array, extents: Uint32Array): void {
  for (let entry = parts.length - 1; entry >= 0; entry--) {
    const at = EXTENT_VALUES * --ends[parts[entry]];
    extents[at] = chunk;
    extents[at + 1] = starts[entry];
    extents[at + 2] = starts[entry + 1];
  }
}

/** A counting sort, in which each part's extents stay in the order of the list. */
function buildTable(chunks: readonly Chunk[]): PartTable {
  const highest = ({ parts }: Chunk): number => (parts.length === 1 ? parts[0] : findRange(parts).highest);
  const partCount = chunks.reduce((count, chunk) => Math.max(count, highest(chunk) + 1), 0);
  const firsts = new Uint32Array(partCount + 1);
  for (const { parts } of chunks) countParts(parts, firsts);
  cumulate(firsts);
  const extents = new Uint32Array(EXTENT_VALUES * firsts[partCount]);
  for (let chunk = chunks.length - 1; chunk >= 0; chunk--) placeExtents(chunk, chunks[chunk], firsts, extents);
  const held = chunks.map((chunk) => ({ columns: chunk.columns, rows: rowsIn(chunk) }));
  return { chunks: held, firstPart: 0, firsts, extents };
}

function copyValues(column: ChunkColumn, from: number, to: number, all: TypedArray, at: number): void {
  if (to - from < SHORT_VALUES && ArrayBuffer.isView(column))
    for (let index = from; index < to; index++) all[at + index - from] = column[index];
  else if (isTypedArray(column) && column.BYTES_PER_ELEMENT === all.BYTES_PER_ELEMENT)
    makeCopier(column)(from, to, bytesIn(all), at * all.BYTES_PER_ELEMENT);
  else all.set(loadValues(column, from, to) as never, at);
}

/** One column of every chunk, with its values in each row and an array whose type can hold them all. */
interface Source {
  byChunk: ChunkColumn[];
  width: number;
  like: TypedArray;
}

/** Finds each part's rows in a list of chunks. */
export class PartIndex {
  readonly #table: PartTable;
  #sources: Record<string, Source> | undefined;

  constructor(source: readonly Chunk[] | PartTable) {
    this.#table = 'firsts' in source ? source : buildTable(source);
  }

  /** No part from this one on has rows. */
  get partCount(): number {
    return this.#table.firstPart + this.#table.firsts.length - 1;
  }

  /** Where a part's first extent is in the table. */
  #start(part: number): number {
    const { firstPart, firsts } = this.#table;
    return EXTENT_VALUES * (firsts[Math.min(part, this.partCount) - firstPart] - firsts[0]);
  }

  /** The table of the parts between `from` and `to`, for another thread. */
  range(from: number, to: number): PartTable {
    const { chunks, firstPart, firsts } = this.#table;
    const extents = this.#table.extents.slice(this.#start(from), this.#start(to));
    const used: PartTable['chunks'] = [];
    for (let at = 0; at < extents.length; at += EXTENT_VALUES) used[extents[at]] = chunks[extents[at]];
    return { chunks: used, firstPart: from, firsts: firsts.slice(from - firstPart, to - firstPart + 1), extents };
  }

  /** Whether the rows have a column. */
  has(name: string): boolean {
    return this.#table.chunks.some(({ columns }) => name in columns);
  }

  countExtents(part: number): number {
    return (this.#start(part + 1) - this.#start(part)) / EXTENT_VALUES;
  }

  countRows(part: number): number {
    const { extents } = this.#table;
    let rows = 0;
    for (let at = this.#start(part), end = this.#start(part + 1); at < end; at += EXTENT_VALUES)
      rows += extents[at + 2] - extents[at + 1];
    return rows;
  }

  /** A part's rows, at most `step` at a time: views, or what has been read from disk. */
  *pieces(part: number, step = Infinity): Generator<ChunkColumns> {
    const { chunks, extents } = this.#table;
    for (let at = this.#start(part); at < this.#start(part + 1); at += EXTENT_VALUES) {
      const { columns, rows } = chunks[extents[at]];
      for (let from = extents[at + 1]; from < extents[at + 2]; from += step)
        yield loadRows(columns, rows, from, Math.min(extents[at + 2], from + step));
    }
  }

  /** A copy of some parts' rows, which must not all be empty. The copy numbers them from 0. */
  gather(parts: readonly number[]): LoadedChunk {
    const starts = new Uint32Array(parts.length + 1);
    for (let entry = 0; entry < parts.length; entry++) starts[entry + 1] = starts[entry] + this.countRows(parts[entry]);
    this.#sources ??= this.#findSources();
    const columns = mapColumns(this.#sources, (source) => this.#gatherColumn(source, parts, starts[parts.length]));
    return { parts: new Uint32Array(parts.length).map((_, entry) => entry), starts, columns };
  }

  #findSources(): Record<string, Source> {
    const { chunks } = this.#table;
    const held = chunks.filter(Boolean);
    return mapColumns(held[0].columns, ({ length }, name) => ({
      byChunk: chunks.map(({ columns }) => columns[name]),
      width: length / held[0].rows,
      like: widest(held.map(({ columns }) => loadValues(columns[name], 0, 0))),
    }));
  }

  #gatherColumn({ byChunk, width, like }: Source, parts: readonly number[], rows: number): TypedArray {
    const { extents } = this.#table;
    const all = arrayLike(like, width * rows);
    let filled = 0;
    for (const part of parts) {
      for (let at = this.#start(part), end = this.#start(part + 1); at < end; at += EXTENT_VALUES) {
        copyValues(byChunk[extents[at]], width * extents[at + 1], width * extents[at + 2], all, filled);
        filled += width * (extents[at + 2] - extents[at + 1]);
      }
    }
    return all;
  }
}

import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../arrays.js';
import { makeCopier } from '../kernel/copy.js';
import { findWordRange } from '../kernel/sums/scan.js';
import { type Chunk, type ChunkColumns, loadValues, rowsIn, widest } from './chunks.js';

/** Consecutive rows of a chunk. */
export interface RowExtent {
  /** Its index in the list. */
  chunk: number;
  from: number;
  to: number;
}

/** Where the rows of consecutive parts lie. Plain data. */
export interface PartTable {
  /** A chunk that holds none of these parts may be left out. */
  chunks: (Pick<Chunk, 'columns'> & { rows: number })[];
  firstPart: number;
  /** For each part, and for the end, the number of extents before it. */
  firsts: Uint32Array;
  /** The three numbers of each extent, from the first part's on. */
  extents: Uint32Array;
}

const EXTENT_VALUES = 3;
/** Shorter extents are copied by a loop, since making a view costs as much. */
const SHORT_VALUES = 64;
/** A new array costs more than gathering a short part, so such parts share slabs of this many values. */
const SLAB_VALUES = 2 ** 14;
const WARMED_EXTENTS = 128;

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
  const highest = ({ parts }: Chunk): number => (parts.length === 1 ? parts[0] : findWordRange(parts).highest);
  const partCount = chunks.reduce((count, chunk) => Math.max(count, highest(chunk) + 1), 0);
  const firsts = new Uint32Array(partCount + 1);
  for (const { parts } of chunks) countParts(parts, firsts);
  cumulate(firsts);
  const extents = new Uint32Array(EXTENT_VALUES * firsts[partCount]);
  for (let chunk = chunks.length - 1; chunk >= 0; chunk--) placeExtents(chunk, chunks[chunk], firsts, extents);
  const held = chunks.map((chunk) => ({ columns: chunk.columns, rows: rowsIn(chunk) }));
  return { chunks: held, firstPart: 0, firsts, extents };
}

function copyLong(column: Chunk['columns'][string], from: number, to: number, all: TypedArray, at: number): void {
  if (isTypedArray(column) && column.BYTES_PER_ELEMENT === all.BYTES_PER_ELEMENT)
    makeCopier(column)(from, to, bytesIn(all), at * all.BYTES_PER_ELEMENT);
  else all.set(loadValues(column, from, to) as never, at);
}

/** One column of every chunk. */
class ColumnGatherer {
  readonly #columns: Chunk['columns'][string][];
  readonly #width: number;
  /** Of the kind that holds the values of every chunk. */
  #slab: TypedArray;
  #used = 0;
  /** Takes what `#warm` has read, so that it is not optimized away. */
  warmed = 0;

  constructor({ chunks }: PartTable, name: string) {
    const held = chunks.filter(Boolean);
    this.#columns = chunks.map(({ columns }) => columns[name]);
    this.#width = held[0].columns[name].length / held[0].rows;
    this.#slab = widest(held.map(({ columns }) => loadValues(columns[name], 0, 0)));
  }

  #allocate(length: number, mayShare: boolean): TypedArray {
    if (!mayShare || 4 * length > SLAB_VALUES) return arrayLike(this.#slab, length);
    if (this.#used + length > this.#slab.length) {
      this.#slab = arrayLike(this.#slab, SLAB_VALUES);
      this.#used = 0;
    }
    this.#used += length;
    return this.#slab.subarray(this.#used - length, this.#used);
  }

  /**
   * Touches each extent first. In so short a loop the cache misses overlap, whereas the copies would wait for each
   * in turn.
   */
  #warm(extents: readonly RowExtent[], first: number): void {
    let sum = 0;
    for (let at = first; at < Math.min(extents.length, first + WARMED_EXTENTS); at++)
      sum += (this.#columns[extents[at].chunk] as Float64Array)[extents[at].from * this.#width];
    this.warmed = sum;
  }

  gather(extents: readonly RowExtent[], rows: number, mayShare: boolean): TypedArray {
    const width = this.#width;
    const all = this.#allocate(width * rows, mayShare) as Float64Array;
    let at = 0;
    for (let next = 0; next < extents.length; next++) {
      if (next % WARMED_EXTENTS === 0) this.#warm(extents, next);
      const extent = extents[next];
      const column = this.#columns[extent.chunk];
      const from = extent.from * width;
      const to = extent.to * width;
      if (to - from >= SHORT_VALUES || !ArrayBuffer.isView(column)) copyLong(column, from, to, all, at);
      else for (let index = from; index < to; index++) all[at + index - from] = column[index] as number;
      at += to - from;
    }
    return all;
  }
}

/** Finds each part's rows in a list of chunks. */
export class PartIndex {
  readonly #table: PartTable;
  #gatherers: [name: string, gatherer: ColumnGatherer][] | undefined;

  constructor(source: readonly Chunk[] | PartTable) {
    this.#table = 'firsts' in source ? source : buildTable(source);
  }

  /** No part from this one on has rows. */
  get partCount(): number {
    return this.#table.firstPart + this.#table.firsts.length - 1;
  }

  /** The number of extents in the table before a part's. */
  #extentsBefore(part: number): number {
    const { firstPart, firsts } = this.#table;
    return firsts[Math.min(part, this.partCount) - firstPart] - firsts[0];
  }

  /** The table of the parts between `from` and `to`, for another thread. */
  range(from: number, to: number): PartTable {
    const { chunks, firstPart, firsts } = this.#table;
    const extents = this.#table.extents.slice(
      EXTENT_VALUES * this.#extentsBefore(from),
      EXTENT_VALUES * this.#extentsBefore(to),
    );
    const used: PartTable['chunks'] = [];
    for (let at = 0; at < extents.length; at += EXTENT_VALUES) used[extents[at]] = chunks[extents[at]];
    return { chunks: used, firstPart: from, firsts: firsts.slice(from - firstPart, to - firstPart + 1), extents };
  }

  /** Whether the rows have a column. */
  has(name: string): boolean {
    return this.#table.chunks.some(({ columns }) => name in columns);
  }

  countRows(part: number): number {
    const { extents } = this.#table;
    let rows = 0;
    const end = EXTENT_VALUES * this.#extentsBefore(part + 1);
    for (let at = EXTENT_VALUES * this.#extentsBefore(part); at < end; at += EXTENT_VALUES)
      rows += extents[at + 2] - extents[at + 1];
    return rows;
  }

  /** Appends a part's extents to `found`. */
  extentsOf(part: number, found: RowExtent[] = []): RowExtent[] {
    const { extents } = this.#table;
    const end = EXTENT_VALUES * this.#extentsBefore(part + 1);
    for (let at = EXTENT_VALUES * this.#extentsBefore(part); at < end; at += EXTENT_VALUES)
      found.push({ chunk: extents[at], from: extents[at + 1], to: extents[at + 2] });
    return found;
  }

  /** An extent's columns: views, or what has been read from disk. */
  read({ chunk, from, to }: RowExtent): ChunkColumns {
    const { columns, rows } = this.#table.chunks[chunk];
    const values: ChunkColumns = {};
    for (const name in columns) {
      const width = columns[name].length / rows;
      values[name] = loadValues(columns[name], from * width, to * width);
    }
    return values;
  }

  /** A copy of the extents' rows. Each column has a buffer of its own, unless it `mayShare` one with other parts. */
  gather(extents: readonly RowExtent[], mayShare = false): ChunkColumns {
    const table = this.#table;
    this.#gatherers ??= Object.keys(table.chunks.filter(Boolean)[0].columns).map((name) => [
      name,
      new ColumnGatherer(table, name),
    ]);
    const rows = countExtents(extents);
    const gathered: ChunkColumns = {};
    for (const [name, gatherer] of this.#gatherers) gathered[name] = gatherer.gather(extents, rows, mayShare);
    return gathered;
  }
}

export function countExtents(extents: readonly RowExtent[]): number {
  return extents.reduce((rows, { from, to }) => rows + to - from, 0);
}

import { arrayLike, bytesIn, isTypedArray, type TypedArray } from '../arrays.js';
import { copierOf } from '../kernel/copy.js';
import { type Chunk, type ChunkColumns, rowsIn, valuesOf, widest } from './chunks.js';

/** Consecutive rows of a chunk. */
export interface Extent {
  /** Its index in the list. */
  chunk: number;
  from: number;
  to: number;
}

/** Shorter extents are copied by a loop, since making a view costs as much. */
const SHORT_ROWS = 24;

/** Finds each part's rows in a list of chunks. */
export class PartIndex {
  readonly chunks: readonly Chunk[];
  /** A part's extents run from its entry to the next one. */
  readonly #firsts: Uint32Array;
  /** For each extent, its chunk and its entry there. */
  readonly #entries: Uint32Array;
  #kinds: [name: string, like: TypedArray, width: number][] | undefined;

  constructor(chunks: readonly Chunk[]) {
    this.chunks = chunks;
    let [partCount, extents] = [0, 0];
    for (const { parts } of chunks) {
      extents += parts.length;
      for (let entry = 0; entry < parts.length; entry++) partCount = Math.max(partCount, parts[entry] + 1);
    }
    // A counting sort, filled from the back, so that each part's extents stay in the order of the list.
    const firsts = new Uint32Array(partCount + 1);
    for (const { parts } of chunks) for (let entry = 0; entry < parts.length; entry++) firsts[parts[entry]]++;
    for (let part = 1; part <= partCount; part++) firsts[part] += firsts[part - 1];
    this.#entries = new Uint32Array(2 * extents);
    for (let chunk = chunks.length - 1; chunk >= 0; chunk--) {
      const { parts } = chunks[chunk];
      for (let entry = parts.length - 1; entry >= 0; entry--) {
        const at = 2 * --firsts[parts[entry]];
        this.#entries[at] = chunk;
        this.#entries[at + 1] = entry;
      }
    }
    this.#firsts = firsts;
  }

  /** No part from this one on has rows. */
  get partCount(): number {
    return this.#firsts.length - 1;
  }

  extentsOf(part: number): Extent[] {
    const extents: Extent[] = [];
    if (part >= this.partCount) return extents;
    for (let at = 2 * this.#firsts[part]; at < 2 * this.#firsts[part + 1]; at += 2) {
      const [chunk, entry] = [this.#entries[at], this.#entries[at + 1]];
      const { starts } = this.chunks[chunk];
      extents.push({ chunk, from: starts[entry], to: starts[entry + 1] });
    }
    return extents;
  }

  /** An extent's columns: views, or what has been read from disk. */
  read({ chunk, from, to }: Extent): ChunkColumns {
    const { columns } = this.chunks[chunk];
    const rows = rowsIn(this.chunks[chunk]);
    const values: ChunkColumns = {};
    for (const name in columns) {
      const width = columns[name].length / rows;
      values[name] = valuesOf(columns[name], from * width, to * width);
    }
    return values;
  }

  /** The extents' rows in new arrays, of the kinds that hold the values of every chunk. */
  gather(extents: readonly Extent[]): ChunkColumns {
    this.#kinds ??= Object.entries(this.chunks[0].columns).map(([name, { length }]) => [
      name,
      widest(this.chunks.map(({ columns }) => valuesOf(columns[name], 0, 0))),
      length / rowsIn(this.chunks[0]),
    ]);
    const gathered: ChunkColumns = {};
    for (const [name, like, width] of this.#kinds) {
      const all = arrayLike(like, width * countExtents(extents)) as Float64Array;
      const bytes = bytesIn(all);
      let at = 0;
      for (const { chunk, from, to } of extents) {
        const column = this.chunks[chunk].columns[name];
        if (to - from < SHORT_ROWS && isTypedArray(column)) {
          for (let index = from * width; index < to * width; index++) all[at++] = column[index] as number;
        } else if (isTypedArray(column) && column.BYTES_PER_ELEMENT === like.BYTES_PER_ELEMENT) {
          copierOf(column)(from * width, to * width, bytes, at * like.BYTES_PER_ELEMENT);
          at += (to - from) * width;
        } else {
          all.set(valuesOf(column, from * width, to * width) as Float64Array, at);
          at += (to - from) * width;
        }
      }
      gathered[name] = all;
    }
    return gathered;
  }
}

export function countExtents(extents: readonly Extent[]): number {
  return extents.reduce((rows, { from, to }) => rows + to - from, 0);
}

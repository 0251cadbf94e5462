// The chunks of a state, and how they are added so that many small batches stay cheap.
import {
  chunkBytes,
  countRows,
  type KeyedChunk,
  type KeyedRowsSpec,
  type LoadedChunk,
  partitionsIn,
} from './keyed-rows-chunks.js';
import { joinLoose, partitionLoose } from './keyed-rows-fill.js';

export interface KeyedRows {
  /** Each has all the partitions. */
  chunks: KeyedChunk[];
  /** Small chunks, which have not been partitioned yet. */
  loose: LoadedChunk[];
  /** The bytes of `chunks`: of their columns that are in memory, and of the rest. */
  movable: number;
  fixed: number;
}

/** Loose chunks are joined past this number of them, and partitioned once they reach these rows or bytes. */
const MOST_LOOSE = 24;
const MOST_LOOSE_ROWS = 2 ** 16;
const MOST_LOOSE_BYTES = 2 ** 22;

export function emptyRows(): KeyedRows {
  return { chunks: [], loose: [], movable: 0, fixed: 0 };
}

export function looseBytes({ loose }: KeyedRows): number {
  return loose.reduce((bytes, chunk) => bytes + chunkBytes(chunk), 0);
}

/** Partitions the loose chunks. */
export function settle(data: KeyedRows, spec: KeyedRowsSpec): void {
  if (data.loose.length === 0) return;
  append(data, partitionLoose(data.loose, spec), spec);
  data.loose = [];
}

export function append(data: KeyedRows, chunk: KeyedChunk, spec: KeyedRowsSpec): void {
  if (partitionsIn(chunk) > 1) {
    data.chunks.push(chunk);
    data.movable += chunkBytes(chunk);
    data.fixed += chunk.bounds.byteLength + (chunk.slices?.byteLength ?? 0);
    return;
  }
  const { loose } = data;
  loose.push(chunk as LoadedChunk);
  if (loose.length > 1 && (countRows(loose) >= MOST_LOOSE_ROWS || looseBytes(data) >= MOST_LOOSE_BYTES)) {
    settle(data, spec);
  } else if (loose.length > MOST_LOOSE) {
    // A chunk is joined only to at least as many later rows, so each row is copied a logarithmic number of times.
    let from = loose.length - 2;
    for (let rows = countRows(loose.slice(from)); from > 0 && loose[from - 1].count <= rows; )
      rows += loose[--from].count;
    loose.push(joinLoose(loose.splice(from), spec));
  }
}

/** All the rows as they are now, in chunks that have the same partitions. */
export function chunksToRead({ chunks, loose }: KeyedRows, spec: KeyedRowsSpec): KeyedChunk[] {
  if (chunks.length === 0 || loose.length === 0) return [...chunks, ...loose];
  return [...chunks, partitionLoose(loose, spec)];
}

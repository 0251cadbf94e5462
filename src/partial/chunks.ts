import type { FloatArray, TypedArray } from '../arrays.js';

/** Rows kept as they came: columns of one length, which nothing changes afterwards, so partials may share them. */
export type Chunk<Rows> = { scores: FloatArray } & { [Name in keyof Rows]: TypedArray | undefined };

/** Below this many rows, a chunk's objects weigh more than its values. */
const SMALL_ROWS = 256;
const CHUNK_OVERHEAD_BYTES = 400;

export function columnsOf<Rows extends Chunk<Rows>>(chunk: Rows): TypedArray[] {
  return Object.values<TypedArray | undefined>(chunk).filter((column) => column !== undefined);
}

export function chunkBytes<Rows extends Chunk<Rows>>(chunks: readonly Rows[]): number {
  let bytes = CHUNK_OVERHEAD_BYTES * chunks.length;
  for (const chunk of chunks) for (const column of columnsOf(chunk)) bytes += column.byteLength;
  return bytes;
}

function joinColumns(a: TypedArray, b: TypedArray): TypedArray {
  const wider = a.BYTES_PER_ELEMENT > b.BYTES_PER_ELEMENT ? a : b;
  const joined = new (wider.constructor as Float64ArrayConstructor)(a.length + b.length);
  joined.set(a as Float64Array);
  joined.set(b as Float64Array, a.length);
  return joined;
}

/** Appends a chunk. Small ones are joined like the digits of a binary counter, so a row is copied only a few times. */
export function appendChunk<Rows extends Chunk<Rows>>(chunks: Rows[], chunk: Rows): void {
  let last = chunk;
  while (chunks.length > 0 && last.scores.length < SMALL_ROWS) {
    const before = chunks[chunks.length - 1];
    if (before.scores.length > last.scores.length) break;
    const joined = { ...last };
    for (const name in joined) {
      const [a, b] = [before[name], last[name]];
      if (a && b) Object.assign(joined, { [name]: joinColumns(a, b) });
    }
    chunks.pop();
    last = joined;
  }
  chunks.push(last);
}

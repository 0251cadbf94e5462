// The form in which keyed rows are kept. A chunk's parts are partitions, which a fixed hash of the group gives. So a
// range of partitions holds whole groups, and can be read on its own. The columns are:
//
//   groups, items   Packed keys, one for each row. With `entries`, the groups are a dictionary.
//   entries         Each row's index in that dictionary. `offsets.keys` counts the groups' keys.
//   grades, weights, folds, scores0, scores1, …
//   slices0, …      For each cross, the row's slice, or 0 for none.
//   apart           1 for a row that counts only toward its slices. See `Rows.apart`.
import { asCodes, countUp } from '../columns/vector.js';
import type { KeyTable } from '../kernel/keys/table.js';
import { addToAll, gather } from '../kernel/passes.js';
import { type Chunk, type LoadedChunk, loadValues, mapColumns, rowsIn } from './chunks.js';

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

/** Where a partition starts in one of a chunk's columns. A loose chunk has one partition, and no offsets. */
function findStart({ starts, offsets, columns }: Chunk, name: string, partition: number): number {
  if (!offsets) return partition * columns[name].length;
  const own = offsets[name] ?? starts;
  return own[partition] - own[0];
}

/** The rows of each partition, and the bytes that they take in memory. All chunks have the same partitions. */
export function measurePartitions(chunks: readonly Chunk[]): { rows: number[]; bytes: number[] } {
  const rows = new Array<number>(chunks[0]?.parts.length ?? 0).fill(0);
  const bytes = rows.slice();
  for (const chunk of chunks) {
    for (let at = 0; at < rows.length; at++) rows[at] += chunk.starts[at + 1] - chunk.starts[at];
    for (const name in chunk.columns) {
      const width = loadValues(chunk.columns[name], 0, 0).BYTES_PER_ELEMENT;
      const starts = chunk.offsets ? (chunk.offsets[name] ?? chunk.starts) : [0, chunk.columns[name].length];
      for (let at = 0; at < rows.length; at++) bytes[at] += width * (starts[at + 1] - starts[at]);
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

/** The rows of a range of partitions, from the chunks that have any: as views, or read from disk. */
export function cutPartitions(chunks: readonly Chunk[], from: number, to: number): LoadedChunk[] {
  const cut = (chunk: Chunk): LoadedChunk => ({
    parts: chunk.parts.subarray(from, to),
    starts: chunk.starts.subarray(from, to + 1),
    offsets: chunk.offsets && mapColumns(chunk.offsets, (starts) => starts.subarray(from, to + 1)),
    columns: mapColumns(chunk.columns, (column, name) =>
      loadValues(column, findStart(chunk, name, from), findStart(chunk, name, to)),
    ),
  });
  return chunks.filter(({ starts }) => starts[to] > starts[from]).map(cut);
}

export function countRows(chunks: readonly Chunk[]): number {
  return chunks.reduce((rows, chunk) => rows + rowsIn(chunk), 0);
}

/** The names `prefix0`, `prefix1` and so on, as far as any of the chunks has them. */
export function listColumns(chunks: readonly Chunk[], prefix: 'scores' | 'slices'): string[] {
  const names: string[] = [];
  for (let name = `${prefix}0`; chunks.some(({ columns }) => name in columns); name = prefix + names.length)
    names.push(name);
  return names;
}

/** The code that a table gives each row's group or item. */
export function encodeKeys(chunks: readonly LoadedChunk[], name: 'groups' | 'items', table: KeyTable): Uint32Array {
  const runs = chunks.map(({ starts, offsets, columns }) => ({
    records: columns[name] as Uint8Array,
    count: rowsIn({ starts: name === 'groups' && offsets ? offsets.keys : starts }),
  }));
  const ofKeys = table.addPacked(runs);
  if (name === 'items' || chunks.every(({ columns }) => !columns.entries)) return ofKeys;
  const indices = new Uint32Array(countRows(chunks));
  let [row, firstKey] = [0, 0];
  for (const [at, chunk] of chunks.entries()) {
    const { offsets, columns } = chunk;
    if (offsets && columns.entries) addToAll(columns.entries as Uint32Array, firstKey - offsets.keys[0], indices, row);
    else addToAll(asCodes(countUp(rowsIn(chunk))), firstKey, indices, row);
    row += rowsIn(chunk);
    firstKey += runs[at].count;
  }
  return gather(ofKeys, indices, 1, indices);
}

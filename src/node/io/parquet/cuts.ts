// Cuts a long row group into the stretches of several splits, by the headers of its pages.
import { newDictionaryId } from '../columnar/dictionaries.js';
import { type ChunkCut, type Stretch, tooFewValues } from './column.js';
import type { ColumnChunk } from './footer.js';
import { type PageHeader, readHeader } from './header.js';
import { DataPage, type PageContext } from './page.js';
import type { Leaf } from './schema.js';

/** Every split that begins inside a page unpacks all of it, so none begins inside a larger one. */
const MAX_SHARED_PAGE_BYTES = 2 ** 24;

/** The rows that begin in a page. In a list, only version 2 says so without being unpacked. */
function countRows(reading: PageContext, leaf: Leaf, { codec }: ColumnChunk, header: PageHeader): number {
  if (header.kind !== 'data') return 0;
  if (leaf.repetition === 0) return header.entries;
  if (header.rows !== undefined) return header.rows;
  const page = new DataPage(reading, leaf, codec, header);
  try {
    return page.repetitions?.countAhead(header.entries, 0) ?? 0;
  } finally {
    page.close();
  }
}

/** Finds the cut before a row, if one may be made there. The rows that are asked for must rise. */
function makeCutter(reading: PageContext, leaf: Leaf, chunk: ColumnChunk): (row: number) => ChunkCut | undefined {
  let page = { at: chunk.start, end: chunk.start, firstRow: 0, endRow: 0, bytes: 0 };
  return (row) => {
    while (page.endRow <= row) {
      if (page.end >= chunk.end) throw tooFewValues();
      const header = readHeader(reading.bytes, page.end, chunk.end);
      const endRow = page.endRow + countRows(reading, leaf, chunk, header);
      page = { at: page.end, end: header.end, firstRow: page.endRow, endRow, bytes: header.plainBytes };
    }
    const skipped = row - page.firstRow;
    return skipped > 0 && page.bytes > MAX_SHARED_PAGE_BYTES ? undefined : { at: page.at, skipped };
  };
}

export function* cutGroup(reading: PageContext, leaves: Leaf[], whole: Stretch, step: number): Iterable<Stretch> {
  const { firstRow, rows, chunks } = whole;
  const id = newDictionaryId();
  const cutters = leaves.map((leaf, slot) => makeCutter(reading, leaf, chunks[slot]));
  let [start, cuts] = [0, chunks.map(({ start: at }) => ({ at, skipped: 0 }))];
  for (let row = step; row < rows; row += step) {
    const next = cutters.map((cutBefore) => cutBefore(row));
    if (!next.every((cut) => cut !== undefined)) continue;
    yield { ...whole, firstRow: firstRow + start, rows: row - start, shared: { id, rows, cuts } };
    [start, cuts] = [row, next];
  }
  yield { ...whole, firstRow: firstRow + start, rows: rows - start, shared: { id, rows, cuts } };
}

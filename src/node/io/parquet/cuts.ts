// Cuts a long row group into the stretches of several splits, by the headers of its pages.
import { newDictionaryId } from '../columnar/dictionaries.js';
import type { ReadRoom } from '../columnar/sizes.js';
import { tooFewValues } from './chunk.js';
import type { ColumnChunk, RowGroup } from './footer.js';
import { type PageHeader, readHeaders } from './header.js';
import { OpenPage } from './page.js';

/** Every split that begins inside a page unpacks all of it, so none begins inside a larger one. */
const MAX_SHARED_PAGE_BYTES = 2 ** 24;

/** The rows that begin in a page. In a list, only version 2 says so without being unpacked. */
function countRows(chunk: ColumnChunk, header: PageHeader, room: ReadRoom): number {
  if (header.dictionary) return 0;
  if (chunk.leaf.repetition === 0) return header.entries;
  if (header.version2) return header.version2.rows;
  return new OpenPage(chunk, header, room).use((page) => page.repetitions?.countAhead(header.entries, 0) ?? 0);
}

/** The chunk from its first row on, and then from every `step` rows further, where a split may begin there. */
function* cutChunk(chunk: ColumnChunk, step: number, room: ReadRoom): Generator<ColumnChunk | undefined, never> {
  const id = newDictionaryId();
  yield { ...chunk, cut: { id, at: 0, skipped: 0 } };
  /** The rows from the start of the page to the next cut. */
  let skipped = step;
  for (const header of readHeaders(chunk.data)) {
    const rows = countRows(chunk, header, room);
    for (; skipped < rows; skipped += step) {
      const mayCut = skipped === 0 || header.plainBytes <= MAX_SHARED_PAGE_BYTES;
      yield mayCut ? { ...chunk, cut: { id, at: header.at, skipped } } : undefined;
    }
    skipped -= rows;
  }
  throw tooFewValues();
}

export function* cutGroup(group: RowGroup, step: number, room: ReadRoom): Iterable<RowGroup> {
  const cutters = group.chunks.map((chunk) => cutChunk(chunk, step, room));
  let last: RowGroup | undefined;
  for (let row = 0; row < group.rows; row += step) {
    const chunks = cutters.map((cutter) => cutter.next().value);
    if (!chunks.every((chunk) => chunk !== undefined)) continue;
    const next = { file: group.file, firstRow: group.firstRow + row, rows: group.rows - row, chunks };
    if (last) yield { ...last, rows: last.rows - next.rows };
    last = next;
  }
  yield last as RowGroup;
}

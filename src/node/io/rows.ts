import type { TypedArray } from '../../arrays.js';
import type { Cells } from '../../columns/cells/types.js';
import { BatchBuilder } from './batch.js';
import { truncated } from './file-error.js';
import type { Binding, FileBatch, ReadOptions } from './types.js';

/** Shorter runs are copied together into one batch. */
const MIN_BATCH_ROWS = 2 ** 13;
const MAX_RUN_ROWS = 2 ** 17;

/** The rows of a binary file from `firstRow` on, each field's cells cut into any pages. */
export interface Rows {
  file: string;
  firstRow: number;
  count: number;
  pages: Map<number, Iterator<Cells>>;
}

export function sliceValues(values: ArrayLike<unknown>, start: number, end: number): ArrayLike<unknown> {
  if (start === 0 && end === values.length) return values;
  return Array.isArray(values) ? values.slice(start, end) : (values as TypedArray).subarray(start, end);
}

class PageCursor {
  private page: Cells = { values: [] };
  private offset = 0;

  constructor(private readonly pages: Iterator<Cells>) {}

  /** How many cells can be taken in one piece. */
  available(): number {
    while (this.offset === this.page.values.length) {
      const { done, value } = this.pages.next();
      if (done) throw truncated('a column has fewer values than rows');
      this.page = value;
      this.offset = 0;
    }
    return this.page.values.length - this.offset;
  }

  take(count: number): Cells {
    this.offset += count;
    return { ...this.page, values: sliceValues(this.page.values, this.offset - count, this.offset) };
  }
}

/** Reads rows as batches. The fields' pages need not end at the same rows. */
export function* readRows(rows: Rows, bindings: readonly Binding[], options: ReadOptions): Iterable<FileBatch> {
  const { file, firstRow, count } = rows;
  const cursors = [...rows.pages].map(([field, pages]) => [field, new PageCursor(pages)] as const);
  for (let start = 0; start < count; ) {
    const batchRow = firstRow + start;
    const batch = new BatchBuilder(bindings, options, (row) => ({ file, row: batchRow + row }));
    while (start < count && batch.rows < MIN_BATCH_ROWS) {
      const length = Math.min(MAX_RUN_ROWS, count - start, ...cursors.map(([, cursor]) => cursor.available()));
      const runs = new Map(cursors.map(([field, cursor]) => [field, cursor.take(length)]));
      batch.add(length, (field) => runs.get(field) as Cells);
      start += length;
    }
    yield* batch.finish();
  }
}

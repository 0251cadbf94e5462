import type { TypedArray } from '../../columns/types.js';
import type { Binding, FileBatch, ReadOptions } from '../types.js';
import { BatchBuilder } from './batch.js';
import type { Cells } from './types.js';

const RUN_ROWS = 2 ** 16;

/** The rows of a binary file from `firstRow` on, a field's cells cut into any pages. */
export interface Rows {
  file: string;
  firstRow: number;
  count: number;
  pages: Map<number, Cells[]>;
}

export function sliceValues(values: ArrayLike<unknown>, start: number, end: number): ArrayLike<unknown> {
  if (start === 0 && end === values.length) return values;
  return Array.isArray(values) ? values.slice(start, end) : (values as TypedArray).subarray(start, end);
}

/** Reads rows as batches. The fields' pages need not end at the same rows. */
export function* readRows(rows: Rows, bindings: readonly Binding[], options: ReadOptions): Iterable<FileBatch> {
  const { file, firstRow, count } = rows;
  const cursors = new Map([...rows.pages].map(([field, pages]) => [field, { pages, page: 0, offset: 0 }]));
  for (let start = 0; start < count; ) {
    const batchRow = firstRow + start;
    const batch = new BatchBuilder(bindings, options, (row) => ({ file, row: batchRow + row }));
    while (start < count && batch.rows < RUN_ROWS) {
      let length = Math.min(RUN_ROWS, count - start);
      for (const cursor of cursors.values()) {
        for (; cursor.offset === cursor.pages[cursor.page].values.length; cursor.offset = 0) cursor.page++;
        length = Math.min(length, cursor.pages[cursor.page].values.length - cursor.offset);
      }
      const runs = new Map<number, Cells>();
      for (const [field, cursor] of cursors) {
        const cells = cursor.pages[cursor.page];
        runs.set(field, { ...cells, values: sliceValues(cells.values, cursor.offset, cursor.offset + length) });
        cursor.offset += length;
      }
      batch.add(length, (field) => runs.get(field) as Cells);
      start += length;
    }
    yield* batch.finish();
  }
}

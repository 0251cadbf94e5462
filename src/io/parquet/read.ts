import { parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { fieldsOf } from '../bindings.js';
import { readRows } from '../cells/rows.js';
import type { Cells } from '../cells/types.js';
import { bytesOf, sliceOf, standalone } from '../extent.js';
import { truncated } from '../file-error.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { cellsOf, parsers, undecorated } from './cells.js';
import type { ParquetPart } from './plan.js';

async function pagesOf({ metadata, data, offset }: ParquetPart, field: number): Promise<Cells[]> {
  const column = parquetSchema(metadata).children[field];
  const schema = metadata.schema.map((element) => (element === column.element ? undecorated(element) : element));
  const byteLength = offset + data.length;
  const pages: ArrayLike<unknown>[] = [];
  await parquetRead({
    file: {
      byteLength,
      slice: (start, end = byteLength) =>
        bytesOf(standalone(sliceOf(data, start - offset, end - start))).buffer as ArrayBuffer,
    },
    metadata: { ...metadata, schema },
    columns: [column.element.name],
    compressors,
    parsers,
    utf8: false,
    onChunk: ({ columnData }) => pages.push(columnData),
  });
  const rows = pages.reduce((sum, page) => sum + page.length, 0);
  if (rows !== Number(metadata.num_rows)) throw truncated(`a column has ${rows} of ${metadata.num_rows} rows`);
  return pages.map((page) => cellsOf(page, column));
}

export async function* readParquet(file: string, part: ParquetPart, options: ReadOptions): AsyncIterable<FileBatch> {
  const { firstRow, metadata, bindings } = part;
  const pages = new Map<number, Cells[]>();
  for (const field of fieldsOf(bindings)) pages.set(field, await pagesOf(part, field));
  yield* readRows({ file, firstRow, count: Number(metadata.num_rows), pages }, bindings, options);
}

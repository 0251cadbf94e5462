import type { ColumnMetaData, SchemaTree } from 'hyparquet';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { parquetSchema } from 'hyparquet/src/metadata.js';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import type { Cells } from '../../../columns/cells/types.js';
import { fieldsOf } from '../bindings.js';
import { bytesOf, sliceOf, standalone } from '../extent.js';
import { readRows } from '../rows.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { cellsOf, timeParsers, undecorated } from './cells.js';
import { compressorsFor } from './codecs.js';
import { flatPages } from './pages.js';
import { type ParquetPart, rangeOf } from './plan.js';

const parsers = { ...DEFAULT_PARSERS, ...timeParsers };

async function pagesOf(part: ParquetPart, root: SchemaTree, column: SchemaTree): Promise<Iterable<ArrayLike<unknown>>> {
  const { metadata, data, offset } = part;
  const { name } = column.element;
  const chunks = metadata.row_groups[0].columns
    .map((chunk) => chunk.meta_data as ColumnMetaData)
    .filter((chunk) => chunk.path_in_schema[0] === name);
  const settings = { compressors: await compressorsFor(chunks.map(({ codec }) => codec)), parsers, utf8: false };
  const extentOf = (start: number, end: number) => sliceOf(data, start - offset, end - start);

  const schemaPath = [root, column];
  if (isFlatColumn(schemaPath)) {
    const [{ type, codec }] = chunks;
    const decoder = {
      ...settings,
      type,
      codec,
      schemaPath,
      pathInSchema: [name],
      element: undecorated(column.element),
    };
    return flatPages(bytesOf(extentOf(...rangeOf(chunks[0]))), decoder);
  }

  const { parquetRead } = await import('hyparquet');
  const byteLength = offset + data.length;
  const slice = (start: number, end = byteLength) => bytesOf(standalone(extentOf(start, end))).buffer as ArrayBuffer;
  const pages: ArrayLike<unknown>[] = [];
  const onChunk = ({ columnData }: { columnData: ArrayLike<unknown> }) => pages.push(columnData);
  await parquetRead({ ...settings, file: { byteLength, slice }, metadata, columns: [name], onChunk });
  return pages;
}

function* cellsOfPages(pages: Iterable<ArrayLike<unknown>>, column: SchemaTree): Iterator<Cells> {
  for (const page of pages) yield cellsOf(page, column);
}

export async function* readParquet(file: string, part: ParquetPart, options: ReadOptions): AsyncIterable<FileBatch> {
  const { firstRow, metadata, bindings } = part;
  const root = parquetSchema(metadata);
  const pages = new Map<number, Iterator<Cells>>();
  for (const field of fieldsOf(bindings)) {
    const column = root.children[field];
    pages.set(field, cellsOfPages(await pagesOf(part, root, column), column));
  }
  yield* readRows({ file, firstRow, count: Number(metadata.num_rows), pages }, bindings, options);
}

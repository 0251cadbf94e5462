import type { ColumnMetaData, FileMetaData } from 'hyparquet';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { RanksumError } from '../../../errors.js';
import { bindColumns, fieldsOf } from '../bindings.js';
import { bytesOf, type Extent, sliceOf, standalone } from '../extent.js';
import { truncated } from '../file-error.js';
import type { Input } from '../inputs.js';
import type { Source } from '../source.js';
import type { Binding, PlannedPart, ReadOptions } from '../types.js';

/** One row group. */
export interface ParquetPart {
  format: 'parquet';
  /** The file's metadata, as if it had only this row group and the columns asked for. */
  metadata: FileMetaData;
  /** The file's bytes from `offset` on, as far as those columns reach. */
  data: Extent;
  offset: number;
  firstRow: number;
  bindings: Binding[];
}

/** The length of the metadata, then "PAR1". */
const TRAILER_BYTES = 8;

function readMetadata(file: Extent): FileMetaData {
  const trailer = bytesOf(sliceOf(file, file.length - TRAILER_BYTES, TRAILER_BYTES));
  const magic = trailer.toString('latin1', 4);
  if (magic === 'PARE') throw new RanksumError('INVALID_FILE', 'encrypted Parquet cannot be read');
  if (magic !== 'PAR1') throw truncated('it does not end as a Parquet file does');
  const length = trailer.readUInt32LE() + TRAILER_BYTES;
  return parquetMetadata(bytesOf(sliceOf(file, file.length - length, length)), { geoparquet: false });
}

export function rangeOf(chunk: ColumnMetaData | undefined): [start: number, end: number] {
  const start = Number(chunk?.dictionary_page_offset || chunk?.data_page_offset);
  return [start, start + Number(chunk?.total_compressed_size)];
}

export async function* planParquet(source: Source, input: Input, options: ReadOptions): AsyncIterable<PlannedPart> {
  const file = await source.takeRest();
  const { row_groups: groups, key_value_metadata: _unused, ...metadata } = readMetadata(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const bindings = bindColumns(options.columns, names, input);
  const wanted = new Set(fieldsOf(bindings).map((field) => names[field]));
  const totalRows = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  // Some early writers left the file's own count at 0.
  if (metadata.num_rows !== 0n && Number(metadata.num_rows) !== totalRows) throw truncated('its row counts disagree');

  let firstRow = 0;
  for (const group of groups) {
    if (Number(group.num_rows) === 0) continue;
    const columns = group.columns.filter((chunk) => wanted.has(chunk.meta_data?.path_in_schema[0] ?? ''));
    const bounds = columns.length > 0 ? columns.flatMap((chunk) => rangeOf(chunk.meta_data)) : [0];
    const offset = Math.min(...bounds);
    const part: ParquetPart = {
      format: 'parquet',
      metadata: { ...metadata, num_rows: group.num_rows, row_groups: [{ ...group, columns }] },
      data: standalone(sliceOf(file, offset, Math.max(...bounds) - offset)),
      offset,
      firstRow,
      bindings,
    };
    firstRow += Number(group.num_rows);
    yield { part, progress: Math.round(source.progress() * (firstRow / totalRows)) };
  }
}

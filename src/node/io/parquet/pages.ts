// hyparquet decodes a whole row group at once, and makes a plain array of every dictionary-coded page. Driving its
// page functions from here holds one page at a time and keeps numbers in typed arrays, which is several times as fast.
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { ColumnDecoder, DataReader, DecodedArray, PageHeader } from 'hyparquet/src/types.js';
import { gather, narrowest } from '../../../columns/cells/integers.js';

function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Moves past the definition levels of a version 1 page, if they are one run that says no value is null. */
function skipFullLevels(reader: DataReader, count: number): boolean {
  const length = reader.view.getUint32(0, true);
  reader.offset = 4;
  const run = readVarInt(reader);
  const isFull = run % 2 === 0 && run / 2 >= count && reader.view.getUint8(reader.offset) === 1;
  reader.offset = 4 + length;
  return isFull;
}

/** The values of an uncompressed version 1 page that has no nulls and a common encoding. */
function commonValues(
  page: Uint8Array,
  { data_page_header: header }: PageHeader,
  decoder: ColumnDecoder,
  dictionary: DecodedArray | undefined,
): ArrayLike<unknown> | undefined {
  if (header === undefined) return undefined;
  const { num_values: count, encoding } = header;
  const { type, element } = decoder;
  const reader = readerOf(page);
  if (element.repetition_type !== 'REQUIRED' && !skipFullLevels(reader, count)) return undefined;
  if (encoding === 'PLAIN') return convert(readPlain(reader, type, count, element.type_length), decoder);
  if (dictionary === undefined || !encoding.endsWith('_DICTIONARY')) return undefined;
  const indices = new Int32Array(count);
  const bitWidth = reader.view.getUint8(reader.offset++);
  if (bitWidth > 0) readRleBitPackedHybrid(reader, bitWidth, indices, page.length - reader.offset);
  return gather(dictionary, indices);
}

/** The values of a column that is not nested, a page at a time. */
export function* flatPages(chunk: Uint8Array, decoder: ColumnDecoder): Iterable<ArrayLike<unknown>> {
  const reader = readerOf(chunk);
  const uncompressed: ColumnDecoder = { ...decoder, codec: 'UNCOMPRESSED' };
  let dictionary: DecodedArray | undefined;
  while (reader.offset < chunk.length - 1) {
    const header = parquetHeader(reader);
    if (header.type === 'DICTIONARY_PAGE') {
      const entries = convert(readPage(reader, header, decoder, undefined, 0).data ?? [], decoder);
      dictionary = narrowest(entries) ?? entries;
    } else if (header.type === 'DATA_PAGE') {
      const stored = chunk.subarray(reader.offset, reader.offset + header.compressed_page_size);
      reader.offset += stored.length;
      const page = decompressPage(stored, header.uncompressed_page_size, decoder.codec, decoder.compressors);
      const plainHeader = { ...header, compressed_page_size: page.length };
      yield commonValues(page, header, decoder, dictionary) ??
        readPage(readerOf(page), plainHeader, uncompressed, dictionary, 0).data ??
        [];
    } else {
      yield readPage(reader, header, decoder, dictionary, 0).data ?? [];
    }
  }
}

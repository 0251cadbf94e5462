// The header of a page (PageHeader in parquet.thrift).
import { truncated } from '../../../errors.js';
import type { RangeReader } from '../columnar/bytes.js';
import { countAt, damaged, type Struct, Thrift } from './thrift.js';

export interface PageHeader {
  kind: 'data' | 'dictionary' | 'index';
  /** Where the page's bytes start in the file, and end. */
  start: number;
  end: number;
  plainBytes: number;
  checksum: number | undefined;
  /** Its values, nulls and empty lists. */
  entries: number;
  encoding: number;
  /** Version 1 puts the levels inside the compressed bytes, each kind in this encoding. */
  levelEncodings?: { repetition: unknown; definition: unknown };
  /** Version 2 puts them before, and counts its rows. */
  levelBytes?: { repetition: number; definition: number };
  rows?: number;
  isCompressed: boolean;
}

const [DATA, INDEX, DICTIONARY, DATA_2] = Array(4).keys();
const PAGE = { type: 1, plainBytes: 2, storedBytes: 3, checksum: 4, data: 5, dictionary: 7, data2: 8 };
const DATA_FIELDS = { entries: 1, encoding: 2, definition: 3, repetition: 4 };
const DATA_2_FIELDS = { entries: 1, rows: 3, encoding: 4, definition: 5, repetition: 6, isCompressed: 7 };

/** A header is longer only where it holds long texts as statistics. */
const USUAL_BYTES = 512;
const MAX_BYTES = 2 ** 25;

function readStruct(bytes: RangeReader, at: number, end: number): [Struct, length: number] {
  for (let length = USUAL_BYTES; ; length *= 16) {
    const thrift = new Thrift(bytes.lend(at, Math.min(length, end - at)));
    try {
      return [thrift.struct(), thrift.at];
    } catch (error) {
      if (!thrift.ranOut || length >= Math.min(end - at, MAX_BYTES)) throw error;
    }
  }
}

/** Reads the header at `at`, in a chunk that ends at `end`. */
export function readHeader(bytes: RangeReader, at: number, end: number): PageHeader {
  const [page, length] = readStruct(bytes, at, end);
  const type = countAt(page, PAGE.type);
  const header: PageHeader = {
    kind: type === INDEX ? 'index' : type === DICTIONARY ? 'dictionary' : 'data',
    start: at + length,
    end: at + length + countAt(page, PAGE.storedBytes),
    plainBytes: countAt(page, PAGE.plainBytes),
    checksum: page[PAGE.checksum] as number | undefined,
    entries: 0,
    encoding: 0,
    isCompressed: true,
  };
  if (header.end > end) throw truncated('a page reaches past the end of its column');
  if (type === DATA || type === DICTIONARY) {
    const own = page[type === DATA ? PAGE.data : PAGE.dictionary] as Struct;
    header.entries = countAt(own, DATA_FIELDS.entries);
    header.encoding = countAt(own, DATA_FIELDS.encoding);
    header.levelEncodings = { repetition: own[DATA_FIELDS.repetition], definition: own[DATA_FIELDS.definition] };
  } else if (type === DATA_2) {
    const own = page[PAGE.data2] as Struct;
    header.entries = countAt(own, DATA_2_FIELDS.entries);
    header.encoding = countAt(own, DATA_2_FIELDS.encoding);
    header.levelBytes = {
      repetition: countAt(own, DATA_2_FIELDS.repetition),
      definition: countAt(own, DATA_2_FIELDS.definition),
    };
    header.rows = countAt(own, DATA_2_FIELDS.rows);
    header.isCompressed = own[DATA_2_FIELDS.isCompressed] !== 0;
  } else if (type !== INDEX) {
    throw damaged();
  }
  if (header.entries >= 2 ** 31) throw damaged();
  return header;
}

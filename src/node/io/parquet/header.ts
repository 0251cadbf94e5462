// The header of a page (PageHeader in parquet.thrift).
import { truncated } from '../../../errors.js';
import type { RangeReader } from '../columnar/bytes.js';
import { damaged, struct, Thrift } from './thrift.js';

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
  levelEncodings?: { repetition?: number; definition?: number };
  /** Version 2 puts them before, and counts its rows. */
  levelBytes?: { repetition: number; definition: number };
  rows?: number;
  isCompressed: boolean;
}

const KINDS = ['data', 'index', 'dictionary', 'data'] as const;
const VERSION_2 = 3;
const VALUES = struct({ entries: 1, encoding: 2 }, { definition: 3, repetition: 4 });
const VALUES_2 = struct({ entries: 1, rows: 3, encoding: 4, definition: 5, repetition: 6 }, { isCompressed: 7 });
const PAGE = struct(
  { type: 1, plainBytes: 2, storedBytes: 3 },
  { checksum: 4, data: [5, VALUES], dictionary: [7, VALUES], data2: [8, VALUES_2] },
);

/** A header is longer only where it holds long texts as statistics. */
const USUAL_BYTES = 512;
const MAX_BYTES = 2 ** 25;

function readStruct(bytes: RangeReader, at: number, end: number): [ReturnType<typeof PAGE>, end: number] {
  for (let length = USUAL_BYTES; ; length *= 16) {
    const thrift = new Thrift(bytes.lend(at, Math.min(length, end - at)));
    try {
      return [PAGE(thrift), at + thrift.at];
    } catch (error) {
      if (!thrift.ranOut || length >= Math.min(end - at, MAX_BYTES)) throw error;
    }
  }
}

/** Reads the header at `at`, in a chunk that ends at `chunkEnd`. */
export function readHeader(bytes: RangeReader, at: number, chunkEnd: number): PageHeader {
  const [{ type, plainBytes, storedBytes, checksum, data, dictionary, data2 }, start] = readStruct(bytes, at, chunkEnd);
  const end = start + storedBytes;
  if (end > chunkEnd) throw truncated('a page reaches past the end of its column');
  const own = [data, { entries: 0, encoding: 0 }, dictionary, data2][type];
  if (own === undefined || own.entries >= 2 ** 31) throw damaged();
  const { entries, encoding } = own;
  const [levelEncodings, levelBytes] = type === VERSION_2 ? [undefined, data2] : [data, undefined];
  const [rows, isCompressed] = [levelBytes?.rows, levelBytes?.isCompressed !== 0];
  const kind = KINDS[type];
  return { kind, start, end, plainBytes, checksum, entries, encoding, levelEncodings, levelBytes, rows, isCompressed };
}

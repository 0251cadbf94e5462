// The headers of a chunk's pages (PageHeader in parquet.thrift).
import { truncated } from '../../../errors.js';
import { lendBytes } from '../columnar/bytes.js';
import { type Extent, sliceOf } from '../extent.js';
import { damaged, struct, Thrift } from './thrift.js';

/** `entries` are a page's values, nulls and empty lists. Version 1 has the levels inside the compressed bytes, in these encodings. */
const VALUES = struct({ entries: 1, encoding: 2 }, { definition: 3, repetition: 4 });
/** Version 2 has them before, in so many bytes, and counts its rows. */
const VALUES_2 = struct({ entries: 1, rows: 3, encoding: 4, definition: 5, repetition: 6 }, { isCompressed: 7 });
const PAGE = struct(
  { type: 1, plainBytes: 2, storedBytes: 3 },
  { checksum: 4, version1: [5, VALUES], dictionary: [7, VALUES], version2: [8, VALUES_2] },
);
const KINDS = ['version1', 'index', 'dictionary', 'version2'] as const;

export interface PageHeader extends ReturnType<typeof PAGE> {
  /** Where it starts in its chunk. */
  at: number;
  body: Extent;
  entries: number;
  encoding: number;
}

/** A header is longer only where it holds long texts as statistics. */
const USUAL_BYTES = 512;
const MAX_BYTES = 2 ** 25;

function readStruct(chunk: Extent, at: number): [ReturnType<typeof PAGE>, end: number] {
  const most = Math.min(chunk.length - at, MAX_BYTES);
  for (let length = USUAL_BYTES; ; length *= 16) {
    const thrift = new Thrift(lendBytes(sliceOf(chunk, at, Math.min(length, most))));
    try {
      return [PAGE(thrift), at + thrift.at];
    } catch (error) {
      if (length >= most) throw error;
    }
  }
}

/** Those of dictionaries and of data, from a place in the chunk on. Each has one of `dictionary` and the two versions. */
export function* readHeaders(chunk: Extent, from = 0): Generator<PageHeader, undefined> {
  // Some writers count a stray byte at the end of a chunk.
  for (let at = from; at < chunk.length - 1; ) {
    const [page, start] = readStruct(chunk, at);
    const { type, plainBytes, storedBytes, checksum } = page;
    const kind = KINDS[type];
    if (start + storedBytes > chunk.length) throw truncated('a page reaches past the end of its column');
    if (kind !== 'index') {
      const own = page[kind];
      if (own === undefined || own.entries >= 2 ** 31) throw damaged();
      const [{ entries, encoding }, body] = [own, sliceOf(chunk, start, storedBytes)];
      yield { type, plainBytes, storedBytes, checksum, at, body, entries, encoding, [kind]: own };
    }
    at = start + storedBytes;
  }
}

// A Parquet file's footer (FileMetaData in parquet.thrift). Only the chunks of the columns that a job uses are read.
import { RanksumError, truncated } from '../../../errors.js';
import type { Codec } from '../columnar/codecs.js';
import { checkOneFile, readFooterBytes } from '../columnar/footer.js';
import type { Stretch } from '../columnar/rows.js';
import { type Extent, sliceOf } from '../extent.js';
import { type Leaf, type ParquetField, readSchema } from './schema.js';
import { binary, damaged, integer, later, list, struct, Thrift, text } from './thrift.js';

/** One leaf of one row group. */
export interface ColumnChunk {
  leaf: Leaf;
  data: Extent;
  codec: Codec;
  /** Entries are values, nulls and empty lists. */
  entriesPerRow: number;
  /** About how many they take once they are decoded. */
  bytesPerRow: number;
  usesAlp?: boolean;
  /** Where several splits share the chunk: this one begins at the page at `at`, after `skipped` of the rows that begin in it. */
  cut?: { id: number; at: number; skipped: number };
}

export interface RowGroup extends Stretch {
  chunks: ColumnChunk[];
}

export const ALP = 10;
const MAGIC = 'PAR1';
const PERIOD = '"period[';
const CODECS = ['UNCOMPRESSED', 'SNAPPY', 'GZIP', undefined, 'BROTLI', 'LZ4', 'ZSTD', 'LZ4_RAW'] as const;
const UNKNOWN_CODEC = 'its compression cannot be read: write it with Snappy, ZSTD, gzip, Brotli or LZ4';

let lastSchema: { bytes: Buffer; fields: ParquetField[] } | undefined;

/** A schema that is written like the last one gives the same objects, which must not be changed. */
function readKnownSchema(thrift: Thrift): ParquetField[] {
  const { bytes, at } = thrift;
  if (lastSchema?.bytes.equals(bytes.subarray(at, at + lastSchema.bytes.length))) thrift.pass(lastSchema.bytes.length);
  else lastSchema = { fields: readSchema(thrift), bytes: Buffer.from(bytes.subarray(at, thrift.at)) };
  return lastSchema.fields;
}

/** The least and the greatest value, in the plain encoding. */
const BOUNDS = struct({}, { greatest: [5, binary], least: [6, binary] });
const COLUMN = struct(
  { codec: 4, entries: 5, plainBytes: 6, storedBytes: 7 },
  { encodings: [2, list(integer)], dataStart: 9, dictionaryStart: 11, bounds: [12, later(BOUNDS)] },
);
const CHUNK = struct({}, { column: [3, COLUMN] });
const GROUP = struct({ rows: 3 }, { chunks: [1, list(later(CHUNK))] });
const PAIR = struct({}, { key: [1, text], value: [2, binary] });
const FILE = struct(
  { rows: 3 },
  { schema: [2, readKnownSchema], groups: [4, list(GROUP)], pairs: [5, later(list(PAIR))] },
);

export type StoredGroup = ReturnType<typeof GROUP>;

/** pandas stores a period as a bare integer, and says only in the file's metadata what it counts. */
function withPeriods(schema: ParquetField[], pairs: ReturnType<typeof PAIR>[]): ParquetField[] {
  const json = pairs.find(({ key }) => key === 'pandas')?.value?.toString();
  const fields = structuredClone(schema);
  try {
    for (const { field_name: name, numpy_type: type } of json?.includes(PERIOD) ? JSON.parse(json).columns : []) {
      const frequency = /^period\[(.+)\]$/.exec(type)?.[1];
      const leaf = fields.find((field) => field.name === name)?.leaf;
      if (frequency && leaf?.type === 'Int64') leaf.meaning = { as: 'period', frequency };
    }
  } catch {
    throw damaged();
  }
  return fields;
}

export function readFooter(file: Extent): { schema: ParquetField[]; groups: StoredGroup[] } {
  const [bytes, start] = readFooterBytes(file, MAGIC, 'a Parquet file');
  const thrift = new Thrift(bytes);
  const { schema, rows, groups, pairs } = FILE(thrift);
  const last = groups?.findLast((group) => group.rows > 0);
  // A stray zero ends a footer early, which must not pass for a file without rows.
  if (!schema || !groups || (!last && thrift.at < bytes.length)) throw damaged();
  // Some early writers left the file's own count at 0.
  if (rows !== 0 && rows !== countRows(groups)) throw truncated('its row counts disagree');
  const { dataStart = 0, dictionaryStart, storedBytes = 0 } = last?.chunks?.at(-1)?.().column ?? {};
  checkOneFile(file, start - (dictionaryStart || dataStart) - storedBytes, MAGIC);
  return { schema: pairs && bytes.includes(PERIOD) ? withPeriods(schema, pairs()) : schema, groups };
}

export const countRows = (groups: { rows: number }[]): number => groups.reduce((sum, { rows }) => sum + rows, 0);

export const readColumn = ({ chunks }: StoredGroup, { position }: Leaf) => chunks?.[position]?.().column;

export function readChunk(file: Extent, group: StoredGroup, leaf: Leaf): ColumnChunk {
  const [{ rows }, { size, repetition }] = [group, leaf];
  const column = readColumn(group, leaf);
  const start = column?.dictionaryStart || column?.dataStart;
  if (!column || start === undefined || start < 0) throw damaged();
  const { encodings, entries, plainBytes, storedBytes } = column;
  const codec = CODECS[column.codec];
  if (codec === undefined) throw new RanksumError('INVALID_FILE', UNKNOWN_CODEC);
  if (repetition > 0 && rows > 0 ? entries < rows : entries !== rows) throw truncated('its row counts disagree');
  const bytes = (size === 0 ? plainBytes : 0) + entries * (Math.max(4, size) + (repetition > 0 ? 2 : 0));
  const [data, usesAlp] = [sliceOf(file, start, storedBytes), encodings?.includes(ALP)];
  return { leaf, data, codec, entriesPerRow: entries / rows, bytesPerRow: bytes / rows, usesAlp };
}

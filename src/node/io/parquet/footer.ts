// A Parquet file's footer (FileMetaData in parquet.thrift). Only the chunks of the columns that a job uses are read.
import { RanksumError, truncated } from '../../../errors.js';
import type { Codec } from '../columnar/codecs.js';
import { checkOneFile, readFooterBytes } from '../columnar/footer.js';
import type { Extent } from '../extent.js';
import { type Leaf, type ParquetField, readSchema } from './schema.js';
import { binary, damaged, integer, list, locate, struct, Thrift, text } from './thrift.js';

/** One column of one row group. */
export interface ColumnChunk {
  start: number;
  end: number;
  codec: Codec;
  /** Its values, nulls and empty lists. */
  entries: number;
  /** About how many bytes they take once they are decoded. */
  decodedBytes: number;
  usesAlp?: boolean;
  /** Where the footer has its statistics. */
  boundsAt?: number;
}

export interface RowGroup {
  firstRow: number;
  rows: number;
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

const BOUNDS = struct({}, { greatest: [5, binary], least: [6, binary] });
const COLUMN = struct(
  { codec: 4, entries: 5, plainBytes: 6, storedBytes: 7 },
  { encodings: [2, list(integer)], dataStart: 9, dictionaryStart: 11, boundsAt: [12, locate] },
);
const CHUNK = struct({}, { column: [3, COLUMN] });
const GROUP = struct({ rows: 3 }, { chunksAt: [1, list(locate)] });
const PAIR = struct({}, { key: [1, text], value: [2, binary] });
const FILE = struct({ rows: 3 }, { schema: [2, readKnownSchema], groups: [4, list(GROUP)], pairsAt: [5, locate] });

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

export class Footer {
  readonly schema: ParquetField[];
  private readonly thrift: Thrift;
  private readonly groups: ReturnType<typeof GROUP>[];

  constructor(file: Extent) {
    const [bytes, start] = readFooterBytes(file, MAGIC, 'a Parquet file');
    this.thrift = new Thrift(bytes);
    const { schema, rows, groups, pairsAt } = FILE(this.thrift);
    const last = groups?.findLast((group) => group.rows > 0);
    // A stray zero ends a footer early, which must not pass for a file without rows.
    if (!schema || !groups || (!last && this.thrift.at < bytes.length)) throw damaged();
    // Some early writers left the file's own count at 0.
    if (rows !== 0 && rows !== groups.reduce((sum, group) => sum + group.rows, 0))
      throw truncated('its row counts disagree');
    const { dataStart = 0, dictionaryStart, storedBytes = 0 } = this.readColumn(last?.chunksAt?.at(-1)) ?? {};
    checkOneFile(file, start - (dictionaryStart || dataStart) - storedBytes, MAGIC);
    this.groups = groups;
    this.schema =
      pairsAt && bytes.includes(PERIOD) ? withPeriods(schema, list(PAIR)(this.thrift.seek(pairsAt))) : schema;
  }

  private readColumn(at: number | undefined): ReturnType<typeof COLUMN> | undefined {
    return at === undefined ? undefined : CHUNK(this.thrift.seek(at)).column;
  }

  private readChunk(
    { position, size, repetition }: Leaf,
    { rows, chunksAt }: ReturnType<typeof GROUP>,
  ): ColumnChunk | undefined {
    const column = this.readColumn(chunksAt?.[position]);
    if (rows === 0 && !column?.entries) return undefined;
    const start = column?.dictionaryStart || column?.dataStart;
    if (!column || start === undefined || start < 0) throw damaged();
    const { encodings, entries, plainBytes, storedBytes, boundsAt } = column;
    const codec = CODECS[column.codec];
    if (codec === undefined) throw new RanksumError('INVALID_FILE', UNKNOWN_CODEC);
    if (repetition > 0 ? entries < rows : entries !== rows) throw truncated('its row counts disagree');
    const decodedBytes = (size === 0 ? plainBytes : 0) + entries * (Math.max(4, size) + (repetition > 0 ? 2 : 0));
    return {
      start,
      end: start + storedBytes,
      codec,
      entries,
      decodedBytes,
      usesAlp: encodings?.includes(ALP),
      boundsAt,
    };
  }

  /** The row groups that have rows, with a chunk for each of these leaves. */
  readGroups(leaves: Leaf[]): RowGroup[] {
    let end = 0;
    return this.groups.flatMap((group) => {
      const chunks = leaves.map((leaf) => this.readChunk(leaf, group) as ColumnChunk);
      end += group.rows;
      return group.rows > 0 ? { firstRow: end - group.rows, rows: group.rows, chunks } : [];
    });
  }

  /** A chunk's least and greatest value, in the plain encoding. */
  readBounds({ boundsAt }: ColumnChunk): ReturnType<typeof BOUNDS> {
    return boundsAt === undefined ? {} : BOUNDS(this.thrift.seek(boundsAt));
  }
}

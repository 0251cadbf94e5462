// A Parquet file's footer (FileMetaData in parquet.thrift), with only the columns that a job uses.
import { RanksumError, truncated } from '../../../errors.js';
import type { Codec } from '../columnar/codecs.js';
import { bytesOf, type Extent, sliceOf } from '../extent.js';
import { checkOneFile } from '../one-file.js';
import { type Leaf, type ParquetField, readSchema } from './schema.js';
import { countAt, damaged, Thrift } from './thrift.js';

/** One column of one row group. */
export interface ColumnChunk {
  start: number;
  end: number;
  codec: Codec;
  /** Its values, nulls and empty lists. */
  entries: number;
  /** About how many bytes they take once they are decoded. */
  decodedBytes: number;
  usesAlp: boolean;
  /** By its statistics, in the plain encoding. They are read only where they may let rows be skipped. */
  least?: number[];
  greatest?: number[];
}

export interface RowGroup {
  rows: number;
  /** In the order of the leaves that were chosen. */
  chunks: ColumnChunk[];
  /** Where the footer describes the chunk of its last column. */
  lastChunkAt: number;
}

/** The length of the metadata, then "PAR1". */
const TRAILER_BYTES = 8;
const CODECS = ['UNCOMPRESSED', 'SNAPPY', 'GZIP', undefined, 'BROTLI', 'LZ4', 'ZSTD', 'LZ4_RAW'] as const;
const FILE = { schema: 2, rows: 3, groups: 4, metadata: 5 };
const PAIR = { key: 1, value: 2 };
const PERIOD = '"period[';
const GROUP = { chunks: 1, rows: 3 };
const CHUNK = { metadata: 3 };
const COLUMN = { encodings: 2, codec: 4, entries: 5, plainBytes: 6, storedBytes: 7, dataStart: 9, dictionaryStart: 11 };
const STATISTICS = { id: 12, greatest: 5, least: 6 };
export const ALP = 10;

const encrypted = () => new RanksumError('INVALID_FILE', 'encrypted Parquet cannot be read');

function readBounds(thrift: Thrift): Pick<ColumnChunk, 'least' | 'greatest'> {
  const bounds: Pick<ColumnChunk, 'least' | 'greatest'> = {};
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === STATISTICS.least) bounds.least = [...thrift.binary()];
    else if (id === STATISTICS.greatest) bounds.greatest = [...thrift.binary()];
    else thrift.skip();
  }
  return bounds;
}

function readColumn(thrift: Thrift, leaf: Leaf, withBounds: boolean): ColumnChunk {
  let bounds: ReturnType<typeof readBounds> | undefined;
  const numbers: number[] = [];
  let usesAlp = false;
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === COLUMN.encodings) thrift.list(() => (usesAlp = thrift.number() === ALP || usesAlp));
    else if (id === STATISTICS.id && withBounds && leaf.type !== 'Bytes') bounds = readBounds(thrift);
    else if (
      (id >= COLUMN.codec && id <= COLUMN.storedBytes) ||
      id === COLUMN.dataStart ||
      id === COLUMN.dictionaryStart
    ) {
      numbers[id] = thrift.number();
    } else thrift.skip();
  }
  const codec = CODECS[countAt(numbers, COLUMN.codec)];
  if (codec === undefined) {
    throw new RanksumError(
      'INVALID_FILE',
      'its compression cannot be read: write it with Snappy, ZSTD, gzip, Brotli or LZ4',
    );
  }
  const start = countAt(numbers, numbers[COLUMN.dictionaryStart] ? COLUMN.dictionaryStart : COLUMN.dataStart);
  const entries = countAt(numbers, COLUMN.entries);
  const textBytes = leaf.size === 0 ? countAt(numbers, COLUMN.plainBytes) : 0;
  const decodedBytes = textBytes + entries * (Math.max(4, leaf.size) + (leaf.repetition > 0 ? 2 : 0));
  return { start, end: start + countAt(numbers, COLUMN.storedBytes), codec, entries, decodedBytes, usesAlp, ...bounds };
}

function readGroup(thrift: Thrift, leaves: Leaf[], slots: Map<number, number>, withBounds: boolean): RowGroup {
  const group: RowGroup = { rows: -1, chunks: new Array(leaves.length), lastChunkAt: 0 };
  let found = 0;
  function readChunk(position: number): void {
    const slot = slots.get(position);
    group.lastChunkAt = thrift.at;
    if (slot === undefined) {
      thrift.skip();
      return;
    }
    for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
      if (id !== CHUNK.metadata) {
        thrift.skip();
        continue;
      }
      if (group.chunks[slot] === undefined) found++;
      group.chunks[slot] = readColumn(thrift, leaves[slot], withBounds);
    }
  }
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === GROUP.chunks) thrift.list(readChunk);
    else if (id === GROUP.rows) group.rows = thrift.number();
    else thrift.skip();
  }
  if (group.rows === 0 && group.chunks.every(({ entries }) => entries === 0)) return group;
  if (group.rows < 0 || found < leaves.length) throw damaged();
  const disagrees = ({ entries }: ColumnChunk, slot: number) =>
    leaves[slot].repetition > 0 ? entries < group.rows : entries !== group.rows;
  if (group.chunks.some(disagrees)) throw truncated('its row counts disagree');
  return group;
}

/** Where a group's data ends, counted from the start of the file that it was written in. */
function dataEnd(thrift: Thrift, { lastChunkAt }: RowGroup): number {
  thrift.at = lastChunkAt;
  const column = thrift.struct()[CHUNK.metadata];
  if (!Array.isArray(column)) return 0;
  return Number(column[COLUMN.dictionaryStart] || column[COLUMN.dataStart]) + Number(column[COLUMN.storedBytes]);
}

/** Reads one pair of the file's metadata. pandas stores a period as a bare integer, and says only there what it counts. */
function readPeriods(thrift: Thrift, schema: readonly ParquetField[]): void {
  let [isPandas, json] = [false, ''];
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === PAIR.key) isPandas = thrift.text() === 'pandas';
    else if (id === PAIR.value && isPandas) json = thrift.text();
    else thrift.skip();
  }
  if (!json.includes(PERIOD)) return;
  try {
    for (const { field_name: name, numpy_type: type } of JSON.parse(json).columns) {
      const frequency = /^period\[(.+)\]$/.exec(type)?.[1];
      const leaf = frequency && schema.find((field) => field.name === name)?.leaf;
      if (leaf && leaf.type === 'Int64') leaf.meaning = { as: 'period', frequency };
    }
  } catch {
    throw damaged();
  }
}

let lastSchema: { bytes: Buffer; fields: ParquetField[] } | undefined;

/** Reads a schema. One that is written like the last gives the same objects, which must then not be changed. */
function readKnownSchema(thrift: Thrift, footer: Buffer): ParquetField[] {
  const start = thrift.at;
  if (lastSchema?.bytes.equals(footer.subarray(start, start + lastSchema.bytes.length))) {
    thrift.at += lastSchema.bytes.length;
  } else {
    lastSchema = { fields: readSchema(thrift), bytes: Buffer.from(footer.subarray(start, thrift.at)) };
  }
  return lastSchema.fields;
}

/** The row groups that have rows, with the chunks of the leaves that `choose` takes from the schema. */
export function readFooter(file: Extent, choose: (schema: ParquetField[]) => Leaf[], withBounds: boolean): RowGroup[] {
  const trailer = bytesOf(sliceOf(file, file.length - TRAILER_BYTES, TRAILER_BYTES));
  const magic = trailer.toString('latin1', 4);
  if (magic === 'PARE') throw encrypted();
  if (magic !== 'PAR1') throw truncated('it does not end as a Parquet file does');
  const length = trailer.readUInt32LE();
  const footer = bytesOf(sliceOf(file, file.length - TRAILER_BYTES - length, length));
  const thrift = new Thrift(footer);
  const mayHavePeriods = footer.includes(PERIOD);

  let schema: ParquetField[] = [];
  let leaves: Leaf[] | undefined;
  let groups: RowGroup[] | undefined;
  let rows: number | undefined;
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === FILE.schema && leaves === undefined) {
      schema = mayHavePeriods ? readSchema(thrift) : readKnownSchema(thrift, footer);
      leaves = choose(schema);
    } else if (id === FILE.metadata && mayHavePeriods) thrift.list(() => readPeriods(thrift, schema));
    else if (id === FILE.rows) rows = thrift.number();
    else if (id === FILE.groups && leaves !== undefined) {
      const [chosen, slots] = [leaves, new Map(leaves.map(({ position }, slot) => [position, slot]))];
      groups = [];
      thrift.list(() => groups?.push(readGroup(thrift, chosen, slots, withBounds)));
    } else thrift.skip();
  }
  if (groups === undefined || rows === undefined) throw damaged();
  // Some early writers left the file's own count at 0.
  if (rows !== 0 && rows !== groups.reduce((sum, group) => sum + group.rows, 0))
    throw truncated('its row counts disagree');
  const filled = groups.filter((group) => group.rows > 0);
  // A stray zero ends a footer early, which must not pass for a file without rows.
  if (filled.length === 0 && thrift.at < length) throw damaged();
  const last = filled.at(-1);
  checkOneFile(file, file.length - TRAILER_BYTES - length - (last ? dataEnd(thrift, last) : 0), magic);
  return filled;
}

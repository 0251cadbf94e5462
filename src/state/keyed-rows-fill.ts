// From a batch of rows to chunks in the form of ./keyed-rows-chunks.ts.
import type { TypedArray } from '../arrays.js';
import { numberIntegers } from '../columns/distinct.js';
import { asCodes, countUp, pick, slice, toVector, type Vector } from '../columns/vector.js';
import { orderByCode } from '../kernel/codes.js';
import type { Texts } from '../kernel/keys/column.js';
import { type PackedKeys, packKeys } from '../kernel/keys/packed.js';
import { orderKeys, type Partitioned, partitionKeys, type RowOrder } from '../kernel/keys/partition.js';
import { isAffordable } from '../kernel/passes.js';
import {
  appendChunk,
  type Chunk,
  type Chunks,
  chunkOfPart,
  joinChunks,
  type LoadedChunk,
  mapColumns,
  noChunks,
  pushChunk,
  rowsIn,
} from './chunks.js';
import type { FillContext } from './state.js';

export interface KeyedRows {
  /** Each has all the partitions. */
  chunks: Chunks;
  /** Small chunks, which have not been partitioned yet. They are always in memory. */
  loose: Chunks<LoadedChunk>;
  /** Only while stored pieces are decoded: the lists of keys that the next rows point into. */
  keys?: { groups?: Texts; items?: Texts };
}

type Columns = Record<string, TypedArray | undefined>;

/** The usual rows of a chunk: few enough to stay in cache, and enough that each partition is worth copying. */
const CHUNK_ROWS = 2 ** 17;
/** A dictionary's keys are kept once for each chunk, so longer chunks save memory and work. */
const CODED_CHUNK_ROWS = 2 ** 20;
const MOST_KEY_BYTES = 2 ** 23;
/** A batch with fewer rows, and fewer bytes of keys, is not worth partitioning. It becomes a loose chunk. */
const [LEAST_ROWS, LEAST_KEY_BYTES] = [2 ** 14, 2 ** 20];
/** Loose chunks are partitioned together once they reach these rows or bytes. */
const [MOST_LOOSE_ROWS, MOST_LOOSE_BYTES] = [2 ** 16, 2 ** 22];

/** Each chunk takes a copy, since a worker gives its chunks' buffers away. */
const PARTITIONS = asCodes(countUp(256));

/** A chunk that has only its keys, and the order that its other columns must take, unless it is loose. */
type KeyChunk = [chunk: LoadedChunk, order?: RowOrder];

function toKeyChunk(groups: Partitioned, items: Vector | PackedKeys | undefined, shared: boolean): KeyChunk {
  const ordered = items && orderKeys(items, groups.rows, shared);
  const offsets = mapColumns({ keys: groups.starts, groups: groups.offsets, items: ordered?.offsets }, (own) => own);
  const keys: Columns = { groups: groups.records, items: ordered?.records, entries: groups.entries };
  return [
    { parts: PARTITIONS.slice(), starts: groups.rows.starts, offsets, columns: mapColumns(keys, (own) => own) },
    groups.rows,
  ];
}

const hasDictionary = ({ store, picks }: Vector): boolean => store.kind === 'strings' && picks !== undefined;

/** Takes at least one row, and all of them where they have a dictionary. */
function partitionGroups(groups: Vector, shared: boolean): Partitioned {
  if (!hasDictionary(groups)) return partitionKeys(groups, shared, undefined, MOST_KEY_BYTES);
  const picks = asCodes(groups.picks as Int32Array);
  // An entry takes about as long as four codes.
  if (isAffordable(4 * groups.store.length, picks.length)) return partitionKeys(toVector(groups.store), shared, picks);
  const { codes, firstRows } = numberIntegers(picks);
  return partitionKeys(pick(groups, new Uint32Array(firstRows)), shared, codes);
}

function cutKeys(groups: Vector, items: Vector | undefined, shared: boolean): KeyChunk[] {
  const count = groups.length;
  const packed = count < LEAST_ROWS ? packKeys(groups, LEAST_KEY_BYTES) : undefined;
  if (packed?.count === count)
    return [[chunkOfPart(0, count, { groups: packed.records, ...(items && { items: packKeys(items).records }) })]];
  const chunks: KeyChunk[] = [];
  const usual = hasDictionary(groups) ? CODED_CHUNK_ROWS : CHUNK_ROWS;
  const size = Math.ceil(count / Math.max(1, Math.round(count / usual)));
  for (let from = 0, to = 0; from < count; from = to) {
    const partitioned = partitionGroups(slice(groups, from, Math.min(count, from + size)), shared);
    to = from + partitioned.rows.partitions.length;
    chunks.push(toKeyChunk(partitioned, items && slice(items, from, to), shared));
  }
  return chunks;
}

/** The targets of a plan are filled one after another, with one context and the same keys. So they share those. */
const lastKeys = new WeakMap<FillContext, { groups: Vector; items?: Vector; chunks: KeyChunk[] }>();

const areSame = (one?: Vector, other?: Vector): boolean => one?.store === other?.store && one?.picks === other?.picks;

function findKeys(groups: Vector, items: Vector | undefined, context: FillContext): KeyChunk[] {
  const last = lastKeys.get(context);
  if (last && areSame(last.groups, groups) && areSame(last.items, items)) return last.chunks;
  const chunks = cutKeys(groups, items, context.shared);
  // Without `borrow`, the same array may hold other keys next time.
  if (context.borrow) lastKeys.set(context, { groups, items, chunks });
  return chunks;
}

/** Completes a chunk with copies of the columns, from their row `first` on. */
function addColumns([chunk, order]: KeyChunk, columns: Columns, first: number, shared: boolean): LoadedChunk {
  const own = mapColumns(columns, (column) => column.subarray(first, first + rowsIn(chunk)));
  const ordered = order && orderByCode(order.partitions, order.starts, Object.values(own), shared);
  const copies = mapColumns(own, (column) => ordered?.shift() ?? column.slice());
  return { ...chunk, columns: Object.assign(copies, chunk.columns) };
}

function partitionLoose({ loose }: KeyedRows): LoadedChunk {
  const { groups, items, ...columns } = joinChunks(loose.list).columns;
  const packed = (records: TypedArray): PackedKeys => ({ records: records as Uint8Array, count: loose.rows });
  return addColumns(toKeyChunk(partitionKeys(packed(groups), false), items && packed(items), false), columns, 0, false);
}

export function settleLoose(data: KeyedRows): void {
  if (data.loose.rows > 0) pushChunk(data.chunks, partitionLoose(data));
  data.loose = noChunks();
}

export function addChunk(data: KeyedRows, chunk: Chunk): void {
  if (chunk.offsets) pushChunk(data.chunks, chunk);
  else appendChunk(data.loose, chunk);
  if (data.loose.rows >= MOST_LOOSE_ROWS || data.loose.movable >= MOST_LOOSE_BYTES) settleLoose(data);
}

export function addKeyedRows(
  data: KeyedRows,
  groups: Vector,
  items: Vector | undefined,
  columns: Columns,
  context: FillContext,
): void {
  let first = 0;
  for (const keys of findKeys(groups, items, context)) {
    addChunk(data, addColumns(keys, columns, first, context.shared));
    first += rowsIn(keys[0]);
  }
}

/** All the rows as they are now, in chunks that have the same partitions. */
export function chunksToRead(data: KeyedRows): Chunk[] {
  const { chunks, loose } = data;
  return chunks.rows > 0 && loose.rows > 0 ? [...chunks.list, partitionLoose(data)] : [...chunks.list, ...loose.list];
}

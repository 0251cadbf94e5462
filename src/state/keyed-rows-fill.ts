// From a batch of rows to chunks, and from many small chunks to one.

import type { TypedArray } from '../arrays.js';
import { numberIntegers } from '../columns/distinct.js';
import type { Queries } from '../columns/types.js';
import type { Vector } from '../columns/vector.js';
import { asCodes, pick, slice, toVector } from '../columns/vector.js';
import { gather, isAffordable } from '../kernel/keys/arrays.js';
import { packKeys } from '../kernel/keys/packed.js';
import {
  type OrderedKeys,
  orderColumn,
  orderKeys,
  type Partitioned,
  partitionKeys,
  type RowOrder,
} from '../kernel/keys/partition.js';
import {
  boundsOf,
  countCrosses,
  countRows,
  ENTRIES,
  GRADES,
  GROUPS,
  ITEMS,
  joinColumn,
  type KeyedRowsSpec,
  type LoadedChunk,
  newLike,
  SCORES,
} from './keyed-rows-chunks.js';
import type { FillContext, Rows } from './state.js';

/** The usual rows of a chunk: few enough to stay in cache, and enough that each partition is worth copying. */
const CHUNK_ROWS = 2 ** 17;
/** A dictionary's keys are kept once for each chunk, so longer chunks save memory and work. */
const CODED_CHUNK_ROWS = 2 ** 20;
const MOST_KEY_BYTES = 2 ** 23;
/** A smaller batch is not worth partitioning. It becomes a loose chunk, which has all its rows in one partition. */
const LEAST_ROWS = 2 ** 14;
const LEAST_KEY_BYTES = 2 ** 20;

/** A chunk's keys, which do not depend on its other columns. */
interface ChunkKeys {
  count: number;
  bounds: Uint32Array;
  /** The columns before GRADES. */
  keys: (TypedArray | undefined)[];
  /** Unless the chunk is loose. */
  order?: RowOrder;
}

function looseLayout(count: number, groups: TypedArray, items: TypedArray | undefined): ChunkKeys {
  const bounds = boundsOf([0, count], [0, count], [0, groups.length], [0, items?.length ?? 0]);
  return { count, bounds, keys: [groups, items, undefined] };
}

function layoutOf({ records, offsets, starts, rows, entries }: Partitioned, items: OrderedKeys | undefined): ChunkKeys {
  const bounds = boundsOf(rows.starts, starts, offsets, items?.offsets);
  return { count: rows.partitions.length, bounds, keys: [records, items?.records, entries], order: rows };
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

function layoutsOf(count: number, column: Vector, items: Vector | undefined, shared: boolean): ChunkKeys[] {
  if (count < LEAST_ROWS) {
    const { records, count: packed } = packKeys(column, LEAST_KEY_BYTES);
    if (packed === count) return [looseLayout(count, records, items && packKeys(items).records)];
  }
  const layouts: ChunkKeys[] = [];
  const usual = hasDictionary(column) ? CODED_CHUNK_ROWS : CHUNK_ROWS;
  const size = Math.ceil(count / Math.max(1, Math.round(count / usual)));
  for (let from = 0, to = 0; from < count; from = to) {
    const groups = partitionGroups(slice(column, from, Math.min(count, from + size)), shared);
    to = from + groups.rows.partitions.length;
    layouts.push(layoutOf(groups, items && orderKeys(slice(items, from, to), groups.rows, shared)));
  }
  return layouts;
}

/** The targets of a plan are filled one after another, with one context and the same keys. */
const lastKeys = new WeakMap<FillContext, { groups: Vector; items?: Vector; layouts: ChunkKeys[] }>();

const areSame = (one?: Vector, other?: Vector): boolean => one?.store === other?.store && one?.picks === other?.picks;

function sharedLayouts({ count, groups, items: given }: Rows, spec: KeyedRowsSpec, context: FillContext): ChunkKeys[] {
  const items = spec.items ? given : undefined;
  if (!groups || count === 0) return [];
  const last = lastKeys.get(context);
  if (last && areSame(last.groups, groups) && areSame(last.items, items)) return last.layouts;
  const layouts = layoutsOf(count, groups, items, context.shared);
  // Without `borrow`, the same array may hold other keys next time.
  if (context.borrow) lastKeys.set(context, { groups, items, layouts });
  return layouts;
}

function chunkOf(layout: ChunkKeys, columns: (TypedArray | undefined)[], from: number, shared: boolean): LoadedChunk {
  const { count, bounds, keys, order } = layout;
  const ordered = columns.map((column) => {
    if (!column) return undefined;
    const out = newLike(column, count, shared && order !== undefined);
    if (order) orderColumn(column, from, order, out);
    else out.set((column.length === count ? column : column.subarray(0, count)) as never);
    return out;
  });
  return { count, bounds, columns: [...keys, ...ordered] };
}

export function narrowSlices(slices: Uint32Array, sliceCount: number): TypedArray {
  if (sliceCount > 2 ** 16) return slices;
  return sliceCount > 2 ** 8 ? new Uint16Array(slices) : new Uint8Array(slices);
}

/** A row for each entry of each query, in the query's group, fold and slices. */
export function spreadQueries(rows: Rows, { starts, grades, scores }: Queries): Rows {
  const groups = rows.groups as Vector;
  const queries = groups.picks as Int32Array;
  const count = queries.reduce((sum, query) => sum + starts[query + 1] - starts[query], 0);
  const [sources, entries] = [new Uint32Array(count), new Uint32Array(count)];
  for (let row = 0, at = 0; row < rows.count; row++) {
    for (let entry = starts[queries[row]]; entry < starts[queries[row] + 1]; entry++) {
      sources[at] = row;
      entries[at++] = entry;
    }
  }
  return {
    ...rows,
    count,
    targets: undefined,
    positives: gather(grades, entries),
    scores: scores.map((own) => gather(own, entries)),
    groups: pick(groups, sources),
    folds: rows.folds && gather(rows.folds, sources),
    slicings: rows.slicings.map((slices) => gather(slices, sources)),
  };
}

/** `apart` is the column APART. */
export function makeChunks(rows: Rows, spec: KeyedRowsSpec, context: FillContext, apart?: Uint8Array): LoadedChunk[] {
  const columns = [
    rows.targets ?? rows.positives,
    spec.weighted ? (rows.weights ?? rows.repeats) : rows.repeats,
    spec.folds > 1 ? rows.folds : undefined,
    apart,
    ...rows.scores.slice(0, spec.models),
    ...rows.slicings.map((slices) => narrowSlices(slices, rows.sliceCount)),
  ];
  let from = 0;
  return sharedLayouts(rows, spec, context).map((layout) => {
    from += layout.count;
    return chunkOf(layout, columns, from - layout.count, context.shared);
  });
}

export function joinLoose(parts: readonly LoadedChunk[], spec: KeyedRowsSpec): LoadedChunk {
  const length = SCORES + spec.models + countCrosses(parts, spec);
  const columns = Array.from({ length }, (_, place) => joinColumn(parts, place, spec));
  const { count, bounds } = looseLayout(countRows(parts), columns[GROUPS] as TypedArray, columns[ITEMS]);
  return { count, bounds, columns };
}

/** Joins loose chunks into one partitioned chunk. */
export function partitionLoose(parts: readonly LoadedChunk[], spec: KeyedRowsSpec): LoadedChunk {
  const { count, columns } = joinLoose(parts, spec);
  const [groupRecords, itemRecords] = columns.slice(0, ENTRIES) as [Uint8Array, Uint8Array?];
  const groups = partitionKeys({ records: groupRecords, count }, false);
  const items = itemRecords && orderKeys({ records: itemRecords, count }, groups.rows, false);
  return chunkOf(layoutOf(groups, items), columns.slice(GRADES), 0, false);
}

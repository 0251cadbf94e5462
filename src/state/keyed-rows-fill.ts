// From a batch of rows to chunks, and from many small chunks to one.
import type { TypedArray } from '../arrays.js';
import { pick } from '../columns/cells/integers.js';
import { numberEntries } from '../columns/distinct.js';
import { isTextColumn, type KeyColumn } from '../columns/types.js';
import { type KeyRange, PARTITIONS, type PartitionedKeys, packKeys, partitionKeys } from '../kernel/keys/packed.js';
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
  newLike,
  type Part,
  SCORES,
} from './keyed-rows-chunks.js';
import type { FillContext, Rows } from './state.js';

/** A chunk is made within the cache, and yet each of its partitions has enough rows to be worth a copy. */
const MOST_ROWS = 2 ** 17;
const MOST_KEY_BYTES = 2 ** 23;
/** A smaller batch is not worth partitioning. It becomes a loose chunk, which has all its rows in one partition. */
const LEAST_ROWS = 2 ** 14;
const LEAST_KEY_BYTES = 2 ** 20;

/** A chunk's keys, which do not depend on its other columns. */
interface Layout {
  count: number;
  bounds: Uint32Array;
  /** The columns before GRADES. */
  keys: (TypedArray | undefined)[];
  /** The row that each place holds, unless the chunk is loose. */
  order?: Uint32Array;
}

function looseLayout(count: number, groups: TypedArray, items: TypedArray | undefined): Layout {
  const bounds = boundsOf([0, count], [0, count], [0, groups.length], [0, items?.length ?? 0]);
  return { count, bounds, keys: [groups, items, undefined] };
}

type RowOrder = Pick<PartitionedKeys, 'order' | 'starts'> & { entries?: Uint32Array };

function layoutOf(groups: PartitionedKeys, rows: RowOrder, items: PartitionedKeys | undefined): Layout {
  const { order, starts, entries } = rows;
  const bounds = boundsOf(starts, groups.starts, groups.offsets, items?.offsets);
  return { count: order.length, bounds, keys: [groups.records, items?.records, entries], order };
}

/** Puts rows in the order of their entries' partitions, by a counting sort. */
function orderByEntries(codes: Uint32Array, entries: PartitionedKeys, shared: boolean): RowOrder {
  const places = new Uint32Array(entries.count);
  const partitions = new Uint8Array(entries.count);
  for (let place = 0, partition = 0; place < entries.count; place++) {
    while (entries.starts[partition + 1] <= place) partition++;
    places[entries.order[place]] = place;
    partitions[entries.order[place]] = partition;
  }
  const starts = new Uint32Array(PARTITIONS + 1);
  for (let row = 0; row < codes.length; row++) starts[partitions[codes[row]] + 1]++;
  for (let partition = 0; partition < PARTITIONS; partition++) starts[partition + 1] += starts[partition];
  const next = starts.slice();
  const order = new Uint32Array(codes.length);
  const placed = newLike(order, codes.length, shared) as Uint32Array;
  for (let row = 0; row < codes.length; row++) {
    const at = next[partitions[codes[row]]]++;
    order[at] = row;
    placed[at] = places[codes[row]];
  }
  return { order, starts, entries: placed };
}

/** A dictionary's keys are kept once for each chunk, however many rows hold them. */
function partitionGroups(range: KeyRange, shared: boolean): [PartitionedKeys, RowOrder] {
  const { column, name, from, to } = range;
  if (!isTextColumn(column) || !column.codes) {
    const groups = partitionKeys(range, shared);
    return [groups, groups];
  }
  const given = column.codes.subarray(from, to);
  const { codes, firstRows } = numberEntries(given, column.offsets.length - 1);
  const used = { ...column, length: firstRows.length, codes: pick(given, Uint32Array.from(firstRows)) };
  const groups = partitionKeys({ column: used, name, from: 0, to: used.length, mostBytes: Infinity }, shared);
  return [groups, orderByEntries(codes, groups, shared)];
}

function layoutsOf(count: number, column: KeyColumn, items: KeyColumn | undefined, shared: boolean): Layout[] {
  const groupRange = (from: number, to: number, mostBytes: number) => ({ column, name: 'groups', from, to, mostBytes });
  const itemRange = (from: number, to: number) =>
    items && { column: items, name: 'items', from, to, mostBytes: Infinity };
  if (count < LEAST_ROWS) {
    const groups = packKeys(groupRange(0, count, LEAST_KEY_BYTES));
    const range = itemRange(0, count);
    if (groups.count === count) return [looseLayout(count, groups.records, range && packKeys(range).records)];
  }
  const layouts: Layout[] = [];
  const size = Math.ceil(count / Math.ceil(count / MOST_ROWS));
  for (let from = 0; from < count; ) {
    const [groups, rows] = partitionGroups(groupRange(from, Math.min(count, from + size), MOST_KEY_BYTES), shared);
    const range = itemRange(from, from + rows.order.length);
    layouts.push(layoutOf(groups, rows, range && partitionKeys(range, shared, rows)));
    from += rows.order.length;
  }
  return layouts;
}

/** The targets of a plan are filled one after another, with one context and the same keys. */
const lastKeys = new WeakMap<FillContext, { groups: KeyColumn; items?: KeyColumn; layouts: Layout[] }>();

function sharedLayouts({ count, groups, items: given }: Rows, spec: KeyedRowsSpec, context: FillContext): Layout[] {
  const items = spec.items ? given : undefined;
  if (!groups || count === 0) return [];
  const last = lastKeys.get(context);
  if (last?.groups === groups && last.items === items) return last.layouts;
  const layouts = layoutsOf(count, groups, items, context.shared);
  // Without `borrow`, the same array may hold other keys next time.
  if (context.borrow) lastKeys.set(context, { groups, items, layouts });
  return layouts;
}

function chunkOf(layout: Layout, columns: (TypedArray | undefined)[], from: number, shared: boolean): Part {
  const { count, bounds, keys, order } = layout;
  const ordered = columns.map((column) => {
    if (!column) return undefined;
    const out = newLike(column, count, shared && order !== undefined);
    if (order) return pick(column.subarray(from, from + count), order, out);
    out.set((column.length === count ? column : column.subarray(0, count)) as never);
    return out;
  });
  return { count, bounds, columns: [...keys, ...ordered] };
}

export function narrowSlices(slices: Uint32Array, sliceCount: number): TypedArray {
  if (sliceCount > 2 ** 16) return slices;
  return sliceCount > 2 ** 8 ? new Uint16Array(slices) : new Uint8Array(slices);
}

/** `apart` is the column APART. */
export function chunksOf(rows: Rows, spec: KeyedRowsSpec, context: FillContext, apart?: Uint8Array): Part[] {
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

export function joinLoose(parts: readonly Part[], spec: KeyedRowsSpec): Part {
  const length = SCORES + spec.models + countCrosses(parts, spec);
  const columns = Array.from({ length }, (_, place) => joinColumn(parts, place, spec));
  const { count, bounds } = looseLayout(countRows(parts), columns[GROUPS] as TypedArray, columns[ITEMS]);
  return { count, bounds, columns };
}

/** Loose chunks as one that is partitioned. */
export function partitionLoose(parts: readonly Part[], spec: KeyedRowsSpec): Part {
  const { count, columns } = joinLoose(parts, spec);
  const [groupRecords, itemRecords] = columns.slice(0, ENTRIES) as [Uint8Array, Uint8Array?];
  const groups = partitionKeys({ records: groupRecords, count }, false);
  const items = itemRecords && partitionKeys({ records: itemRecords, count }, false, groups);
  return chunkOf(layoutOf(groups, groups, items), columns.slice(GRADES), 0, false);
}

// An update of the states costs something for each slice, however few rows it brings. So where a batch is short beside
// the number of slices, its validated rows wait for those of the next batches.
import { arrayLike } from '../arrays.js';
import { mapRows, nameColumns } from '../state/rows.js';
import type { Rows } from '../state/state.js';

export interface Waiting {
  /** Room for rows, of which the first `count` have come. */
  room: Rows;
  count: number;
  /** See `FillContext.shared`. */
  shared: boolean;
}

/** With this many rows for each slice and each sector, an update's cost for each of them is negligible. */
const [ROWS_PER_SLICE, ROWS_PER_SECTOR] = [48, 4];
/** With fewer rows than this, the fixed cost of an update matters. */
const LEAST_ROWS = 2 ** 15;
const MOST_BYTES = 2 ** 24;
/** The states take several times the rows' memory while they sort them by slice. */
const LIMIT_SHARE = 1 / 64;

export function countBytes(rows: Rows): number {
  return Object.values(nameColumns(rows)).reduce((bytes, column) => bytes + column.byteLength, 0);
}

/** Allocates room for rows like these to wait in, unless the batch is long enough already. */
export function startWaiting(rows: Rows, folds: number, memoryLimit: number, shared: boolean): Waiting | undefined {
  const wanted = Math.max(LEAST_ROWS, rows.sliceCount * (ROWS_PER_SLICE + ROWS_PER_SECTOR * folds));
  const affordable = (Math.min(MOST_BYTES, memoryLimit * LIMIT_SHARE) * rows.count) / countBytes(rows);
  const capacity = Math.floor(Math.min(wanted, affordable));
  if (capacity < 2 * rows.count) return undefined;
  const numbers = { ...rows, groups: undefined, items: undefined, search: undefined, origins: undefined };
  const room = mapRows(numbers, capacity, (column, width) => arrayLike(column, width * capacity));
  return { room, count: 0, shared };
}

/** Equal for rows that are stored alike. That matters because a threshold is rounded as the scores were. */
function describeTypes(rows: Rows): string {
  const types = Object.entries(nameColumns(rows)).map(([name, column]) => name + column.BYTES_PER_ELEMENT);
  return `${types} ${rows.scores.map((_, model) => rows.halfPrecision?.[model] === true)}`;
}

export function canJoin({ room, count }: Waiting, rows: Rows): boolean {
  return count + rows.count <= room.count && describeTypes(rows) === describeTypes(room);
}

export function join(waiting: Waiting, rows: Rows): void {
  const room = nameColumns(waiting.room);
  for (const [name, column] of Object.entries(nameColumns(rows)))
    room[name].set(column as never, (column.length / rows.count) * waiting.count);
  waiting.count += rows.count;
}

/** Takes the waiting rows. A state may keep their arrays, so an array that is mostly unused is copied first. */
export function takeWaiting({ room, count }: Waiting): Rows {
  const cut = 1.25 * count < room.count ? 'slice' : 'subarray';
  return mapRows(room, count, (column, width) => column[cut](0, width * count));
}

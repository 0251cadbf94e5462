// A cross with a column of lists puts a row in several slices. The states take a copy of the row for each of them,
// which counts toward that slice alone.

import { filled } from '../arrays.js';
import { concatenate } from '../columns/concatenate.js';
import { flattenLists } from '../columns/parse/lists.js';
import { type Slices, sliceRows } from '../columns/slices.js';
import type { TargetColumns } from '../columns/types.js';
import type { Lists, Vector } from '../columns/vector.js';
import { numberVector, objectVector, pick, textVector } from '../columns/vector.js';
import { RanksumError } from '../errors.js';
import { unitFolds } from '../kernel/keys/folds.js';
import { spellKeys } from '../kernel/keys/packed.js';
import type { Rows } from '../state/state.js';
import { keepRows } from './read-rows.js';

/** Row r of a batch is in the slices from `starts[r]` to `starts[r + 1]`, each of which comes once. */
export interface Memberships {
  starts: Uint32Array;
  slices: Uint32Array;
}

/** The combinations of values that the rows of one batch may have in a cross. */
const MOST_COMBINATIONS = 2 ** 24;
/** Copies are made this many at a time. */
const STEP_COPIES = 2 ** 18;

/** The items, with a missing value after them for an empty list to point to. */
function withNull({ items }: Lists): Vector {
  return concatenate([textVector(spellKeys(items)), objectVector([null])]);
}

/** Each row once for each combination of its lists' values, and each list's item in that combination. */
function combine(count: number, lists: readonly Lists[]): { rows: Uint32Array; items: Uint32Array[] } {
  const sizeOf = ({ offsets }: Lists, row: number): number => offsets[row + 1] - offsets[row];
  const combinations = new Float64Array(count).map((_, row) =>
    lists.reduce((product, own) => product * (sizeOf(own, row) || 1), 1),
  );
  const total = combinations.reduce((sum, own) => sum + own, 0);
  if (total > MOST_COMBINATIONS)
    throw new RanksumError(
      'LIMIT_EXCEEDED',
      `${count} rows are in ${total} slices in all: slice by fewer or shorter lists`,
    );
  const [rows, ...items] = [0, ...lists].map(() => new Uint32Array(total));
  for (let row = 0, at = 0; row < count; row++) {
    for (let combination = 0; combination < combinations[row]; combination++, at++) {
      rows[at] = row;
      // Each list is one digit of the combination's number.
      for (let index = 0, rest = combination; index < lists.length; index++) {
        const [own, size] = [lists[index], sizeOf(lists[index], row)];
        items[index][at] = size === 0 ? own.items.length : own.offsets[row] + (rest % size);
        rest = Math.floor(rest / (size || 1));
      }
    }
  }
  return { rows, items };
}

/** Finds each row's slices in a cross that has lists. */
export function sliceLists(slices: Slices, cross: readonly string[], { count, by }: TargetColumns): Memberships {
  const names = cross.filter((name) => by[name].store.kind === 'lists');
  const lists = names.map((name) => flattenLists(by[name]));
  const { rows, items } = combine(count, lists);
  const values = (name: string): Vector =>
    names.includes(name)
      ? pick(withNull(lists[names.indexOf(name)]), items[names.indexOf(name)])
      : pick(by[name], rows);
  const found = sliceRows(slices, cross, cross.map(values));
  // A list may hold a value twice.
  const lastRows = new Int32Array(slices.count).fill(-1);
  const starts = new Uint32Array(count + 1);
  let kept = 0;
  for (let at = 0; at < found.length; at++) {
    if (lastRows[found[at]] !== rows[at]) found[kept++] = found[at];
    lastRows[found[at]] = rows[at];
    starts[rows[at] + 1] = kept;
  }
  return { starts, slices: found };
}

/** For each row, a number that follows from its list's values, in whatever order. */
export function hashLists(lists: Vector): Vector {
  const { length, offsets, items } = flattenLists(lists);
  const hashes = unitFolds(items, 2 ** 16, 0);
  const sumItems = (row: number): number =>
    hashes.subarray(offsets[row], offsets[row + 1]).reduce((sum, hash) => sum + hash, 0);
  return numberVector(filled(new Float64Array(length), sumItems));
}

/** Copies of the rows for their slices in crosses with lists, each with its row's place among `rows`. */
export function* copyToSlices(rows: Rows, crosses: readonly Memberships[]): Iterable<[Rows, Uint32Array]> {
  const origins = rows.origins as Uint32Array;
  for (const { starts, slices } of crosses) {
    for (let row = 0; row < rows.count; ) {
      const [places, own]: number[][] = [[], []];
      for (; row < rows.count && places.length < STEP_COPIES; row++) {
        for (let at = starts[origins[row]]; at < starts[origins[row] + 1]; at++) {
          places.push(row);
          own.push(slices[at]);
        }
      }
      const kept = new Uint32Array(places);
      const copies = keepRows({ ...rows, slicings: [] }, kept);
      yield [{ ...copies, slicings: [new Uint32Array(own)], apart: true }, kept];
    }
  }
}

// A cross with a column of lists puts a row in several slices. The states take a copy of the row for each of them,
// which counts toward that slice alone.
import { flattenLists } from '../columns/parse/lists.js';
import { type Slices, sliceRows } from '../columns/slices.js';
import { countUp, NULL, pick, stringStore, toVector, type Vector } from '../columns/vector.js';
import { RanksumError } from '../errors.js';
import { spellKeys } from '../kernel/keys/packed.js';
import { gather } from '../kernel/passes.js';
import { keepRows } from '../state/rows.js';
import type { Rows } from '../state/state.js';

/** Row r of a batch is in the slices from `starts[r]` to `starts[r + 1]`, each of which comes once. */
export interface Memberships {
  starts: Uint32Array;
  slices: Uint32Array;
}

/** The combinations of values that the rows of one batch may have in a cross. */
const MOST_COMBINATIONS = 2 ** 24;
/** Copies are made this many at a time. */
const STEP_COPIES = 2 ** 18;

export const isList = ({ store }: Vector): boolean => store.kind === 'lists';

/** Repeats each of some rows for every item of its list. Gives each repeat's place among `rows`, and its item. */
function spreadItems(lists: Vector, rows: Int32Array): [places: Int32Array, items: Vector] {
  const { offsets, items } = flattenLists(lists);
  // An empty list stands for one missing value.
  const total = rows.reduce((sum, row) => sum + (offsets[row + 1] - offsets[row] || 1), 0);
  if (total > MOST_COMBINATIONS) {
    const reason = `${lists.length} rows are in ${total} slices in all: slice by fewer or shorter lists`;
    throw new RanksumError('LIMIT_EXCEEDED', reason);
  }
  const [places, picks] = [new Int32Array(total), new Int32Array(total).fill(NULL)];
  for (let place = 0, at = 0; place < rows.length; place++) {
    const [from, to] = [offsets[rows[place]], offsets[rows[place] + 1]];
    if (from === to) places[at++] = place;
    for (let item = from; item < to; item++, at++) {
      places[at] = place;
      picks[at] = item;
    }
  }
  const spread = pick(items, picks, picks.includes(NULL));
  // No integer can stand for a missing value, but an empty text does.
  const needsText = spread.hasNulls && spread.store.kind === 'numbers';
  return [places, needsText ? { ...spread, store: stringStore(spellKeys(toVector(spread.store))) } : spread];
}

/** Finds each row's slices in a cross that has lists. */
export function sliceLists(slices: Slices, cross: readonly string[], given: readonly Vector[]): Memberships {
  // Each row once for each combination of its lists' items.
  let [rows, columns] = [countUp(given[0].length), given];
  for (let index = given.length - 1; index >= 0; index--) {
    if (!isList(given[index])) continue;
    const [places, items] = spreadItems(given[index], rows);
    rows = gather(rows, places);
    columns = columns.map((column, at) => (at === index ? items : pick(column, places)));
  }
  const found = sliceRows(slices, cross, columns);
  // A list may hold a value twice.
  const lastRows = new Int32Array(slices.count).fill(-1);
  const starts = new Uint32Array(given[0].length + 1);
  for (let at = 0, kept = 0; at < found.length; at++) {
    if (lastRows[found[at]] !== rows[at]) found[kept++] = found[at];
    lastRows[found[at]] = rows[at];
    starts[rows[at] + 1] = kept;
  }
  return { starts, slices: found };
}

/** Copies of the rows for their slices in a cross that has lists. */
export function* copyToSlices(rows: Rows, { starts, slices }: Memberships): Iterable<Rows> {
  for (let row = 0; row < rows.count; ) {
    const [places, own]: number[][] = [[], []];
    for (; row < rows.count && places.length < STEP_COPIES; row++) {
      const origin = rows.origins?.[row] ?? row;
      for (let at = starts[origin]; at < starts[origin + 1]; at++) {
        places.push(row);
        own.push(slices[at]);
      }
    }
    const copies = keepRows({ ...rows, slicings: [] }, new Uint32Array(places));
    yield { ...copies, slicings: [new Uint32Array(own)], apart: true };
  }
}

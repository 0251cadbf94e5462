// The order of a report's slices: cross by cross, ascending in each column, with null last.

import { type Cut, findCut, rangeNames } from '../../columns/cut.js';
import { keyOrder } from '../../columns/keys.js';
import { listCross } from '../../columns/slices.js';
import { countUp } from '../../columns/vector.js';
import { type Tally, weighedRows } from '../../partial/tally.js';
import type { TargetPlan } from '../../plan/plan.js';
import type { SliceKey } from '../../results.js';

/** Ids of up to ten digits are their own ranks. */
const SHORT_ID = /^(?:0|[1-9]\d{0,9})$/;
const LAST_RANK = 1e10;

/** A whole number for each value, in their order. */
function rankValues(values: readonly (string | null)[], cut: Cut | undefined): number[] {
  const listed = typeof cut === 'object' ? rangeNames(cut) : undefined;
  if (!listed && values.every((value) => value === null || SHORT_ID.test(value)))
    return values.map((value) => (value === null ? LAST_RANK : Number(value)));
  const distinct = [...new Set(values)].filter((value) => value !== null);
  const ranks = new Map((listed ?? distinct.sort(keyOrder(distinct))).map((value, rank) => [value, rank]));
  return values.map((value) => (value === null ? LAST_RANK : (ranks.get(value) ?? LAST_RANK - 1)));
}

/** A sort without a comparator is much faster, so each rank and position share one float, which holds both exactly. */
function sortByRank(places: Int32Array, ranks: readonly number[]): Int32Array {
  const { length } = places;
  const keys = new Float64Array(length);
  for (let at = 0; at < length; at++) keys[at] = ranks[places[at]] * length + at;
  keys.sort();
  return places.map((_, at) => places[keys[at] % length]);
}

/** All rows, and then each slice that has weight. */
export interface OrderedSlices {
  keys: SliceKey[];
  /** By side: the number that each has in its tally, or none where it has no rows. */
  numbers: (number | undefined)[][];
}

/** `tallies` has one target's, or those of two sides, whose slices are then joined. */
export function orderSlices(tallies: readonly Tally[], { crosses, models }: TargetPlan): OrderedSlices {
  const { keys, numbers }: OrderedSlices = { keys: [{}], numbers: tallies.map(() => [0]) };
  for (const cross of crosses) {
    const [first, second] = tallies.map((tally) => listCross(tally.slices, cross, (at) => weighedRows(tally, at) > 0));
    const slices = first.numbers.concat(second?.numbers ?? []);
    const columns = first.columns.map((values, at) => values.concat(second?.columns[at] ?? []));
    const ranks = columns.map((values, at) => rankValues(values, findCut(models[0].settings.cut, cross[at])));
    // Each sort is stable, so the last one decides most, and the second side's slice directly follows the first's.
    const order = ranks.reduceRight(sortByRank, countUp(slices.length));
    // Copies of one object share its hidden class, and have any column's name as their own key, even `__proto__`.
    const blank: SliceKey = Object.fromEntries(cross.map((name) => [name, null]));
    order.forEach((place, position) => {
      const side = place < first.numbers.length ? 0 : 1;
      if (side === 0 || columns.some((values) => values[place] !== values[order[position - 1]])) {
        const by = { ...blank };
        for (let at = 0; at < cross.length; at++) by[cross[at]] = columns[at][place];
        keys.push(by);
      }
      numbers[side][keys.length - 1] = slices[place];
    });
  }
  return { keys, numbers };
}

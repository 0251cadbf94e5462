// The order of a report's slices: cross by cross, ascending in each column, with null last.

import { findCut, rangeNames } from '../../columns/cut.js';
import { keyOrder } from '../../columns/keys.js';
import { listCross } from '../../columns/slices.js';
import { countUp } from '../../columns/vector.js';
import { addTally, emptyTally, type Tally, weighedRows } from '../../partial/tally.js';
import type { TargetPlan } from '../../plan/plan.js';
import type { SliceKey } from '../../results.js';
import type { ReadTarget } from './reading.js';

/** Ids of up to ten digits are their own ranks. */
const SHORT_ID = /^(?:0|[1-9]\d{0,9})$/;
const LAST_RANK = 1e10;

/** A whole number for each value, in their order. `listed` gives that order, where the values have one of their own. */
function rankValues(values: readonly (string | null)[], listed: readonly string[] | undefined): number[] {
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

/** The slices that have weight, without slice 0. */
function orderSlices(tally: Tally, { crosses, models }: TargetPlan): { keys: SliceKey[]; numbers: number[] } {
  const ordered = { keys: [] as SliceKey[], numbers: [] as number[] };
  for (const cross of crosses) {
    const { numbers, columns } = listCross(tally.slices, cross, (slice) => weighedRows(tally, slice) > 0);
    let order: Int32Array = countUp(numbers.length);
    // Each sort is stable, so the last one decides most.
    for (let at = cross.length - 1; at >= 0; at--) {
      const cut = findCut(models[0].settings.cut, cross[at]);
      order = sortByRank(order, rankValues(columns[at], typeof cut === 'object' ? rangeNames(cut) : undefined));
    }
    // Copies of one object share its hidden class, and have any column's name as their own key, even `__proto__`.
    const blank: SliceKey = Object.fromEntries(cross.map((name) => [name, null]));
    order.forEach((place) => {
      const by = { ...blank };
      for (let at = 0; at < cross.length; at++) by[cross[at]] = columns[at][place];
      ordered.keys.push(by);
      ordered.numbers.push(numbers[place]);
    });
  }
  return ordered;
}

/** The slices of one target, or the union of two sides'. `numbers` has those in each, or none where it has no rows. */
export function alignSlices(targets: readonly ReadTarget[]): { keys: SliceKey[]; numbers: (number | undefined)[][] } {
  const own = targets.map(({ plan, views }) => orderSlices(views[0].tally, plan));
  if (own.length === 1) return { keys: own[0].keys, numbers: [own[0].numbers] };
  const countsOnly = { ...targets[0].plan.recipe, states: [] };
  const both = emptyTally(countsOnly);
  for (const { views } of targets) addTally(both, views[0].tally, countsOnly);
  const { keys } = orderSlices(both, targets[0].plan);
  const known = own.map((side) => new Map(side.keys.map((by, at) => [JSON.stringify(by), side.numbers[at]])));
  return { keys, numbers: known.map((numbers) => keys.map((by) => numbers.get(JSON.stringify(by)))) };
}

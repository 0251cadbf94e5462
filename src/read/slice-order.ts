// The order of a report's slices: cross by cross, ascending in each column, with null last.
import { findCut, rangeNames } from '../columns/cut.js';
import { isNumeric, keyOrder } from '../columns/keys.js';
import { listCross } from '../columns/slices.js';
import type { Settings } from '../options/settings.js';
import { type Tally, weighedRows } from '../partial/tally.js';

export interface NamedSlice {
  slice: number;
  by: Record<string, string | null>;
}

type Order = (a: number, b: number) => number;

/** Compares two places in a column. `listed` gives the order of its values, where they have one of their own. */
function columnOrder(values: readonly (string | null)[], listed: readonly string[] | undefined): Order {
  const places = listed && new Map(listed.map((name, place) => [name, place]));
  const isByNumber = values.every((value) => value === null || isNumeric(value));
  const byKey = keyOrder(isByNumber ? [] : ['']);
  // Numbers settle nearly every comparison, and are parsed only once.
  const ranks = new Float64Array(values.length).map((_, at) => {
    const value = values[at];
    return value === null ? Infinity : (places?.get(value) ?? (isByNumber ? Number(value) : 0));
  });
  return (a, b) => {
    if (ranks[a] !== ranks[b]) return ranks[a] < ranks[b] ? -1 : 1;
    const first = values[a];
    const second = values[b];
    return first === null || second === null ? Number(first === null) - Number(second === null) : byKey(first, second);
  };
}

/** Ids of up to ten digits are their own ranks. */
const SHORT_ID = /^(?:0|[1-9]\d{0,9})$/;
const LAST_RANK = 1e10;

/** A whole number for each value, in their order. In a cross values repeat, so only the distinct ones are compared. */
function rankValues(values: readonly (string | null)[], listed: readonly string[] | undefined): number[] {
  if (!listed && values.every((value) => value === null || SHORT_ID.test(value)))
    return values.map((value) => (value === null ? LAST_RANK : Number(value)));
  const distinct = [...new Set(values)];
  const sorted = distinct.map((_, at) => at).sort(columnOrder(distinct, listed));
  const ranks = new Map<string | null, number>();
  for (let rank = 0; rank < sorted.length; rank++) ranks.set(distinct[sorted[rank]], rank);
  return values.map((value) => ranks.get(value) as number);
}

/** A sort without a comparator is much faster, so each rank and position share one float, which holds both exactly. */
function sortByRank(places: Uint32Array, ranks: readonly number[]): Uint32Array {
  const { length } = places;
  const keys = new Float64Array(length);
  for (let at = 0; at < length; at++) keys[at] = ranks[places[at]] * length + at;
  keys.sort();
  return places.map((_, at) => places[keys[at] % length]);
}

/** The slices that have weight, without slice 0. */
export function orderSlices(
  tally: Tally,
  crosses: readonly (readonly string[])[],
  cuts: Settings['cut'],
): NamedSlice[] {
  return crosses.flatMap((cross) => {
    const { numbers, columns } = listCross(tally.slices, cross, (slice) => weighedRows(tally, slice) > 0);
    // Each sort is stable, so the last one decides most.
    const order = columns.reduceRight(
      (places: Uint32Array, values, at) => {
        const cut = findCut(cuts, cross[at]);
        return sortByRank(places, rankValues(values, typeof cut === 'object' ? rangeNames(cut) : undefined));
      },
      new Uint32Array(numbers.length).map((_, place) => place),
    );
    // Copies of one object share its hidden class, and have any column's name as their own key, even `__proto__`.
    const blank: NamedSlice['by'] = Object.fromEntries(cross.map((name) => [name, null]));
    const named: NamedSlice[] = [];
    for (let index = 0; index < order.length; index++) {
      const by = { ...blank };
      for (let at = 0; at < cross.length; at++) by[cross[at]] = columns[at][order[index]];
      named.push({ slice: numbers[order[index]], by });
    }
    return named;
  });
}

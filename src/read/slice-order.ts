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

/** The slices that have weight, without slice 0. */
export function orderSlices(
  tally: Tally,
  crosses: readonly (readonly string[])[],
  cuts: Settings['cut'],
): NamedSlice[] {
  return crosses.flatMap((cross) => {
    const { numbers, columns } = listCross(tally.slices, cross, (slice) => weighedRows(tally, slice) > 0);
    const order = columns
      .map((values, at) => {
        const cut = findCut(cuts, cross[at]);
        return columnOrder(values, typeof cut === 'object' ? rangeNames(cut) : undefined);
      })
      .reduce((first, second) => (a, b) => first(a, b) || second(a, b));
    // Copies of one object share its hidden class, and have any column's name as their own key, even `__proto__`.
    const blank: NamedSlice['by'] = Object.fromEntries(cross.map((name) => [name, null]));
    return numbers
      .map((_, place) => place)
      .sort(order)
      .map((place) => {
        const by = { ...blank };
        for (let at = 0; at < cross.length; at++) by[cross[at]] = columns[at][place];
        return { slice: numbers[place], by };
      });
  });
}

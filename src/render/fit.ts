// Ways to show only some of many items. Each gives those that it keeps, and a footnote if it left any out.
import { formatCount } from './format.js';

export function leftOut(shown: number, all: number, what: string): string | false {
  return shown < all && `Showing ${formatCount(shown)} of ${formatCount(all)} ${what}; the JSON has them all.`;
}

function kept<Item>(shown: Item[], all: readonly unknown[], what: string): [Item[], string | false] {
  return [shown, leftOut(shown.length, all.length, what)];
}

export function keepFirst<Item>(limit: number, items: readonly Item[], what: string) {
  return kept(items.slice(0, limit), items, what);
}

/** They stay in their own order. */
export function keepLargest<Item>(limit: number, items: readonly Item[], size: (item: Item) => number, what: string) {
  const sizes = items.map(size);
  const least = Float64Array.from(sizes).sort()[sizes.length - limit] ?? -Infinity;
  let ties = limit - sizes.filter((own) => own > least).length;
  const shown = items.filter((_, at) => sizes[at] > least || (sizes[at] === least && ties-- > 0));
  return kept(limit > 0 ? shown : [], items, `${what}, the largest`);
}

/** The first and the last are among them. */
export function keepSpaced<Item>(limit: number, items: readonly Item[], what = '') {
  const step = Math.max(1, (items.length - 1) / (limit - 1));
  const shown = Array.from({ length: Math.min(limit, items.length) }, (_, index) => items[Math.round(index * step)]);
  return kept(shown, items, `${what}, evenly spaced`);
}

export const countBytes = (text: string): number => new TextEncoder().encode(text).length;

/** Writes items until the next one would take them past `maxBytes`, counting a blank line after each. */
export function writeWithin<Item>(
  maxBytes: number,
  items: readonly Item[],
  write: (item: Item, index: number) => string,
  what: string,
) {
  const written: string[] = [];
  let bytes = 0;
  for (const [index, item] of items.entries()) {
    const text = write(item, index);
    bytes += countBytes(text) + 2;
    if (bytes > maxBytes) break;
    written.push(text);
  }
  return kept(written, items, what);
}

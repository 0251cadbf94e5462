import type { Estimate } from '../estimates.js';
import { type Digits, formatCount } from '../format.js';

/** A `name` is users' text, `words` are sentences that may quote it, and a `mark` is one of a few fixed words. */
export type ColumnKind = 'name' | 'words' | 'number' | 'mark';

/** The estimate of each row of a grid, for the page to draw. */
export interface Forest {
  estimates: Estimate[];
  /** Where the rows share an axis: the value that they are set against. Otherwise each has its own axis about zero. */
  reference?: number;
  /** How to read the drawing. */
  legend?: string;
}

/** One table of a result, as printable text. The terminal, Markdown and the page lay out the same grids. */
export interface Grid {
  title: string;
  /** Absent for a plain list. */
  header?: string[];
  kinds: ColumnKind[];
  /** The first cell names the row. */
  rows: string[][];
  /** How to read it, and what was left out. */
  footnotes?: string[];
  /** From 0 to 1 for each cell after the first. */
  shades?: number[][];
  forest?: Forest;
}

/** How much an output has room for. */
export interface GridOptions {
  /** For a value without an interval. */
  digits: Digits;
  /** The most slices in the table of all slices, and the most rows in any other table. */
  slices: number;
  rows: number;
  worstSlices: number;
  /** Whether a difference without an interval is marked by how it looks. */
  looks: boolean;
}

export interface Column<Item> {
  name: string;
  /** By default a number. */
  kind?: ColumnKind;
  cell: (item: Item) => string;
}

/** A header and a row per item. A column with nothing in it is left out, unless it is the first. */
export function tabulate<Item>(
  items: readonly Item[],
  columns: Column<Item>[],
): Pick<Grid, 'header' | 'kinds' | 'rows'> {
  const filled = columns.filter(({ cell }, index) => index === 0 || items.some((item) => cell(item) !== ''));
  return {
    header: filled.map(({ name }) => name),
    kinds: filled.map(({ kind = 'number' }) => kind),
    rows: items.map((item) => filled.map(({ cell }) => cell(item))),
  };
}

/** The positions of the `limit` largest sizes, in their first order. */
export function largest(sizes: readonly number[], limit: number): number[] {
  const positions = [...sizes.keys()];
  if (sizes.length <= limit) return positions;
  const bySize = positions.sort((a, b) => sizes[b] - sizes[a]);
  return bySize.slice(0, limit).sort((a, b) => a - b);
}

/** No more than `limit` items, evenly spaced, with the first and the last among them. */
export function thinned<Item>(items: readonly Item[], limit: number): readonly Item[] {
  if (items.length <= limit) return items;
  return Array.from({ length: limit }, (_, index) => items[Math.round((index * (items.length - 1)) / (limit - 1))]);
}

export function leftOut(shown: number, all: number, what: string): string[] {
  return shown < all ? [`Showing ${formatCount(shown)} of ${formatCount(all)} ${what}; --json has them all.`] : [];
}

import type { Estimate } from '../estimates.js';
import { type Digits, formatCount } from '../format.js';

/** A `name` is users' text, `words` are sentences that may quote it, and a `mark` is a `Mark`. */
export type ColumnKind = 'name' | 'words' | 'number' | 'mark';

/** The estimate of each row of a grid, for the page to draw. */
export interface Forest {
  estimates: Estimate[];
  /** The value at which to draw a line across all rows, or NaN for none. If absent, each row has its own axis around 0. */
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
  /** How dark to shade each cell after the first, from 0 to 1. */
  shades?: number[][];
  forest?: Forest;
}

/** How an output rounds its numbers, and how much it has room for. */
export interface GridOptions {
  /** For a value without an interval. */
  digits: Digits;
  /** The most slices in the table of all slices, and the most rows in any other table. */
  slices: number;
  rows: number;
  worstSlices: number;
  /** Whether to mark a difference without an interval as "looks better" or "looks worse". */
  looks: boolean;
}

export interface GridColumn<Item> {
  name: string;
  /** By default a number. */
  kind?: ColumnKind;
  cell: (item: Item) => string;
}

/** A header and a row per item. A column with nothing in it is left out, unless it is the first. */
export function tabulate<Item>(
  items: readonly Item[],
  columns: GridColumn<Item>[],
): Pick<Grid, 'header' | 'kinds' | 'rows'> {
  const filled = columns.filter(({ cell }, index) => index === 0 || items.some((item) => cell(item) !== ''));
  return {
    header: filled.map(({ name }) => name),
    kinds: filled.map(({ kind = 'number' }) => kind),
    rows: items.map((item) => filled.map(({ cell }) => cell(item))),
  };
}

/** The positions of the `limit` largest sizes, in ascending order. */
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

/** Writes items until the next one would take them past `maxBytes`, counting a blank line after each. */
export function writeWithin<Item>(
  maxBytes: number,
  items: readonly Item[],
  write: (item: Item, index: number) => string,
): string[] {
  const written: string[] = [];
  let bytes = 0;
  for (const [index, item] of items.entries()) {
    const text = write(item, index);
    bytes += countBytes(text) + 2;
    if (bytes > maxBytes) break;
    written.push(text);
  }
  return written;
}

export const countBytes = (text: string): number => new TextEncoder().encode(text).length;

/** A footnote on what did not fit, if anything. */
export function leftOut(shown: number, all: number, what: string): string[] {
  return shown < all ? [`Showing ${formatCount(shown)} of ${formatCount(all)} ${what}; the JSON has them all.`] : [];
}

import type { Estimate } from '../estimates.js';
import { type Digits, type Optional, present } from '../format.js';

/** A `name` is users' text, `words` are sentences that may quote it, and a `mark` is a `Mark`. */
export type ColumnKind = 'name' | 'words' | 'number' | 'mark';

export type Plotted = Pick<Estimate, 'value' | 'interval' | 'mark'>;

/** The estimate of each row of a grid, for the page to draw. */
export interface Forest {
  estimates: Plotted[];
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
  footnotes: string[];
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
  cell: (item: Item) => Optional;
}

/** A row for each item. A column with nothing in it is left out, unless it is the first. */
export function tabulate<Item>(
  title: string,
  items: readonly Item[],
  columns: GridColumn<Item>[],
  footnotes: Optional[] = [],
): Grid {
  const filled = columns.filter(({ cell }, index) => index === 0 || items.some(cell));
  return {
    title,
    header: filled.map(({ name }) => name),
    kinds: filled.map(({ kind = 'number' }) => kind),
    rows: items.map((item) => filled.map(({ cell }) => cell(item) || '')),
    footnotes: present(footnotes),
  };
}

export function listGrid(title: string, kind: ColumnKind, lines: string[]): Grid {
  return { title, kinds: [kind], rows: lines.map((line) => [line]), footnotes: [] };
}

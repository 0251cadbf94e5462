/** One table of a report, as printable text. The terminal and the page lay out the same grids. */
export interface Grid {
  title: string;
  /** Absent for a plain list. */
  header?: string[];
  /** The first cell names the row. */
  rows: string[][];
  /** How to read it, and what was left out. */
  footnotes?: string[];
  /** From 0 to 1 for each cell after the first. */
  shades?: number[][];
}

export interface Column<Item> {
  name: string;
  cell: (item: Item) => string;
}

/** A header and a row per item. A column with nothing in it is left out. */
export function tabulate<Item>(items: readonly Item[], columns: Column<Item>[]): Pick<Grid, 'header' | 'rows'> {
  const filled = columns.filter(({ cell }) => items.some((item) => cell(item) !== ''));
  return { header: filled.map(({ name }) => name), rows: items.map((item) => filled.map(({ cell }) => cell(item))) };
}

/** The positions of the `limit` largest sizes, in their first order. */
export function largest(sizes: readonly number[], limit: number): number[] {
  const bySize = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
  return bySize.slice(0, limit).sort((a, b) => a - b);
}

export function leftOut(shown: number, all: number, what: string): string[] {
  return shown < all ? [`Showing ${shown} of ${all} ${what}; --json has them all.`] : [];
}

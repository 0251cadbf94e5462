// Which rows of a joined table have been partners. Plain data, which each task gathers on its own.
import { rowsWhere } from '../../columns/vector.js';

/** For each of a batch's rows, its partner in a joined table. */
export interface Partners {
  /** A row without one has the table's `standIn`, or row 0. */
  rows: Uint32Array;
  /** 1 for each row without one. Absent where all have one. */
  lone?: Uint8Array;
}

export interface Matches {
  /** A bit for each row of the table, the lowest first, in whole words. */
  used: Uint8Array;
  /** How many rows found no partner. */
  lone: number;
}

export function noMatches(tableRows: number): Matches {
  return { used: new Uint8Array(4 * Math.ceil(tableRows / 32)), lone: 0 };
}

export function addPartners(matches: Matches, { rows, lone }: Partners): void {
  const { used } = matches;
  for (let row = 0; row < rows.length; row++) {
    if (lone !== undefined && lone[row] === 1) matches.lone++;
    else used[rows[row] >>> 3] |= 1 << (rows[row] & 7);
  }
}

export function addMatches(into: Matches, from: Matches): void {
  const [words, added] = [into, from].map(({ used }) => new Int32Array(used.buffer));
  for (let at = 0; at < words.length; at++) words[at] |= added[at];
  into.lone += from.lone;
}

export function unusedRows({ used }: Matches, tableRows: number): Uint32Array {
  const words = new Int32Array(used.buffer);
  let start = 0;
  while (start + 32 <= tableRows && words[start / 32] === -1) start += 32;
  const isUnused = (row: number): boolean => (used[row >>> 3] & (1 << (row & 7))) === 0;
  return rowsWhere(tableRows - start, (row) => isUnused(start + row)).map((row) => start + row);
}

// Where a batch's rows stand in their file, as plain data that can pass between threads.
import type { Place } from '../../errors.js';

export interface Jump {
  from: number;
  file: string;
  row: number;
}

export interface Places {
  file: string;
  /** Of a file without lines: the number of the batch's first row. */
  firstRow?: number;
  /** Of rows that do not all follow one another: from each of these on, counted as `firstRow` is, they stand elsewhere. */
  jumps?: Jump[];
  /** Of text: from each of these rows on, a row's line is its number plus that shift. */
  lines?: { rows: number[]; shifts: number[] };
}

export function placeIn({ file, firstRow = 0, jumps, lines }: Places, row: number): Place {
  const jump = jumps?.findLast(({ from }) => from <= firstRow + row);
  if (jump) return { file: jump.file, row: jump.row + firstRow + row - jump.from };
  if (!lines) return { file, row: firstRow + row };
  return { file, line: row + lines.shifts[lines.rows.findLastIndex((first) => first <= row)] };
}

export function shiftLines(places: Places, by: number): Places {
  const { lines } = places;
  return lines ? { ...places, lines: { rows: lines.rows, shifts: lines.shifts.map((shift) => shift + by) } } : places;
}

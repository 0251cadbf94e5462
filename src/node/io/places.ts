// Where a batch's rows stand in their file, as plain data that can pass between threads.
import type { Place } from '../../errors.js';

export interface Places {
  file: string;
  /** Of a file without lines: the number of the batch's first row. */
  firstRow?: number;
  /** Of text: from each of these rows on, a row's line is its number plus that shift. */
  lines?: { rows: number[]; shifts: number[] };
}

export function placeIn({ file, firstRow = 0, lines }: Places, row: number): Place {
  if (!lines) return { file, row: firstRow + row };
  return { file, line: row + lines.shifts[lines.rows.findLastIndex((first) => first <= row)] };
}

export function shiftLines(places: Places, by: number): Places {
  const { lines } = places;
  return lines ? { ...places, lines: { rows: lines.rows, shifts: lines.shifts.map((shift) => shift + by) } } : places;
}

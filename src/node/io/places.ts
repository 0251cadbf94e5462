import type { Place } from '../../errors.js';

/** Where a batch's rows stand in their files, as runs of rows that follow one another there. Plain data. */
export interface Places {
  unit: 'row' | 'line';
  /** One for each run, or one for them all. */
  files: string[];
  /** Each run's first row in the batch, and what is added to its rows to give their numbers in the file. */
  starts: number[];
  shifts: number[];
}

export function placeIn({ unit, files, starts, shifts }: Places, row: number): Place {
  const run = starts.findLastIndex((start) => start <= row);
  return { file: files[run] ?? files[0], [unit]: row + shifts[run] };
}

export function shiftLines(places: Places, by: number): Places {
  return { ...places, shifts: places.shifts.map((shift) => shift + by) };
}

export function noLines(file: string): Places {
  return { unit: 'line', files: [file], starts: [], shifts: [] };
}

/** Notes a row's line. The rows after it are taken to stand on the next lines, until another is noted. */
export function noteLine({ starts, shifts }: Places, row: number, line: number): void {
  if (line - row === shifts.at(-1)) return;
  starts.push(row);
  shifts.push(line - row);
}

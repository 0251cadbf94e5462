// A lenient column is read before it is known which of its rows count. A bad cell becomes a missing value, and what was
// wrong with it is noted here, beside the column, so that columns keep their plain forms on their way.
import type { ErrorCode } from '../../errors.js';
import type { KeyColumn } from '../types.js';

/** How bad a cell is. A missing one may be filled or dropped, an unreadable one dropped, and an invalid one neither. */
export const [MISSING, UNREADABLE, INVALID] = [1, 2, 3];

/** How R, pandas and spreadsheets write a missing value. Where labels may be any text, these are labels. */
export const NOT_AVAILABLE = new Set<unknown>(['NA', '<NA>', 'N/A', 'n/a', '#N/A', 'None']);

export interface Flaw {
  level: number;
  code: ErrorCode;
  reason: string;
  option?: string;
}

/** Row r has the flaw `list[codes[r] - 1]`, or none at 0. An empty cell needs none. Plain data. */
export interface Flaws {
  codes: Uint32Array;
  list: Flaw[];
}

const noted = new WeakMap<KeyColumn, Flaws>();

export function flawsOf(column: KeyColumn): Flaws | undefined {
  return noted.get(column);
}

export function withFlaws<Column extends KeyColumn>(column: Column, flaws: Flaws | undefined): Column {
  if (flaws) noted.set(column, flaws);
  return column;
}

/** Gathers the flaws of a run of cells. */
export class FlawList {
  flaws: Flaws | undefined;
  readonly #rows: number;
  readonly #codes = new Map<unknown, number>();

  constructor(rows: number) {
    this.#rows = rows;
  }

  /** `describe` is called once for all equal cells. */
  add(row: number, cell: unknown, describe: () => Flaw): void {
    this.flaws ??= { codes: new Uint32Array(this.#rows), list: [] };
    const code = this.#codes.get(cell) ?? this.flaws.list.push(describe());
    this.#codes.set(cell, code);
    this.flaws.codes[row] = code;
  }
}

/** The flaws of runs that are joined into one column, of `length` values. */
export function joinFlaws(runs: readonly KeyColumn[], length: number): Flaws | undefined {
  const flawed = runs.find(flawsOf);
  if (!flawed) return undefined;
  const width = flawed.length / (flawsOf(flawed) as Flaws).codes.length;
  const joined: Flaws = { codes: new Uint32Array(length / width), list: [] };
  let start = 0;
  for (const run of runs) {
    const { codes = [], list = [] } = flawsOf(run) ?? {};
    for (let row = 0; row < codes.length; row++)
      if (codes[row] > 0) joined.codes[start + row] = joined.list.length + codes[row];
    for (const flaw of list) joined.list.push(flaw);
    start += run.length / width;
  }
  return joined;
}

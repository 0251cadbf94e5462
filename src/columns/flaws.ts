// Which rows count is not known while a column is parsed, since a filter may leave a row out. So a bad cell is only
// marked, and src/run/rows decides whether it is filled, dropped or an error.

import { type ErrorCode, RanksumError } from '../errors.js';
import { gather } from '../kernel/passes.js';

/** How bad a cell is. A missing one may be filled or dropped, an unreadable one dropped, and an invalid one neither. */
export const [MISSING, UNREADABLE, INVALID] = [1, 2, 3];

export interface Flaw {
  level: number;
  code: ErrorCode;
  reason: string;
  option?: string;
}

/** Row r has the flaw `list[codes[r] - 1]`, or none at 0. */
export interface Flaws {
  codes: Uint32Array;
  list: Flaw[];
}

export function isFlaw(value: unknown): value is Flaw {
  return typeof value === 'object' && value !== null && 'level' in value;
}

export function flawAt(flaws: Flaws | undefined, row: number): Flaw | undefined {
  return flaws?.list[flaws.codes[row] - 1];
}

/** By row: the level of its flaw, or 0. */
export function flawLevels(flaws: Flaws | undefined): Uint8Array | undefined {
  const levels = flaws && Uint8Array.from([0, ...flaws.list.map(({ level }) => level)]);
  return levels && gather(levels, flaws.codes);
}

/** The flaws that `find` gives the rows. Rows with the same flaw should get the same object. */
export function findFlaws(rows: number, find: (row: number) => Flaw | undefined): Flaws | undefined {
  const found = new FlawList(rows);
  for (let row = 0; row < rows; row++) {
    const flaw = find(row);
    if (flaw) found.add(row, flaw, () => flaw);
  }
  return found.flaws;
}

/** One flaw for each row whose flag is 1. */
export function flagFlaws(flags: Uint8Array, flaw: Flaw): Flaws | undefined {
  return flags.includes(1) ? { codes: new Uint32Array(flags), list: [flaw] } : undefined;
}

/** The first flaw in a range of rows. */
export function firstFlaw(flaws: Flaws | undefined, from: number, to: number): Flaw | undefined {
  for (let row = from; flaws && row < to; row++) if (flaws.codes[row] > 0) return flawAt(flaws, row);
  return undefined;
}

/** A function drops no row, so its first flaw of this level or worse is an error at once. */
export function refuseFlaws(flaws: Flaws | undefined, level: number, column: string): void {
  const row = flawLevels(flaws)?.findIndex((own) => own >= level) ?? -1;
  const flaw = flawAt(flaws, row);
  if (flaw) throw new RanksumError(flaw.code, flaw.reason, { row, column });
}

/** Gathers a column's flaws row by row. */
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

// Which rows count is not known while a column is parsed, since a filter may leave a row out. So a bad cell is only
// marked, and src/run/rows decides whether it is filled, dropped or an error.
import type { ErrorCode } from '../errors.js';
import { gather } from '../kernel/keys/arrays.js';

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
  return typeof value === 'object' && value !== null;
}

export function flawAt(flaws: Flaws | undefined, row: number): Flaw | undefined {
  return flaws?.list[flaws.codes[row] - 1];
}

/** By row: the level of its flaw, or 0. */
export function flawLevels(flaws: Flaws | undefined): Uint8Array | undefined {
  return (
    flaws &&
    gather(
      Uint8Array.from([{ level: 0 }, ...flaws.list], ({ level }) => level),
      flaws.codes,
    )
  );
}

/** The flaws of rows that each have one of these results, by their codes. Undefined if no result is a flaw. */
export function spreadFlaws(results: readonly unknown[], codes: Uint32Array | Int32Array): Flaws | undefined {
  if (!results.some(isFlaw)) return undefined;
  const list: Flaw[] = [];
  const numbers = Uint32Array.from(results, (result) => (isFlaw(result) ? list.push(result) : 0));
  return { codes: gather(numbers, codes), list };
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

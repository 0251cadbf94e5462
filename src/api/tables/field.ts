// One column that a job asks of a table: where it is, and its next cells.

import { readArrowVector } from '../../columns/arrow.js';
import { type ArrowVector, isArrowVector } from '../../columns/arrow-types.js';
import { isColumn } from '../../columns/lists.js';
import { select } from '../../columns/nested.js';
import { FieldNames, follow, listed, type PathStep } from '../../columns/paths.js';
import { type ColumnRequest, checkSpelling } from '../../columns/request.js';
import type { Column } from '../../columns/types.js';
import { listValues } from '../../columns/values.js';
import { listOffsets, numberVector, toVector, type Vector } from '../../columns/vector.js';
import { option, RanksumError, relocate } from '../../errors.js';
import { CellList } from './cells.js';

export type Item = Record<string, unknown>;

/** A column of a table, and the steps that lead on from each of its cells. */
export interface Located {
  column: Column | ArrowVector;
  path: readonly PathStep[];
}

export function isAnyColumn(value: unknown): value is Column | ArrowVector {
  return isColumn(value) || isArrowVector(value);
}

/** The values of a row-major matrix as a list for each row. */
function toRows(items: Vector, width: number): Vector {
  const { store } = items;
  if (width === 1) return items;
  if (store.kind === 'numbers' && !items.picks) return numberVector(store.values, store.meaning, width);
  const length = items.length / width;
  return toVector({ kind: 'lists', length, offsets: listOffsets(length, () => width), items });
}

export class Field {
  readonly name: string;
  readonly cells = new CellList();
  /** The table's own name for the column, once it has been found, and the path into it. */
  key: string;
  path: readonly PathStep[] = [];
  #isBound = false;
  /** Whether the path has led to a value, and whether it has led nowhere from one. */
  #hasLed = false;
  #hasStrayed = false;
  /** The names among which it was last looked for. Undefined until then. */
  #names: readonly string[] | undefined;

  /** The values in each row: more than 1 for a plain column that is a row-major matrix. */
  width = 1;

  /** `isOfBy` says that it is one of the plain columns under `by`. */
  constructor(
    readonly request: ColumnRequest,
    readonly isOfBy: boolean,
  ) {
    this.name = this.key = request.name;
  }

  /** Looks for the column among these names, as in a file. If it is not there, it stays where it was last found. */
  bind(names: readonly string[]): void {
    if (names.length === this.#names?.length && names.every((name, index) => name === this.#names?.[index])) return;
    this.#names = names;
    try {
      const found = new FieldNames(names).findPath(this.name);
      if (found) [this.key, this.path, this.#isBound] = [names[found.field], found.path, true];
    } catch (error) {
      throw new RanksumError('INVALID_OPTION', (error as RanksumError).wording, { column: this.name });
    }
    checkSpelling(this.request, this.key);
  }

  /** Takes a row's value. The first row that has the column settles its key, so that a gap is never filled from another. */
  addRow(row: Item): void {
    const value = this.#isBound ? row[this.key] : this.search(row);
    if (this.path.length === 0) this.cells.add(value);
    else this.#addAlong(value, this.path);
  }

  /** The value under the key that the column has in this item. */
  search(item: Item): unknown {
    // A class's getters are not among an instance's own keys.
    const start = this.name.split(/[.[]/)[0];
    const inherited = [this.name, start].filter((name) => name in item && !(name in {}) && !Object.hasOwn(item, name));
    this.bind([...Object.keys(item), ...new Set(inherited)]);
    return this.#isBound ? item[this.key] : undefined;
  }

  /** Where the path first meets a column, if it does. */
  locate(item: Item): Located | undefined {
    let value = this.search(item);
    let steps = 0;
    while (!isAnyColumn(value) && steps < this.path.length) value = follow(value, [this.path[steps++]]);
    return isAnyColumn(value) ? { column: value, path: this.path.slice(steps) } : undefined;
  }

  /** Whether it has been looked for, and no row so far has had it. */
  get isAbsent(): boolean {
    return (this.#names !== undefined && !this.#isBound) || (this.#hasStrayed && !this.#hasLed);
  }

  /** The error for a column that is not there. */
  absence(): RanksumError {
    const advice = this.name === 'label' ? `. For a table with other names, set ${option('label')}` : '';
    const reason = `no such column; found ${listed(this.#names ?? [])}${advice}`;
    return new RanksumError('INVALID_OPTION', reason, { column: this.name });
  }

  /** Throws if the dates of all the rows together are ambiguous without a time zone. */
  checkDates(): void {
    if (!this.cells.hasLocalDates) return;
    const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
    const cause = `every Date is a midnight in ${zone}, as a database gives a date, and would be another time in UTC`;
    const remedy = `set ${option('timeZone', zone)} for those dates, or ${option('timeZone', 'UTC')} for the times in UTC`;
    throw new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, { column: this.name, option: 'timeZone' });
  }

  #note(value: unknown): void {
    if (value === undefined) this.#hasStrayed = true;
    else this.#hasLed = true;
  }

  #addAlong(root: unknown, path: readonly PathStep[]): void {
    const value = follow(root, path);
    if (root !== null && root !== undefined) this.#note(value);
    this.cells.add(value);
    if (typeof value === 'number') this.cells.notePrecision(follow(root, path.slice(0, -1)));
  }

  /** The cells that have been added since the last call. */
  take(): Vector {
    return toRows(this.cells.take(), this.width);
  }

  /** Some rows of a column. Those of a typed array or an Arrow vector are not copied. */
  readRange({ column, path }: Located, from: number, to: number): Vector[] {
    const { width, cells } = this;
    if (isArrowVector(column)) return this.readAlong(path, () => readArrowVector(column.slice(from, to), path));
    if (path.length === 0) return [toRows(cells.takeRange(column, from * width, to * width), width)];
    for (let row = from; row < to; row++) this.#addAlong(column[row], path);
    return [this.cells.take()];
  }

  /** Follows a path through the runs that `read` gives. */
  readAlong(path: readonly PathStep[], read: () => Vector[]): Vector[] {
    try {
      const runs = read().map((chunk) => select(chunk, path));
      for (const run of path.length > 0 ? runs : []) {
        if (run.store.kind !== 'objects') this.#hasLed = true;
        else for (const value of listValues(run)) if (value !== null) this.#note(value);
      }
      return runs;
    } catch (error) {
      throw error instanceof RanksumError ? relocate(error, { column: this.name }) : error;
    }
  }
}

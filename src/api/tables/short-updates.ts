// An update has a fixed cost of some thousand rows. So short updates of plain columns are copied together, and added
// later as one. A fault must still be thrown by its own update, so only values that are sure to be accepted can wait.
// Any other update goes the usual way, and what it shows to be accepted can wait from then on.
import { arrayLike, isTypedArray } from '../../arrays.js';
import { findCut } from '../../columns/cut.js';
import { keyOfText } from '../../columns/key-text.js';
import { MAX_SLICES } from '../../columns/slices.js';
import type { Plan } from '../../plan/plan.js';
import type { Evaluation } from '../../run/evaluation.js';

type Values = ArrayLike<unknown>;
type Named = Record<string, unknown>;

const NAMES = ['labels', 'scores', 'predicted', 'weights', 'groups', 'units', 'items'];
const IDS = ['groups', 'units', 'items'];
/** The most values that wait in one column. */
const MOST_VALUES = 2 ** 16;
/** An update is short if this many like it can wait. */
const LEAST_UPDATES = 8;
/** The memory limit is not checked for the rows that wait, so they may take only a small share of it. */
const LIMIT_PER_VALUE = 2 ** 10;
/** No sample rate makes a weight up to this overflow. */
const MOST_WEIGHT = 1e100;

function areWithin(values: Values, lowest: number, highest: number): boolean {
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (!(typeof value === 'number' && value >= lowest && value <= highest)) return false;
  }
  return true;
}

function areIds(values: Values): boolean {
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (Number.isSafeInteger(value) || typeof value === 'bigint' || (at > 0 && value === values[at - 1])) continue;
    if (typeof value !== 'string' || !/^[\w-]+$/.test(value) || keyOfText(value, undefined) !== value) return false;
  }
  return true;
}

function areKnown(values: Values, known: ReadonlySet<unknown>): boolean {
  for (let at = 0; at < values.length; at++) if (!known.has(values[at])) return false;
  return true;
}

/** The numbers that a column takes, where it is of numbers and not of keys. */
function findRange(name: string, isBy: boolean, { targets: [{ recipe, models }] }: Plan): [number, number] | undefined {
  const finite: [number, number] = [-Number.MAX_VALUE, Number.MAX_VALUE];
  if (isBy) return typeof findCut(models[0].settings.cut, name) === 'object' ? finite : undefined;
  // Counts must be whole, which no range can vouch for.
  if (name === 'weights') return recipe.weightsCount ? undefined : [0, MOST_WEIGHT];
  if (name === 'scores' || (name === 'labels' && recipe.labels.meaning === 'value')) return finite;
  return name === 'labels' && recipe.labels.meaning === 'soft' ? [0, 1] : undefined;
}

class WaitingColumn {
  readonly name: string;
  readonly isBy: boolean;
  /** The values in a row, and the class of the arrays. Both decide how the column is read. */
  width = 1;
  #kind: unknown;
  readonly #range: [number, number] | undefined;
  readonly #areIds: boolean;
  readonly #known = new Set<unknown>();
  #values: Float64Array | unknown[] | undefined;

  constructor(name: string, isBy: boolean, plan: Plan) {
    this.name = name;
    this.isBy = isBy;
    this.#range = findRange(name, isBy, plan);
    this.#areIds = !isBy && IDS.includes(name);
  }

  find(table: Named): Values {
    return (this.isBy ? (table.by as Named) : table)[this.name] as Values;
  }

  /** Takes note of values that have been accepted. */
  learn(values: Values, rows: number): void {
    const isArray = Array.isArray(values) || isTypedArray(values);
    this.#kind = isArray ? values.constructor : undefined;
    this.width = values.length / rows;
    if (!isArray || this.#range || this.#areIds) return;
    // An object could change while it waits.
    for (const value of values) if (value === null || typeof value !== 'object') this.#known.add(value);
  }

  accepts(values: Values | undefined, rows: number): boolean {
    if (!values || values.constructor !== this.#kind || values.length !== rows * this.width) return false;
    if (this.#range) return areWithin(values, this.#range[0], this.#range[1]);
    return this.#areIds ? areIds(values) : areKnown(values, this.#known);
  }

  #allocate(like: Values, length: number): Float64Array | unknown[] {
    if (!Array.isArray(like)) return arrayLike(like as Float64Array, length);
    return this.#range ? new Float64Array(length) : new Array(length);
  }

  append(values: Values, rows: number, capacity: number): void {
    this.#values ??= this.#allocate(values, capacity * this.width);
    const all = this.#values;
    const first = rows * this.width;
    if (Array.isArray(all)) for (let at = 0; at < values.length; at++) all[first + at] = values[at];
    else all.set(values as Float64Array, first);
  }

  take(rows: number): Values {
    const values = this.#values as Float64Array | unknown[];
    this.#values = undefined;
    return Array.isArray(values) ? values.slice(0, rows * this.width) : values.subarray(0, rows * this.width);
  }
}

function countKeys(object: unknown): number {
  let count = 0;
  for (const _ in object as Named) count++;
  return count;
}

export class ShortUpdates {
  /** Those under `by` come last. */
  #columns: WaitingColumn[] = [];
  #absent: string[] = [];
  #keyCounts = [0, 0];
  /** In rows. Nothing waits until an update has been accepted. */
  #capacity = 0;
  #rows = 0;

  /** Copies an update and returns true, if it is short and sure to be accepted. */
  add(table: Named): boolean {
    const columns = this.#columns;
    if (this.#capacity === 0 || typeof table !== 'object' || table === null) return false;
    const rows = ((columns[0].find(table) as Values | undefined)?.length as number) / columns[0].width;
    if (
      !(
        Number.isInteger(rows) &&
        rows > 0 &&
        LEAST_UPDATES * rows <= this.#capacity &&
        this.#rows + rows <= this.#capacity
      )
    )
      return false;
    if (countKeys(table) !== this.#keyCounts[0] || countKeys(table.by) !== this.#keyCounts[1]) return false;
    for (const name of this.#absent) if (table[name] !== undefined) return false;
    for (const column of columns) if (!column.accepts(column.find(table), rows)) return false;
    for (const column of columns) column.append(column.find(table), this.#rows, this.#capacity);
    this.#rows += rows;
    return true;
  }

  /** The rows that wait, as plain columns. */
  take(): Named | undefined {
    const rows = this.#rows;
    if (rows === 0) return undefined;
    this.#rows = 0;
    const named = (isBy: boolean): Named =>
      Object.fromEntries(
        this.#columns.filter((column) => column.isBy === isBy).map((column) => [column.name, column.take(rows)]),
      );
    return { ...named(false), by: named(true) };
  }

  /** Lets nothing wait until the next `learn`. */
  stop(): void {
    this.#capacity = 0;
  }

  /** Takes note of plain columns whose rows have all been added. It follows a `stop`. */
  learn(table: Named, rows: number, evaluation: Evaluation): void {
    const plan = evaluation.plan as Plan;
    const present = NAMES.filter((name) => table[name] !== undefined && table[name] !== null);
    if (this.#columns.length === 0) {
      const ofBy = plan.targets[0].schema.by.map((name) => new WaitingColumn(name, true, plan));
      this.#columns = [...present.map((name) => new WaitingColumn(name, false, plan)), ...ofBy];
      this.#absent = [...NAMES.filter((name) => !present.includes(name)), 'label'];
    }
    const widest = Math.max(...this.#columns.map((column) => column.find(table).length / rows));
    const affordable = Math.min(MOST_VALUES, evaluation.storage.limit / LIMIT_PER_VALUE) / widest;
    // Known values can still make new slices in a cross of several columns.
    const crosses = plan.targets[0].recipe.crosses.filter(({ length }) => length > 1).length;
    const room = crosses > 0 ? (MAX_SLICES - evaluation.tallies[0].slices.count) / crosses : Infinity;
    const capacity = Math.floor(Math.min(affordable, room));
    if (LEAST_UPDATES * rows > capacity) return;
    this.#capacity = capacity;
    this.#keyCounts = [countKeys(table), countKeys(table.by)];
    for (const column of this.#columns) column.learn(column.find(table), rows);
  }
}

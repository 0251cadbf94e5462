// An update has a fixed cost of some thousand rows. So a short one is only held in its route's fields, as the rows of an
// iterable are, and is added later with those that follow. A fault must still be thrown by its own update, so only
// values that are sure to be accepted are held. Any other update goes the usual way, and shows more such values.

import { isBigIntArray, isTypedArray } from '../../arrays.js';
import { flawAt, MISSING } from '../../columns/flaws.js';
import { listPrecision } from '../../columns/given.js';
import { spellsNull } from '../../columns/key-text.js';
import { isColumn } from '../../columns/lists.js';
import type { ColumnRequest } from '../../columns/request.js';
import { MAX_SLICES } from '../../columns/slices.js';
import { parseIsoTime } from '../../columns/time/iso.js';
import { rowNumbers } from '../../columns/vector.js';
import type { Column } from '../../kernel/keys/column.js';
import type { Plan } from '../../plan/plan.js';
import type { Evaluation } from '../../run/evaluation.js';
import type { Field, Item } from './field.js';
import type { PlannedBatch, Route } from './route.js';
import type { Table } from './source.js';

/** The most values that one field holds. */
const MOST_VALUES = 2 ** 16;
/** An update is short if this many like it can be held. */
const LEAST_UPDATES = 8;
/** The memory limit is not checked for held rows, so they may take only a small share of it. */
const LIMIT_PER_VALUE = 2 ** 10;
/** No sample rate makes a weight up to this overflow. */
const MOST_WEIGHT = 1e100;
const MOST_KNOWN = 2 ** 17;

/** The values of a requested column that are sure to be accepted. */
interface Accepted {
  field: number;
  /** Whether its values come in a typed array of numbers. */
  isTyped?: boolean;
  /** Any number from one to the other. */
  lowest: number;
  highest: number;
  /** Those that earlier updates have shown. Absent where they show nothing. */
  known?: Set<unknown>;
  /** 1 for each byte among those, since labels and flags are mostly bytes, and a set takes far longer to ask. */
  knownBytes?: Uint8Array;
  test?: (value: unknown) => boolean;
}

const isId = (value: unknown): boolean =>
  typeof value === 'string'
    ? /^[\w-]+$/.test(value) && !spellsNull(value)
    : typeof value === 'bigint' || Number.isSafeInteger(value);

const isMoment = (value: unknown): boolean =>
  value instanceof Date || (typeof value === 'string' && value[4] === '-' && parseIsoTime(value) !== undefined);

function findAccepted(index: number, { inputs, targets }: Plan): Omit<Accepted, 'field'> {
  const { role, condition, cut, isRank, classes, timeZone } = inputs.requests[index];
  const within = (lowest: number, highest = Number.MAX_VALUE) => ({ lowest, highest });
  const [none, finite] = [within(Infinity, -Infinity), within(-Number.MAX_VALUE)];
  const meanings = targets
    .filter((_, at) => inputs.targets[at].labels[0] === index)
    .map(({ recipe }) => recipe.labels.meaning);
  if (classes) return { ...none, test: (value) => value === 0 || value === 1 };
  if (meanings.includes('soft')) return meanings.every((meaning) => meaning === 'soft') ? within(0, 1) : none;
  if (role === 'score' || role === 'target') return isRank ? within(1) : finite;
  // Counts must be whole, which no range can vouch for.
  if (role === 'weight') return targets.some(({ recipe }) => recipe.weightsCount) ? none : within(0, MOST_WEIGHT);
  if (role === 'group') return { ...none, test: isId };
  const operands = condition?.operands;
  const takesNumbers = Array.isArray(cut) || operands?.every(({ number }) => number !== undefined);
  // In a zone, a time may be one that its clocks showed twice.
  const takesTimes = timeZone === undefined && operands?.every(({ time }) => time && time.kind !== 'time of day');
  return {
    ...(takesNumbers ? finite : none),
    known: new Set(),
    knownBytes: new Uint8Array(256),
    test: takesTimes ? isMoment : undefined,
  };
}

/** Settles most typed arrays, in a loop of their own, since one that has met many kinds of array is slow. */
function arePlainlyAccepted(values: Column, { lowest, highest, knownBytes }: Accepted): boolean {
  for (let at = 0, { length } = values; at < length; at++) {
    const value = values[at] as number;
    if (!(value >= lowest && value <= highest) && !(value === (value & 255) && knownBytes?.[value & 255])) return false;
  }
  return true;
}

function areAccepted(values: Column, accepted: Accepted): boolean {
  if (accepted.isTyped && arePlainlyAccepted(values, accepted)) return true;
  const { lowest, highest, known, test } = accepted;
  let last: unknown = Number.NaN;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if ((typeof value === 'number' && value >= lowest && value <= highest) || value === last) continue;
    if (!known?.has(value) && !test?.(value)) return false;
    last = value;
  }
  return true;
}

/** A field's cells in an object of columns, or in an array of rows. */
function findCells(table: Item | Item[], { key, isOfBy }: Field): Column | undefined {
  const cells = Array.isArray(table) ? table.map((row) => row?.[key]) : ((isOfBy ? table.by : table) as Item)?.[key];
  return isColumn(cells) ? cells : undefined;
}

/** Plain columns must all be read, so one more than before is a fault. */
function countColumns(table: Item): number {
  let count = 0;
  for (const name in table) if (table[name] !== undefined && name !== 'by') count++;
  for (const _ in table.by as Item) count++;
  return count;
}

/** Whether each cell is judged on its own, whatever the others in its row hold. */
function judgesCellsAlone({ inputs }: Plan, route: Route): boolean {
  const isSimple = (request: ColumnRequest): boolean => {
    const { path, isAbsent, width } = route.fields[route.findField(request)];
    return (
      !request.lists && path.length === 0 && !isAbsent && width === (request.listLength ?? request.classes?.length ?? 1)
    );
  };
  return (
    inputs.requests.every(isSimple) &&
    inputs.targets.every(({ trials, otherSide }) => trials === undefined && !otherSide)
  );
}

export class ShortUpdates {
  #route: Route | undefined;
  /** By request. */
  #accepted: Accepted[] = [];
  /** By field: the class of its arrays, which decides the precision of its numbers. */
  #kinds: unknown[] = [];
  #columns = 0;
  /** In rows. Nothing is held until an update has been accepted. */
  #capacity = 0;

  /** Holds a copy of an update and returns true, if it is short and sure to be accepted. */
  hold(table: Table): boolean {
    const route = this.#route;
    if (!route || typeof table !== 'object' || table === null) return false;
    const { fields } = route;
    const length = Array.isArray(table) ? table.length : findCells(table as Item, fields[0])?.length;
    const rows = (length ?? 0) / fields[0].width;
    const fits = LEAST_UPDATES * rows <= this.#capacity && route.held + rows <= this.#capacity;
    if (!fits || !Number.isInteger(rows) || rows === 0) return false;
    if (route.plain && (Array.isArray(table) || countColumns(table as Item) !== this.#columns)) return false;
    const cells = fields.map((field) => findCells(table as Item, field));
    for (let at = 0; at < fields.length; at++)
      if (cells[at]?.constructor !== this.#kinds[at] || cells[at]?.length !== rows * fields[at].width) return false;
    for (const own of this.#accepted) if (!areAccepted(cells[own.field] as Column, own)) return false;
    for (let at = 0; at < fields.length; at++) fields[at].cells.addAll(cells[at] as Column);
    route.held += rows;
    return true;
  }

  /** Gives the held rows. No more are held until the next `learn`, since a merge may use up the room that they count on. */
  release(): PlannedBatch[] {
    const parts = this.#capacity > 0 ? this.#route?.release(0) : undefined;
    this.#capacity = 0;
    return parts ?? [];
  }

  /** Takes note of a table that has been added as one batch. With `areChecked`, none of its rows was dropped or lacked weight. */
  learn(
    table: Table,
    { batch, plan, route }: PlannedBatch,
    { storage, tallies }: Evaluation,
    areChecked: boolean,
  ): void {
    const values =
      Math.min(MOST_VALUES, storage.limit / LIMIT_PER_VALUE) / Math.max(...route.fields.map(({ width }) => width));
    // Known values can still make new slices.
    const room = plan.targets.map(({ recipe }, at) => (MAX_SLICES - tallies[at].slices.count) / recipe.crosses.length);
    const capacity = Math.min(values, route.step, ...room);
    if (LEAST_UPDATES * batch.rows > capacity || !judgesCellsAlone(plan, route)) return;
    const cells = route.fields.map((field) => findCells(table as Item, field));
    if (cells.some((own, at) => own?.length !== batch.rows * route.fields[at].width)) return;
    const { requests } = plan.inputs;
    // An id in single precision may have lost digits.
    if (requests.some((request) => request.role === 'group' && listPrecision(cells[route.findField(request)]) < 8))
      return;
    if (route !== this.#route)
      this.#accepted = requests.map((request, index) => ({
        field: route.findField(request),
        ...findAccepted(index, plan),
      }));
    [this.#route, this.#capacity, this.#columns] = [route, capacity, countColumns(table as Item)];
    this.#kinds = cells.map((own) => own?.constructor);
    for (const own of this.#accepted) own.isTyped = isTypedArray(cells[own.field]) && !isBigIntArray(cells[own.field]);

    const met = batch.columns.filter((_, index) => requests[index].condition).map((column) => rowNumbers(column));
    for (const [index, { field, known, knownBytes }] of this.#accepted.entries()) {
      const isLabel = requests[index].role === 'label';
      for (let row = 0; known && row < batch.rows && known.size < MOST_KNOWN; row++) {
        const value = (cells[field] as Column)[row];
        // A label is checked only in a row that counts. An object could change while it is held.
        const isSound = isLabel
          ? areChecked && met.every((flags) => flags[row] === 1)
          : (flawAt(batch.columns[index].flaws, row)?.level ?? 0) <= MISSING;
        if (isSound && (value === null || typeof value !== 'object')) known.add(value);
        if (isSound && knownBytes && typeof value === 'number') knownBytes[value] = 1;
      }
    }
  }
}

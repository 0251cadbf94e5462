// A column that `explain` searches. Numbers and times stay numbers, to be cut into ranges once all of them are known.

import { distinctCells } from '../distinct.js';
import { MISSING } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { numberOfText, trimField } from '../number-text.js';
import type { ColumnRequest } from '../request.js';
import { parseTime } from '../time/spellings.js';
import { storedSeconds } from '../time/stored.js';
import { localSeconds, Time } from '../time/time.js';
import { listValues } from '../values.js';
import { isPlainNumbers, type Meaning, numberVector, slice, toVector, type Vector } from '../vector.js';
import { parseKeys } from './keys.js';
import { flattenLists, holdsLists, parseItems } from './lists.js';
import { parseNumbers } from './numbers.js';

/** Up to this many numbers or times in text are kept as keys, since they may prove to be names, as versions 1.1 and 1.10 are. */
export const MOST_NAMED_NUMBERS = 256;

/** Seconds as a clock in the job's zone counts them. */
const CLOCK: Meaning = { as: 'timestamp', scale: 0, isLocal: true };
const LEADING_ZERO = /^[+-]?0\d/;

export interface Quantity {
  value: number;
  isTime: boolean;
}

/** A cell's place on a scale, if it is a number or a time with a date. */
export function readQuantity(cell: unknown, zone: string | undefined): Quantity | undefined {
  if (typeof cell === 'number' || typeof cell === 'bigint') return { value: Number(cell), isTime: false };
  const text = typeof cell === 'string' ? trimField(cell) : undefined;
  const value = text === undefined || LEADING_ZERO.test(text) ? NaN : numberOfText(text);
  if (Number.isFinite(value)) return { value, isTime: false };
  const time = text === undefined ? cell : parseTime(text);
  return time instanceof Time && time.kind !== 'time of day'
    ? { value: localSeconds(time, zone), isTime: true }
    : undefined;
}

/** Undefined unless every cell is a number or is missing. */
function tryNumbers(vector: Vector, request: ColumnRequest): Vector | undefined {
  const { store, length, flaws } = parseNumbers(vector, { ...request, role: 'value' });
  return flaws?.list.some(({ level }) => level > MISSING) ? undefined : { store, length };
}

/** Floats with NaN for a missing one, or else keys as a slice has them. */
export function parseSearched(vector: Vector, request: ColumnRequest): Vector {
  const { store } = vector;
  const { timeZone } = request;
  if (holdsLists(vector)) return parseItems(toVector(flattenLists(vector)), (items) => parseKeys(items, request));
  const seconds = storedSeconds(vector, timeZone);
  if (seconds) return numberVector(seconds, CLOCK);
  if (isPlainNumbers(store)) return tryNumbers(vector, request) ?? parseKeys(vector, request);
  // The first rows show whether it is worth a try. Spelling each of many numbers as a key would be slow.
  const { cells } = distinctCells(slice(vector, 0, Math.min(vector.length, 16 * MOST_NAMED_NUMBERS)));
  const isNumber = (cell: unknown): boolean => spellsMissing(cell) || readQuantity(cell, timeZone)?.isTime === false;
  const mayBeNumbers = cells.length > MOST_NAMED_NUMBERS + 1 && listValues(cells).every(isNumber);
  return (mayBeNumbers && tryNumbers(vector, request)) || parseKeys(vector, request);
}

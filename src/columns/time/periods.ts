// pandas' periods, such as months. Each is stored as a count from the period that holds 1 January 1970.

import { distinctCells } from '../distinct.js';
import { listValues } from '../values.js';
import { objectVector, pick, type Vector } from '../vector.js';
import { timeFromTicks } from './stored.js';
import { DAY, isoText } from './time.js';

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
/** The nanoseconds of the periods that are written as times. */
const LENGTHS = new Map(
  Object.entries({ D: 1e9 * DAY, s: 1e9, S: 1e9, ms: 1e6, L: 1e6, us: 1e3, U: 1e3, ns: 1, N: 1 }),
);

const dateText = (days: number): string => isoText(DAY * days).slice(0, -'T00:00:00'.length);
const minuteText = (minutes: number): string => isoText(60 * minutes).replace(/T(.*):00/, ' $1');

/** A period as pandas writes it to CSV. */
function periodValue(count: bigint, frequency: string): unknown {
  const [unit, end = 'SUN'] = frequency.replace(/^\d+/, '').split('-');
  const number = Number(count);
  if (unit === 'Y' || unit === 'A') return 1970 + number;
  if (unit === 'Q') return `${1970 + (number >> 2)}Q${1 + (number & 3)}`;
  if (unit === 'M') return isoText(Date.UTC(1970, number) / 1000).slice(0, -'-01T00:00:00'.length);
  if (unit === 'h' || unit === 'H') return minuteText(60 * number);
  if (unit === 'min' || unit === 'T') return minuteText(number);
  const length = LENGTHS.get(unit);
  if (length) return timeFromTicks(count, { kind: 'local', nanoseconds: BigInt(length) });
  const last = 7 * number - 4 + WEEKDAYS.indexOf(end);
  return unit === 'W' ? `${dateText(last - 6)}/${dateText(last)}` : count;
}

export function readPeriods(vector: Vector, frequency: string): Vector {
  const { cells, codes } = distinctCells(vector);
  const read = (count: unknown): unknown => (count === null ? null : periodValue(BigInt(count as bigint), frequency));
  return pick(objectVector(listValues(cells).map(read)), codes);
}

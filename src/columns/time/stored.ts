// Times as Parquet and Arrow store them.

import { isBigIntArray } from '../../arrays.js';
import { gather } from '../../kernel/keys/arrays.js';
import type { Vector } from '../vector.js';
import { type Meaning, type Numbers, numberStore, type Store, type Strings } from '../vector.js';
import { BILLION, DAY, isoText, Time, timeFromCount } from './time.js';
import { offsetAt } from './zones.js';

const JULIAN_DAY_OF_1970 = 2_440_588;
/** 64 bits of nanoseconds reach this many days from 1970. */
const NANOSECOND_DAYS = 106_750;

/** Spark's and Hive's 12-byte timestamps as 64-bit ones: in nanoseconds or, if any is too far off for that, microseconds. */
export function int96Timestamps({ length, bytes, offsets }: Strings): Numbers {
  const view = new DataView(bytes.buffer, bytes.byteOffset + offsets[0]);
  const dayAt = (entry: number): number => view.getInt32(12 * entry + 8, true) - JULIAN_DAY_OF_1970;
  let scale = 9;
  for (let entry = 0; entry < length; entry++) if (Math.abs(dayAt(entry)) > NANOSECOND_DAYS) scale = 6;
  const unit = scale === 9 ? 1n : 1000n;
  const perDay = (BigInt(DAY) * BILLION) / unit;
  const counts = new BigInt64Array(length);
  for (let entry = 0; entry < length; entry++)
    counts[entry] = BigInt(dayAt(entry)) * perDay + view.getBigInt64(12 * entry, true) / unit;
  return numberStore(counts, { as: 'timestamp', scale });
}

/** How a store of times counts them: each entry is so many ticks, and a tick is so many nanoseconds. */
export interface Ticks {
  kind: Time['kind'];
  nanoseconds: bigint;
}

/** Undefined for a store of anything but times. */
export function findTicks(store: Store): Ticks | undefined {
  if (store.kind !== 'numbers') return undefined;
  const { meaning } = store;
  if (meaning.as === 'date') return { kind: 'local', nanoseconds: BigInt(DAY) * BILLION };
  if (meaning.as !== 'timestamp' && meaning.as !== 'time') return undefined;
  const kind = meaning.as === 'time' ? 'time of day' : meaning.isLocal ? 'local' : 'instant';
  return { kind, nanoseconds: 10n ** BigInt(9 - meaning.scale) };
}

export function timeFromTicks(count: number | bigint, { kind, nanoseconds }: Ticks): Time {
  return timeFromCount(kind, BigInt(count) * nanoseconds, 9);
}

/** Each entry's whole seconds. */
function wholeSeconds({ values, length }: Numbers, ticks: Ticks): Float64Array {
  const tick = Number(ticks.nanoseconds);
  const perSecond = 1e9 / tick;
  if (!isBigIntArray(values))
    return new Float64Array(values).map((count) => (tick > 1e9 ? count * (tick / 1e9) : Math.floor(count / perSecond)));
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  const seconds = new Float64Array(length);
  for (let entry = 0; entry < length; entry++) {
    // A double cannot hold the count, so its high word is divided first. What that leaves is exact until the year 2106.
    const high = words[2 * entry + 1] * 2 ** 32;
    const most = Math.floor(high / perSecond);
    if (Math.abs(most) >= 2 ** 32) seconds[entry] = timeFromTicks(values[entry], ticks).seconds;
    else seconds[entry] = most + Math.floor((high - most * perSecond + (words[2 * entry] >>> 0)) / perSecond);
  }
  return seconds;
}

/** Each row's seconds as a clock in the zone counts them, or NaN for a null. Undefined unless the column stores dates. */
export function storedSeconds({ store, picks }: Vector, zone: string | undefined): Float64Array | undefined {
  const ticks = findTicks(store);
  if (!ticks || ticks.kind === 'time of day') return undefined;
  let seconds = wholeSeconds(store as Numbers, ticks);
  if (ticks.kind === 'instant' && zone !== undefined) seconds = seconds.map((count) => count + offsetAt(count, zone));
  return picks ? gather(seconds, picks) : seconds;
}

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
const PERIOD_SCALES = new Map(Object.entries({ s: 0, S: 0, ms: 3, L: 3, us: 6, U: 6, ns: 9, N: 9 }));

/** A period as pandas writes it to CSV, from its number. That counts from the period which holds 1 January 1970. */
export function periodValue(count: bigint, { frequency }: Extract<Meaning, { as: 'period' }>): unknown {
  const [unit, end = 'SUN'] = frequency.replace(/^\d+/, '').split('-');
  const number = Number(count);
  const date = (days: number): string => isoText(DAY * days).slice(0, -'T00:00:00'.length);
  const minute = (minutes: number): string =>
    isoText(60 * minutes)
      .slice(0, -':00'.length)
      .replace('T', ' ');
  const [year, part] = [
    (parts: number) => 1970 + Math.floor(number / parts),
    (parts: number) => 1 + (((number % parts) + parts) % parts),
  ];
  if (unit === 'Y' || unit === 'A') return year(1);
  if (unit === 'Q') return `${year(4)}Q${part(4)}`;
  if (unit === 'M') return `${year(12)}-${String(part(12)).padStart(2, '0')}`;
  if (unit === 'D') return new Time('local', DAY * number);
  if (unit === 'h' || unit === 'H') return minute(60 * number);
  if (unit === 'min' || unit === 'T') return minute(number);
  const scale = PERIOD_SCALES.get(unit);
  if (scale !== undefined) return timeFromCount('local', count, scale);
  if (unit !== 'W') return count;
  const last = 7 * number - 4 + WEEKDAYS.indexOf(end);
  return `${date(last - 6)}/${date(last)}`;
}

// Times as Parquet and Arrow store them.

import { isBigIntArray } from '../../arrays.js';
import { keyTextAt } from '../../kernel/keys/text.js';
import { gather } from '../../kernel/passes.js';
import { parseTimestamps } from '../../kernel/text/decimals.js';
import type { Numbers, Store, Strings, Vector } from '../vector.js';
import { NULL, nullsAtNaN, numberStore, numberVector, pick } from '../vector.js';
import { parseIsoTime } from './iso.js';
import { BILLION, DAY, Time } from './time.js';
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
  const nanoseconds = 10n ** BigInt(9 - meaning.scale);
  if (meaning.as === 'time') return { kind: 'time of day', nanoseconds };
  return { kind: meaning.isLocal ? 'local' : 'instant', nanoseconds };
}

/** The quotient, rounded down, and what is left. */
export function divide(count: bigint, divisor: bigint): [quotient: bigint, rest: bigint] {
  const rest = ((count % divisor) + divisor) % divisor;
  return [(count - rest) / divisor, rest];
}

export function timeFromTicks(count: number | bigint, { kind, nanoseconds }: Ticks): Time {
  const [seconds, fraction] = divide(BigInt(count) * nanoseconds, BILLION);
  return new Time(kind, Number(seconds), Number(fraction));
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

/**
 * Text that is all ISO 8601 timestamps, as the timestamps that Parquet would hold, since a string for each row would be
 * far too slow. Any other column stays as it is, as does one with nanoseconds, or with an offset in only some rows.
 */
export function withStoredTimes(vector: Vector): Vector {
  const { store, picks, hasNulls } = vector;
  // Of a long dictionary, only the entries in use are worth reading.
  if (store.kind !== 'strings' || store.meaning.as !== 'text' || store.length > 2 * vector.length) return vector;
  const { offsets } = store;
  const firstEnd = offsets.findIndex((offset) => offset > offsets[0]);
  const first = firstEnd > 0 && parseIsoTime(keyTextAt(store, firstEnd - 1) as string);
  if (!first) return vector;
  const isLocal = first.kind === 'local';
  const entries = nullsAtNaN(numberVector(parseTimestamps(store, !isLocal), { as: 'timestamp', scale: 6, isLocal }));
  if (entries.picks?.some((own, entry) => own === NULL && offsets[entry] < offsets[entry + 1])) return vector;
  return picks ? pick(entries, picks, hasNulls) : entries;
}

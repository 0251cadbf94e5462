// A column of timestamps as text has a distinct one in nearly every row, and is far too long to make a string of each.
import { nullsAtNaN, numberVector, pick, type Strings, type Vector } from '../vector.js';
import { timeFromFields } from './iso.js';

const [SPACE, PLUS, MINUS, POINT, ZERO, COLON, LETTER_T, LETTER_Z] = Array.from(' +-.0:TZ', (text) =>
  text.charCodeAt(0),
);
/** The length of 2026-03-01T09:30:00. */
const TO_SECONDS = 19;

/** Two digits as a number, or NaN. */
function pairAt(bytes: Uint8Array, at: number): number {
  const [tens, ones] = [bytes[at] - ZERO, bytes[at + 1] - ZERO];
  return tens >>> 0 <= 9 && ones >>> 0 <= 9 ? 10 * tens + ones : NaN;
}

/** The seconds that Z, +01, +0100 or +01:00 stands for, or NaN. */
function readOffset(bytes: Uint8Array, at: number, end: number): number {
  const sign = bytes[at];
  if (sign === LETTER_Z) return end === at + 1 ? 0 : NaN;
  const length = end - at;
  const hasMinutes = length === 5 || (length === 6 && bytes[at + 3] === COLON);
  const [hours, minutes] = [pairAt(bytes, at + 1), hasMinutes ? pairAt(bytes, end - 2) : length === 3 ? 0 : NaN];
  if ((sign !== PLUS && sign !== MINUS) || hours > 23 || minutes > 59) return NaN;
  return (sign === PLUS ? 1 : -1) * (3600 * hours + 60 * minutes);
}

/** Each entry's microseconds from 1970, with NaN for an empty one. */
function readEntries({ length, bytes, offsets }: Strings): { counts: Float64Array; isLocal: boolean } | undefined {
  const counts = new Float64Array(length);
  const midnights = new Map<number, number>();
  let [locals, instants, lastDate, midnight] = [0, 0, NaN, NaN];
  for (let entry = 0; entry < length; entry++) {
    const start = offsets[entry];
    const end = offsets[entry + 1];
    if (start === end) {
      counts[entry] = NaN;
      continue;
    }
    const hasDate = bytes[start + 4] === MINUS && bytes[start + 7] === MINUS;
    const hasClock =
      (bytes[start + 10] === LETTER_T || bytes[start + 10] === SPACE) &&
      bytes[start + 13] === COLON &&
      bytes[start + 16] === COLON;
    if (end - start < TO_SECONDS || !hasDate || !hasClock) return undefined;
    const year = 100 * pairAt(bytes, start) + pairAt(bytes, start + 2);
    const month = pairAt(bytes, start + 5);
    const day = pairAt(bytes, start + 8);
    const date = 10_000 * year + 100 * month + day;
    if (date !== lastDate) {
      midnight = midnights.get(date) ?? timeFromFields({ date: [year, month, day] })?.seconds ?? NaN;
      midnights.set(date, midnight);
      lastDate = date;
    }
    const hours = pairAt(bytes, start + 11);
    const minutes = pairAt(bytes, start + 14);
    const seconds = pairAt(bytes, start + 17);
    let [at, fraction] = [start + TO_SECONDS, 0];
    if (at + 1 < end && bytes[at] === POINT && (bytes[at + 1] - ZERO) >>> 0 <= 9) {
      for (let unit = 100_000; ++at < end && (bytes[at] - ZERO) >>> 0 <= 9; unit = (unit / 10) | 0) {
        if (unit === 0 && bytes[at] !== ZERO) return undefined;
        fraction += unit * (bytes[at] - ZERO);
      }
    }
    if (at < end) instants++;
    else locals++;
    const offset = at < end ? readOffset(bytes, at + Number(bytes[at] === SPACE), end) : 0;
    counts[entry] = 1e6 * (midnight + 3600 * hours + 60 * minutes + seconds - offset) + fraction;
    if (hours > 23 || minutes > 59 || seconds > 59 || !Number.isSafeInteger(counts[entry])) return undefined;
  }
  return locals > 0 && instants > 0 ? undefined : { counts, isLocal: instants === 0 };
}

/**
 * Text that is all ISO 8601 timestamps, as the timestamps that Parquet would hold. Any other column stays as it is,
 * as does one with nanoseconds, or with an offset in only some rows.
 */
export function withStoredTimes(vector: Vector): Vector {
  const { store, picks, hasNulls } = vector;
  // Of a long dictionary, only the entries in use are worth reading.
  const read =
    store.kind === 'strings' && store.meaning.as === 'text' && store.length <= 2 * vector.length && readEntries(store);
  if (!read) return vector;
  const { counts, isLocal } = read;
  const entries = nullsAtNaN(numberVector(counts, { as: 'timestamp', scale: 6, isLocal }));
  return picks ? pick(entries, picks, hasNulls) : entries;
}

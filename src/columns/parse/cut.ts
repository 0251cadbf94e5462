// Slices that are ranges of a number, or spans of time.

import type { FloatArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { fillBins } from '../../kernel/codes.js';
import { gather } from '../../kernel/passes.js';
import { rangeNames, type Span } from '../cut.js';
import { numberIntegers } from '../distinct.js';
import type { Flaw, Flaws } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { asShown, numberOfText, trimField } from '../number-text.js';
import { type ColumnRequest, invalidCell } from '../request.js';
import { numberIsNoTime, parseMonth, parseTime, WRITE_ISO } from '../time/spellings.js';
import { storedSeconds, withStoredTimes } from '../time/stored.js';
import { DAY, isoText, localSeconds, Time } from '../time/time.js';
import { objectStore, objectVector, pick, type Store, type Vector } from '../vector.js';
import { quoteCell, readCells, shapeFlaw } from './cells.js';
import { parseNumbers } from './numbers.js';

/** Each row's range. A missing value is the null slice. */
export function parseRanges(vector: Vector, given: readonly number[], request: ColumnRequest): Vector {
  const { length, store, flaws } = parseNumbers(vector, { ...request, role: 'value' });
  const numbers = store.values as FloatArray;
  const edges = given.map((edge) => asShown(edge, numbers));
  const picks = fillBins(new Int32Array(numbers.length), numbers, edges);
  return { length, store: objectStore([...rangeNames(given), null]), picks, flaws };
}

/** Spans are numbered in 32 bits. Those from here on, some 100,000 years off, are a database's infinity. */
const ENDLESS = 2 ** 30;
/** 1 January 1970 was a Thursday. */
const DAYS_AFTER_MONDAY = 3;

/** A number for the span that holds a local time. Months go by their days, so several numbers have one name. */
function spanNumber(seconds: number, span: Span): number {
  if (Math.abs(seconds) >= 3600 * ENDLESS) return Math.sign(seconds) * ENDLESS;
  if (span === 'hour') return Math.floor(seconds / 3600);
  const day = Math.floor(seconds / DAY);
  return span === 'week' ? 7 * Math.floor((day + DAYS_AFTER_MONDAY) / 7) - DAYS_AFTER_MONDAY : day;
}

function spanName(number: number, span: Span): string {
  if (Math.abs(number) === ENDLESS) return isoText(number * Infinity);
  if (span === 'hour') return isoText(3600 * number).slice(0, -':00'.length);
  return isoText(DAY * number).slice(0, -(span === 'month' ? '-01T00:00:00' : 'T00:00:00').length);
}

/** A cell's seconds on the job's clock, or NaN if it is missing. */
function cellSeconds(cell: unknown, span: Span, request: ColumnRequest, store: Store): number | Flaw {
  if (spellsMissing(cell)) return NaN;
  const refuse = (reason: string): Flaw =>
    invalidCell(request, `${option('cut')} by ${span} needs times: ${reason}`, 'cut');
  const text = typeof cell === 'string' ? trimField(cell) : undefined;
  const time = text === undefined ? cell : (parseTime(text) ?? (span === 'month' ? parseMonth(text) : undefined));
  if (time instanceof Time)
    return time.kind === 'time of day'
      ? refuse(`${quoteCell(cell)} has no date`)
      : localSeconds(time, request.timeZone);
  if (typeof time === 'string') return refuse(time);
  const number = text === undefined ? cell : numberOfText(text);
  if (typeof number === 'bigint' || (typeof number === 'number' && !Number.isNaN(number)))
    return refuse(numberIsNoTime(number));
  return shapeFlaw(cell, request, store) ?? refuse(`${quote(cell)} is not a time: ${WRITE_ISO}`);
}

/** Each row's seconds on the job's clock, or NaN. */
function readSeconds(vector: Vector, span: Span, request: ColumnRequest): [seconds: Float64Array, flaws?: Flaws] {
  const stored = storedSeconds(withStoredTimes(vector), request.timeZone);
  if (stored) return [stored];
  const { results, codes, flaws } = readCells(vector, (cell) => cellSeconds(cell, span, request, vector.store), NaN);
  return [gather(new Float64Array(results), codes), flaws];
}

/** Each row's hour, day, week or month. A missing value is the null slice. */
export function parseSpans(vector: Vector, span: Span, request: ColumnRequest): Vector {
  const [seconds, flaws] = readSeconds(vector, span, request);
  // Small integers are numbered quickest, so a missing time is −1, and the spans before 1970 make way for it.
  const spans = new Int32Array(seconds.length);
  for (let row = 0; row < spans.length; row++) {
    const number = spanNumber(seconds[row], span);
    spans[row] = Number.isNaN(number) ? -1 : number - Number(number < 0);
  }
  const { codes, firstRows } = numberIntegers(spans);
  const nameAt = (row: number) => (spans[row] === -1 ? null : spanName(spanNumber(seconds[row], span), span));
  return { ...pick(objectVector(Array.from(firstRows, nameAt)), codes), flaws };
}

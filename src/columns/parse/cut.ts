// Slices that are ranges of a number, or spans of time.

import type { FloatArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { fillBins } from '../../kernel/codes.js';
import { gather } from '../../kernel/passes.js';
import { rangeNames, type Span, spanName, spanNumber } from '../cut.js';
import { numberIntegers } from '../distinct.js';
import type { Flaw } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { asShown, numberOfText, trimField } from '../number-text.js';
import { type ColumnRequest, invalidCell } from '../request.js';
import { numberIsNoTime, parseMonth, parseTime, WRITE_ISO } from '../time/spellings.js';
import { storedSeconds, withStoredTimes } from '../time/stored.js';
import { localSeconds, Time } from '../time/time.js';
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

/** Each row's hour, day, week or month. A missing value is the null slice. */
export function parseSpans(vector: Vector, span: Span, request: ColumnRequest): Vector {
  const stored = storedSeconds(withStoredTimes(vector), request.timeZone);
  const cells = stored ? undefined : readCells(vector, (cell) => cellSeconds(cell, span, request, vector.store), NaN);
  const seconds = cells ? gather(new Float64Array(cells.results), cells.codes) : (stored as Float64Array);
  // Small integers are numbered quickest, so a missing time is −1, and the spans before 1970 make way for it.
  const spans = new Int32Array(seconds.length);
  for (let row = 0; row < spans.length; row++) {
    const number = spanNumber(seconds[row], span);
    spans[row] = number >= 0 ? number : number < 0 ? number - 1 : -1;
  }
  const { codes, firstRows } = numberIntegers(spans);
  const names = Array.from(firstRows, (row) =>
    spans[row] === -1 ? null : spanName(spanNumber(seconds[row], span), span),
  );
  return { ...pick(objectVector(names), codes), flaws: cells?.flaws };
}

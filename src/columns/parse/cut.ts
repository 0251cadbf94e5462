// Slices that are ranges of a number, or spans of time.

import type { FloatArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { gather } from '../../kernel/keys/arrays.js';
import { rangeNames, type Span, spanName, spanNumber } from '../cut.js';
import { distinctCells, numberIntegers } from '../distinct.js';
import { type Flaw, isFlaw, spreadFlaws } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { asShown, numberOfText, trimField } from '../number-text.js';
import { type ColumnRequest, invalidCell } from '../request.js';
import { numberIsNoTime, parseMonth, parseTime, WRITE_ISO } from '../time/spellings.js';
import { findTicks, wholeSeconds } from '../time/stored.js';
import { withStoredTimes } from '../time/text-column.js';
import { localSeconds, Time } from '../time/time.js';
import { offsetAt } from '../time/zones.js';
import { listValues } from '../values.js';
import { asPicks, type Numbers, objectStore, type Store, type Vector } from '../vector.js';
import { quoteCell, shapeFlaw } from './cells.js';
import { parseNumbers } from './numbers.js';

/** Each row's range. A missing value is the null slice. */
export function parseRanges(vector: Vector, given: readonly number[], request: ColumnRequest): Vector {
  const { length, store, flaws } = parseNumbers(vector, { ...request, role: 'value' });
  const numbers = store.values as FloatArray;
  const edges = Float64Array.from(given, (edge) => asShown(edge, numbers));
  const picks = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const value = numbers[row];
    // A binary search with no branch on the value, since rows come in no order.
    let below = 0;
    for (let span = edges.length; span > 1; span -= span >> 1)
      below += Number(edges[below + (span >> 1) - 1] <= value) * (span >> 1);
    picks[row] = Number.isNaN(value) ? edges.length + 1 : below + Number(edges[below] <= value);
  }
  return { length, store: objectStore([...rangeNames(given), null]), picks, flaws };
}

/** The number of a missing time's span. It has all bits set, as `gather` makes a null, so real spans are kept off it. */
const NO_SPAN = -1;
const toCode = (span: number): number => (span < 0 ? span - 1 : span);
const fromCode = (code: number): number => (code < 0 ? code + 1 : code);

function cellSpan(cell: unknown, span: Span, request: ColumnRequest, store: Store): number | Flaw {
  if (spellsMissing(cell)) return NO_SPAN;
  const refuse = (reason: string): Flaw =>
    invalidCell(request, `${option('cut')} by ${span} needs times: ${reason}`, 'cut');
  const text = typeof cell === 'string' ? trimField(cell) : undefined;
  const time = text === undefined ? cell : (parseTime(text) ?? (span === 'month' ? parseMonth(text) : undefined));
  if (time instanceof Time && time.kind !== 'time of day')
    return toCode(spanNumber(localSeconds(time, request.timeZone), span));
  if (time instanceof Time) return refuse(`${quoteCell(cell)} has no date`);
  if (typeof time === 'string') return refuse(time);
  const number = text === undefined ? cell : numberOfText(text);
  if (typeof number === 'bigint' || (typeof number === 'number' && !Number.isNaN(number)))
    return refuse(numberIsNoTime(number));
  return shapeFlaw(cell, request, store) ?? refuse(`${quote(cell)} is not a time: ${WRITE_ISO}`);
}

/** Each row's span, straight from the stored counts. Undefined for any other column. */
function storedSpans({ store, picks }: Vector, span: Span, zone: string | undefined): Int32Array | undefined {
  const ticks = findTicks(store);
  if (!ticks || ticks.kind === 'time of day') return undefined;
  const seconds = wholeSeconds(store as Numbers, ticks);
  const spans = new Int32Array(seconds.length);
  const shifts = ticks.kind === 'instant' && zone !== undefined;
  for (let entry = 0; entry < spans.length; entry++)
    spans[entry] = toCode(spanNumber(seconds[entry] + (shifts ? offsetAt(seconds[entry], zone) : 0), span));
  return picks ? gather(spans, picks) : spans;
}

/** Each row's hour, day, week or month. A missing value is the null slice. */
export function parseSpans(vector: Vector, span: Span, request: ColumnRequest): Vector {
  let spans = storedSpans(withStoredTimes(vector), span, request.timeZone);
  let flaws: Vector['flaws'];
  if (!spans) {
    const { cells, codes } = distinctCells(vector);
    const results = listValues(cells).map((cell) => cellSpan(cell, span, request, vector.store));
    spans = gather(
      Int32Array.from(results, (result) => (isFlaw(result) ? NO_SPAN : result)),
      codes,
    );
    flaws = spreadFlaws(results, codes);
  }
  const { codes, firstRows } = numberIntegers(spans);
  const names = firstRows.map((row) => (spans[row] === NO_SPAN ? null : spanName(fromCode(spans[row]), span)));
  return { length: codes.length, store: objectStore(names), picks: asPicks(codes), flaws };
}

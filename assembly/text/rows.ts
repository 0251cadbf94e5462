// Picks the rows of a table from the records of the last scan.
import { byteAt, CR, isBlank, LF } from './characters';
import { delimiter, isSpaced, kindAt, QUOTE_MARK, VISIBLE } from './dialect';
import { copyField, endOf, forgetBackslashes, spanOf, startOf } from './fields';
import { RECORD_ENDS, RECORD_LINES, ROW_LINES, ROWS } from './memory';
import { endsInQuotes, records, separators, strayQuote } from './scan';

// What is wrong with the first record that was not taken.
const NO_FAULT = 0;
const OPEN_QUOTE = 1;
const TEXT_AFTER_QUOTE = 2;
const FIELD_COUNT = 3;
const READS_BOTH_WAYS = 4;

const HASH: u32 = 0x23;

export let rows: usize = 0;
export let fault = NO_FAULT;

@inline
function firstFieldOf(record: usize): usize {
  return record == 0 ? separators : usize(load<u32>((record - 1) << 2, RECORD_ENDS)) + 4;
}

/** The address at which a record starts. It may be the one after the last whole record. */
export function startOfRecord(record: usize): usize {
  return usize(load<u32>(firstFieldOf(record) - 4)) + 1;
}

export function linesAbove(record: usize): u32 {
  return record == 0 ? 0 : load<u32>((record - 1) << 2, RECORD_LINES);
}

/** The number of a record's fields, or 0 if they are all blank. */
export function countFields(record: usize): usize {
  const first = firstFieldOf(record);
  let last = usize(load<u32>(record << 2, RECORD_ENDS));
  if (isSpaced && last > first) {
    // Spaces at the end of a line separate nothing.
    const span = spanOf(last);
    if (startOf(span) == endOf(span) && (kindAt(startOf(span) - 1) & QUOTE_MARK) == 0) last -= 4;
  }
  for (let field = first; field <= last; field += 4) {
    const span = spanOf(field);
    if (!isBlank(startOf(span), endOf(span))) return ((last - first) >> 2) + 1;
  }
  return 0;
}

export function copyRecordField(record: usize, field: usize, target: usize): usize {
  return copyField(firstFieldOf(record) + (field << 2), target);
}

/** Whether each line from `start` to `end` would be empty or a whole row, if quotes were ordinary characters. */
function isRowsWithoutQuoting(start: usize, end: usize, fieldCount: usize): bool {
  let fields: usize = 1;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte == delimiter) fields++;
    if (byte != LF && byte != CR) continue;
    if (fields != fieldCount && !isBlank(start, at)) return false;
    fields = 1;
    start = at + 1;
  }
  return true;
}

/**
 * Takes the records that start before the address `stop`, up to the first faulty one, and lists those that are not
 * blank. With `doubtsQuotes`, a record of several lines that are each a whole row is a fault. With
 * `hasComments`, one that begins with # counts as blank. Fields past `mostFields` are ignored. Gives the records
 * that were taken, blank ones too.
 */
export function takeRows(fieldCount: usize, mostFields: usize, stop: usize, doubtsQuotes: bool, hasComments: bool): usize {
  forgetBackslashes();
  let first = separators;
  let lines: u32 = 0;
  let entry: usize = 0;
  let record: usize = 0;
  fault = NO_FAULT;
  for (; ; record++) {
    const start = usize(load<u32>(first - 4)) + 1;
    if (start >= stop) break;
    if (record == records) {
      if (strayQuote != 0) fault = TEXT_AFTER_QUOTE;
      else if (endsInQuotes) fault = OPEN_QUOTE;
      break;
    }
    const next = usize(load<u32>(record << 2, RECORD_ENDS)) + 4;
    const linesAtEnd = load<u32>(record << 2, RECORD_LINES);
    let count = (next - first) >> 2;
    const isVisible = (kindAt(start + usize(kindAt(start) == QUOTE_MARK)) & VISIBLE) != 0;
    if (count != fieldCount || !isVisible || isSpaced) count = min(countFields(record), mostFields);
    if (hasComments && byteAt(startOf(spanOf(first))) == HASH) count = 0;
    if (count != 0) {
      if (count != fieldCount) {
        fault = FIELD_COUNT;
        break;
      }
      if (linesAtEnd - lines > 1 && doubtsQuotes && isRowsWithoutQuoting(start, startOfRecord(record + 1), count)) {
        fault = READS_BOTH_WAYS;
        break;
      }
      store<u32>(entry, first, ROWS);
      store<u32>(entry, lines, ROW_LINES);
      entry += 4;
    }
    first = next;
    lines = linesAtEnd;
  }
  rows = entry >> 2;
  return record;
}

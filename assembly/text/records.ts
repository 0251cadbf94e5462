// Finds where the records of CSV or JSON Lines text end, without decoding it. A line ends at LF, CRLF or a lone CR.
import { BACKSLASH, CR, LF, QUOTE, SPACE } from './characters';

// How a quote is written inside a quoted field. Any other value means that it is doubled.
const NO_QUOTING = 0;
const BACKSLASH_QUOTING = 2;

// Why a scan stopped.
const END_OF_TEXT = 0;
const OPEN_QUOTE = 1;
const TEXT_AFTER_QUOTE = 2;

let lineCount = 0;
let stopReason = END_OF_TEXT;

/** The lines in the whole records of the last scan. */
export function lines(): i32 {
  return lineCount;
}

export function stop(): i32 {
  return stopReason;
}

@inline
function isSeparator(byte: u8, delimiter: u8): bool {
  return byte == delimiter || byte == LF || byte == CR;
}

/** One bit for each of the 16 bytes at `at` that is the last byte of a line. */
@inline
function lineEnds(at: usize): i32 {
  const bytes = v128.load(at);
  const lf = i8x16.splat(LF);
  const loneCr = v128.andnot(i8x16.eq(bytes, i8x16.splat(CR)), i8x16.eq(v128.load(at, 1), lf));
  return i8x16.bitmask(v128.or(i8x16.eq(bytes, lf), loneCr));
}

/** One bit for each of the 16 bytes at `at` that matters inside a quoted field. */
@inline
function marksInQuotes(at: usize, escape: u8): i32 {
  const bytes = v128.load(at);
  const quoting = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(escape)));
  return i8x16.bitmask(quoting) | lineEnds(at);
}

/** The length of the whole records at `start`, where a record begins. 32 zero bytes must follow the text. */
export function scan(start: usize, length: usize, delimiter: u8, quoting: i32): usize {
  const end = start + length;
  const escape = quoting == BACKSLASH_QUOTING ? BACKSLASH : QUOTE;
  let recordsEnd = start;
  let linesSeen = 0;
  let at = start;
  lineCount = 0;
  stopReason = END_OF_TEXT;

  while (at < end) {
    const quotes = quoting == NO_QUOTING ? 0 : i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(QUOTE)));
    // The bits below the first quote: all of them where there is none.
    const ends = lineEnds(at) & (quotes - 1) & ~quotes;
    if (ends != 0) {
      linesSeen += popcnt(ends);
      lineCount = linesSeen;
      recordsEnd = at + 32 - clz(ends);
    }
    if (quotes == 0) {
      at += 16;
      continue;
    }
    at += ctz(quotes) + 1;
    // A quote in the middle of a field, as in 5" disk, is an ordinary character.
    if (at - 1 > start && !isSeparator(load<u8>(at - 2), delimiter)) continue;

    for (; at < end; at++) {
      const marks = marksInQuotes(at, escape);
      if (marks == 0) {
        at += 15;
        continue;
      }
      at += ctz(marks);
      const byte = load<u8>(at);
      const next = load<u8>(at, 1);
      if (byte == escape && (next == QUOTE || next == escape)) at++;
      else if (byte == QUOTE) break;
      else if (byte != escape) linesSeen++;
    }
    if (at >= end) {
      stopReason = OPEN_QUOTE;
      break;
    }
    do at++;
    while (load<u8>(at) == SPACE && delimiter != SPACE);
    if (at < end && !isSeparator(load<u8>(at), delimiter)) {
      stopReason = TEXT_AFTER_QUOTE;
      break;
    }
  }
  return recordsEnd - start;
}

// Lists where the fields and records of some text end, 64 bytes at a time, with one bit for each byte. The method is
// from Langdale and Lemire, "Parsing gigabytes of JSON per second" (2019).
import { BACKSLASH, byteAt, CR, LF, QUOTE, SPACE, TAB } from './characters';
import { BACKSLASH_QUOTING, BOUNDARY, delimiter, isSpaced, kindAt, NO_QUOTING, QUOTE_MARK, quoting } from './dialect';
import { MAX_RECORDS, RECORD_ENDS, RECORD_LINES } from './memory';

/** The address of each field's end. The entry before the first is the address before the text. */
export let separators: usize = 0;
/** The whole records of the last scan. */
export let records: usize = 0;
/** The address of a closing quote that has text after it, at which the scan stopped, or 0. */
export let strayQuote: usize = 0;
export let endsInQuotes = false;
export let hasQuotes = false;

@inline
function bitsOf(at: usize, wanted: v128): u64 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(at), wanted)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 16), wanted)) << 16);
  const high =
    i8x16.bitmask(i8x16.eq(v128.load(at, 32), wanted)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 48), wanted)) << 16);
  return u64(u32(low)) | (u64(u32(high)) << 32);
}

@inline
function eitherIn(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

@inline
function hasEither(at: usize, first: v128, second: v128): bool {
  const low = v128.or(eitherIn(v128.load(at), first, second), eitherIn(v128.load(at, 16), first, second));
  const high = v128.or(eitherIn(v128.load(at, 32), first, second), eitherIn(v128.load(at, 48), first, second));
  return v128.any_true(v128.or(low, high));
}

/** Sets each bit that has an odd number of set bits at or below it: from an opening quote up to its closing one. */
@inline
function prefixParity(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

@inline
function followsOddBackslashes(quote: usize): bool {
  let first = quote;
  while (byteAt(first - 1) == BACKSLASH) first--;
  return ((quote - first) & 1) != 0;
}

/** Those of a block's quotes that open or close a field. A doubled quote counts as closing it and opening it again. */
function delimitingQuotes(block: usize, end: usize, quotes: u64, isInside: bool, followsClose: u64): u64 {
  let found: u64 = 0;
  for (; quotes != 0; quotes &= quotes - 1) {
    const bit = quotes & (0 - quotes);
    const at = block + usize(ctz(quotes));
    if (!isInside) {
      if ((kindAt(at - 1) & BOUNDARY) == 0 && (((found << 1) | followsClose) & bit) == 0) continue;
    } else if (quoting == BACKSLASH_QUOTING && followsOddBackslashes(at)) {
      continue;
    } else if (byteAt(at + 1) != QUOTE) {
      let next = at + 1;
      while (byteAt(next) == SPACE && delimiter != SPACE) next++;
      if ((kindAt(next) & BOUNDARY) == 0) {
        // The field stays open, which hides the rest of the block.
        if (next < end) strayQuote = at;
        break;
      }
    }
    found |= bit;
    isInside = !isInside;
  }
  return found;
}

/** Stores the addresses of the lowest four bits, or rubbish where there are fewer, and gives the other bits. */
@inline
function listFour(list: usize, block: usize, bits: u64): u64 {
  store<u32>(list, block + usize(ctz(bits)));
  bits &= bits - 1;
  store<u32>(list, block + usize(ctz(bits)), 4);
  bits &= bits - 1;
  store<u32>(list, block + usize(ctz(bits)), 8);
  bits &= bits - 1;
  store<u32>(list, block + usize(ctz(bits)), 12);
  return bits & (bits - 1);
}

/**
 * Scans text that begins with a record, and gives the number of whole ones. 128 bytes after the text and one before it
 * are overwritten. The list needs four bytes for each of all these.
 */
export function scan(text: usize, length: usize, list: usize): usize {
  const end = text + length;
  store<u8>(text - 1, LF);
  memory.fill(end, 0, 128);
  store<u32>(list, text - 1);
  list += 4;
  separators = list;
  strayQuote = 0;
  hasQuotes = false;

  const delimiters = i8x16.splat(i8(delimiter));
  const lineFeeds = i8x16.splat(i8(LF));
  const returns = i8x16.splat(i8(CR));
  const quoteMarks = i8x16.splat(i8(quoting == NO_QUOTING ? CR : QUOTE));
  const spaced = isSpaced;
  /** All ones where the last block ended inside quotes. */
  let inQuotes: u64 = 0;
  /** One where the last block ended with a closing quote. */
  let followsClose: u64 = 0;
  let lines: u32 = 0;
  let count: usize = 0;

  for (let block = text; block < end && count < MAX_RECORDS; block += 64) {
    let lineEnds = bitsOf(block, lineFeeds);
    let fieldEnds = bitsOf(block, delimiters);
    let recordEnds = lineEnds;

    if (i32(hasEither(block, returns, quoteMarks)) | i32((inQuotes | followsClose) != 0) | i32(spaced)) {
      const carriageReturns = bitsOf(block, returns);
      if (spaced) fieldEnds |= bitsOf(block, i8x16.splat(i8(TAB)));
      const boundaries = fieldEnds | lineEnds | carriageReturns;
      const fieldStarts = (boundaries << 1) | u64(kindAt(block - 1) & BOUNDARY);
      if (spaced) fieldEnds &= ~fieldStarts;
      lineEnds |= carriageReturns & ~((lineEnds >> 1) | (u64(byteAt(block + 64) == LF) << 63));
      recordEnds = lineEnds;

      let quotes = quoting == NO_QUOTING ? 0 : bitsOf(block, quoteMarks);
      if ((quotes | inQuotes | followsClose) != 0) {
        hasQuotes = true;
        // Suppose that every quote opens or closes a field, and go through them one by one only if that fails.
        let inside = prefixParity(quotes) ^ inQuotes;
        const closing = quotes & ~inside;
        const mayOpen = fieldStarts | (closing << 1) | followsClose;
        const lastMayClose = u64((kindAt(block + 64) & (BOUNDARY | QUOTE_MARK)) != 0) << 63;
        const mayClose = ((boundaries | quotes) >> 1) | lastMayClose;
        let misplaced = (quotes & inside & ~mayOpen) | (closing & ~mayClose);
        if (quoting == BACKSLASH_QUOTING) misplaced |= quotes & bitsOf(block - 1, i8x16.splat(i8(BACKSLASH)));
        if (misplaced != 0) {
          quotes = delimitingQuotes(block, end, quotes, inQuotes != 0, followsClose);
          inside = prefixParity(quotes) ^ inQuotes;
        }
        inQuotes = u64(i64(inside) >> 63);
        followsClose = (quotes & ~inside) >> 63;
        fieldEnds &= ~inside;
        recordEnds &= ~inside;
      }
    }
    fieldEnds |= recordEnds;

    // Both loops store before they ask whether there is anything to store, so that their branches are predictable.
    let waiting = recordEnds;
    let entry = count << 2;
    do {
      const below = (waiting - 1) & ~waiting;
      store<u32>(entry, list + (usize(popcnt(fieldEnds & below)) << 2), RECORD_ENDS);
      store<u32>(entry, lines + u32(popcnt(lineEnds & below)) + 1, RECORD_LINES);
      entry += 4;
      waiting &= waiting - 1;
    } while (waiting != 0);
    count += usize(popcnt(recordEnds));
    lines += u32(popcnt(lineEnds));

    entry = list;
    list += usize(popcnt(fieldEnds)) << 2;
    do {
      fieldEnds = listFour(entry + 16, block, listFour(entry, block, fieldEnds));
      entry += 32;
    } while (fieldEnds != 0);
    if (strayQuote != 0) break;
  }
  endsInQuotes = inQuotes != 0 && count < MAX_RECORDS;
  records = count;
  return count;
}

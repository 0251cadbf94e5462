// Takes the rows of a piece of text: the lines of JSON Lines, or the items of one array.
import { byteAt, CR, endOfBlank, LF } from '../text/characters';
import { fieldCount, readRow } from './fields';
import { CLOSE_LIST, COMMA, setGrammar, skipSpace } from './values';

export let rows: usize = 0;
/** Where the records that were taken end, and how many line ends they hold. */
export let taken: usize = 0;
export let lines: u32 = 0;
/** The next record is not sound, or not whole. */
export let isStuck = false;

/** Passes any white space of Unicode, such as the mark that begins each of several files, but no line end. */
@inline
function skipBlank(at: usize, end: usize): usize {
  if (byteAt(at) - 33 < 94 || byteAt(at) == LF) return at;
  let lineEnd = at;
  while (lineEnd < end && byteAt(lineEnd) != LF && byteAt(lineEnd) != CR) lineEnd++;
  return endOfBlank(at, lineEnd);
}

function countLines(at: usize, end: usize): u32 {
  let count: u32 = 0;
  for (; at < end; at += 16) {
    const found = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(<i8>LF)));
    count += popcnt(end - at < 16 ? found & ((1 << <i32>(end - at)) - 1) : found);
  }
  return count;
}

/**
 * Takes the records that start before `stop`, up to `most` rows. Each row gets its spans, and the number of lines above
 * it. A record of an array is an item with the bracket or comma before it. 64 bytes after the text are overwritten, and
 * `room` needs twice the text's length and 64 bytes.
 */
export function takeRows(at: usize, stop: usize, end: usize, isArray: bool, most: usize, spans: usize, above: usize, room: usize): void {
  memory.fill(end, 0, 64);
  setGrammar(isArray, room + (end - at) + 32);
  rows = 0;
  lines = 0;
  isStuck = true;
  for (taken = at; taken < stop && rows < most; taken = at) {
    if (isArray && byteAt(at) == CLOSE_LIST) return;
    const first = isArray ? skipSpace(at + 1) : skipBlank(at, end);
    const isBlank = isArray ? byteAt(first) == COMMA || byteAt(first) == CLOSE_LIST : byteAt(first) == LF || byteAt(first) == CR;
    at = isBlank ? first : readRow(first, spans + 8 * fieldCount * rows, room);
    if (at == 0) return;
    if (isArray) {
      at = skipSpace(at);
      if (byteAt(at) != COMMA && byteAt(at) != CLOSE_LIST) return;
      store<u32>(above + 4 * rows, lines + countLines(taken, first));
      lines += countLines(taken, at);
    } else {
      at = skipBlank(at, end);
      if (byteAt(at) != LF && byteAt(at) != CR) return;
      at += byteAt(at) == CR && byteAt(at + 1) == LF ? 2 : 1;
      store<u32>(above + 4 * rows, lines++);
    }
    rows += <usize>!isBlank;
  }
  isStuck = false;
}

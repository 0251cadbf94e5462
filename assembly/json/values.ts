// JSON's grammar (RFC 8259), with the NaN, Infinity and -Infinity that Python writes. Each function takes the address of
// a value, and returns where it ends, or 0 if it is not sound. Zero bytes follow the text, at which every one stops.
import { BACKSLASH, byteAt, CR, LF, LOWER_E, MINUS, PLUS, QUOTE, SPACE, TAB, ZERO } from '../text/characters';

export const COMMA: u32 = 44;
const POINT: u32 = 46;
export const COLON: u32 = 58;
export const OPEN_LIST: u32 = 91;
export const CLOSE_LIST: u32 = 93;
export const LOWER_U: u32 = 117;
export const OPEN_OBJECT: u32 = 123;
export const CLOSE_OBJECT: u32 = 125;

// Words, as the little-endian integers that their bytes make.
export const TRUE: u32 = 0x65757274;
export const FALS: u32 = 0x736c6166;
const NULL: u32 = 0x6c6c756e;
const NAN: u32 = 0x4e614e;
const INFINITY: u64 = 0x7974696e69666e49;

/** In JSON Lines a line end is not white space, since it ends the record. */
let spansLines = false;
/** Room for a byte for each bracket that is open. */
let brackets: usize = 0;

export function setGrammar(newSpansLines: bool, newBrackets: usize): void {
  spansLines = newSpansLines;
  brackets = newBrackets;
}

@inline
export function skipSpace(at: usize): usize {
  for (let byte = byteAt(at); byte <= SPACE; byte = byteAt(++at)) {
    if (byte != SPACE && byte != TAB && !(spansLines && (byte == LF || byte == CR))) break;
  }
  return at;
}

/** Whether a sound value is null or NaN. */
@inline
export function isMissing(at: usize): bool {
  return (byteAt(at) | 32) == (NULL & 255);
}

/** The value of four hex digits, or a negative number. */
export function hexAt(at: usize): i32 {
  let value = 0;
  for (const end = at + 4; at < end; at++) {
    const digit = byteAt(at) - ZERO;
    const letter = (byteAt(at) | 32) - 97;
    if (digit > 9 && letter > 5) return -1;
    value = 16 * value + <i32>(digit <= 9 ? digit : letter + 10);
  }
  return value;
}

/** The byte that a backslash and this letter stand for, or 0. */
export function escaped(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == 47) return letter;
  // b, f, n, r and t.
  return letter == 98 ? 8 : letter == 102 ? 12 : letter == 110 ? LF : letter == 114 ? CR : letter == 116 ? TAB : 0;
}

/** How many of the next 16 bytes come before a quote, a backslash or a control character. */
@inline
export function countPlain(at: usize): usize {
  const bytes = v128.load(at);
  // Flipping bit 1 swaps the quote with the space, which brings it next to the control characters.
  const isQuoteOrControl = i8x16.le_u(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(<i8>SPACE));
  return <usize>ctz(i8x16.bitmask(v128.or(isQuoteOrControl, i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)))) | 0x10000);
}

@inline
export function skipString(at: usize): usize {
  at++;
  while (true) {
    const plain = countPlain(at);
    if (plain == 16) {
      at += 16;
      continue;
    }
    at += plain;
    if (byteAt(at) == QUOTE) return at + 1;
    if (byteAt(at) != BACKSLASH) return 0;
    if (byteAt(at + 1) == LOWER_U ? hexAt(at + 2) < 0 : escaped(byteAt(at + 1)) == 0) return 0;
    at += 2;
  }
}

/** A bit for each of the next 16 bytes that is no digit. */
@inline
function markNonDigits(at: usize): i32 {
  return i8x16.bitmask(i8x16.le_u(i8x16.sub(v128.load(at), i8x16.splat(<i8>ZERO)), i8x16.splat(9))) ^ 0xffff;
}

/** One digit or more. */
@inline
function skipDigits(at: usize): usize {
  if (byteAt(at) - ZERO > 9) return 0;
  while (true) {
    const others = markNonDigits(at);
    if (others != 0) return at + <usize>ctz(others);
    at += 16;
  }
}

/** Begins at a digit. Each field waits for the end of the last, so a short number's end comes from a single load. */
@inline
function skipNumber(at: usize): usize {
  const start = at;
  const others = markNonDigits(start);
  at = others != 0 ? start + <usize>ctz(others) : skipDigits(start + 15);
  if (byteAt(start) == ZERO && at != start + 1) return 0;
  if (byteAt(at) == POINT) {
    const afterPoint = others & (others - 1);
    if (byteAt(at + 1) - ZERO > 9) return 0;
    at = afterPoint != 0 ? start + <usize>ctz(afterPoint) : skipDigits(at + 1);
  }
  if ((byteAt(at) | 32) != LOWER_E) return at;
  return skipDigits(at + (byteAt(at + 1) == MINUS || byteAt(at + 1) == PLUS ? 2 : 1));
}

function skipWord(at: usize): usize {
  const word = load<u32>(at);
  if (word == NULL || word == TRUE) return at + 4;
  if (word == FALS) return byteAt(at + 4) == LOWER_E ? at + 5 : 0;
  if ((word & 0xffffff) == NAN) return at + 3;
  at += <usize>(byteAt(at) == MINUS);
  return load<u64>(at) == INFINITY ? at + 8 : 0;
}

@inline
function skipScalar(at: usize): usize {
  const first = byteAt(at);
  if (first == QUOTE) return skipString(at);
  if (first - ZERO <= 9) return skipNumber(at);
  return first == MINUS && byteAt(at + 1) - ZERO <= 9 ? skipNumber(at + 1) : skipWord(at);
}

/** A key with its colon. */
export function skipKey(at: usize): usize {
  at = byteAt(at) == QUOTE ? skipString(at) : 0;
  if (at == 0) return 0;
  at = skipSpace(at);
  return byteAt(at) == COLON ? at + 1 : 0;
}

/** An opening bracket of either kind. They differ in bit 5, and each closing one is two above. */
@inline
function opens(byte: u32): bool {
  return (byte | 32) == OPEN_OBJECT;
}

/** A list or an object. It does not call itself, so no depth overflows the stack. */
function skipNested(at: usize): usize {
  let depth: usize = 0;
  do {
    let endsValue = false;
    if (opens(byteAt(at))) {
      store<u8>(brackets + ++depth, byteAt(at) + 2);
      at = skipSpace(at + 1);
      endsValue = byteAt(at) == byteAt(brackets + depth);
      if (!endsValue && byteAt(brackets + depth) == CLOSE_LIST) continue;
    } else {
      at = skipScalar(at);
      if (at == 0) return 0;
      endsValue = true;
    }
    if (endsValue) {
      for (at = skipSpace(at); byteAt(at) == byteAt(brackets + depth); at = skipSpace(at + 1)) {
        if (--depth == 0) return at + 1;
      }
      if (byteAt(at) != COMMA) return 0;
      at = skipSpace(at + 1);
    }
    if (byteAt(brackets + depth) == CLOSE_OBJECT) {
      at = skipKey(at);
      if (at != 0) at = skipSpace(at);
    }
  } while (at != 0);
  return 0;
}

@inline
export function skipValue(at: usize): usize {
  return opens(byteAt(at)) ? skipNested(at) : skipScalar(at);
}

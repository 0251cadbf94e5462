// A block's sequences: each copies some literals, and then repeats some earlier output (RFC 8878, 3.1.1.3.2).
import { copyLoosely, repeatOutput } from '../parquet/copy';
import { firstPosition, lastPosition, peek, top } from './bits';
import { accuracy, buildTable, readShares, setShares, State } from './fse';

// The three codes. Each has its symbols' extra bits, and the shares that serve where a block describes none.
const LITERAL_BITS = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);
const LITERAL_SHARES = memory.data<i8>([
  4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
]);
const OFFSET_BITS = memory.data<u8>([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
]);
const OFFSET_SHARES = memory.data<i8>([
  1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, 0, 0, 0,
]);
const MATCH_BITS = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);
const MATCH_SHARES = memory.data<i8>([
  1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);

// A table's accuracy is the byte before it. A later block may use the table again.
const LITERAL_TABLE = memory.data(8 + (8 << 9), 8) + 8;
const OFFSET_TABLE = memory.data(8 + (8 << 8), 8) + 8;
const MATCH_TABLE = memory.data(8 + (8 << 9), 8) + 8;
const NO_TABLE: u8 = 255;

/** The last three distances, the latest first. */
let latest: usize = 0;
let second: usize = 0;
let third: usize = 0;

export function resetSequences(): void {
  store<u8>(LITERAL_TABLE - 1, NO_TABLE);
  store<u8>(OFFSET_TABLE - 1, NO_TABLE);
  store<u8>(MATCH_TABLE - 1, NO_TABLE);
  latest = 1;
  second = 4;
  third = 8;
}

const PREDEFINED = 0;
const ONE_SYMBOL = 1;
const REPEATED = 3;

/** Returns where a table's description ends, or 0. */
function readTable(at: usize, end: usize, mode: u32, table: usize, bits: usize, shares: usize, symbols: usize, least: u32): usize {
  if (at == 0 || mode == REPEATED) return load<u8>(table - 1) == NO_TABLE ? 0 : at;
  const isOffset = <u32>(table == OFFSET_TABLE);
  if (mode == PREDEFINED) {
    setShares(shares, symbols, 6 - isOffset);
  } else if (mode == ONE_SYMBOL) {
    if (<usize>load<u8>(at) >= symbols) return 0;
    setShares(0, <usize>load<u8>(at++) + 1, 0);
  } else {
    at = readShares(at, end, symbols, 9 - isOffset);
    if (at == 0) return 0;
  }
  buildTable(table, bits, least);
  store<u8>(table - 1, accuracy);
  return at;
}

/** Reads the byte of modes and the three tables, and returns where they end, or 0. */
export function readTables(at: usize, end: usize): usize {
  const modes = <u32>load<u8>(at);
  if ((modes & 3) != 0) return 0;
  at = readTable(at + 1, end, modes >> 6, LITERAL_TABLE, LITERAL_BITS, LITERAL_SHARES, 36, 0);
  at = readTable(at, end, (modes >> 4) & 3, OFFSET_TABLE, OFFSET_BITS, OFFSET_SHARES, 32, 1);
  return readTable(at, end, (modes >> 2) & 3, MATCH_TABLE, MATCH_BITS, MATCH_SHARES, 53, 3);
}

/** An offset from 1 to 3 names one of the last distances, counted from the second where there are no literals. */
@inline
function takeDistance(offset: usize, literals: usize): usize {
  let distance = offset - 3;
  if (offset <= 3) {
    offset += <usize>(literals == 0);
    if (offset == 1) return latest;
    distance = select<usize>(second, select<usize>(third, latest - 1, offset == 3), offset == 2);
    third = select<usize>(third, second, offset == 2);
  } else {
    third = second;
  }
  second = latest;
  latest = distance;
  return distance;
}

/** Runs `count` sequences, and copies the literals that are left. Returns where the output ends, or 0. */
export function runSequences(at: usize, atEnd: usize, count: u32, from: usize, fromEnd: usize, start: usize, to: usize, end: usize): usize {
  let position = firstPosition(at, atEnd);
  let literal = changetype<State>(LITERAL_TABLE + 8 * top(peek(position), load<u8>(LITERAL_TABLE - 1)));
  position -= load<u8>(LITERAL_TABLE - 1);
  let offset = changetype<State>(OFFSET_TABLE + 8 * top(peek(position), load<u8>(OFFSET_TABLE - 1)));
  position -= load<u8>(OFFSET_TABLE - 1);
  let match = changetype<State>(MATCH_TABLE + 8 * top(peek(position), load<u8>(MATCH_TABLE - 1)));
  position -= load<u8>(MATCH_TABLE - 1);
  do {
    if (position < lastPosition(at)) return 0;
    let bits = peek(position);
    const offsetValue = offset.value + top(bits, offset.extraBits);
    const length = match.value + top(bits << offset.extraBits, match.extraBits);
    const taken = <u64>offset.extraBits + match.extraBits;
    position -= taken;
    // A peek has 57 bits, and the next states take up to 26. Nearly always the rest is enough, which saves waiting for a load.
    if (taken + literal.extraBits <= 31) bits <<= taken;
    else bits = peek(position);
    const literals = literal.value + top(bits, literal.extraBits);
    position -= literal.extraBits;
    if (--count != 0) {
      bits <<= literal.extraBits;
      const literalBits = <u64>literal.nextBits;
      const matchBits = <u64>match.nextBits;
      const offsetBits = <u64>offset.nextBits;
      position -= literalBits + matchBits + offsetBits;
      literal = changetype<State>(LITERAL_TABLE + literal.next + 8 * top(bits, literalBits));
      match = changetype<State>(MATCH_TABLE + match.next + 8 * top(bits << literalBits, matchBits));
      offset = changetype<State>(OFFSET_TABLE + offset.next + 8 * top(bits << (literalBits + matchBits), offsetBits));
    }

    const distance = takeDistance(offsetValue, literals);
    if (literals > fromEnd - from || literals + length > end - to) return 0;
    if (literals <= 16) v128.store(to, v128.load(from));
    else copyLoosely(to, from, literals);
    from += literals;
    to += literals;
    // A distance of 0 wraps around, and fails too.
    if (distance - 1 >= to - start) return 0;
    repeatOutput(to, distance, length);
    to += length;
  } while (count != 0);
  if (position != lastPosition(at) || fromEnd - from > end - to) return 0;
  copyLoosely(to, from, fromEnd - from);
  return to + (fromEnd - from);
}

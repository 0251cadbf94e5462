// The Huffman code of a block's literals (RFC 8878, 4.2).
import { firstPosition, lastPosition, peek, top } from './bits';
import { accuracy, buildTable, readShares, State } from './fse';

const MAX_BITS: u32 = 11;
/** By the next 11 bits: the length of the code that they begin with, and its byte. */
const LENGTHS = memory.data((1 << MAX_BITS) + 16, 16);
const BYTES = memory.data((1 << MAX_BITS) + 16, 16);
/** For each byte, 0 if it has no code, and otherwise 1 for the longest codes and one more for each bit less. */
const WEIGHTS = memory.data(256 + 16, 16);
const WEIGHT_TABLE = memory.data(8 << 6, 8);
const NO_EXTRA_BITS = memory.data(16);

/** Weights that two states decode in turn. Returns their number, or 0. */
function readCodedWeights(at: usize, end: usize): usize {
  at = readShares(at, end, MAX_BITS + 1, 6);
  if (at == 0) return 0;
  buildTable(WEIGHT_TABLE, NO_EXTRA_BITS, 0);
  let position = firstPosition(at, end);
  let state = changetype<State>(WEIGHT_TABLE + 8 * top(peek(position), accuracy));
  let other = changetype<State>(WEIGHT_TABLE + 8 * top(peek(position) << accuracy, accuracy));
  position -= 2 * accuracy;
  if (position < lastPosition(at)) return 0;
  for (let count: usize = 0; count < 254; count++) {
    store<u8>(WEIGHTS + count, state.value);
    const next = changetype<State>(WEIGHT_TABLE + state.next + 8 * top(peek(position), state.nextBits));
    position -= state.nextBits;
    if (position < lastPosition(at)) {
      store<u8>(WEIGHTS + count + 1, other.value);
      return count + 2;
    }
    state = other;
    other = next;
  }
  return 0;
}

/** Fills the tables from all weights but the last, which is the one that makes the code complete. */
function buildCode(count: usize): bool {
  let sum: u32 = 0;
  for (let byte: usize = 0; byte < count; byte++) sum += (1 << load<u8>(WEIGHTS + byte)) >> 1;
  const longest: u32 = 32 - clz(sum);
  const rest: u32 = (1 << longest) - sum;
  if (sum == 0 || longest > MAX_BITS || popcnt(rest) != 1) return false;
  memory.fill(WEIGHTS + count, 0, 256 - count);
  store<u8>(WEIGHTS + count, 32 - clz(rest));

  // Codes are given out from the longest on. Each fill may overrun into the next.
  let entry: usize = 0;
  for (let weight: u32 = 1; weight <= longest; weight++) {
    const length = longest + 1 - weight;
    for (let first: usize = 0; first <= count; first += 16) {
      let found = i8x16.bitmask(i8x16.eq(v128.load(WEIGHTS + first), i8x16.splat(<i8>weight)));
      for (; found != 0; found &= found - 1) {
        const end = entry + (1 << (MAX_BITS - length));
        for (; entry < end; entry += 16) {
          v128.store(entry, i8x16.splat(<i8>length), LENGTHS);
          v128.store(entry, i8x16.splat(<i8>(first + ctz(found))), BYTES);
        }
        entry = end;
      }
    }
  }
  return true;
}

/** Reads a code's description, and returns where it ends, or 0. */
export function readCode(at: usize, end: usize): usize {
  const header = <usize>load<u8>(at++);
  let count = header - 127;
  const next = at + (header < 128 ? header : (count + 1) >> 1);
  if (next > end) return 0;
  if (header < 128) {
    count = readCodedWeights(at, next);
  } else {
    for (let byte: usize = 0; byte < count; byte++) {
      store<u8>(WEIGHTS + byte, (load<u8>(at + (byte >> 1)) >> (byte & 1 ? 0 : 4)) & 15);
    }
  }
  return buildCode(count) ? next : 0;
}

/** Decodes the byte at the top of the bits, and gives the bits after it. */
@inline
function decode(bits: u64, to: usize): u64 {
  const entry = <usize>(bits >> (64 - MAX_BITS));
  store<u8>(to, load<u8>(entry, BYTES));
  return bits << load<u8>(entry, LENGTHS);
}

/** Bits for five codes. The lowest is set as a mark, whose place afterwards shows how many were taken. */
@inline
function marked(position: u64): u64 {
  return peek(position) | 1;
}

/** Decodes the rest of a stream. False unless that uses it up exactly. */
function finishStream(position: u64, start: usize, to: usize, end: usize): bool {
  for (; to < end; to++) position -= ctz(decode(marked(position), to));
  return position == lastPosition(start);
}

export function decodeStream(at: usize, end: usize, to: usize, count: usize): bool {
  return finishStream(firstPosition(at, end), at, to, to + count);
}

/**
 * Four streams hold a quarter of the bytes each, and are decoded side by side, since each code waits for the last.
 * A damaged one may be read up to 44 KiB before its start, which the tables' own memory allows.
 */
export function decodeFourStreams(at: usize, end: usize, to: usize, count: usize): bool {
  const first = at + 6;
  const second = first + load<u16>(at);
  const third = second + load<u16>(at, 2);
  const fourth = third + load<u16>(at, 4);
  const quarter = (count + 3) >> 2;
  if (fourth - at >= end - at || quarter * 3 > count) return false;
  let a = firstPosition(first, second);
  let b = firstPosition(second, third);
  let c = firstPosition(third, fourth);
  let d = firstPosition(fourth, end);
  let next = to;
  for (const stop = to + count - 3 * quarter; next + 5 <= stop; ) {
    let bitsA = marked(a);
    let bitsB = marked(b);
    let bitsC = marked(c);
    let bitsD = marked(d);
    const fifth = next + 5;
    do {
      bitsA = decode(bitsA, next);
      bitsB = decode(bitsB, next + quarter);
      bitsC = decode(bitsC, next + 2 * quarter);
      bitsD = decode(bitsD, next + 3 * quarter);
    } while (++next != fifth);
    a -= ctz(bitsA);
    b -= ctz(bitsB);
    c -= ctz(bitsC);
    d -= ctz(bitsD);
  }
  return (
    finishStream(a, first, next, to + quarter) &&
    finishStream(b, second, next + quarter, to + 2 * quarter) &&
    finishStream(c, third, next + 2 * quarter, to + 3 * quarter) &&
    finishStream(d, fourth, next + 3 * quarter, to + count)
  );
}

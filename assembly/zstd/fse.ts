// The tables of finite state entropy coding (RFC 8878, 4.1).

/** One state of a table. Its symbol stands for `value` plus a number of `extraBits`. */
@unmanaged
export class State {
  value: usize;
  /** The next state is this many bytes into the table, plus as many states as a number of `nextBits` says. */
  next: u16;
  nextBits: u8;
  extraBits: u8;
}

const MAX_SYMBOLS = 64;
/** How many states each symbol has. −1 is a rare symbol, which has one at the table's end. */
export const SHARES = memory.data(2 * MAX_SYMBOLS, 2);
const VALUES = memory.data(4 * MAX_SYMBOLS, 4);
const SPREAD = memory.data(512);

/** Of the shares that were read last: how many there are, and the logarithm of their sum. */
export let symbols: usize = 0;
export let accuracy: u32 = 0;

@inline
function bitsAt(at: usize, bit: u32, count: u32): u32 {
  return (load<u32>(at + (bit >> 3)) >> (bit & 7)) & ((1 << count) - 1);
}

/** Reads a table's description into `SHARES`, and returns where it ends, or 0. */
export function readShares(at: usize, end: usize, mostSymbols: usize, mostAccuracy: u32): usize {
  accuracy = 5 + bitsAt(at, 0, 4);
  if (at >= end || accuracy > mostAccuracy) return 0;
  memory.fill(SHARES, 0, 2 * MAX_SYMBOLS);
  let bit: u32 = 4;
  let left: u32 = 1 << accuracy;
  for (symbols = 0; left > 0; ) {
    if (symbols >= mostSymbols) return 0;
    // A number is at most left + 1, and the smallest ones take one bit less.
    const width: u32 = 32 - clz(left + 1);
    const short: u32 = (1 << width) - 2 - left;
    let number = bitsAt(at, bit, width - 1);
    if (number >= short) {
      number = bitsAt(at, bit++, width);
      if (number >> (width - 1) != 0) number -= short;
    }
    bit += width - 1;
    store<i16>(SHARES + 2 * symbols++, <i16>(number - 1));
    left -= number == 0 ? 1 : number - 1;
    // A share of 0 is followed by counts of more such, up to the first count below 3.
    for (let more = number == 1; more && symbols < mostSymbols; bit += 2) {
      symbols += bitsAt(at, bit, 2);
      more = bitsAt(at, bit, 2) == 3;
    }
  }
  at += (bit + 7) >> 3;
  return at > end ? 0 : at;
}

/** Takes shares that need no description. With an accuracy of 0, the last symbol is the only one. */
export function setShares(shares: usize, count: usize, newAccuracy: u32): void {
  for (let symbol: usize = 0; symbol < count; symbol++) {
    store<i16>(SHARES + 2 * symbol, newAccuracy == 0 ? <i16>(symbol == count - 1) : <i16>load<i8>(shares + symbol));
  }
  symbols = count;
  accuracy = newAccuracy;
}

/** Makes a table of the shares. Symbols stand for ranges from `firstValue` on, whose widths in bits are at `extraBits`. */
export function buildTable(table: usize, extraBits: usize, firstValue: u32): void {
  const size: u32 = 1 << accuracy;
  let firstRare = size;
  for (let symbol: usize = 0, value = firstValue; symbol < symbols; symbol++) {
    store<u32>(VALUES + 4 * symbol, value);
    value += 1 << load<u8>(extraBits + symbol);
    if (load<i16>(SHARES + 2 * symbol) < 0) store<u8>(SPREAD + --firstRare, symbol);
  }
  const step = (size >> 1) + (size >> 3) + 3;
  for (let symbol: usize = 0, place: u32 = 0; symbol < symbols; symbol++) {
    const share = <i32>load<i16>(SHARES + 2 * symbol);
    for (let left = share; left > 0; left--) {
      store<u8>(SPREAD + place, symbol);
      do place = (place + step) & (size - 1);
      while (place >= firstRare);
    }
    store<i16>(SHARES + 2 * symbol, abs(share));
  }
  // A symbol's states count on from its share. Each count, shifted up to the table's size, gives its next states.
  for (let place: u32 = 0; place < size; place++) {
    const symbol = <usize>load<u8>(SPREAD + place);
    const count = <u32>load<u16>(SHARES + 2 * symbol);
    store<u16>(SHARES + 2 * symbol, count + 1);
    const nextBits = accuracy - (31 - clz(count));
    const state = changetype<State>(table + 8 * place);
    state.value = load<u32>(VALUES + 4 * symbol);
    state.next = <u16>(8 * ((count << nextBits) - size));
    state.nextBits = <u8>nextBits;
    state.extraBits = load<u8>(extraBits + symbol);
  }
}

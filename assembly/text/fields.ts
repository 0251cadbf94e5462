// One field of the last scan. A field is known by the address of its entry in the list of separators.
import { BACKSLASH, byteAt, CR, LF, QUOTE, SPACE, TAB } from './characters';
import { BACKSLASH_QUOTING, isSpaced, NO_QUOTING, quoting } from './dialect';

/** Whether a quoted field was copied with \\ left as it stood. */
export let keptBackslashes = false;

/** Where a field's text starts and ends, without its quotes, as the low and the high half. */
@inline
export function spanOf(field: usize): u64 {
  let start = usize(load<u32>(field - 4)) + 1;
  let end = usize(load<u32>(field));
  end -= usize(byteAt(end - 1) == CR) & usize(end > start);
  if (isSpaced) while (start < end && (byteAt(start) == SPACE || byteAt(start) == TAB)) start++;
  if (byteAt(start) == QUOTE && quoting != NO_QUOTING) {
    start++;
    do end--;
    while (byteAt(end) != QUOTE);
  }
  return u64(start) | (u64(end) << 32);
}

@inline
export function startOf(span: u64): usize {
  return usize(span);
}

@inline
export function endOf(span: u64): usize {
  return usize(span >> 32);
}

/** Copies the inside of a quoted field, without its escapes and with LF for each line end. */
function copyQuoted(at: usize, end: usize, target: usize): usize {
  while (at < end) {
    const bytes = v128.load(at);
    v128.store(target, bytes);
    const escapes = v128.or(i8x16.eq(bytes, i8x16.splat(i8(QUOTE))), i8x16.eq(bytes, i8x16.splat(i8(BACKSLASH))));
    const marks = i8x16.bitmask(v128.or(escapes, i8x16.eq(bytes, i8x16.splat(i8(CR)))));
    const plain = min(usize(ctz(marks | 0x10000)), end - at);
    at += plain;
    target += plain;
    if (plain == 16 || at == end) continue;

    let byte = byteAt(at++);
    const next = byteAt(at);
    if (byte == QUOTE) {
      at++;
    } else if (byte == CR) {
      byte = LF;
      if (next == LF) at++;
    } else if (quoting != BACKSLASH_QUOTING) {
      if (next == BACKSLASH) keptBackslashes = true;
    } else if (next == QUOTE || next == BACKSLASH) {
      byte = next;
      at++;
    }
    store<u8>(target++, byte);
  }
  return target;
}

/** Copies a field's text, and gives the end of the copy. Up to 16 bytes beyond that are overwritten. */
@inline
export function copyField(field: usize, target: usize): usize {
  const span = spanOf(field);
  const start = startOf(span);
  if (byteAt(start - 1) == QUOTE) return copyQuoted(start, endOf(span), target);
  const length = endOf(span) - start;
  let copied: usize = 0;
  do {
    v128.store(target + copied, v128.load(start + copied));
    copied += 16;
  } while (copied < length);
  return target + length;
}

export function forgetBackslashes(): void {
  keptBackslashes = false;
}

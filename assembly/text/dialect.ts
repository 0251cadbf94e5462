// The grammar of delimited text.
//
// A line ends at LF, CRLF or a lone CR. A quote opens a quoted field only as the field's first byte: elsewhere, as in
// 5" disk, it is an ordinary character. Inside a quoted field, "" stands for a quote. With backslash quoting so does
// \", and \\ stands for a backslash. Only spaces may come between a closing quote and the end of its field.
import { byteAt, CR, LF, QUOTE, SPACE, TAB } from './characters';

export const NO_QUOTING = 0;
export const BACKSLASH_QUOTING = 2;

export let delimiter: u32 = 0;
/** Any run of spaces and tabs is one delimiter. */
export let isSpaced = false;
export let quoting = NO_QUOTING;

// The kinds of byte, as bits.
export const BOUNDARY: u32 = 1;
export const QUOTE_MARK: u32 = 2;
/** Proves that its row is not blank. */
export const VISIBLE: u32 = 4;
const KINDS = memory.data(256);

@inline
export function kindAt(at: usize): u32 {
  return byteAt(KINDS + byteAt(at));
}

export function setDialect(newDelimiter: u32, newIsSpaced: bool, newQuoting: i32): void {
  delimiter = newDelimiter;
  isSpaced = newIsSpaced;
  quoting = newQuoting;
  memory.fill(KINDS, 0, 256);
  memory.fill(KINDS + SPACE + 1, u8(VISIBLE), 126 - SPACE);
  store<u8>(KINDS + QUOTE, QUOTE_MARK);
  store<u8>(KINDS + LF, BOUNDARY);
  store<u8>(KINDS + CR, BOUNDARY);
  store<u8>(KINDS + delimiter, BOUNDARY);
  if (isSpaced) store<u8>(KINDS + TAB, BOUNDARY);
}

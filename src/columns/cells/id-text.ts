// Ids as bytes. Nearly all are fit as they are, so only the few that may need trimming are made into strings.
import { TextBuilder, withoutCodes } from '../../kernel/keys/text.js';
import type { TextColumn } from '../types.js';
import { groupOfText } from './key-text.js';

const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });
/** Bytes that are checked at once. The string that this makes is then short-lived and cheap. */
const CHECKED_BYTES = 2 ** 16;

/** Undefined if the bytes are not UTF-8. */
export function strictText(bytes: Uint8Array, from: number, to: number): string | undefined {
  try {
    return strictDecoder.decode(bytes.subarray(from, to));
  } catch {
    return undefined;
  }
}

function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** True for every character that `trim` removes, for a few others near them, and for the middle of a character. */
function needsLook(bytes: Uint8Array, at: number): boolean {
  const lead = bytes[at];
  if (lead < 0x80) return lead <= 0x20;
  return lead <= 0xc2 || lead === 0xe1 || lead === 0xe2 || lead === 0xef || (lead === 0xe3 && bytes[at + 1] === 0x80);
}

/** The entries that may not be UTF-8, or may have space around them. */
function doubtfulEntries({ length: count, bytes, offsets }: TextColumn): number[] {
  const doubtful: number[] = [];
  for (let entry = 0; entry < count; ) {
    let last = entry + 1;
    while (last < count && offsets[last] - offsets[entry] < CHECKED_BYTES) last++;
    const valid = strictText(bytes, offsets[entry], offsets[last]) !== undefined;
    for (; entry < last; entry++) {
      const start = offsets[entry];
      const end = offsets[entry + 1];
      if (start === end) continue;
      let final = end - 1;
      while (final > start && isContinuation(bytes[final])) final--;
      const isCut = end < offsets[last] && isContinuation(bytes[end]);
      if (!valid || isCut || needsLook(bytes, start) || needsLook(bytes, final)) doubtful.push(entry);
    }
  }
  return doubtful;
}

/** Each row trimmed as `groupOfText` does, in a column without codes. A row that is not UTF-8 becomes empty. */
export function trimmedIds(given: TextColumn): TextColumn {
  const column = withoutCodes(given);
  const { length, bytes, offsets } = column;
  let trimmed: TextBuilder | undefined;
  for (const entry of doubtfulEntries(column)) {
    const text = strictText(bytes, offsets[entry], offsets[entry + 1]);
    const id = text === undefined ? null : groupOfText(text);
    if (id === text) continue;
    trimmed ??= new TextBuilder(length, offsets[length] - offsets[0]);
    trimmed.addRows(column, trimmed.length, entry);
    trimmed.addValue(id, entry, 'group');
  }
  trimmed?.addRows(column, trimmed.length, length);
  return trimmed?.column() ?? column;
}

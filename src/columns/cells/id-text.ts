// Ids as bytes. Nearly all are fit as they are, so only the few that may need trimming are made into strings.
import { scanTexts, TEXT_FLAGS } from '../../kernel/keys/arrays.js';
import { TextBuilder, withoutCodes } from '../../kernel/keys/text.js';
import type { TextColumn } from '../types.js';
import { groupOfText } from './key-text.js';

const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });
/** What is checked at once, which stays in the cache. */
const WINDOW_ENTRIES = 4096;
const WINDOW_BYTES = 2 ** 18;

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

/** Adds the entries `from` one `to` another that may not be UTF-8, or may have space around them. */
function findDoubtful({ bytes, offsets }: TextColumn, from: number, to: number, doubtful: number[]): void {
  const valid = strictText(bytes, offsets[from], offsets[to]) !== undefined;
  for (let entry = from; entry < to; entry++) {
    const start = offsets[entry];
    const end = offsets[entry + 1];
    if (start === end) continue;
    let final = end - 1;
    while (final > start && isContinuation(bytes[final])) final--;
    const isCut = end < offsets[to] && isContinuation(bytes[end]);
    if (!valid || isCut || needsLook(bytes, start) || needsLook(bytes, final)) doubtful.push(entry);
  }
}

/** A column without codes, and whether it may have an empty entry. */
export interface Ids {
  ids: TextColumn;
  hasEmpty: boolean;
}

/** Each row trimmed as `groupOfText` does. A row that is not UTF-8 becomes empty. */
export function trimmedIds(given: TextColumn): Ids {
  const column = withoutCodes(given);
  const { length, bytes, offsets } = column;
  const doubtful: number[] = [];
  let hasEmpty = false;
  for (let from = 0, count = 0; from < length; from += count) {
    count = Math.min(WINDOW_ENTRIES, length - from);
    while (count > 1 && offsets[from + count] - offsets[from] > WINDOW_BYTES) count >>= 1;
    const flags = scanTexts(column, from, from + count);
    if (flags & TEXT_FLAGS.empty) hasEmpty = true;
    if (flags & (TEXT_FLAGS.spaceAtEdge | TEXT_FLAGS.notAscii)) findDoubtful(column, from, from + count, doubtful);
  }
  let trimmed: TextBuilder | undefined;
  for (const entry of doubtful) {
    const text = strictText(bytes, offsets[entry], offsets[entry + 1]);
    const id = text === undefined ? null : groupOfText(text);
    if (id === text) continue;
    if (id === null) hasEmpty = true;
    trimmed ??= new TextBuilder(length, offsets[length] - offsets[0]);
    trimmed.addRows(column, trimmed.length, entry);
    trimmed.addValue(id, entry, 'group');
  }
  trimmed?.addRows(column, trimmed.length, length);
  return { ids: trimmed?.column() ?? column, hasEmpty };
}

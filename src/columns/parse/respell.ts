// Keys as bytes. Nearly all have their one spelling already, so only the few that may not are made into strings.

import { scanTexts } from '../../kernel/keys/scan-texts.js';
import { TextBuilder } from '../../kernel/keys/text.js';
import { type Flaw, FlawList, isFlaw } from '../flaws.js';
import { asLabel } from '../keys.js';
import { trimField } from '../number-text.js';
import type { Key } from '../types.js';
import { strictText } from '../values.js';
import { type Store, type Strings, stringStore, type Vector } from '../vector.js';

/** What is checked at once, which stays in the cache. */
const WINDOW_ENTRIES = 4096;
const WINDOW_BYTES = 2 ** 18;
/** Keys that repeat, such as dates, are read once. Beyond this many, they evidently do not repeat. */
const MOST_REMEMBERED = 2 ** 12;
/** The spaces outside ASCII that `trim` removes, other than the ideographic one, which is common inside names. */
const WIDE_SPACE = /[^\S\0-\x7f\u3000]/;
const [POINT, ZERO, NINE] = Array.from('.09', (text) => text.charCodeAt(0));

/** Whether each entry's bytes are its text. Old writers store text as plain bytes, without saying so. */
export function isText(store: Store): store is Strings {
  if (store.kind !== 'strings') return false;
  const { meaning, bytes, offsets, length } = store;
  if (meaning.as !== 'binary') return meaning.as === 'text';
  for (let at = offsets[0]; at < offsets[length]; at++) if (bytes[at] <= 32 || bytes[at] >= 127) return false;
  return true;
}

function isIdeographicSpace(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === 0xe3 && bytes[at + 1] === 0x80 && bytes[at + 2] === 0x80;
}

/** Whether some entries that are not all ASCII are valid, composed, and free of wide spaces that would change. */
function isNormal({ bytes, offsets }: Strings, from: number, to: number): boolean {
  const text = strictText(bytes.subarray(offsets[from], offsets[to]));
  if (text === undefined || WIDE_SPACE.test(text) || text !== text.normalize()) return false;
  for (let entry = from; entry < to; entry++) {
    const [start, end] = [offsets[entry], offsets[entry + 1]];
    const splitsCharacter = start < end && (bytes[start] & 0xc0) === 0x80;
    if (splitsCharacter || isIdeographicSpace(bytes, start) || isIdeographicSpace(bytes, end - 3)) return false;
  }
  return true;
}

function* doubtfulEntries(texts: Strings): Generator<ArrayLike<number>> {
  const { length, offsets } = texts;
  for (let from = 0, count = 0; from < length; from += count) {
    count = Math.min(WINDOW_ENTRIES, length - from);
    while (count > 1 && offsets[from + count] - offsets[from] > WINDOW_BYTES) count >>= 1;
    const { doubtful, isAscii } = scanTexts(texts, from, from + count);
    yield isAscii || isNormal(texts, from, from + count)
      ? doubtful
      : Array.from({ length: count }, (_, at) => from + at);
  }
}

/** Whether bytes spell an integer and ".0", as pandas writes every id of a column that has a null. */
function isWholeFloat(bytes: Uint8Array, start: number, end: number): boolean {
  if (end - start < 3 || bytes[end - 1] !== ZERO || bytes[end - 2] !== POINT || bytes[start] === ZERO) return false;
  for (let at = start; at < end - 2; at++) if (bytes[at] < ZERO || bytes[at] > NINE) return false;
  return true;
}

/** Whether a cell is text that has become another key, and not just lost its spaces. */
export function respells(cell: unknown, key: Key | null): boolean {
  return typeof cell === 'string' && key !== null && asLabel(String(key)) !== asLabel(trimField(cell));
}

/**
 * Each entry in its one spelling. One that is missing or flawed becomes empty. `cellAt` gives the cell behind an entry,
 * and `read` its key. The bytes are copied only if an entry changes.
 */
export function respell(
  texts: Strings,
  cellAt: (entry: number) => unknown,
  read: (cell: unknown) => Key | null | Flaw,
): Vector<Strings> {
  const { length, bytes, offsets } = texts;
  const flaws = new FlawList(length);
  const known = new Map<unknown, Key | null | Flaw>();
  let built: TextBuilder | undefined;
  let isRespelled = false;
  const buildUpTo = (entry: number): TextBuilder => {
    built ??= new TextBuilder(length, offsets[length] - offsets[0]);
    built.addRows(texts, built.length, entry);
    return built;
  };
  for (const entries of doubtfulEntries(texts)) {
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index];
      const [start, end] = [offsets[entry], offsets[entry + 1]];
      if (isWholeFloat(bytes, start, end)) {
        buildUpTo(entry).addBytes(bytes, start, end - 2);
        isRespelled = true;
        continue;
      }
      const cell = cellAt(entry);
      const result = known.get(cell) ?? read(cell);
      if (known.size < MOST_REMEMBERED) known.set(cell, result);
      if (isFlaw(result)) flaws.add(entry, cell, () => result);
      const key = isFlaw(result) ? null : result;
      const isSame = start === end ? key === null : key === cell;
      if (isSame) continue;
      buildUpTo(entry).addKey(key);
      isRespelled ||= respells(cell, key);
    }
  }
  return { length, store: stringStore(built ? buildUpTo(length).texts() : texts), flaws: flaws.flaws, isRespelled };
}

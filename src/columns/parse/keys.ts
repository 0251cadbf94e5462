// Labels, slices and ids. Integers stay integers, text stays bytes, and a dictionary's codes stay codes.

import { isBytes, isFloatArray } from '../../arrays.js';
import { narrowest } from '../../kernel/codes.js';
import { spellKeys } from '../../kernel/keys/packed.js';
import { TextBuilder } from '../../kernel/keys/text.js';
import { gather } from '../../kernel/passes.js';
import { joinArrays } from '../concatenate.js';
import { codesWithNull, distinctCells } from '../distinct.js';
import { type Flaw, isFlaw, MISSING, refuseFlaws } from '../flaws.js';
import { keyOfText, labelOfText } from '../key-text.js';
import { isMissing } from '../keys.js';
import { shortestFloat32, toIntegers } from '../number-text.js';
import { type ColumnRequest, cellName, invalidCell, missingCell } from '../request.js';
import { Time, timeText } from '../time/time.js';
import type { Key } from '../types.js';
import { cellGetter } from '../values.js';
import type { Objects, Store, Strings, Vector } from '../vector.js';
import {
  floatPrecision,
  isPlainNumbers,
  numberVector,
  objectVector,
  pick,
  rowNumbers,
  stringStore,
  textVector,
  toVector,
} from '../vector.js';
import { nullFlaws, oncePerDictionary, readCells, shapeFlaw, usesDecimalComma } from './cells.js';
import { isText, respell, respells } from './respell.js';

/** Gives a cell's key, or its flaw. A missing value is a slice of its own, so only there is it null. */
type KeyReader = (cell: unknown) => Key | null | Flaw;

const isId = (role: ColumnRequest['role']): boolean => role === 'group' || role === 'key';

/** A float of the store's precision holds every whole number below 2 to this power. */
function exactBits(store: Store): number {
  return { 2: 11, 4: 24, 8: 53 }[floatPrecision(store)];
}

function keyReader(request: ColumnRequest, store: Store): KeyReader {
  const { role, timeZone } = request;
  const [decimalComma, isSingle] = [usesDecimalComma(store), floatPrecision(store) < 8];
  const bits = exactBits(store);
  const read = (cell: unknown): Key | null | Flaw => {
    if (typeof cell === 'string')
      return role === 'label' ? labelOfText(cell, decimalComma, timeZone) : keyOfText(cell, timeZone);
    if (isMissing(cell)) return null;
    if (typeof cell === 'number') return isSingle ? shortestFloat32(cell) : cell;
    if (typeof cell === 'boolean') return role === 'label' ? Number(cell) : cell;
    if (typeof cell === 'bigint') return cell;
    return cell instanceof Time ? timeText(cell, timeZone) : (shapeFlaw(cell, request, store) ?? null);
  };
  return (cell) => {
    const key = read(cell);
    if (key === null) return role === 'slice' ? null : missingCell(request, cell);
    if (!isId(role) || typeof key !== 'number' || Math.abs(key) < 2 ** bits) return key;
    const remedy = 'read the ids as text or as 64-bit integers, from where they still have all their digits';
    const cause = `${cellName(request)} ${key} is above 2^${bits}, where a float has lost digits`;
    return invalidCell(request, `${cause}: ${remedy}`);
  };
}

/** Cells that are all whole numbers, in a typed array. An id must be one that its float holds exactly. */
function wholeNumbers(values: ArrayLike<unknown>, store: Store, { role }: ColumnRequest): Vector | undefined {
  const limit = 2 ** exactBits(store);
  const areExact = (): boolean =>
    Array.prototype.every.call(values, (id) => Number.isInteger(id) && Math.abs(id) < limit);
  if (isId(role) && floatPrecision(store) < 8 && !areExact()) return undefined;
  const integers = toIntegers(values, role === 'label');
  if (integers) return numberVector(integers);
  return isId(role) && areExact() ? numberVector(new Float64Array(values as number[])) : undefined;
}

/** A dictionary of slices is short if it has this many rows for each entry. Its codes are then worth keeping. */
const ROWS_PER_ENTRY = 32;

/** The rows as integers, if they are that already or nearly. */
export function readIntegers(vector: Vector, request: ColumnRequest): Vector | undefined {
  const { store, picks, hasNulls, length } = vector;
  const { role } = request;
  if (store.kind === 'objects') return picks ? undefined : wholeNumbers(store.values, store, request);
  if (store.kind !== 'numbers') return undefined;
  if (store.meaning.as === 'boolean')
    return role === 'label' && isBytes(store.values) && !hasNulls ? numberVector(rowNumbers(vector)) : undefined;
  if (!isPlainNumbers(store)) return undefined;
  if (isFloatArray(store.values))
    return hasNulls || (picks && role === 'slice') ? undefined : wholeNumbers(rowNumbers(vector), store, request);
  // A null among labels or slices needs a key that no integer has.
  if (hasNulls && !isId(role)) return undefined;
  if (picks && role === 'slice' && store.isDictionary && ROWS_PER_ENTRY * store.length <= length) return vector;
  return { ...numberVector(narrowest(rowNumbers(vector))), flaws: nullFlaws(vector, missingCell(request)) };
}

/** Reads each distinct cell once, and gives the rows as integers if all their keys are, and otherwise as codes. */
function readDistinct(vector: Vector, request: ColumnRequest): Vector {
  const readKey = keyReader(request, vector.store);
  let isRespelled = false;
  const read: KeyReader = (cell) => {
    const key = readKey(cell);
    isRespelled ||= !isFlaw(key) && respells(cell, key);
    return key;
  };
  const { results, codes, flaws } = readCells(vector, read, null);
  const integers = request.role === 'slice' ? undefined : toIntegers(results, false);
  const keys = integers ? numberVector(gather(integers, codes)) : pick(objectVector(results), codes);
  return { ...keys, flaws, isRespelled };
}

/** Respells each entry of text, and keeps the rows' picks. */
function readTexts(vector: Vector<Strings>, request: ColumnRequest): Vector {
  const { store, picks, hasNulls } = vector;
  const { role, name, timeZone } = request;
  const entries = oncePerDictionary(store, JSON.stringify([role, name, timeZone]), () => {
    // A null needs an empty entry to point to.
    const offsets = picks ? joinArrays([store.offsets, store.offsets.subarray(-1)]) : store.offsets;
    const texts = textVector({ bytes: store.bytes, offsets: offsets as Uint32Array });
    return respell(texts.store, cellGetter(texts), keyReader(request, store));
  });
  if (!picks) return entries;
  // That entry is always flawed, but most batches have no row that holds it.
  const isSound = !hasNulls && entries.flaws?.codes.findIndex(Boolean) === store.length;
  return pick(isSound ? { ...entries, flaws: undefined } : entries, codesWithNull(vector));
}

/** Slices of text without a dictionary get one, so that each distinct text is respelled once. */
function withDictionary(vector: Vector<Strings>): Vector<Strings> {
  if (vector.picks && vector.store.isDictionary) return vector;
  const { cells, codes } = distinctCells(vector);
  const texts = new TextBuilder(cells.length);
  texts.addRows(vector.store, 0, cells.length, cells.picks);
  return pick(textVector(texts.texts()), codes);
}

const IDS_AT_ONCE = 1024;

/** Ids among JavaScript's values are mostly distinct strings, which are quicker to check as bytes. */
function readIds({ values }: Objects, read: KeyReader): Vector {
  const likelyLength = typeof values[0] === 'string' ? Math.min(values[0].length + 2, 64) : 10;
  const texts = new TextBuilder(values.length, values.length * likelyLength);
  // Any other value stays empty, and `respell` looks at each empty entry again.
  const isFit = (id: unknown) =>
    typeof id === 'string' ? id !== '' : typeof id === 'bigint' || Number.isSafeInteger(id);
  for (let from = 0; from < values.length; from += IDS_AT_ONCE) {
    const ids = values.slice(from, from + IDS_AT_ONCE);
    if (!texts.addAscii(ids)) for (const id of ids) texts.addKey(isFit(id) ? id : null);
  }
  return respell(stringStore(texts.texts()), (row) => values[row], read);
}

export function parseKeys(vector: Vector, request: ColumnRequest): Vector {
  const { store, picks } = vector;
  const { role } = request;
  const integers = readIntegers(vector, request);
  if (integers) return integers;
  if (role !== 'label' && isText(store)) {
    const texts = { ...vector, store };
    return readTexts(role === 'slice' ? withDictionary(texts) : texts, request);
  }
  if (role === 'slice' && isPlainNumbers(store) && !isFloatArray(store.values)) {
    const spell = () => ({ ...stringStore(spellKeys(toVector(store))), isDictionary: store.isDictionary });
    return parseKeys({ ...vector, store: oncePerDictionary(store, 'digits', spell) }, request);
  }
  const hasIds = isId(role) && store.kind === 'objects' && !picks;
  return hasIds ? readIds(store, keyReader(request, store)) : readDistinct(vector, request);
}

/** A function's groups as keys. */
export function parseGroups(groups: Vector): Vector {
  const keys = parseKeys(groups, { name: 'groups', role: 'group' });
  refuseFlaws(keys.flaws, MISSING, 'groups');
  return keys;
}

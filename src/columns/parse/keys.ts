// Labels, slices and ids. Integers stay integers, text stays bytes, and a dictionary's codes stay codes.

import { isBigIntArray, isBytes, isFloatArray, type TypedArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';
import { fitBytes, gather, lowWords } from '../../kernel/keys/arrays.js';
import { spellKeys } from '../../kernel/keys/packed.js';
import { TextBuilder } from '../../kernel/keys/text.js';
import { codesWithNull, distinctCells } from '../distinct.js';
import { type Flaw, FlawList, type Flaws, flawAt, isFlaw, spreadFlaws } from '../flaws.js';
import { keyOfText, labelOfText } from '../key-text.js';
import { shortestFloat32, toIntegers } from '../number-text.js';
import { type ColumnRequest, cellName, invalidCell, missingCell } from '../request.js';
import { Time, timeText } from '../time/time.js';
import type { Key } from '../types.js';
import { cellGetter, listValues } from '../values.js';
import {
  asPicks,
  floatPrecision,
  isPlainNumbers,
  NULL,
  type Numbers,
  numberStore,
  objectStore,
  pick,
  rowNumbers,
  type Store,
  type Strings,
  stringStore,
  textVector,
  toVector,
  type Vector,
} from '../vector.js';
import { oncePerDictionary, shapeFlaw, usesDecimalComma } from './cells.js';
import { isText, respell, respells } from './respell.js';

/** Gives a cell's key, or its flaw. A missing value is a slice of its own, so only there is it null. */
export type KeyReader = (cell: unknown) => Key | null | Flaw;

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
    if (typeof cell === 'number') return Number.isNaN(cell) ? null : isSingle ? shortestFloat32(cell) : cell;
    if (typeof cell === 'boolean') return role === 'label' ? Number(cell) : cell;
    if (typeof cell === 'bigint') return cell;
    return cell instanceof Time ? timeText(cell, timeZone) : (shapeFlaw(cell, request, store) ?? null);
  };
  return (cell) => {
    const key = read(cell);
    if (key === null) return role === 'slice' ? null : missingCell(request, cell);
    const isId = role === 'group' || role === 'key';
    if (!isId || typeof key !== 'number' || Math.abs(key) < 2 ** bits) return key;
    const remedy = 'read the ids as text or as 64-bit integers, from where they still have all their digits';
    return invalidCell(
      request,
      `${cellName(request)} ${key} is above 2^${bits}, where a float has lost digits: ${remedy}`,
    );
  };
}

/** Integers in an array of 8 or 32 bits, if they fit one. */
function narrowest(values: TypedArray): TypedArray {
  const words = isBigIntArray(values) ? lowWords(values) : values;
  if (words?.[Symbol.toStringTag] !== 'Int32Array') return values;
  return fitBytes(words as Int32Array) ? new Uint8Array(words as Int32Array) : words;
}

/** Floats that are all safe integers, as long ids often are. */
function areExactIntegers(values: ArrayLike<unknown>, store: Store): boolean {
  const limit = 2 ** exactBits(store);
  for (let row = 0; row < values.length; row++)
    if (!Number.isInteger(values[row]) || Math.abs(values[row] as number) >= limit) return false;
  return true;
}

function nullFlaws({ picks, hasNulls, length }: Vector, request: ColumnRequest): Flaws | undefined {
  const flaws = new FlawList(length);
  for (let row = 0; hasNulls && row < length; row++)
    if (picks?.[row] === NULL) flaws.add(row, null, () => missingCell(request));
  return flaws.flaws;
}

/** The rows as integers, if they are that already or nearly. */
function readIntegers(vector: Vector, request: ColumnRequest): Vector | undefined {
  const { store, picks, hasNulls, length } = vector;
  const { role } = request;
  const isId = role === 'group' || role === 'key';
  let values: ArrayLike<unknown>;
  if (
    role === 'label' &&
    store.kind === 'numbers' &&
    store.meaning.as === 'boolean' &&
    isBytes(store.values) &&
    !hasNulls
  )
    return toVector(numberStore(rowNumbers(vector as Vector<Numbers>)));
  if (isPlainNumbers(store)) {
    const isFloat = isFloatArray(store.values);
    // A null among labels or slices needs a key that no integer has, and floats are spelled once for each entry.
    if (hasNulls ? !isId || isFloat : picks && isFloat && role === 'slice') return undefined;
    // Spelling a short dictionary is quicker than fetching each row's integer from it.
    if (picks && role === 'slice' && store.isDictionary && 32 * store.length <= length) return undefined;
    values = rowNumbers(vector as Vector<Numbers>);
    if (!isFloatArray(values))
      return { length, store: numberStore(narrowest(values as TypedArray)), flaws: nullFlaws(vector, request) };
  } else if (store.kind === 'objects' && !picks) values = store.values;
  else return undefined;
  if (isId && floatPrecision(store) < 8 && !areExactIntegers(values, store)) return undefined;
  const integers = toIntegers(values, role === 'label');
  if (integers) return toVector(numberStore(integers));
  return isId && areExactIntegers(values, store)
    ? toVector(numberStore(new Float64Array(values as number[])))
    : undefined;
}

/** Reads each distinct cell once, and gives the rows as integers if all their keys are, and otherwise as codes. */
function readDistinct(vector: Vector, request: ColumnRequest): Vector {
  const { cells, codes } = distinctCells(vector);
  const values = listValues(cells);
  const results = values.map(keyReader(request, vector.store));
  const keys = results.map((key) => (isFlaw(key) ? null : key));
  const integers = request.role === 'slice' ? undefined : toIntegers(keys, false);
  const [{ length }, isRespelled] = [codes, keys.some((key, at) => respells(values[at], key))];
  if (integers) return { length, store: numberStore(gather(integers, codes)), isRespelled };
  return { length, store: objectStore(keys), picks: asPicks(codes), flaws: spreadFlaws(results, codes), isRespelled };
}

/** Text with an empty entry after the others, for a null to point to. */
function withNull({ length, bytes, offsets }: Strings): Strings {
  const longer = new Uint32Array(length + 2).fill(offsets[length], length + 1);
  longer.set(offsets);
  return stringStore({ bytes, offsets: longer });
}

/** Respells each entry of text, and keeps the rows' picks. */
function readTexts(vector: Vector<Strings>, request: ColumnRequest): Vector {
  const { store, picks, length } = vector;
  const { role, name, timeZone } = request;
  const entries = oncePerDictionary(store, JSON.stringify([role, name, timeZone]), () => {
    const texts = picks ? withNull(store) : store;
    return respell(texts, cellGetter(toVector(stringStore(texts))), keyReader(request, store));
  });
  if (!picks) return entries;
  const codes = codesWithNull(vector);
  const { flaws } = entries;
  // The entry for a null is always flawed, but most batches have no row that holds it.
  const mayBeFlawed = flaws && (vector.hasNulls || flaws.codes.findIndex(Boolean) < store.length);
  const rowFlaws = mayBeFlawed ? { ...flaws, codes: gather(flaws.codes, codes) } : undefined;
  return { length, store: entries.store, picks: asPicks(codes), flaws: rowFlaws, isRespelled: entries.isRespelled };
}

/** Slices of text without a dictionary get one, so that each distinct text is respelled once. */
function withDictionary(vector: Vector<Strings>): Vector<Strings> {
  if (vector.picks && vector.store.isDictionary) return vector;
  const { cells, codes } = distinctCells(vector);
  const texts = new TextBuilder(cells.length);
  texts.addRows(vector.store, 0, cells.length, cells.picks);
  return pick(textVector(texts.texts()), codes);
}

/** Ids among JavaScript's values are mostly distinct strings, which are quicker to check as bytes. */
function readIdValues(values: readonly unknown[], read: KeyReader): Vector {
  const texts = new TextBuilder(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    // An empty entry is always looked at again.
    const isFit = typeof value === 'string' ? value !== '' : typeof value === 'bigint' || Number.isSafeInteger(value);
    texts.addKey(isFit ? value : null);
  }
  return respell(stringStore(texts.texts()), (row) => values[row], read);
}

export function parseKeys(vector: Vector, request: ColumnRequest): Vector {
  const { store, picks } = vector;
  const { role } = request;
  const integers = readIntegers(vector, request);
  if (integers) return integers;
  if (role === 'label') return readDistinct(vector, request);
  if (isText(store)) {
    const texts = vector as Vector<Strings>;
    return readTexts(role === 'slice' ? withDictionary(texts) : texts, request);
  }
  if (role === 'slice' && isPlainNumbers(store) && !isFloatArray(store.values)) {
    const spell = () => ({ ...stringStore(spellKeys(toVector(store))), isDictionary: store.isDictionary });
    return parseKeys({ ...vector, store: oncePerDictionary(store, 'digits', spell) }, request);
  }
  const hasIds = role !== 'slice' && store.kind === 'objects' && !picks;
  return hasIds ? readIdValues(store.values, keyReader(request, store)) : readDistinct(vector, request);
}

/** A function's groups as keys. It drops no row, so a bad one is an error at once. */
export function parseGroups(groups: Vector): Vector {
  const keys = parseKeys(groups, { name: 'groups', role: 'group' });
  const row = keys.flaws?.codes.findIndex((code) => code > 0) ?? -1;
  const flaw = flawAt(keys.flaws, row);
  if (flaw) throw new RanksumError(flaw.code, flaw.reason, { row, column: 'groups' });
  return keys;
}

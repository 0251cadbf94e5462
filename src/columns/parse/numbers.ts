import { type FloatArray, filled, isBigIntArray, isFloatArray, type TypedArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { gather } from '../../kernel/keys/arrays.js';
import { findRange } from '../../kernel/sums/scan.js';
import { parseDecimals } from '../../kernel/text/decimals.js';
import { distinctCells } from '../distinct.js';
import { type Flaw, FlawList, type Flaws, flawAt, MISSING, UNREADABLE } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { toList } from '../lists.js';
import { isAmbiguous, numberOfText } from '../number-text.js';
import { type ColumnRequest, cellName, errorCode, invalidCell, missingCell, WORD } from '../request.js';
import { cellGetter, listValues } from '../values.js';
import {
  floatPrecision,
  floatStore,
  isPlainNumbers,
  type Lists,
  NULL,
  type Numbers,
  numberStore,
  pick,
  rowNumbers,
  type Store,
  type Strings,
  slice,
  toVector,
  type Vector,
} from '../vector.js';
import { ADVICE_ON_ROWS, oncePerDictionary, quoteCell, shapeFlaw, usesDecimalComma } from './cells.js';

function cellNumber(cell: unknown, decimalComma = false): number {
  if (typeof cell === 'string') return numberOfText(cell, decimalComma);
  if (typeof cell === 'number') return cell;
  return typeof cell === 'bigint' ? Number(cell) : NaN;
}

function adviceOnList({ name, role }: ColumnRequest, length: number): string {
  if (role !== 'score') return '';
  const multiclass = `for one score per class, set ${option('task', 'multiclass')}; ${ADVICE_ON_ROWS}`;
  // Read as two classes, the same list would give another average precision.
  return length === 2 ? `: for the probability of class 1, read the column ${quote(`${name}[1]`)}` : `: ${multiclass}`;
}

/** Why a cell, or an item of its list, is no number. */
function numberFlaw(cell: unknown, request: ColumnRequest, store: Store, expected = 'a number'): Flaw {
  const isText = typeof cell === 'string';
  if (cell === null || cell === undefined || (isText && cell.trim() === '')) return missingCell(request);
  if (isText && isAmbiguous(cell, usesDecimalComma(store)))
    return invalidCell(
      request,
      `${quote(cell)} could be a thousand or a fraction: write it without a thousands separator`,
    );
  const list = request.listLength === undefined ? toList(cell) : undefined;
  if (list)
    return invalidCell(request, `${cellName(request)} is a list, not a number${adviceOnList(request, list.length)}`);
  const advice = (isText && request.adviceOnWords) || '';
  const reason = `${cellName(request)} ${quoteCell(cell)} is not ${expected}${advice}`;
  const level = spellsMissing(cell) ? MISSING : UNREADABLE;
  return shapeFlaw(cell, request, store) ?? { level, code: errorCode(request), reason };
}

/** Integers as doubles. A 64-bit one is the sum of its two exact halves, which rounds correctly and needs no BigInt. */
function toFloats(values: TypedArray): FloatArray {
  if (isFloatArray(values)) return values;
  if (!isBigIntArray(values)) return new Float64Array(values);
  const Words = values[Symbol.toStringTag] === 'BigInt64Array' ? Int32Array : Uint32Array;
  const words = new Words(values.buffer as ArrayBuffer, values.byteOffset, 2 * values.length);
  const numbers = new Float64Array(values.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = words[2 * row + 1] * 2 ** 32 + (words[2 * row] >>> 0);
  return numbers;
}

/** The kernel reads plain decimals, and leaves the rest as NaN. */
function textNumbers(store: Strings): Float64Array {
  const { bytes, offsets } = store;
  const decimalComma = usesDecimalComma(store);
  const numbers = parseDecimals(bytes, offsets, decimalComma);
  const textAt = cellGetter(toVector(store));
  for (let entry = 0; entry < numbers.length; entry++) {
    if (Number.isNaN(numbers[entry]) && offsets[entry] < offsets[entry + 1])
      numbers[entry] = cellNumber(textAt(entry), decimalComma);
  }
  return numbers;
}

/** Each row's number, or NaN. */
function readNumbers(vector: Vector): FloatArray {
  const { store, picks, hasNulls, length } = vector;
  const ofEntries = (make: () => FloatArray): FloatArray =>
    picks ? gather(oncePerDictionary(store, 'numbers', make), picks) : make();
  if (isPlainNumbers(store))
    return hasNulls ? ofEntries(() => toFloats(store.values)) : toFloats(rowNumbers(vector as Vector<Numbers>));
  if (store.kind === 'strings' && store.meaning.as === 'text') return ofEntries(() => textNumbers(store));
  if (store.kind === 'objects' && !picks)
    return filled(new Float64Array(length), (row) => cellNumber(store.values[row]));
  const { cells, codes } = distinctCells(vector);
  return gather(
    Float64Array.from(listValues(cells), (cell) => cellNumber(cell)),
    codes,
  );
}

/** A stored NaN is left unmarked, since looking for one would cost a pass over every score. */
export function parseNumbers(vector: Vector, request: ColumnRequest): Vector<Numbers> {
  const { store, hasNulls, length } = vector;
  const numbers = readNumbers(vector);
  const flaws = new FlawList(length);
  if (isPlainNumbers(store) ? hasNulls : Number.isNaN(findRange(numbers).lowest)) {
    const cellAt = cellGetter(vector);
    for (let row = 0; row < length; row++) {
      if (!Number.isNaN(numbers[row])) continue;
      const cell = cellAt(row);
      // A regression's target is a label, so true and false are 1 and 0.
      if (typeof cell === 'boolean' && request.role === 'target') numbers[row] = Number(cell);
      else if (request.isMark && /^(true|false)$/i.test(String(cell))) numbers[row] = Number(/^t/i.test(String(cell)));
      else flaws.add(row, cell, () => numberFlaw(cell, request, store));
    }
  }
  return { length, store: floatStore(numbers, floatPrecision(store)), flaws: flaws.flaws };
}

/** The lists' items end to end, if every list has this width. A null has as many null items. */
function evenItems({ store, picks, length, hasNulls }: Vector<Lists>, width: number): Vector | undefined {
  const { offsets, items } = store;
  if (!picks) {
    for (let row = 0; row < length; row++) if (offsets[row + 1] - offsets[row] !== width) return undefined;
    return slice(items, offsets[0], offsets[length]);
  }
  const places = new Int32Array(length * width).fill(NULL);
  for (let row = 0; row < length; row++) {
    if (picks[row] === NULL) continue;
    const start = offsets[picks[row]];
    if (offsets[picks[row] + 1] - start !== width) return undefined;
    for (let index = 0; index < width; index++) places[row * width + index] = start + index;
  }
  return pick(items, places, hasNulls);
}

function readMatrixCells(vector: Vector, width: number, request: ColumnRequest): [FloatArray, Flaws | undefined] {
  const { store, length } = vector;
  const numbers = new Float64Array(length * width);
  const flaws = new FlawList(length);
  const cellAt = cellGetter(vector);
  const wrongLength = (found: string): Flaw =>
    invalidCell(request, `expected a list of ${width} numbers, one per class, but found ${found}`);
  for (let row = 0; row < length; row++) {
    const cell = cellAt(row);
    const list = toList(cell);
    if (list?.length !== width) {
      numbers.fill(NaN, row * width, (row + 1) * width);
      flaws.add(row, list?.length ?? String(cell), () => {
        if (list) return wrongLength(String(list.length));
        if (Number.isNaN(cellNumber(cell, usesDecimalComma(store))))
          return numberFlaw(cell, request, store, 'a list of numbers');
        return wrongLength(`one number${request.adviceOnWords ?? ''}`);
      });
      continue;
    }
    for (let index = width - 1; index >= 0; index--) {
      const item = list.at(index);
      numbers[row * width + index] = cellNumber(item);
      if (Number.isNaN(numbers[row * width + index])) flaws.add(row, item, () => numberFlaw(item, request, store));
    }
  }
  return [numbers, flaws.flaws];
}

/** A column of lists of numbers as a row-major matrix. */
export function parseMatrix(vector: Vector, width: number, request: ColumnRequest): Vector<Numbers> {
  const { store, length } = vector;
  const matrix = (numbers: FloatArray, flaws?: Flaws): Vector<Numbers> => ({
    length,
    store: floatStore(numbers, floatPrecision(store), width),
    flaws,
  });
  if (store.kind === 'numbers' && store.width === width) return matrix(toFloats(rowNumbers(vector as Vector<Numbers>)));
  const items = store.kind === 'lists' ? evenItems(vector as Vector<Lists>, width) : undefined;
  if (!items) return matrix(...readMatrixCells(vector, width, request));
  const { store: parsed, flaws: itemFlaws } = parseNumbers(items, request);
  const flaws = new FlawList(length);
  for (let item = items.length - 1; itemFlaws && item >= 0; item--) {
    const flaw = flawAt(itemFlaws, item);
    if (flaw) flaws.add(Math.floor(item / width), flaw, () => flaw);
  }
  return matrix(parsed.values as FloatArray, flaws.flaws);
}

function cellLength(cell: unknown): number {
  const list = toList(cell);
  if (list) return list.length;
  if (spellsMissing(cell)) return 0;
  return Number.isNaN(cellNumber(cell)) && Number.isNaN(cellNumber(cell, true)) ? WORD : 1;
}

/** See `ColumnRequest.lengthOnly`. */
export function parseLengths(vector: Vector): Vector<Numbers> {
  const { store, picks, length } = vector;
  const lengths = new Float64Array(length);
  if (store.kind === 'lists') {
    const lengthAt = (list: number): number => (list === NULL ? 0 : store.offsets[list + 1] - store.offsets[list]);
    return toVector(numberStore(filled(lengths, (row) => lengthAt(picks ? picks[row] : row))));
  }
  const cellAt = cellGetter(vector);
  return toVector(numberStore(filled(lengths, (row) => cellLength(cellAt(row)))));
}

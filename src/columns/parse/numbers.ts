import { type FloatArray, filled } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { findRange, gather } from '../../kernel/passes.js';
import { parseDecimals } from '../../kernel/text/decimals.js';
import { type Flaw, FlawList, findFlaws, firstFlaw, flawAt, MISSING, UNREADABLE } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { toList } from '../lists.js';
import { describeAmbiguous, isAmbiguous, numberOfText } from '../number-text.js';
import { type ColumnRequest, cellName, errorCode, invalidCell, missingCell, WORD } from '../request.js';
import { cellGetter } from '../values.js';
import type { Numbers, Store, Strings, Vector } from '../vector.js';
import {
  areEven,
  asFloats,
  floatPrecision,
  floatStore,
  isPlainNumbers,
  NULL,
  numberVector,
  rowNumbers,
  toVector,
} from '../vector.js';
import {
  ADVICE_ON_ROWS,
  nullFlaws,
  oncePerDictionary,
  quoteCell,
  readCells,
  shapeFlaw,
  usesDecimalComma,
} from './cells.js';
import { readLists } from './lists.js';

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
  if (isText && isAmbiguous(cell, usesDecimalComma(store))) return invalidCell(request, describeAmbiguous(cell));
  const list = request.listLength === undefined ? toList(cell) : undefined;
  if (list)
    return invalidCell(request, `${cellName(request)} is a list, not a number${adviceOnList(request, list.length)}`);
  const advice = (isText && request.adviceOnWords) || '';
  const reason = `${cellName(request)} ${quoteCell(cell)} is not ${expected}${advice}`;
  const level = spellsMissing(cell) ? MISSING : UNREADABLE;
  return shapeFlaw(cell, request, store) ?? { level, code: errorCode(request), reason };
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
  if (isPlainNumbers(store)) return hasNulls ? ofEntries(() => asFloats(store.values)) : asFloats(rowNumbers(vector));
  if (store.kind === 'strings' && store.meaning.as === 'text') return ofEntries(() => textNumbers(store));
  if (store.kind === 'objects' && !picks)
    return filled(new Float64Array(length), (row) => cellNumber(store.values[row]));
  const { results, codes } = readCells(vector, (cell) => cellNumber(cell), NaN);
  return gather(new Float64Array(results), codes);
}

/** A stored NaN is left unmarked, since looking for one would cost a pass over every score. */
export function parseNumbers(vector: Vector, request: ColumnRequest): Vector<Numbers> {
  const { store, length } = vector;
  const numbers = readNumbers(vector);
  const parsed = { length, store: floatStore(numbers, floatPrecision(store)) };
  if (isPlainNumbers(store)) return { ...parsed, flaws: nullFlaws(vector, missingCell(request)) };
  const flaws = new FlawList(length);
  if (Number.isNaN(findRange(numbers).lowest)) {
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
  return { ...parsed, flaws: flaws.flaws };
}

/** Ranks as scores of the same order: each is negated. A value that only a score could have is refused. */
export function parseRanks(vector: Vector, request: ColumnRequest): Vector<Numbers> {
  const parsed = parseNumbers(vector, request);
  const ranks = rowNumbers<FloatArray>(parsed);
  const reason = `a rank counts from 1 at the top, but this is below 1: name a column of scores with ${option('score')}`;
  const tooLow = invalidCell(request, reason);
  const flaws = findFlaws(ranks.length, (row) =>
    ranks[row] < 1 && ranks[row] !== 0 ? tooLow : flawAt(parsed.flaws, row),
  );
  return { ...numberVector(filled(new Float64Array(ranks.length), (row) => -ranks[row])), flaws };
}

/** A column of lists of numbers as a row-major matrix. */
export function parseMatrix(vector: Vector, width: number, request: ColumnRequest): Vector<Numbers> {
  const { store, length } = vector;
  const asMatrix = (numbers: FloatArray) => toVector(floatStore(numbers, floatPrecision(store), width));
  if (store.kind === 'numbers' && store.width === width) return asMatrix(asFloats(rowNumbers(vector)));
  const wrongLength = (found: number | string): Flaw =>
    invalidCell(request, `expected a list of ${width} numbers, one per class, but found ${found}`);
  const lists = readLists(vector, (cell) => {
    const list = toList(cell);
    if (list) return list.length === width ? list : wrongLength(list.length);
    const isNumber = !Number.isNaN(cellNumber(cell, usesDecimalComma(store)));
    return isNumber
      ? wrongLength(`one number${request.adviceOnWords ?? ''}`)
      : numberFlaw(cell, request, store, 'a list of numbers');
  });
  const { offsets, items } = lists.store;
  const parsed = parseNumbers(items, request);
  const sizeAt = (row: number): number => offsets[row + 1] - offsets[row];
  if (!parsed.flaws && areEven(lists.store, width)) return asMatrix(rowNumbers(parsed));
  const numbers = new Float64Array(length * width).fill(NaN);
  const flaws = findFlaws(length, (row) => {
    if (sizeAt(row) !== width) return flawAt(lists.flaws, row) ?? wrongLength(sizeAt(row));
    numbers.set(rowNumbers<FloatArray>(parsed).subarray(offsets[row], offsets[row + 1]), row * width);
    return firstFlaw(parsed.flaws, offsets[row], offsets[row + 1]);
  });
  return { ...asMatrix(numbers), flaws };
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
  const cellAt = cellGetter(vector);
  const lengthAt = (row: number): number => {
    if (store.kind !== 'lists') return cellLength(cellAt(row));
    const list = picks ? picks[row] : row;
    return list === NULL ? 0 : store.offsets[list + 1] - store.offsets[list];
  };
  return numberVector(filled(new Float64Array(length), lengthAt));
}

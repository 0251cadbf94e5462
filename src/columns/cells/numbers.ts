import {
  arrayLike,
  type FloatArray,
  filled,
  isBigIntArray,
  isFloatArray,
  isTypedArray,
  type TypedArray,
} from '../../arrays.js';
import { option, quote, RanksumError } from '../../errors.js';
import { rangeOf } from '../../kernel/sums/scan.js';
import { parseDecimals } from '../../kernel/text/decimals.js';
import { FlawList, INVALID, MISSING, NOT_AVAILABLE, UNREADABLE, withFlaws } from './flaws.js';
import { labelOfText } from './key-text.js';
import { listOf } from './lists.js';
import { isAmbiguous, numberOfText } from './number-text.js';
import { plainCells, textAt } from './plain.js';
import {
  type AnyCells,
  type Cells,
  type CodedCells,
  type ColumnRequest,
  countCells,
  ERROR_CODES,
  type TextCells,
  WORD,
} from './types.js';

/** How a column's cells are read. */
interface Reading extends Pick<ColumnRequest, 'name' | 'role' | 'listLength'> {
  keepMissing: boolean;
  decimalComma: boolean;
  /** Where the column is lenient. */
  flaws?: FlawList;
}

function numberOf(cell: unknown, decimalComma: boolean): number {
  if (typeof cell === 'string') return numberOfText(cell, decimalComma);
  if (typeof cell === 'number') return cell;
  return typeof cell === 'bigint' ? Number(cell) : NaN;
}

function isEmpty(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}

/** Throws for a bad cell or, in a lenient column, notes it. `describe` gives its level and the reason. */
function refuse(reading: Reading, row: number, cell: unknown, describe: () => [level: number, reason: string]): void {
  const code = ERROR_CODES[reading.role];
  if (!reading.flaws) throw new RanksumError(code, describe()[1], { row });
  reading.flaws.add(row, cell, () => {
    const [level, reason] = describe();
    return { level, code, reason };
  });
}

function spellsMissing(cell: unknown): boolean {
  return typeof cell === 'string' ? labelOfText(cell) === null || NOT_AVAILABLE.has(cell.trim()) : Number.isNaN(cell);
}

function adviceOnList({ name, role }: Reading, length: number): string {
  if (role !== 'score') return '';
  const multiclass = `for one score per class, set ${option('task', 'multiclass')}`;
  // Read as two classes, the same list would give another average precision.
  return length === 2 ? `: for the probability of class 1, read the column ${quote(`${name}[1]`)}` : `: ${multiclass}`;
}

/** Throws for a cell that is no number, unless it is merely missing and that is allowed. */
function checkMissing(cell: unknown, row: number, reading: Reading, expected = 'a number'): void {
  const { role, listLength } = reading;
  if (typeof cell === 'string' && isAmbiguous(cell, reading.decimalComma)) {
    const reason = `${quote(cell)} could be a thousand or a fraction: write it without a thousands separator`;
    refuse(reading, row, cell, () => [INVALID, reason]);
    return;
  }
  const list = listLength === undefined ? listOf(cell) : undefined;
  if (list) {
    refuse(reading, row, cell, () => [
      INVALID,
      `the ${role} is a list, not a number${adviceOnList(reading, list.length)}`,
    ]);
  } else if (isEmpty(cell)) {
    if (!reading.keepMissing) refuse(reading, row, cell, () => [MISSING, `the ${role} is missing`]);
  } else if (reading.flaws || !reading.keepMissing) {
    refuse(reading, row, cell, () => [
      spellsMissing(cell) ? MISSING : UNREADABLE,
      `the ${role} ${quote(cell)} is not ${expected}`,
    ]);
  }
}

/** 64-bit integers as doubles, with no BigInt. The one sum of two exact halves rounds correctly. */
function doublesOfWide(values: TypedArray): Float64Array {
  const Words = values[Symbol.toStringTag] === 'BigInt64Array' ? Int32Array : Uint32Array;
  const words = new Words(values.buffer as ArrayBuffer, values.byteOffset, 2 * values.length);
  const numbers = new Float64Array(values.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = words[2 * row + 1] * 2 ** 32 + (words[2 * row] >>> 0);
  return numbers;
}

function expand(entries: FloatArray, codes: Uint32Array): FloatArray {
  const numbers = arrayLike(entries, codes.length);
  for (let row = 0; row < codes.length; row++) numbers[row] = entries[codes[row]];
  return numbers;
}

function numbersOfTexts({ texts, decimalComma = false }: TextCells): FloatArray {
  const { bytes, offsets, codes } = texts;
  if (codes) return numbersOf(plainCells({ texts, decimalComma }));
  const numbers = parseDecimals(bytes, offsets.subarray(0, texts.length + 1), decimalComma);
  for (let row = 0; row < numbers.length; row++) {
    if (Number.isNaN(numbers[row]) && offsets[row] < offsets[row + 1]) {
      numbers[row] = numberOfText(textAt(texts, row), decimalComma);
    }
  }
  return numbers;
}

const dictionaries = new WeakMap<object, FloatArray>();

function numbersOfCodes({ dictionary, codes }: CodedCells): FloatArray {
  const entries = dictionaries.get(dictionary) ?? numbersOf(dictionary);
  dictionaries.set(dictionary, entries);
  return expand(entries, codes);
}

/** Each cell's number, or NaN. */
function numbersOf(cells: AnyCells): FloatArray {
  if ('texts' in cells) return numbersOfTexts(cells);
  if ('dictionary' in cells) return numbersOfCodes(cells);
  const { values, decimalComma = false } = cells;
  if (isFloatArray(values)) return values;
  if (isBigIntArray(values)) return doublesOfWide(values);
  if (isTypedArray(values)) return new Float64Array(values as Int32Array);
  const numbers = new (cells.float32 ? Float32Array : Float64Array)(values.length);
  for (let row = 0; row < values.length; row++) numbers[row] = numberOf(values[row], decimalComma);
  return numbers;
}

function cellAt(cells: AnyCells, row: number): unknown {
  if ('dictionary' in cells) return cellAt(cells.dictionary, cells.codes[row]);
  if ('values' in cells) return cells.isNull?.(row) ? null : cells.values[row];
  const { offsets, codes } = cells.texts;
  return !codes && offsets[row] === offsets[row + 1] ? null : textAt(cells.texts, row);
}

function matrixOf({ values, float32 }: Cells, listLength: number, reading: Reading): FloatArray {
  const numbers = new (float32 ? Float32Array : Float64Array)(values.length * listLength);
  const expected = `expected a list of ${listLength} numbers, one per class`;
  for (let row = 0; row < values.length; row++) {
    const list = listOf(values[row]);
    if (list?.length !== listLength) {
      const found =
        list?.length ?? (Number.isNaN(numberOf(values[row], reading.decimalComma)) ? undefined : 'one number');
      if (found === undefined) checkMissing(values[row], row, reading, 'a list of numbers');
      else refuse(reading, row, values[row], () => [INVALID, `${expected}, but found ${found}`]);
      numbers.fill(NaN, row * listLength, (row + 1) * listLength);
      continue;
    }
    for (let index = 0; index < listLength; index++) {
      const value = numberOf(list.at(index), false);
      if (Number.isNaN(value)) checkMissing(list.at(index), row, reading);
      numbers[row * listLength + index] = value;
    }
  }
  return numbers;
}

function checkedNumbers(cells: AnyCells, reading: Reading): FloatArray {
  const numbers = numbersOf(cells);
  const passesNaN = reading.keepMissing && !reading.flaws;
  if ('values' in cells && isTypedArray(cells.values) && (passesNaN || !isFloatArray(cells.values))) return numbers;
  if (!Number.isNaN(rangeOf(numbers).lowest)) return numbers;
  for (let row = 0; row < numbers.length; row++) {
    if (Number.isNaN(numbers[row])) checkMissing(cellAt(cells, row), row, reading);
  }
  return numbers;
}

function lengthOf(cell: unknown): number {
  const list = listOf(cell);
  if (list) return list.length;
  if (isEmpty(cell) || spellsMissing(cell)) return 0;
  return Number.isNaN(numberOf(cell, false)) && Number.isNaN(numberOf(cell, true)) ? WORD : 1;
}

/** The numbers of a column, or the row-major matrix of a column of lists. An error's row counts from the first cell. */
export function toNumbers(cells: AnyCells, request: ColumnRequest, keepMissing: boolean): FloatArray {
  if (request.lengthOnly) {
    const { values } = plainCells(cells);
    return filled(new Float64Array(values.length), (row) => lengthOf(values[row]));
  }
  if ('values' in cells && cells.isComplete) return numbersOf(cells);
  const { decimalComma = false } = 'dictionary' in cells ? cells.dictionary : cells;
  const { name, role, listLength } = request;
  const reading: Reading = { name, role, listLength, keepMissing, decimalComma };
  if (request.lenient) reading.flaws = new FlawList(countCells(cells));
  const numbers =
    listLength === undefined ? checkedNumbers(cells, reading) : matrixOf(plainCells(cells), listLength, reading);
  return withFlaws(numbers, reading.flaws?.flaws);
}

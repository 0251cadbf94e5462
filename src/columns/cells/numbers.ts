import type { FloatArray } from '../../arrays.js';
import { quote, RanksumError } from '../../errors.js';
import { parseDecimals } from '../../kernel/text/text.js';
import { listOf } from './lists.js';
import { isAmbiguous, numberOfText } from './number-text.js';
import { plainCells } from './plain.js';
import { type AnyCells, type ColumnRequest, ERROR_CODES } from './types.js';

function numberOf(cell: unknown, decimalComma: boolean): number {
  if (typeof cell === 'string') return numberOfText(cell, decimalComma);
  if (typeof cell === 'number') return cell;
  return typeof cell === 'bigint' ? Number(cell) : NaN;
}

function isEmpty(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}

/** The numbers of a column, or the row-major matrix of a column of lists. An error's row counts from the first cell. */
export function toNumbers(given: AnyCells, request: ColumnRequest, keepMissing: boolean): FloatArray {
  const cells = plainCells(given);
  const { role, listLength } = request;
  const { values, decimalComma = false } = cells;
  if (request.lengthOnly) return Float64Array.from(values, (cell) => listOf(cell)?.length ?? 0);
  const fault = (reason: string, row: number) => new RanksumError(ERROR_CODES[role], reason, { row });

  /** Throws, unless the cell is merely missing and that is allowed. */
  function checkMissing(cell: unknown, row: number, expected: string): void {
    if (typeof cell === 'string' && isAmbiguous(cell, decimalComma)) {
      throw fault(`${quote(cell)} could be a thousand or a fraction: write it without a thousands separator`, row);
    }
    if (listLength === undefined && listOf(cell) !== undefined) {
      const advice = role === 'score' ? ': for one score per class, set the task to multiclass' : '';
      throw fault(`the ${role} is a list, not a number${advice}`, row);
    }
    if (keepMissing) return;
    throw fault(isEmpty(cell) ? `the ${role} is missing` : `the ${role} ${quote(cell)} is not ${expected}`, row);
  }

  function numberAt(row: number): number {
    const value = numberOf(values[row], decimalComma);
    if (Number.isNaN(value)) checkMissing(values[row], row, 'a number');
    return value;
  }

  if (listLength === undefined && (values instanceof Float64Array || values instanceof Float32Array)) {
    if (!keepMissing && values.includes(NaN)) checkMissing(NaN, values.findIndex(Number.isNaN), 'a number');
    return values;
  }

  if (listLength === undefined && cells.isText) {
    const numbers = parseDecimals(values as string[], decimalComma ? ',' : '.');
    for (let row = numbers.includes(NaN) ? 0 : numbers.length; row < numbers.length; row++) {
      if (Number.isNaN(numbers[row])) numbers[row] = numberAt(row);
    }
    return numbers;
  }

  const numbers = new (cells.float32 ? Float32Array : Float64Array)(values.length * (listLength ?? 1));
  if (listLength === undefined) {
    for (let row = 0; row < values.length; row++) numbers[row] = numberAt(row);
    return numbers;
  }

  for (let row = 0; row < values.length; row++) {
    const list = listOf(values[row]);
    if (list === undefined) {
      if (!Number.isNaN(numberOf(values[row], decimalComma))) {
        throw fault(`expected a list of ${listLength} numbers, one per class, but found one number`, row);
      }
      checkMissing(values[row], row, 'a list of numbers');
      numbers.fill(NaN, row * listLength, (row + 1) * listLength);
      continue;
    }
    if (list.length !== listLength) {
      throw fault(`expected a list of ${listLength} numbers, one per class, but found ${list.length}`, row);
    }
    for (let index = 0; index < listLength; index++) {
      const value = numberOf(list.at(index), false);
      if (Number.isNaN(value)) checkMissing(list.at(index), row, 'a number');
      numbers[row * listLength + index] = value;
    }
  }
  return numbers;
}

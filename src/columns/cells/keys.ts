import { quote, RanksumError } from '../../errors.js';
import type { Key, KeyColumn } from '../types.js';
import { narrowest } from './integers.js';
import { groupOfText, labelOfText, sliceOfText } from './key-text.js';
import { plainInteger } from './number-text.js';
import { plainCells } from './plain.js';
import { type AnyCells, type Cells, type ColumnRequest, ERROR_CODES } from './types.js';

type Role = ColumnRequest['role'];

/** The cells in the narrowest array that holds them, if all are 32-bit integers. */
function toIntegers(values: ArrayLike<unknown>, role: Role): Uint8Array | Int32Array | undefined {
  let integers: Uint8Array | Int32Array = new Uint8Array(values.length);
  let largest = 255;
  for (let row = 0; row < values.length; row++) {
    const cell = values[row];
    let value = NaN;
    if (typeof cell === 'number') value = cell;
    else if (typeof cell === 'string') value = plainInteger(cell);
    else if (typeof cell === 'bigint' || (typeof cell === 'boolean' && role === 'label')) value = Number(cell);
    if ((value | 0) !== value) return undefined;
    if (value >>> 0 > largest) {
      integers = new Int32Array(integers);
      largest = 2 ** 32;
    }
    integers[row] = value;
  }
  return integers;
}

/** The number that a CSV file would show for a single-precision one: 0.1, not 0.10000000149011612. */
function shortestFloat32(value: number): number {
  for (let digits = 1; digits < 9 && !Number.isInteger(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number.isInteger(value) ? value : Number(value.toPrecision(9));
}

/** Null for a missing value, and undefined for one that cannot be a key. */
function keyOf(cell: unknown, role: Role, { float32, decimalComma }: Cells): Key | null | undefined {
  switch (typeof cell) {
    case 'string':
      if (role === 'group') return groupOfText(cell);
      return role === 'label' ? labelOfText(cell, decimalComma) : sliceOfText(cell);
    case 'number':
      if (Number.isNaN(cell)) return null;
      return float32 ? shortestFloat32(cell) : cell;
    case 'boolean':
      return role === 'label' ? Number(cell) : cell;
    case 'bigint':
      return cell;
    default:
      return cell === null || cell === undefined ? null : undefined;
  }
}

/** The keys of a label, group or slice column. An error's row counts from the first cell. */
export function toKeys(given: AnyCells, { role }: ColumnRequest, keepMissing: boolean): KeyColumn {
  const cells = plainCells(given);
  const { values } = cells;
  const isWide = values instanceof BigInt64Array || values instanceof BigUint64Array;
  const integers = narrowest(values) ?? (isWide ? values : toIntegers(values, role));
  if (integers !== undefined) return integers;

  // Labels and slices have few distinct values, so each is read once.
  const known = new Map<unknown, Key | null>();
  const keys = new Array<Key | null>(values.length);
  for (let row = 0; row < values.length; row++) {
    const cell = values[row];
    let key = role === 'group' ? undefined : known.get(cell);
    if (key === undefined) {
      key = keyOf(cell, role, cells);
      if (key === undefined) {
        throw new RanksumError(ERROR_CODES[role], `the ${role} is ${quote(cell)}, not a single value`, { row });
      }
      if (key === null && role !== 'slice' && !keepMissing) {
        const spelling = typeof cell === 'string' && cell.trim() !== '' ? `: ${quote(cell)}` : '';
        throw new RanksumError(ERROR_CODES[role], `the ${role} is missing${spelling}`, { row });
      }
      if (role !== 'group') known.set(cell, key);
    }
    keys[row] = key;
  }
  return toIntegers(keys, role) ?? keys;
}

// The cells that have no value, and how they get one.

import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, flawAt, flawLevels, MISSING } from '../../columns/flaws.js';
import { missingRows } from '../../columns/keys.js';
import { parseValue } from '../../columns/parse/index.js';
import { type ColumnRequest, missingCell } from '../../columns/request.js';
import type { Key } from '../../columns/types.js';
import { floatPrecision, pick, type Vector } from '../../columns/vector.js';

/**
 * By row: the level of its flaw, or 0. It also finds what `parse` leaves unmarked: a stored NaN, and a null slice.
 * Undefined where every cell is sound.
 */
export function gapLevels(vector: Vector): Uint8Array | undefined {
  const levels = flawLevels(vector.flaws);
  if (vector.store.kind === 'lists') return levels;
  const missing = missingRows(vector);
  return missing ? missing.map((flag, row) => levels?.[row] || flag * MISSING) : levels;
}

/** What is wrong with a cell whose level is not 0. */
export function gapAt({ flaws }: Vector, row: number, request: ColumnRequest): Flaw {
  return flawAt(flaws, row) ?? missingCell(request);
}

/** The column with a value in each row whose level is from MISSING to `most`. */
export function withValue(
  column: Vector,
  request: ColumnRequest,
  levels: Uint8Array,
  most: number,
  value: Key | null,
): Vector {
  const rows = levels.length;
  const sources = new Int32Array(rows);
  for (let row = 0; row < rows; row++) sources[row] = levels[row] > 0 && levels[row] <= most ? rows : row;
  return pick(concatenate([column, parseValue(value, request, floatPrecision(column.store))]), sources);
}

// The cells that have no value, and how they get one.
import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, flawAt, flawLevels, MISSING } from '../../columns/flaws.js';
import { parseValue } from '../../columns/parse/index.js';
import { type ColumnRequest, missingCell } from '../../columns/request.js';
import { missingIn } from '../../columns/select.js';
import type { Key } from '../../columns/types.js';
import { floatPrecision, pick, toKeyColumn, type Vector } from '../../columns/vector.js';

/**
 * By row: the level of its flaw, or 0. It also finds what `parse` leaves unmarked: a stored NaN, and a null slice.
 * Undefined where every cell is sound.
 */
export function gapLevels(vector: Vector): Uint8Array | undefined {
  const levels = flawLevels(vector.flaws);
  if (vector.store.kind === 'lists') return levels;
  const column = toKeyColumn(vector);
  const isMissingAt = missingIn(column);
  if (!isMissingAt) return levels;
  const all = levels ?? new Uint8Array(vector.length);
  const width = column.length / vector.length;
  for (let row = 0, index = 0; row < all.length; row++)
    for (const end = index + width; index < end; index++) if (isMissingAt(index)) all[row] ||= MISSING;
  return levels || all.includes(MISSING) ? all : undefined;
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

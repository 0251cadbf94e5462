// The cells of a lenient column that have no value, and how they get one.
import { concatenate } from '../../columns/cells/concatenate.js';
import { type Flaw, flawsOf, MISSING } from '../../columns/cells/flaws.js';
import { toKeys } from '../../columns/cells/keys.js';
import { toNumbers } from '../../columns/cells/numbers.js';
import { type ColumnRequest, ERROR_CODES, isNumeric } from '../../columns/cells/types.js';
import { missingIn, takeRows } from '../../columns/select.js';
import { isCodedColumn, type Key, type KeyColumn } from '../../columns/types.js';
import { pick } from '../../kernel/keys/arrays.js';

/** By row: the level of its cell's flaw, or 0. Undefined where every cell is sound. */
export function levelsOf(column: KeyColumn, rows: number): Uint8Array | undefined {
  const flaws = flawsOf(column);
  const levels =
    flaws &&
    pick(
      Uint8Array.from([{ level: 0 }, ...flaws.list], ({ level }) => level),
      flaws.codes,
    );
  const isMissingAt = isCodedColumn(column) && !column.values.includes(null) ? undefined : missingIn(column);
  if (!isMissingAt) return levels;
  const all = levels ?? new Uint8Array(rows);
  const width = column.length / rows;
  for (let row = 0, index = 0; row < rows; row++)
    for (const end = index + width; index < end; index++) if (isMissingAt(index)) all[row] ||= MISSING;
  return levels || all.includes(MISSING) ? all : undefined;
}

/** What is wrong with a cell whose level is not 0. */
export function flawAt(column: KeyColumn, row: number, { role }: ColumnRequest): Flaw {
  const flaws = flawsOf(column);
  return (
    flaws?.list[flaws.codes[row] - 1] ?? { level: MISSING, code: ERROR_CODES[role], reason: `the ${role} is missing` }
  );
}

/** One row of a column, read from a value as it would be from a cell. Only null may be missing. */
export function rowOf(value: Key | null, request: ColumnRequest, float32 = false): KeyColumn {
  const read = isNumeric(request) ? toNumbers : toKeys;
  return read({ values: [value], float32 }, { ...request, lenient: false }, value === null);
}

/** A copy of the column with a value in each row whose level is from MISSING to `most`. */
export function withValue(
  column: KeyColumn,
  request: ColumnRequest,
  levels: Uint8Array,
  most: number,
  value: Key | null,
): KeyColumn {
  const rows = levels.length;
  const sources = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) sources[row] = levels[row] > 0 && levels[row] <= most ? rows : row;
  const float32 = isNumeric(request) && (column as Float32Array).BYTES_PER_ELEMENT === 4;
  return takeRows(concatenate([column, rowOf(value, request, float32)]), sources, column.length / rows);
}

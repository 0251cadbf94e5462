import { isFloatArray, isTypedArray } from '../arrays.js';
import { gather } from '../kernel/keys/arrays.js';
import { emptyEntries } from '../kernel/sums/codes.js';
import { findByteRange, findRange } from '../kernel/sums/scan.js';
import { isMissing } from './keys.js';
import { type Column, isCodedColumn, isTextColumn, type KeyColumn, type TargetColumns } from './types.js';
import { slice } from './vector.js';

/** The chosen rows of a column that has `width` values in a row, in an array of its own kind. */
export function copyRows<Values extends Column>(column: Values, rows: Uint32Array, width = 1): Values {
  const chosen = new (column.constructor as ArrayConstructor)[Symbol.species]<unknown>(rows.length * width);
  if (width === 1) {
    for (let index = 0; index < rows.length; index++) chosen[index] = column[rows[index]];
  } else {
    for (let index = 0; index < chosen.length; index++) {
      chosen[index] = column[rows[Math.floor(index / width)] * width + (index % width)];
    }
  }
  return chosen as unknown as Values;
}

/** The same for a column in any form. Bytes and dictionaries are not copied. */
export function takeRows<Values extends KeyColumn>(column: Values, rows: Uint32Array, width = 1): Values {
  if (!isTextColumn(column) && !isCodedColumn(column)) return copyRows(column as Column, rows, width) as Values;
  return { ...column, length: rows.length, codes: column.codes ? copyRows(column.codes, rows) : rows };
}

export function takeRange<Values extends KeyColumn>(column: Values, start: number, end: number): Values {
  if (isTypedArray(column)) return column.subarray(start, end) as Values;
  if (!isTextColumn(column) && !isCodedColumn(column)) return column.slice(start, end) as KeyColumn as Values;
  const length = end - start;
  if (isTextColumn(column) && !column.codes)
    return { ...column, length, offsets: column.offsets.subarray(start, end + 1) };
  return { ...column, length, codes: column.codes?.subarray(start, end) };
}

export function rowsWhere(rows: number, keep: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (keep(row)) kept[count++] = row;
  return kept.subarray(0, count);
}

function hasFlag(flags: Uint8Array): boolean {
  return findByteRange(flags).highest > 0;
}

/** Whether the value at an index is missing. Undefined where none can be. */
export function missingIn(column: KeyColumn): ((index: number) => boolean) | undefined {
  if (isCodedColumn(column) || isTextColumn(column)) {
    const ofEntries = isTextColumn(column)
      ? emptyEntries(column.offsets)
      : Uint8Array.from(column.values, (value) => Number(isMissing(value)));
    const flags = column.codes && hasFlag(ofEntries) ? gather(ofEntries, column.codes) : ofEntries;
    return hasFlag(flags) ? (row) => flags[row] === 1 : undefined;
  }
  if (isFloatArray(column) && !Number.isNaN(findRange(column).lowest)) return undefined;
  return isTypedArray(column) && !column[Symbol.toStringTag].startsWith('Float')
    ? undefined
    : (index) => isMissing(column[index]);
}

type Change = <Values extends KeyColumn>(column: Values, width: number) => Values;

function mapColumns(columns: TargetColumns, count: number, change: Change): TargetColumns {
  const map = <Values extends KeyColumn | undefined>(column: Values): Values =>
    (column && change(column, column.length / columns.count)) as Values;
  return {
    count,
    labels: map(columns.labels),
    scores: columns.scores.map(map),
    predicted: columns.predicted.map(map),
    halfPrecision: columns.halfPrecision,
    weights: map(columns.weights),
    repeats: map(columns.repeats),
    groups: map(columns.groups),
    units: map(columns.units),
    items: map(columns.items),
    by: Object.fromEntries(Object.entries(columns.by).map(([name, column]) => [name, map(column)])),
    byLists:
      columns.byLists &&
      Object.fromEntries(
        Object.entries(columns.byLists).map(([name, lists]) => [name, { ...lists, codes: map(lists.codes) }]),
      ),
  };
}

export function rowRange(columns: TargetColumns, from: number, to: number): TargetColumns {
  if (from === 0 && to === columns.count) return columns;
  const search = columns.search?.map((vector) => slice(vector, from, to));
  return { ...mapColumns(columns, to - from, (column, width) => takeRange(column, from * width, to * width)), search };
}

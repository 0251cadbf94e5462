import { arrayLike, isFloatArray, isTypedArray, type TypedArray } from '../arrays.js';
import { rangeOf } from '../kernel/sums/scan.js';
import { isMissing } from './keys.js';
import { type Column, isCodedColumn, isTextColumn, type KeyColumn, type TargetColumns } from './types.js';

/** The chosen rows of a column that has `width` values in a row, in an array of its own kind. */
export function gather<Values extends Column>(column: Values, rows: Uint32Array, width = 1): Values {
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
  if (!isTextColumn(column) && !isCodedColumn(column)) return gather(column as Column, rows, width) as Values;
  return { ...column, length: rows.length, codes: column.codes ? gather(column.codes, rows) : rows };
}

function takeRange<Values extends KeyColumn>(column: Values, start: number, end: number): Values {
  if (isTypedArray(column)) return column.subarray(start, end) as Values;
  if (!isTextColumn(column) && !isCodedColumn(column)) return column.slice(start, end) as KeyColumn as Values;
  const length = end - start;
  if (isTextColumn(column) && !column.codes)
    return { ...column, length, offsets: column.offsets.subarray(start, end + 1) };
  return { ...column, length, codes: column.codes?.subarray(start, end) };
}

function placeBytes(bytes: Uint8Array, places: Uint32Array, placed: Uint8Array): void {
  for (let row = 0; row < places.length; row++) placed[places[row]] = bytes[row];
}

function placeHalves(halves: Uint16Array, places: Uint32Array, placed: Uint16Array): void {
  for (let row = 0; row < places.length; row++) placed[places[row]] = halves[row];
}

/** Moving the wider kinds as words keeps the loops to one kind of array. */
function placeWords(words: Int32Array, places: Uint32Array, placed: Int32Array): void {
  const width = (words.length / places.length) | 0;
  if (width === 1) {
    for (let row = 0; row < places.length; row++) placed[places[row]] = words[row];
    return;
  }
  for (let row = 0, from = 0; row < places.length; row++) {
    for (let to = places[row] * width, end = from + width; from < end; ) placed[to++] = words[from++];
  }
}

/** A copy with each row at its place. For rows that go to many runs, this misses the cache less than `gather`. */
export function place<Values extends TypedArray>(column: Values, places: Uint32Array): Values {
  const placed = arrayLike(column, column.length);
  const wordsOf = ({ buffer, byteOffset, byteLength }: TypedArray): Int32Array =>
    new Int32Array(buffer, byteOffset, byteLength / 4);
  if (column.BYTES_PER_ELEMENT === 1) placeBytes(column as Uint8Array, places, placed as Uint8Array);
  else if (column.BYTES_PER_ELEMENT === 2) placeHalves(column as Uint16Array, places, placed as Uint16Array);
  else placeWords(wordsOf(column), places, wordsOf(placed));
  return placed;
}

export function rowsWhere(rows: number, keep: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (keep(row)) kept[count++] = row;
  return kept.subarray(0, count);
}

/** Whether the value at an index is missing. Undefined where none can be. */
export function missingIn(column: KeyColumn): ((index: number) => boolean) | undefined {
  if (isCodedColumn(column)) return (row) => isMissing(column.values[column.codes[row]]);
  if (isTextColumn(column)) {
    const { offsets, codes } = column;
    return codes
      ? (row) => offsets[codes[row]] === offsets[codes[row] + 1]
      : (row) => offsets[row] === offsets[row + 1];
  }
  if (isFloatArray(column) && !Number.isNaN(rangeOf(column).lowest)) return undefined;
  return isTypedArray(column) && !column[Symbol.toStringTag].startsWith('Float')
    ? undefined
    : (index) => isMissing(column[index]);
}

/** The rows that have a value in each of the columns. */
export function completeRows(columns: readonly (KeyColumn | undefined)[], rows: number): Uint32Array {
  const incomplete = new Uint8Array(rows);
  for (const column of columns) {
    const isMissingAt = column && missingIn(column);
    if (!isMissingAt) continue;
    const width = column.length / rows;
    for (let index = 0; index < column.length; index++)
      if (isMissingAt(index)) incomplete[Math.floor(index / width)] = 1;
  }
  return rowsWhere(rows, (row) => incomplete[row] === 0);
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
  };
}

export function chooseRows(columns: TargetColumns, chosen: Uint32Array): TargetColumns {
  return mapColumns(columns, chosen.length, (column, width) => takeRows(column, chosen, width));
}

export function rowRange(columns: TargetColumns, from: number, to: number): TargetColumns {
  if (from === 0 && to === columns.count) return columns;
  return mapColumns(columns, to - from, (column, width) => takeRange(column, from * width, to * width));
}

import type { TypedArray } from '../arrays.js';
import { isMissing } from './keys.js';
import type { Column, Columns } from './types.js';

/** The chosen rows of a column that has `width` values in a row, in an array of its own kind. */
export function gather<Values extends Column>(column: Values, rows: Uint32Array, width: number): Values {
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

function placeBytes(bytes: Uint8Array, places: Uint32Array): ArrayBuffer {
  const placed = new Uint8Array(bytes.length);
  for (let row = 0; row < places.length; row++) placed[places[row]] = bytes[row];
  return placed.buffer;
}

/** Moving the wider kinds as words keeps the loop to one kind of array. */
function placeWords({ buffer, byteOffset, byteLength }: TypedArray, places: Uint32Array): ArrayBuffer {
  const words = new Int32Array(buffer, byteOffset, byteLength / 4);
  const placed = new Int32Array(words.length);
  const width = (words.length / places.length) | 0;
  for (let row = 0, from = 0; row < places.length; row++) {
    for (let to = places[row] * width, end = from + width; from < end; ) placed[to++] = words[from++];
  }
  return placed.buffer;
}

/** A copy with each row at its place. For rows that go to many runs, this misses the cache less than `gather`. */
export function place(column: TypedArray, places: Uint32Array): TypedArray {
  const placed = column.BYTES_PER_ELEMENT === 1 ? placeBytes(column as Uint8Array, places) : placeWords(column, places);
  return new (column.constructor as Float64ArrayConstructor)(placed);
}

export function rowsWhere(rows: number, keep: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) if (keep(row)) kept[count++] = row;
  return kept.subarray(0, count);
}

/** The rows that have a value in each of the columns. */
export function completeRows(columns: readonly (Column | undefined)[], rows: number): Uint32Array {
  const incomplete = new Uint8Array(rows);
  for (const column of columns) {
    if (!column) continue;
    const width = column.length / rows;
    for (let index = 0; index < column.length; index++)
      if (isMissing(column[index])) incomplete[Math.floor(index / width)] = 1;
  }
  return rowsWhere(rows, (row) => incomplete[row] === 0);
}

type Change = <Values extends Column>(column: Values, width: number) => Values;

function mapColumns({ by, ...columns }: Columns, rows: number, change: Change): Columns {
  const mapAll = (named: object): Record<string, Column> =>
    Object.fromEntries(
      Object.entries(named).map(([name, column]) => [name, column && change(column, column.length / rows)]),
    );
  return { ...(mapAll(columns) as unknown as Columns), by: by && mapAll(by) };
}

export function chooseRows(columns: Columns, rows: number, chosen: Uint32Array): Columns {
  return mapColumns(columns, rows, (column, width) => gather(column, chosen, width));
}

export function rowRange(columns: Columns, rows: number, from: number, to: number): Columns {
  if (from === 0 && to === rows) return columns;
  return mapColumns(columns, rows, <Values extends Column>(column: Values, width: number) => {
    const [start, end] = [from * width, to * width];
    return ('subarray' in column ? column.subarray(start, end) : column.slice(start, end)) as Values;
  });
}

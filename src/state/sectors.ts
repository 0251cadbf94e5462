// A sector is one fold of one slice, and its number is slice × folds + fold. Without intervals it is the slice.
import { arrayLike, type TypedArray } from '../arrays.js';
import { combineCodes, countCodes, orderByCode } from '../kernel/codes.js';
import { findRange } from '../kernel/passes.js';
import type { Rows } from './state.js';

/** Rows in the order of their codes. */
export interface Grouping {
  /** The codes that some row has, ascending. */
  codes: Uint32Array;
  /** Where each code's rows start, and at the end their total. */
  starts: Uint32Array;
  /** Copies of columns with their rows in that order, in shared memory if that is asked. */
  order<Columns extends (TypedArray | undefined)[]>(columns: [...Columns], shared?: boolean): Columns;
}

// Caches what a batch's states all ask for. The keys are created for that batch, so no caller can change them.
const knownSectors = new WeakMap<Rows, (Uint32Array | undefined)[]>();
const knownGroupings = new WeakMap<Uint32Array, Grouping>();

/** Each row's sector among all rows, unless they are apart, then in each cross. Undefined stands for every row in sector 0. */
export function findSectors(rows: Rows, folds: number): (Uint32Array | undefined)[] {
  if (folds === 1) return rows.apart ? rows.slicings : [undefined, ...rows.slicings];
  const known = knownSectors.get(rows);
  if (known) return known;
  const rowFolds = new Uint32Array(rows.folds as Uint16Array);
  const sectors: Uint32Array[] = rows.slicings.map((slices) => combineCodes(slices, rowFolds, folds));
  if (!rows.apart) sectors.unshift(rowFolds);
  knownSectors.set(rows, sectors);
  return sectors;
}

/** Lists the codes that have rows, and replaces each one's count by the place of its first row. Returns their number. */
function listCodes(counts: Uint32Array, codes: Uint32Array, starts: Uint32Array): number {
  let found = 0;
  for (let code = 0; code < counts.length; code++) {
    if (counts[code] === 0) continue;
    codes[found] = code;
    starts[found + 1] = starts[found] + counts[code];
    counts[code] = starts[found++];
  }
  return found;
}

function countingSort(rowCodes: Uint32Array, limit: number): Grouping {
  const firsts = countCodes(rowCodes, limit);
  const most = Math.min(limit, rowCodes.length);
  const [codes, starts] = [new Uint32Array(most), new Uint32Array(most + 1)];
  const found = listCodes(firsts, codes, starts);
  // The models of a target share all columns but their scores.
  const ordered = new Map<TypedArray | undefined, TypedArray>();
  const order = <Columns extends (TypedArray | undefined)[]>(columns: [...Columns], shared = false): Columns => {
    const fresh = [...new Set(columns)].filter((column) => column && !ordered.has(column)) as TypedArray[];
    if (fresh.length > 0)
      for (const [at, copy] of orderByCode(rowCodes, firsts, fresh, shared).entries()) ordered.set(fresh[at], copy);
    return columns.map((column) => ordered.get(column)) as Columns;
  };
  return { codes: codes.slice(0, found), starts: starts.slice(0, found + 1), order };
}

/** Every code is below `limit`. */
export function groupByCode(rowCodes: Uint32Array, limit: number): Grouping {
  const grouping = knownGroupings.get(rowCodes) ?? countingSort(rowCodes, limit);
  knownGroupings.set(rowCodes, grouping);
  return grouping;
}

/** The values followed by zeros. The array must start its buffer, where spare room is kept for the next time. */
export function lengthen<Values extends TypedArray>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const { buffer, BYTES_PER_ELEMENT: width } = values;
  if (length * width <= buffer.byteLength) return Reflect.construct(values.constructor, [buffer, 0, length]);
  const longer = arrayLike(values, Math.max(length, Math.ceil(1.25 * values.length)));
  longer.set(values as never);
  return longer.subarray(0, length) as Values;
}

/** The values followed by others. See `lengthen`. */
export function append<Values extends TypedArray>(values: Values, added: ArrayLike<number>): Values {
  const longer = lengthen(values, values.length + added.length);
  longer.set(added as never, values.length);
  return longer;
}

/**
 * Where each of another partial's sectors goes, from where its slices and folds do. With classes in place of folds,
 * it does the same for parts.
 */
export function translateSectors(slices: Uint32Array, folds: number, order?: Uint16Array): Uint32Array {
  if (folds === 1) return slices;
  const sectors = new Uint32Array(slices.length * folds);
  for (let slice = 0, at = 0; slice < slices.length; slice++)
    for (let fold = 0; fold < folds; fold++) sectors[at++] = slices[slice] * folds + (order ? order[fold] : fold);
  return sectors;
}

/** Joins the cells that start at an index of one table to those at an index of another. */
type JoinCells = (into: Float64Array, to: number, from: Float64Array, at: number, width: number) => void;

/** Joins each row r of one table to row `places[r]` of another, which is returned, since it may have to grow. */
export function mergeCells(
  into: Float64Array,
  from: Float64Array,
  width: number,
  places: Uint32Array,
  join: JoinCells,
): Float64Array {
  const merged = lengthen(into, width * (findRange(places).highest + 1));
  for (let row = 0; width * row < from.length; row++) join(merged, width * places[row], from, width * row, width);
  return merged;
}

/** For each value, the join of all the others. Subtracting it from the total instead could lose precision. */
export function joinOthers<Value>(
  values: readonly Value[],
  nothing: Value,
  join: (a: Value, b: Value) => Value,
): Value[] {
  const others = values.map(() => nothing);
  for (let index = 1; index < values.length; index++) others[index] = join(others[index - 1], values[index - 1]);
  let after = nothing;
  for (let index = values.length - 1; index >= 0; index--) {
    others[index] = join(others[index], after);
    if (index > 0) after = join(values[index], after);
  }
  return others;
}

export function sumsOfOthers(values: readonly number[]): number[] {
  return joinOthers(values, 0, (a, b) => a + b);
}

// A sector is one fold of one slice, and its number is slice × folds + fold. Without intervals it is the slice.
import { arrayLike, type TypedArray } from '../arrays.js';
import { combineCodes } from '../kernel/codes.js';
import type { Rows } from './state.js';

/** A batch's states all ask for its sectors. */
const knownSectors = new WeakMap<Rows, (Uint32Array | undefined)[]>();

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

/** The values followed by zeros. The array must start its buffer, where spare room is kept for the next time. */
export function lengthen<Values extends TypedArray>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  if (values.length === 0) return arrayLike(values, length);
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

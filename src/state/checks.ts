// A checksum only shows that the bytes are unchanged. These helpers also check the invariants that kernels rely on.
import { type FloatArray, isFloatArray, type TypedArray } from '../arrays.js';
import { damaged } from '../errors.js';
import { findRange } from '../kernel/passes.js';

/** `what` completes "… invalid", as in "its sums are". */
export function expectThat(holds: unknown, what: string): asserts holds {
  if (!holds) throw damaged(`${what} invalid`);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((text) => typeof text === 'string');
}

/** Whether a stored array is of f64, and has `width` values for each of its entries. */
export function isTable(values: TypedArray | undefined, width: number): values is Float64Array {
  return values instanceof Float64Array && values.length % width === 0;
}

/** The types that a stored array may have, and the least and the most that a value may be. NaN is never allowed. */
export type ArrayRule = [what: string, types: readonly { name: string }[], least: number, most: number];

export const FLOATS = [Float32Array, Float64Array];
export const SCORE: ArrayRule = ['a score is', FLOATS, -Infinity, Infinity];
export const WEIGHT: ArrayRule = ['a weight is', FLOATS, Number.MIN_VALUE, Number.MAX_VALUE];
export const FLAG: ArrayRule = ['a flag is', [Uint8Array], 0, 1];
export const foldBelow = (folds: number): ArrayRule => ['a fold is', [Uint16Array], 0, folds - 1];

export function checkArray<Values extends TypedArray>(
  values: TypedArray | undefined,
  [what, types, least, most]: ArrayRule,
  length: number,
): Values {
  expectThat(values && values.length === length && types.some(({ name }) => name === values[Symbol.toStringTag]), what);
  const { lowest, highest } = findRange(
    isFloatArray(values) ? values : new Float64Array(values as never as FloatArray),
  );
  expectThat(lowest >= least && highest <= most, what);
  return values as Values;
}

/** Whether a total weight is possible for this many rows. Where labels have gaps, it may cover only some of them. */
export function isWeightOfRows(weight: number, rows: number, spec: { weighted: boolean; hasGaps?: boolean }): boolean {
  if (spec.hasGaps) return weight >= 0 && (weight <= rows || (spec.weighted && rows > 0));
  return spec.weighted && rows > 0 ? weight > 0 : weight === rows;
}

/** Cuts entries into consecutive ranges, such as those that each go in one stored piece. */
export function* pieceRanges(count: number, step = 2 ** 14): Generator<[from: number, to: number]> {
  for (let from = 0; from < count; from += step) yield [from, Math.min(count, from + step)];
}

// Slices by ranges of a number.
import type { FloatArray } from '../arrays.js';
import { isFloatArray } from '../arrays.js';
import { option, quote, RanksumError } from '../errors.js';
import { numberOfText } from './cells/number-text.js';
import { asShown } from './cells/shown.js';
import { keyAt } from './distinct.js';
import { isMissing } from './keys.js';
import type { CodedColumn, KeyColumn } from './types.js';

export type Cuts = Readonly<Record<string, readonly number[]>>;

export function edgesOf(cuts: Cuts | undefined, name: string): readonly number[] | undefined {
  return cuts && Object.hasOwn(cuts, name) ? cuts[name] : undefined;
}

/** The names of the ranges, in ascending order. */
export function rangeNames(edges: readonly number[]): string[] {
  const inner = edges.slice(1).map((edge, index) => `[${edges[index]},${edge})`);
  return [`<${edges[0]}`, ...inner, `>=${edges.at(-1)}`];
}

function numbersOf(column: KeyColumn, name: string): FloatArray {
  if (isFloatArray(column)) return column;
  const numbers = new Float64Array(column.length);
  for (let row = 0; row < numbers.length; row++) {
    const key = keyAt(column, row);
    const isNumber = typeof key === 'number' || typeof key === 'bigint';
    numbers[row] = isNumber ? Number(key) : typeof key === 'string' ? numberOfText(key) : NaN;
    if (!Number.isNaN(numbers[row]) || isMissing(key) || key === '') continue;
    throw new RanksumError('INVALID_LABEL', `${option('cut')} needs a number, found ${quote(key)}`, {
      row,
      column: name,
    });
  }
  return numbers;
}

/** Each row's range. A missing value stays missing. */
function rangesOf(numbers: FloatArray, given: readonly number[]): CodedColumn {
  const edges = Float64Array.from(given, (edge) => asShown(edge, numbers));
  const codes = new Uint32Array(numbers.length);
  for (let row = 0; row < codes.length; row++) {
    const value = numbers[row];
    // A binary search with no branch on the value, since rows come in no order.
    let below = 0;
    for (let span = edges.length; span > 1; span -= span >> 1)
      below += Number(edges[below + (span >> 1) - 1] <= value) * (span >> 1);
    codes[row] = Number.isNaN(value) ? edges.length + 1 : below + Number(edges[below] <= value);
  }
  return { length: codes.length, values: [...rangeNames(given), null], codes };
}

/** The `by` columns, with those that are cut as their ranges. */
export function cutColumns(by: Record<string, KeyColumn>, cuts: Cuts | undefined): Record<string, KeyColumn> {
  const cut = ([name, column]: [string, KeyColumn]): [string, KeyColumn] => {
    const edges = edgesOf(cuts, name);
    return [name, edges ? rangesOf(numbersOf(column, name), edges) : column];
  };
  return cuts ? Object.fromEntries(Object.entries(by).map(cut)) : by;
}

import { RanksumError } from '../errors.js';
import { encodeKeys } from './codes.js';
import { KeyTable, textOfKey } from './key-table.js';
import type { Column } from './types.js';

export const MAX_SLICES = 100_000;
const NULL_CODE = 2 ** 32 - 1;

/** A slice's column names with their values. Its id is this as JSON. */
export type SliceKey = [name: string, value: string | null][];

/** The slices of one cross: their ids, and each row's index among them. */
export interface Slicing {
  ids: string[];
  codes: Uint32Array;
}

export function checkSliceCount(count: number): void {
  if (count <= MAX_SLICES) return;
  throw new RanksumError('LIMIT_EXCEEDED', `more than ${MAX_SLICES} slices: slice by fewer or coarser columns`);
}

/** Splits each of the slices so far by one more column. */
function refine(keys: SliceKey[], codes: Uint32Array, name: string, column: Column): SliceKey[] {
  const values = new KeyTable();
  const admit = (code: number): void => checkSliceCount(code + 1);
  const valueCodes = encodeKeys(column, values, { column: name, missing: NULL_CODE, admit });
  const nullCode = values.list.count;
  const pairs = new KeyTable();
  // An array of each pair's code + 1 is faster, where it is no longer than the rows.
  const direct =
    keys.length * (nullCode + 1) <= codes.length ? new Uint32Array(keys.length * (nullCode + 1)) : undefined;
  const refined: SliceKey[] = [];
  for (let row = 0; row < codes.length; row++) {
    const value = Math.min(valueCodes[row], nullCode);
    const pair = codes[row] * (nullCode + 1) + value;
    if (direct?.[pair] === 0) direct[pair] = refined.length + 1;
    const code = direct ? direct[pair] - 1 : pairs.ofInteger(pair);
    if (code === refined.length) {
      admit(code);
      refined.push([...keys[codes[row]], [name, value === nullCode ? null : textOfKey(values.list, value)]]);
    }
    codes[row] = code;
  }
  return refined;
}

export function readSlicing(by: Record<string, Column>, cross: readonly string[], rows: number): Slicing {
  const codes = new Uint32Array(rows);
  const keys = cross.reduce<SliceKey[]>((known, name) => refine(known, codes, name, by[name]), [[]]);
  return { ids: keys.map((key) => JSON.stringify(key)), codes };
}

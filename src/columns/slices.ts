import { RanksumError } from '../errors.js';
import { addToAll } from '../kernel/keys/arrays.js';
import { distinctKeys } from './distinct.js';
import type { KeyColumn } from './types.js';

export const MAX_SLICES = 100_000;

/** A slice's column names with their values. Its id is this as JSON. */
export type SliceValues = [name: string, value: string | null][];

/** The id of slice 0, which holds all rows. */
export const ALL_ROWS = '[]';

/** `count` leaves out the slice of all rows. */
export function checkSliceCount(count: number): void {
  if (count <= MAX_SLICES) return;
  throw new RanksumError('LIMIT_EXCEEDED', `more than ${MAX_SLICES} slices: slice by fewer or coarser columns`);
}

/** Some slices, and each row's index among them. */
interface Cross {
  slices: SliceValues[];
  codes: Uint32Array;
}

function crossOfColumn(name: string, column: KeyColumn): Cross {
  const { codes, texts } = distinctKeys(column, name, MAX_SLICES);
  checkSliceCount(texts.length);
  return { codes, slices: texts.map((text) => [[name, text]]) };
}

/** The pairs of a slice of each that rows really hold. */
function crossOfBoth(first: Cross, second: Cross): Cross {
  const width = second.slices.length;
  const pairs = new (first.slices.length * width < 2 ** 31 ? Int32Array : Float64Array)(first.codes.length);
  for (let row = 0; row < pairs.length; row++) pairs[row] = first.codes[row] * width + second.codes[row];
  const { codes, texts } = distinctKeys(pairs, '', MAX_SLICES);
  checkSliceCount(texts.length);
  const both = (pair: number): SliceValues => [
    ...first.slices[Math.floor(pair / width)],
    ...second.slices[pair % width],
  ];
  return { codes, slices: texts.map((text) => both(Number(text))) };
}

/** The ids of a batch's slices, and for each cross each row's index among them. */
export function readSlices(
  by: Record<string, KeyColumn>,
  crosses: readonly (readonly string[])[],
): { ids: string[]; slicings: Uint32Array[] } {
  const ids = [ALL_ROWS];
  const slicings = crosses.map((names) => {
    const { slices, codes } = names.map((name) => crossOfColumn(name, by[name])).reduce(crossOfBoth);
    const first = ids.length;
    checkSliceCount(first - 1 + slices.length);
    for (const slice of slices) ids.push(JSON.stringify(slice));
    addToAll(codes, first, codes, 0);
    return codes;
  });
  return { ids, slicings };
}

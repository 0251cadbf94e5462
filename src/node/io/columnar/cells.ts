// A vector as the cells that are read as numbers or keys, in the form that is quickest for the column's role.
import { type FloatArray, filled, isFloatArray } from '../../../arrays.js';
import {
  type AnyCells,
  type Cells,
  type ColumnRequest,
  isNumeric,
  type TextCells,
} from '../../../columns/cells/types.js';
import { replaceNulls } from '../../../kernel/parquet/picks.js';
import { spellIntegers } from '../../../kernel/parquet/spell.js';
import { blank, doublesOf, gather } from './arrays.js';
import { asText, valuesOf } from './spelling.js';
import {
  type FlatStore,
  isFlat,
  NULL,
  type Numbers,
  numbersOf,
  pick,
  type Store,
  type Vector,
  vectorOf,
} from './vector.js';

function someNumbers(store: Store, test: (numbers: Numbers) => boolean): boolean {
  if (store.kind === 'records') return store.fields.some((field) => someNumbers(field.store, test));
  return 'items' in store ? someNumbers(store.items.store, test) : store.kind === 'numbers' && test(store);
}

export const isHalfPrecision = (store: Store) => someNumbers(store, ({ meaning }) => meaning.as === 'float16');
const isSinglePrecision = (store: Store) => someNumbers(store, ({ values }) => values instanceof Float32Array);

/** Whether the stored numbers are the values themselves. */
export function isPlainNumbers(store: Store): store is Numbers & { meaning: { as: 'number' | 'float16' | 'decimal' } } {
  if (store.kind !== 'numbers') return false;
  const { meaning } = store;
  return meaning.as === 'number' || meaning.as === 'float16' || (meaning.as === 'decimal' && meaning.scale === 0);
}

function slowCells(vector: Vector): Cells {
  return { values: valuesOf(vector), float32: isSinglePrecision(vector.store) };
}

/** Plain numbers as floats, with NaN for null. */
function floatsOf({ store: { values }, picks, hasNulls }: Vector<Numbers>): FloatArray {
  if (picks && hasNulls) return gather(isFloatArray(values) ? values : doublesOf(values), picks);
  const gathered = picks ? gather(values, picks) : values;
  return isFloatArray(gathered) ? gathered : doublesOf(gathered);
}

/** The entries of a store, and with `withNull` a null after them. */
function entriesOf(store: FlatStore, withNull: boolean): Cells | TextCells {
  const isPlain = isPlainNumbers(store);
  if (isPlain && !withNull) return { values: store.values, float32: isSinglePrecision(store) };
  // No typed array of integers holds a null, but their digits are the same keys.
  const isIntegers = isPlain && !isFloatArray(store.values);
  const texts = store.kind === 'strings' ? asText(store) : isIntegers && spellIntegers(store.values);
  if (!texts) {
    const cells = slowCells(vectorOf(store));
    if (withNull) (cells.values as unknown[]).push(null);
    return cells;
  }
  const { length } = store;
  if (!withNull) return { texts: { length, bytes: texts.bytes, offsets: texts.offsets } };
  const offsets = new Uint32Array(length + 2).fill(texts.offsets[length], length + 1);
  offsets.set(texts.offsets);
  return { texts: { length: length + 1, bytes: texts.bytes, offsets } };
}

/** The same object for every run of a dictionary, so that it is translated once. One without a null, and one with. */
const dictionaries = [new WeakMap<Store, Cells | TextCells>(), new WeakMap<Store, Cells | TextCells>()];

function codedCells(store: FlatStore, picks: Int32Array, hasNulls: boolean): AnyCells {
  const withNull = hasNulls || store.kind === 'strings';
  const known = dictionaries[Number(withNull)];
  const dictionary = known.get(store) ?? entriesOf(store, withNull);
  if (store.isDictionary) known.set(store, dictionary);
  if (!hasNulls) return { dictionary, codes: new Uint32Array(picks.buffer, picks.byteOffset, picks.length) };
  return { dictionary, codes: replaceNulls(picks, store.length, blank(Uint32Array, picks.length)) };
}

/** The same numbers as picks of the distinct ones. Dates and prices repeat, and are slow to spell. */
function distinct({ values, meaning }: Numbers): Vector<Numbers> {
  const codes = new Map<number | bigint, number>();
  const firsts: number[] = [];
  const picks = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const code = codes.get(value);
    picks[row] = code ?? firsts.push(row) - 1;
    if (code === undefined) codes.set(value, picks[row]);
  }
  return { length: picks.length, store: numbersOf(gather(values, Int32Array.from(firsts)), meaning), picks };
}

/** The vector must not be lent. */
export function cellsOf(given: Vector, request: ColumnRequest, keepMissing: boolean): AnyCells {
  if (!isFlat(given)) return slowCells(given);
  let vector: Vector<FlatStore> = given;
  const { store, picks, hasNulls = false } = given;
  if (isPlainNumbers(store)) {
    const isFloat = isFloatArray(store.values);
    if (isNumeric(request) || (isFloat && !store.isDictionary)) {
      // The job ends at this null, and its message should not call it NaN.
      if (hasNulls && !keepMissing && request.role !== 'slice') return slowCells(given);
      const values = floatsOf(given as Vector<Numbers>);
      return { values, float32: values instanceof Float32Array, isNull: (row) => picks?.[row] === NULL };
    }
    if (picks && !hasNulls && request.role !== 'slice')
      return entriesOf({ ...store, values: gather(store.values, picks) }, false);
  } else if (store.kind === 'numbers' && !store.isDictionary) {
    vector = picks ? pick(distinct(store), picks, hasNulls) : distinct(store);
  } else if (picks && hasNulls && !store.isDictionary && store.meaning.as !== 'text') {
    // Under a null, Arrow may hold bytes that spell nothing.
    if (store.meaning.as !== 'uuid' && store.meaning.as !== 'binary') return slowCells(given);
  }
  return vector.picks ? codedCells(vector.store, vector.picks, hasNulls) : entriesOf(vector.store, false);
}

/** The row-major matrix of lists of numbers, if all are of this length and nothing in them is amiss. */
export function matrixOf(
  { store, picks, length }: Vector,
  width: number,
  keepMissing: boolean,
): FloatArray | undefined {
  if (store.kind !== 'lists' || !isPlainNumbers(store.items.store)) return undefined;
  const { offsets } = store;
  let { items } = store;
  for (let row = 0; row < length; row++) {
    const list = picks ? picks[row] : row;
    if (list === NULL ? !keepMissing : offsets[list + 1] - offsets[list] !== width) return undefined;
  }
  if (picks) {
    const places = new Int32Array(length * width).fill(NULL);
    for (let row = 0; row < length; row++) {
      if (picks[row] === NULL) continue;
      for (let index = 0; index < width; index++) places[row * width + index] = offsets[picks[row]] + index;
    }
    items = pick(items, places, true);
  }
  const matrix = floatsOf(items as Vector<Numbers>);
  return keepMissing || !matrix.includes(NaN) ? matrix : undefined;
}

/** The length of each row's list, or 0 for a null. */
export function lengthsOf({ store, picks, length }: Vector): Float64Array | undefined {
  if (store.kind !== 'lists') return undefined;
  return filled(new Float64Array(length), (row) => {
    const list = picks ? picks[row] : row;
    return list === NULL ? 0 : store.offsets[list + 1] - store.offsets[list];
  });
}

const asBytes = new WeakMap<Store, Numbers | null>();

/** Labels that point into a dictionary of small whole numbers or booleans, with that dictionary as bytes. */
export function narrowLabels(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'numbers' || !store.isDictionary || store.length > 256) return vector;
  if (!asBytes.has(store)) {
    const doubles = Float64Array.from(store.values as ArrayLike<number | bigint>, Number);
    const fits =
      (isPlainNumbers(store) || store.meaning.as === 'boolean') && doubles.every((value) => value === (value & 255));
    asBytes.set(store, fits ? { ...numbersOf(new Uint8Array(doubles), { as: 'number' }), isDictionary: true } : null);
  }
  return { ...vector, store: asBytes.get(store) ?? store };
}

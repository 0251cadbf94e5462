// Keyed rows as stored pieces. Partitions are no part of the format: they only keep each list of keys short.
//
//   { part: 'start' }   Empties the lists of groups and items.
//   { part: 'groups' }  Adds to the list of groups: lengths (u32), and bytes (u8) as in kernel/keys/text.ts. Either array may
//                       run ahead of the other until the next rows.
//   { part: 'items' }   The same for items.
//   { part: 'rows' }    Indices of groups and of items (u32), grades (u8, f32 or f64), weights (f32 or f64), folds (u16),
//                       flags for rows that count only toward their slices (u8), the scores of one model after another
//                       (f32 or f64), and the slices in one cross after another (u8, u16 or u32; 0 for none).
//                       An array that is not needed is empty.

import type { FloatArray, TypedArray } from '../arrays.js';
import type { Vector } from '../columns/vector.js';
import { pick, textVector } from '../columns/vector.js';
import { damaged } from '../errors.js';
import type { Texts } from '../kernel/keys/column.js';
import { KeyTable } from '../kernel/keys/table.js';
import {
  APART,
  countCrosses,
  cut,
  cutRanges,
  encodeKeys,
  FOLDS,
  GRADES,
  GROUPS,
  ITEMS,
  joinColumn,
  type KeyedChunk,
  type KeyedRowsSpec,
  type LoadedChunk,
  measurePartitions,
  newLike,
  rowsIn,
  SCORES,
  WEIGHTS,
} from './keyed-rows-chunks.js';
import { makeChunks, narrowSlices } from './keyed-rows-fill.js';
import { append, chunksToRead, emptyRows, type KeyedRows } from './keyed-rows-list.js';
import type { Decoder, Piece, Rows } from './state.js';

const PIECE_BYTES = 2 ** 22;
const NONE = new Uint8Array(0);

function* keyPieces(part: string, { bytes, offsets }: Texts): Iterable<Piece> {
  const lengths = offsets.subarray(1).map((end, key) => end - offsets[key]);
  const step = PIECE_BYTES / 2;
  for (let at = 0; at < bytes.length; at += step) {
    yield { head: { part }, arrays: [lengths.subarray(at / 4, (at + step) / 4), bytes.subarray(at, at + step)] };
  }
  // A key may have fewer than four bytes, and then the lengths are the longer.
  for (let at = (Math.ceil(bytes.length / step) * step) / 4; at < lengths.length; at += step / 4) {
    yield { head: { part }, arrays: [lengths.subarray(at, at + step / 4), NONE] };
  }
}

/** The same rows of several columns, one column after another. */
function stack(columns: readonly (TypedArray | undefined)[], from: number, to: number): TypedArray {
  const widest = columns.reduce<TypedArray>((a, b) => (b && b.BYTES_PER_ELEMENT > a.BYTES_PER_ELEMENT ? b : a), NONE);
  const stacked = newLike(widest, columns.length * (to - from));
  for (const [index, column] of columns.entries()) {
    if (column) stacked.set(column.subarray(from, to) as never, index * (to - from));
  }
  return stacked;
}

function* rowPieces(parts: LoadedChunk[], spec: KeyedRowsSpec, groups: KeyTable, items: KeyTable): Iterable<Piece> {
  const [knownGroups, knownItems] = [groups.size, items.size];
  const join = (place: number) => joinColumn(parts, place, spec);
  const groupCodes = encodeKeys(parts, GROUPS, groups);
  const itemCodes = spec.items ? encodeKeys(parts, ITEMS, items) : undefined;
  yield* keyPieces('groups', groups.texts(knownGroups));
  yield* keyPieces('items', items.texts(knownItems));
  const columns = [groupCodes, itemCodes, ...[GRADES, WEIGHTS, FOLDS, APART].map(join)];
  const scores = Array.from({ length: spec.models }, (_, model) => join(SCORES + model));
  const slices = Array.from({ length: countCrosses(parts, spec) }, (_, cross) => join(SCORES + spec.models + cross));
  const step = Math.ceil(PIECE_BYTES / (27 + 8 * scores.length + 4 * slices.length));
  for (let from = 0; from < groupCodes.length; from += step) {
    const to = Math.min(groupCodes.length, from + step);
    const stacked = new Uint32Array(stack(slices, from, to) as Uint32Array);
    const highest = stacked.reduce((most, slice) => Math.max(most, slice), 0);
    const arrays = columns.map((column) => column?.subarray(from, to) ?? NONE);
    yield { head: { part: 'rows' }, arrays: [...arrays, stack(scores, from, to), narrowSlices(stacked, highest + 1)] };
  }
}

/** One partition may be far larger than a piece, so its chunks are loaded a few at a time. */
function* loads(chunks: readonly KeyedChunk[], from: number, to: number, mostRows: number): Iterable<LoadedChunk[]> {
  const rows = chunks.map((chunk) => rowsIn(chunk, from, to));
  for (const [first, end] of cutRanges(rows, mostRows)) yield cut(chunks.slice(first, end), from, to);
}

export function* encodeRows(data: KeyedRows, spec: KeyedRowsSpec): Iterable<Piece> {
  const chunks = chunksToRead(data, spec);
  const { rows, bytes } = measurePartitions(chunks);
  const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0);
  const mostRows = (PIECE_BYTES * total(rows)) / total(bytes);
  const [groups, items] = [new KeyTable(), new KeyTable()];
  try {
    for (const [from, to] of cutRanges(rows, mostRows)) {
      yield { head: { part: 'start' }, arrays: [] };
      for (const parts of loads(chunks, from, to, mostRows)) yield* rowPieces(parts, spec, groups, items);
      groups.clear();
      items.clear();
    }
  } finally {
    groups.dispose();
    items.dispose();
  }
}

function expect(holds: boolean, what: string): asserts holds {
  if (!holds) throw damaged(`in its group rows, ${what}`);
}

function isOneOf(values: TypedArray | undefined, ...kinds: string[]): boolean {
  return kinds.includes(String(values?.[Symbol.toStringTag]).replace('Array', ''));
}

/** False for NaN too. */
function isWithin(values: TypedArray, least: number, most: number): boolean {
  // One kind of array keeps the loop quick.
  const numbers = new Float64Array(values as Float64Array);
  for (let at = 0; at < numbers.length; at++) if (!(numbers[at] >= least && numbers[at] <= most)) return false;
  return true;
}

function extended<Values extends Uint8Array | Uint32Array>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const longer = newLike(values, 2 * length) as Values;
  longer.set(values);
  return longer;
}

/** A list of keys, as its pieces arrive. */
class KeyList {
  #count = 0;
  #size = 0;
  #offsets = new Uint32Array(1);
  #bytes = NONE;

  add(arrays: TypedArray[]): void {
    const [lengths, bytes] = arrays as [Uint32Array, Uint8Array];
    expect(
      arrays.length === 2 && isOneOf(lengths, 'Uint32') && isOneOf(bytes, 'Uint8'),
      'the keys have the wrong form',
    );
    this.#offsets = extended(this.#offsets, this.#count + lengths.length + 1);
    for (const length of lengths) {
      const end = this.#offsets[this.#count] + length;
      expect(length > 0 && end < 2 ** 32, 'a key has a wrong length');
      this.#offsets[++this.#count] = end;
    }
    this.#bytes = extended(this.#bytes, this.#size + bytes.length);
    this.#bytes.set(bytes, this.#size);
    this.#size += bytes.length;
  }

  column(codes: TypedArray): Vector {
    expect(this.#offsets[this.#count] === this.#size, 'the keys do not match their lengths');
    expect(isWithin(codes, 0, this.#count - 1), 'a key is not in its list');
    const offsets = this.#offsets.subarray(0, this.#count + 1);
    return pick(textVector({ bytes: this.#bytes, offsets }), codes as Uint32Array);
  }
}

export class RowsDecoder implements Decoder<KeyedRows> {
  readonly data = emptyRows();
  readonly #spec: KeyedRowsSpec;
  #groups = new KeyList();
  #items = new KeyList();
  /** The rows so far in each slice. */
  readonly #rows: Float64Array;
  /** The number of each slice's last row. */
  readonly #lastRows: Float64Array;
  #rowNumber = 0;
  /** Whether a row may stand for several. */
  #hasWeights = false;
  /** The items with a score of −∞. One that was judged but not retrieved is kept so, and is not counted as a row. */
  #unretrieved = 0;

  constructor(spec: KeyedRowsSpec, sliceCount: number) {
    this.#spec = spec;
    this.#rows = new Float64Array(sliceCount);
    this.#lastRows = new Float64Array(sliceCount);
  }

  add({ head: { part }, arrays }: Piece): void {
    if (part === 'start') [this.#groups, this.#items] = [new KeyList(), new KeyList()];
    else if (part === 'groups') this.#groups.add(arrays);
    else if (part === 'items') this.#items.add(arrays);
    else if (part === 'rows') this.#addRows(arrays);
    else expect(false, 'a piece is of an unknown kind');
  }

  #addRows(arrays: TypedArray[]): void {
    const spec = this.#spec;
    expect(arrays.length === 8, 'a piece has the wrong number of arrays');
    const [groups, items, grades, weights, folds, apart, scores, slices] = arrays;
    const count = groups.length;
    const fits = (values: TypedArray, needed: boolean, ...kinds: string[]) =>
      values.length === 0 ? !needed : values.length === count && isOneOf(values, ...kinds);
    const floats = ['Float32', 'Float64'];
    expect(fits(groups, true, 'Uint32') && fits(items, spec.items, 'Uint32'), 'the keys have the wrong form');
    expect(fits(grades, true, 'Uint8', ...floats) && isWithin(grades, 0, Number.MAX_VALUE), 'a grade is wrong');
    expect(
      fits(weights, false, ...floats) && isWithin(weights, Number.MIN_VALUE, Number.MAX_VALUE),
      'a weight is wrong',
    );
    expect(fits(folds, false, 'Uint16') && isWithin(folds, 0, spec.folds - 1), 'a fold is wrong');
    expect(fits(apart, false, 'Uint8') && isWithin(apart, 0, 1), 'a flag is wrong');
    const hasScores = scores.length === spec.models * count && isOneOf(scores, ...floats);
    expect(hasScores && isWithin(scores, -Infinity, Infinity), 'a score is wrong');
    const hasSlices = slices.length % count === 0 && isOneOf(slices, 'Uint8', 'Uint16', 'Uint32');
    expect(hasSlices && isWithin(slices, 0, this.#rows.length - 1), 'a slice is wrong');

    const unstack = <Values extends TypedArray>(values: Values) =>
      Array.from({ length: values.length / count }, (_, at) => values.subarray(at * count, (at + 1) * count) as Values);
    const given = <Values>(values: TypedArray) => (values.length > 0 ? (values as Values) : undefined);
    const rows: Rows = {
      count,
      groups: this.#groups.column(groups),
      items: spec.items ? this.#items.column(items) : undefined,
      targets: grades as FloatArray,
      repeats: given(weights),
      folds: given(folds),
      scores: unstack(scores as FloatArray),
      slicings: unstack(new Uint32Array(slices as Uint32Array)),
      sliceCount: this.#rows.length,
      predicted: [],
      classes: [],
    };
    this.#hasWeights ||= weights.length > 0;
    if (spec.items) for (const score of rows.scores[0]) this.#unretrieved += Number(score === -Infinity);
    this.#rows[0] += count - (apart as Uint8Array).reduce((sum, flag) => sum + flag, 0);
    this.#countSlices(rows);
    for (const chunk of makeChunks(rows, spec, { borrow: false, shared: false }, given(apart)))
      append(this.data, chunk, spec);
  }

  #countSlices({ count, slicings }: Rows): void {
    for (let row = 0; row < count && slicings.length > 0; row++) {
      this.#rowNumber++;
      for (const slicing of slicings) {
        const slice = slicing[row];
        if (slice === 0) continue;
        expect(this.#lastRows[slice] !== this.#rowNumber, 'a row is in one slice twice');
        this.#lastRows[slice] = this.#rowNumber;
        this.#rows[slice]++;
      }
    }
  }

  finish(rows: Float64Array): void {
    const matches = (count: number, slice: number) =>
      count === rows[slice] ||
      (count > rows[slice] && (this.#spec.ofQueries || count - rows[slice] <= this.#unretrieved)) ||
      (this.#hasWeights && count > 0 && count < rows[slice]);
    expect(this.#rows.every(matches), 'the number of rows is wrong');
  }
}

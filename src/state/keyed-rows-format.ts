// Keyed rows as stored pieces. Partitions are no part of the format: they only keep each list of keys short.
//
//   { part: 'start' }   Empties the lists of groups and items.
//   { part: 'groups' }  Adds to the list of groups: lengths (u32), and bytes (u8) as in kernel/keys/text.ts. Either
//                       array may run ahead of the other until the next rows.
//   { part: 'items' }   The same for items.
//   { part: 'rows' }    Indices of groups and of items (u32), grades (u8, f32 or f64), weights (f32 or f64), folds (u16),
//                       flags for rows that count only toward their slices (u8), the scores of one model after another
//                       (f32 or f64), and the slices in one cross after another (u8, u16 or u32; 0 for none).
//                       An array that is not needed is empty.

import type { TypedArray } from '../arrays.js';
import { pick, textVector, type Vector } from '../columns/vector.js';
import type { Texts } from '../kernel/keys/column.js';
import { KeyTable } from '../kernel/keys/table.js';
import { findWordRange } from '../kernel/sums/scan.js';
import {
  ANY_SCORE,
  ANY_WEIGHT,
  type ArrayRule,
  checkArray,
  codesBelow,
  expectThat,
  FLAG,
  FLOATS,
  pieceRanges,
} from './checks.js';
import { type ChunkColumns, concatenated, joinChunks, type LoadedChunk } from './chunks.js';
import {
  cutPartitions,
  cutRanges,
  encodeKeys,
  type KeyedRowsSpec,
  listColumns,
  measurePartitions,
} from './keyed-rows-chunks.js';
import { addKeyedRows, chunksToRead, type KeyedRows, narrowSlices } from './keyed-rows-fill.js';
import { lengthen } from './sectors.js';
import type { Decoder, Piece } from './state.js';

const PIECE_BYTES = 2 ** 22;
const NONE = new Uint8Array(0);
const GRADE: ArrayRule = [[Uint8Array, ...FLOATS], 0, Number.MAX_VALUE];

export function* keyPieces(part: string, { bytes, offsets }: Texts): Iterable<Piece> {
  const lengths = offsets.subarray(1).map((end, key) => end - offsets[key]);
  const step = PIECE_BYTES / 2;
  for (let at = 0; at < Math.max(bytes.length, lengths.byteLength); at += step)
    yield { head: { part }, arrays: [lengths.subarray(at / 4, (at + step) / 4), bytes.subarray(at, at + step)] };
}

function* rowPieces(chunks: LoadedChunk[], spec: KeyedRowsSpec, groups: KeyTable, items: KeyTable): Iterable<Piece> {
  const [knownGroups, knownItems] = [groups.size, items.size];
  const groupCodes = encodeKeys(chunks, 'groups', groups);
  const itemCodes = spec.items ? encodeKeys(chunks, 'items', items) : undefined;
  yield* keyPieces('groups', groups.texts(knownGroups));
  yield* keyPieces('items', items.texts(knownItems));
  const { columns } = joinChunks(chunks);
  const [scores, slices] = [listColumns(chunks, 'scores'), listColumns(chunks, 'slices')];
  const step = Math.ceil(PIECE_BYTES / (27 + 8 * scores.length + 4 * slices.length));
  for (const [from, to] of pieceRanges(groupCodes.length, step)) {
    const cut = (column: TypedArray | undefined): TypedArray => column?.subarray(from, to) ?? NONE;
    const stack = (names: string[]): TypedArray => concatenated([NONE, ...names.map((name) => cut(columns[name]))]);
    const arrays = [groupCodes, itemCodes, columns.grades, columns.weights, columns.folds, columns.apart].map(cut);
    const stacked = new Uint32Array(stack(slices) as Uint32Array);
    arrays.push(stack(scores), narrowSlices(stacked, findWordRange(stacked).highest + 1));
    yield { head: { part: 'rows' }, arrays };
  }
}

export function* encodeRows(data: KeyedRows, spec: KeyedRowsSpec): Iterable<Piece> {
  const chunks = chunksToRead(data);
  const { rows, bytes } = measurePartitions(chunks);
  const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0);
  const mostRows = (PIECE_BYTES * total(rows)) / total(bytes);
  const tables = [new KeyTable(), new KeyTable()] as const;
  try {
    for (const [from, to] of cutRanges(rows, mostRows)) {
      yield { head: { part: 'start' }, arrays: [] };
      // One partition may be far larger than a piece, so its chunks are loaded a few at a time.
      const sizes = chunks.map(({ starts }) => starts[to] - starts[from]);
      for (const some of cutRanges(sizes, mostRows))
        yield* rowPieces(cutPartitions(chunks.slice(...some), from, to), spec, ...tables);
      for (const table of tables) table.clear();
    }
  } finally {
    for (const table of tables) table.dispose();
  }
}

/** A list of keys, as its pieces arrive. */
class KeyList {
  #offsets = new Uint32Array(1);
  #bytes = NONE;

  add([lengths, bytes, ...others]: TypedArray[]): void {
    expectThat(lengths instanceof Uint32Array && bytes instanceof Uint8Array && others.length === 0, 'its keys are');
    const [first, size] = [this.#offsets.length, this.#bytes.length];
    this.#offsets = lengthen(this.#offsets, first + lengths.length);
    for (let key = 0; key < lengths.length; key++) {
      const end = this.#offsets[first + key - 1] + lengths[key];
      expectThat(lengths[key] > 0 && end < 2 ** 32, "a key's length is");
      this.#offsets[first + key] = end;
    }
    this.#bytes = lengthen(this.#bytes, size + bytes.length);
    this.#bytes.set(bytes, size);
  }

  pick(indices: TypedArray, count: number): Vector {
    const [offsets, bytes] = [this.#offsets, this.#bytes];
    expectThat(offsets.at(-1) === bytes.length, "its keys' lengths are");
    const rule = codesBelow(offsets.length - 1, Uint32Array);
    return pick(textVector({ bytes, offsets }), checkArray<Uint32Array>(indices, rule, count, 'a key is'));
  }
}

export class RowsDecoder implements Decoder<KeyedRows> {
  readonly data: KeyedRows;
  readonly #spec: KeyedRowsSpec;
  #keys = { groups: new KeyList(), items: new KeyList() };
  /** For each slice, its rows so far, and the number of the last. */
  readonly #rows: Float64Array;
  readonly #lastRows: Float64Array;
  #rowNumber = 0;
  /** Whether a row may stand for several. */
  #hasWeights = false;
  /** The items with a score of −∞. One that was judged but not retrieved is kept so, and is not counted as a row. */
  #unretrieved = 0;

  constructor(data: KeyedRows, spec: KeyedRowsSpec, sliceCount: number) {
    this.data = data;
    this.#spec = spec;
    this.#rows = new Float64Array(sliceCount);
    this.#lastRows = new Float64Array(sliceCount);
  }

  add({ head: { part }, arrays }: Piece): void {
    if (part === 'start') this.#keys = { groups: new KeyList(), items: new KeyList() };
    else if (part === 'groups' || part === 'items') this.#keys[part].add(arrays);
    else {
      expectThat(part === 'rows' && arrays.length === 8 && arrays[0].length > 0, 'a piece of its group rows is');
      this.#addRows(arrays);
    }
  }

  #addRows([groups, items, grades, weights, folds, apart, scores, slices]: TypedArray[]): void {
    const spec = this.#spec;
    const count = groups.length;
    const columns: ChunkColumns = { grades: checkArray(grades, GRADE, count, 'a grade is') };
    if (weights.length > 0) columns.weights = checkArray(weights, ANY_WEIGHT, count, 'a weight is');
    if (folds.length > 0) columns.folds = checkArray(folds, codesBelow(spec.folds, Uint16Array), count, 'a fold is');
    if (apart.length > 0) columns.apart = checkArray(apart, FLAG, count, 'a flag is');
    checkArray(scores, ANY_SCORE, spec.models * count, 'a score is');
    const sliceRule = codesBelow(this.#rows.length, Uint8Array, Uint16Array, Uint32Array);
    checkArray(slices, sliceRule, slices.length - (slices.length % count), 'a slice is');
    for (const [prefix, stacked] of Object.entries({ scores, slices }))
      for (const [from, to] of pieceRanges(stacked.length, count))
        columns[prefix + from / count] = stacked.subarray(from, to);

    this.#hasWeights ||= weights.length > 0;
    if (spec.items) this.#unretrieved += columns.scores0.filter((score) => score === -Infinity).length;
    this.#rows[0] += count - apart.filter(Boolean).length;
    this.#countSlices(new Uint32Array(slices as Uint32Array), count);
    const ofItems = spec.items || items.length > 0 ? this.#keys.items.pick(items, count) : undefined;
    addKeyedRows(this.data, this.#keys.groups.pick(groups, count), ofItems, columns, { borrow: false, shared: false });
  }

  #countSlices(slices: Uint32Array, count: number): void {
    for (let row = 0; row < count && slices.length > 0; row++) {
      this.#rowNumber++;
      for (let at = row; at < slices.length; at += count) {
        if (slices[at] === 0) continue;
        expectThat(this.#lastRows[slices[at]] !== this.#rowNumber, "a row's slices are");
        this.#lastRows[slices[at]] = this.#rowNumber;
        this.#rows[slices[at]]++;
      }
    }
  }

  finish(rows: Float64Array): void {
    for (const [slice, expected] of rows.entries()) {
      const surplus = this.#rows[slice] - expected;
      const mayHaveMore = this.#spec.ofQueries || surplus <= this.#unretrieved;
      expectThat(
        surplus >= 0 ? mayHaveMore : this.#hasWeights && -surplus < expected,
        'the number of its group rows is',
      );
    }
  }
}

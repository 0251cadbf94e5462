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
import {
  type ArrayRule,
  checkArray,
  expectThat,
  FLAG,
  FLOATS,
  foldBelow,
  pieceRanges,
  SCORE,
  WEIGHT,
} from './checks.js';
import { type ChunkColumn, concatenated, joinChunks, type LoadedChunk, loadValues, rowsIn } from './chunks.js';
import {
  cutPartitions,
  cutRanges,
  encodeKeys,
  type KeyedRowsSpec,
  listColumns,
  measurePartitions,
} from './keyed-rows-chunks.js';
import { addKeyedRows, chunksToRead, type KeyedRows } from './keyed-rows-fill.js';
import { append } from './sectors.js';
import type { Piece } from './state.js';

const PIECE_BYTES = 2 ** 22;
const NONE = new Uint8Array(0);
const GRADE: ArrayRule = ['a grade is', [Uint8Array, ...FLOATS], 0, Number.MAX_VALUE];

export function* keyPieces(part: string, { bytes, offsets }: Texts): Iterable<Piece> {
  const lengths = offsets.subarray(1).map((end, key) => end - offsets[key]);
  for (const [from, to] of pieceRanges(Math.max(bytes.length, lengths.byteLength), PIECE_BYTES / 2))
    yield { head: { part }, arrays: [lengths.subarray(from / 4, to / 4), bytes.subarray(from, to)] };
}

/** Some rows, after the lists of their keys. */
function* rowPieces(chunks: LoadedChunk[], spec: KeyedRowsSpec, table: KeyTable): Iterable<Piece> {
  const { columns } = joinChunks(chunks);
  yield { head: { part: 'start' }, arrays: [] };
  for (const name of spec.items ? (['groups', 'items'] as const) : (['groups'] as const)) {
    table.clear();
    columns[name] = encodeKeys(chunks, name, table);
    yield* keyPieces(name, table.texts());
  }
  const [scores, slices] = [listColumns(chunks, 'scores'), listColumns(chunks, 'slices')];
  const step = Math.ceil(PIECE_BYTES / (27 + 8 * scores.length + 4 * slices.length));
  for (const range of pieceRanges(columns.groups.length, step)) {
    const cut = (name: string): TypedArray => columns[name]?.subarray(...range) ?? NONE;
    const stacked = [scores, slices].map((names) => concatenated([NONE, ...names.map(cut)]));
    const arrays = ['groups', 'items', 'grades', 'weights', 'folds', 'apart'].map(cut);
    yield { head: { part: 'rows' }, arrays: [...arrays, ...stacked] };
  }
}

export function* encode(data: KeyedRows, spec: KeyedRowsSpec): Iterable<Piece> {
  const chunks = chunksToRead(data);
  const { rows, bytes } = measurePartitions(chunks);
  const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0);
  const mostRows = (PIECE_BYTES * total(rows)) / total(bytes);
  const table = new KeyTable();
  try {
    for (const [from, to] of cutRanges(rows, mostRows)) {
      // One partition may be far larger than a piece, so its chunks are loaded a few at a time.
      const sizes = chunks.map(({ starts }) => starts[to] - starts[from]);
      for (const some of cutRanges(sizes, mostRows))
        yield* rowPieces(cutPartitions(chunks.slice(...some), from, to), spec, table);
    }
  } finally {
    table.dispose();
  }
}

const noKeys = (): Texts => ({ offsets: new Uint32Array(1), bytes: NONE });

function appendKeys({ offsets, bytes }: Texts, [lengths, added, ...others]: TypedArray[]): Texts {
  expectThat(lengths instanceof Uint32Array && added instanceof Uint8Array && others.length === 0, 'its keys are');
  let end = offsets[offsets.length - 1];
  const ends = lengths.map((length) => {
    end += length;
    expectThat(length > 0 && end < 2 ** 32, "a key's length is");
    return end;
  });
  return { offsets: append(offsets, ends), bytes: append(bytes, added) };
}

function pickKeys(indices: TypedArray, count: number, keys = noKeys()): Vector {
  expectThat(keys.offsets.at(-1) === keys.bytes.length, "its keys' lengths are");
  const rule: ArrayRule = ['a key is', [Uint32Array], 0, keys.offsets.length - 2];
  return pick(textVector(keys), checkArray<Uint32Array>(indices, rule, count));
}

function decodeRows(data: KeyedRows, arrays: TypedArray[], spec: KeyedRowsSpec, sliceCount: number): void {
  const [groups, items, grades, weights, folds, apart, scores, slices] = arrays;
  const count = groups.length;
  const checkAny = (values: TypedArray, rule: ArrayRule) =>
    values.length > 0 ? checkArray(values, rule, count) : undefined;
  const columns: Record<string, TypedArray | undefined> = {
    grades: checkArray(grades, GRADE, count),
    weights: checkAny(weights, WEIGHT),
    folds: checkAny(folds, foldBelow(spec.folds)),
    apart: checkAny(apart, FLAG),
  };
  checkArray(scores, SCORE, spec.models * count);
  const sliceRule: ArrayRule = ['a slice is', [Uint8Array, Uint16Array, Uint32Array], 0, sliceCount - 1];
  checkArray(slices, sliceRule, slices.length - (slices.length % count));
  for (const [prefix, stacked] of Object.entries({ scores, slices }))
    for (const [from, to] of pieceRanges(stacked.length, count))
      columns[prefix + from / count] = stacked.subarray(from, to);
  const ofItems = spec.items || items.length > 0 ? pickKeys(items, count, data.keys?.items) : undefined;
  addKeyedRows(data, pickKeys(groups, count, data.keys?.groups), ofItems, columns, { borrow: false, shared: false });
}

export function decode(
  data: KeyedRows,
  { head: { part }, arrays }: Piece,
  spec: KeyedRowsSpec,
  sliceCount: number,
): void {
  if (part === 'start') data.keys = undefined;
  else if (part === 'groups' || part === 'items')
    data.keys = { ...data.keys, [part]: appendKeys(data.keys?.[part] ?? noKeys(), arrays) };
  else {
    expectThat(part === 'rows' && arrays.length === 8 && arrays[0].length > 0, 'a piece of its group rows is');
    decodeRows(data, arrays, spec, sliceCount);
  }
}

/** Counts each row toward its slices, which must all differ. */
function countSlices(counts: Float64Array, crosses: Uint32Array[], rows: number): void {
  const lastRows = new Int32Array(counts.length).fill(-1);
  for (let row = 0; row < rows; row++) {
    for (const slices of crosses) {
      if (slices[row] === 0) continue;
      expectThat(lastRows[slices[row]] !== row, "a row's slices are");
      lastRows[slices[row]] = row;
      counts[slices[row]]++;
    }
  }
}

export function check(data: KeyedRows, spec: KeyedRowsSpec, rows: Float64Array): void {
  data.keys = undefined;
  const chunks = [...data.chunks.list, ...data.loose.list];
  const load = (column: ChunkColumn = NONE) => loadValues(column, 0, column.length) as Uint32Array;
  const counts = new Float64Array(rows.length);
  // An item that was judged but not retrieved is kept with a score of −∞, and is not counted as a row.
  let unretrieved = 0;
  for (const chunk of chunks) {
    const { columns } = chunk;
    if (spec.items) unretrieved += load(columns.scores0).filter((score) => score === -Infinity).length;
    counts[0] += rowsIn(chunk) - load(columns.apart).filter(Boolean).length;
    countSlices(
      counts,
      listColumns([chunk], 'slices').map((name) => load(columns[name])),
      rowsIn(chunk),
    );
  }
  // A row with a weight may stand for several.
  const mayHaveFewer = chunks.some(({ columns }) => columns.weights);
  for (const [slice, count] of counts.entries()) {
    const mayHaveMore = spec.ofQueries || count <= rows[slice] + unretrieved;
    expectThat(count >= rows[slice] ? mayHaveMore : mayHaveFewer && count > 0, 'the number of its group rows is');
  }
}

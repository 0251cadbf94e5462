// Whole rows with the columns that `explain` searches. No partial stores them.

import { isFloatArray, type TypedArray } from '../arrays.js';
import { distinctKeys } from '../columns/distinct.js';
import { flattenLists } from '../columns/parse/lists.js';
import { MOST_NAMED_NUMBERS, readQuantity } from '../columns/parse/searched.js';
import { rowNumbers, type Vector } from '../columns/vector.js';
import { option, quote, RanksumError } from '../errors.js';
import { gather } from '../kernel/passes.js';
import {
  type Chunk,
  type Chunks,
  chunkOfPart,
  mapColumns,
  noChunks,
  pushChunk,
  recodeChunk,
  spillChunks,
} from './chunks.js';
import { nameColumns } from './rows.js';
import type { Rows, StateKind } from './state.js';

export interface SearchRowsSpec {
  kind: 'searchRows';
  /** By index. It is no list, since the lists in a spec are sorted. */
  names: Record<number, string>;
}

/**
 * It has the columns of `nameColumns`. The first search column is either `numbers0`, or `codes0` into its dictionary.
 * For lists it also has `offsets0`.
 */
export type SearchChunk = Chunk & Pick<Rows, 'count' | 'classes' | 'halfPrecision'>;

export interface Dictionary {
  codes: Map<string | null, number>;
  /** The keys that are neither numbers nor times. */
  words: number;
  /** Whether the column's numbers are seconds. */
  isTime: boolean;
}

export interface SearchRows {
  chunks: Chunks<SearchChunk>;
  /** By search column. */
  dictionaries: Dictionary[];
}

const MOST_WORDS = 20_000;
const KEY_BYTES = 120;

export function tooManyValues(name: string, cause: string): RanksumError {
  const reason = `${quote(name)} ${cause}, as ids do, so it has no segments to compare: leave it out of ${option('search')}`;
  return new RanksumError('LIMIT_EXCEEDED', reason, { option: 'search' });
}

/** The code of each key. New ones are added. */
function encodeKeys(dictionary: Dictionary, keys: Iterable<string | null>, name: string): Uint32Array {
  return Uint32Array.from(keys, (key) => {
    if (!dictionary.codes.has(key)) {
      dictionary.codes.set(key, dictionary.codes.size);
      if (!readQuantity(key, undefined) && ++dictionary.words > MOST_WORDS)
        throw tooManyValues(name, `has more than ${MOST_WORDS} values`);
    }
    return dictionary.codes.get(key) as number;
  });
}

function readColumn(vector: Vector, dictionary: Dictionary, name: string): Record<string, TypedArray | undefined> {
  const { store } = vector;
  if (store.kind === 'numbers' && isFloatArray(store.values)) {
    dictionary.isTime ||= store.meaning.as === 'timestamp';
    return { numbers: rowNumbers(vector).slice() };
  }
  const lists = store.kind === 'lists' ? flattenLists(vector) : undefined;
  const { codes, texts } = distinctKeys(lists?.items ?? vector, name);
  // Keys are spelled in the job's zone already.
  const read = (text: string | null) => (text === null ? { value: NaN, isTime: false } : readQuantity(text, undefined));
  const quantities = !lists && texts.length > MOST_NAMED_NUMBERS + 1 ? texts.map(read) : [undefined];
  if (!quantities.every((quantity) => quantity !== undefined))
    return { codes: gather(encodeKeys(dictionary, texts, name), codes), offsets: lists?.offsets };
  dictionary.isTime ||= quantities.some(({ isTime }) => isTime);
  const values = Float64Array.from(quantities, ({ value }) => value);
  return { numbers: gather(values, codes) };
}

function neverStored(): never {
  throw new Error('the rows of a search are never stored');
}

export const searchRows: StateKind<SearchRowsSpec, SearchRows> = {
  empty: ({ names }) => ({
    chunks: noChunks(),
    dictionaries: Object.values(names).map(() => ({ codes: new Map(), words: 0, isTime: false })),
  }),

  readsKeys: true,

  update(data, rows, { names }, { borrow }) {
    const { count, classes, halfPrecision } = rows;
    const columns = mapColumns(nameColumns({ ...rows, slicings: [] }), (column) => (borrow ? column : column.slice()));
    for (const [index, vector] of (rows.search as Vector[]).entries())
      for (const [name, column] of Object.entries(readColumn(vector, data.dictionaries[index], names[index])))
        if (column) columns[name + index] = column;
    pushChunk(data.chunks, { ...chunkOfPart(0, count, columns), count, classes: [...classes], halfPrecision });
  },

  merge(into, from, _slices, { names }) {
    const tables: Record<string, Uint32Array> = {};
    for (const [index, { codes, isTime }] of from.dictionaries.entries()) {
      into.dictionaries[index].isTime ||= isTime;
      tables[`codes${index}`] = encodeKeys(into.dictionaries[index], codes.keys(), names[index]);
    }
    const findTable = (name: string): Uint32Array | undefined => tables[name];
    for (const chunk of from.chunks.list) pushChunk(into.chunks, recodeChunk(chunk, findTable));
  },

  footprint: ({ chunks, dictionaries }) => ({
    ...chunks,
    heap: KEY_BYTES * dictionaries.reduce((keys, { codes }) => keys + codes.size, 0),
  }),

  spill: ({ chunks }, _spec, spill) => spillChunks(chunks, spill),
  encode: neverStored,
  decode: neverStored,
  check: neverStored,
};

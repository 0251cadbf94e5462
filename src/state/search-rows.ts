// Whole rows with the columns that `explain` searches. No partial stores them.

import { isFloatArray, isTypedArray, type TypedArray } from '../arrays.js';
import { distinctKeys } from '../columns/distinct.js';
import { flattenLists } from '../columns/parse/lists.js';
import { MOST_NAMED_NUMBERS, readQuantity } from '../columns/parse/searched.js';
import { rowNumbers, type Vector } from '../columns/vector.js';
import { option, quote, RanksumError } from '../errors.js';
import { gather } from '../kernel/keys/arrays.js';
import type { Rows, Spilled, StateKind } from './state.js';

export interface SearchRowsSpec {
  kind: 'searchRows';
  /** By index. It is no list, since the lists in a spec are sorted. */
  names: Record<number, string>;
}

export interface SearchChunk extends Pick<Rows, 'count' | 'classes' | 'halfPrecision'> {
  /**
   * `scores0` is the first model's scores. The first search column is either `numbers0`, or `codes0` into its dictionary.
   * For lists it also has `offsets0`.
   */
  columns: Record<string, TypedArray | Spilled>;
}

export interface Dictionary {
  codes: Map<string | null, number>;
  /** The keys that are neither numbers nor times. */
  words: number;
  /** Whether the column's numbers are seconds. */
  isTime: boolean;
}

export interface SearchRows {
  chunks: SearchChunk[];
  /** By search column. */
  dictionaries: Dictionary[];
  /** Of the chunks that are in memory. */
  bytes: number;
}

const MOST_WORDS = 20_000;
const KEY_BYTES = 120;
const CHUNK_BYTES = 2000;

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

/** Codes on disk stay there, and are translated when they are read. */
function recode(codes: TypedArray | Spilled, recoding: Uint32Array): TypedArray | Spilled {
  if (isTypedArray(codes)) return gather(recoding, codes as Uint32Array);
  return { length: codes.length, read: (from, to) => recode(codes.read(from, to), recoding) as TypedArray };
}

function addChunk(data: SearchRows, chunk: SearchChunk): void {
  data.chunks.push(chunk);
  for (const column of Object.values(chunk.columns)) if (isTypedArray(column)) data.bytes += column.byteLength;
}

function neverStored(): never {
  throw new Error('the rows of a search are never stored');
}

export const searchRows: StateKind<SearchRowsSpec, SearchRows> = {
  empty: ({ names }) => ({
    chunks: [],
    dictionaries: Object.values(names).map(() => ({ codes: new Map(), words: 0, isTime: false })),
    bytes: 0,
  }),

  readsKeys: true,

  update(data, rows, { names }, { borrow }) {
    const { count, classes, halfPrecision, weights, repeats, positives, targets, truth, folds } = rows;
    const columns: SearchChunk['columns'] = {};
    const add = (suffix: string | number, named: Record<string, TypedArray | undefined>, isOwn = borrow): void => {
      for (const [name, values] of Object.entries(named))
        if (values) columns[name + suffix] = isOwn ? values : values.slice();
    };
    add('', { weights, repeats, positives, targets, truth, folds });
    for (const model of rows.scores.keys())
      add(model, { scores: rows.scores[model], predicted: rows.predicted[model] });
    for (const [index, vector] of (rows.search as Vector[]).entries())
      add(index, readColumn(vector, data.dictionaries[index], names[index]), true);
    addChunk(data, { count, classes: [...classes], halfPrecision, columns });
  },

  merge(into, from, _slices, { names }) {
    const recodings = from.dictionaries.map(({ codes, isTime }, index) => {
      into.dictionaries[index].isTime ||= isTime;
      return encodeKeys(into.dictionaries[index], codes.keys(), names[index]);
    });
    for (const chunk of from.chunks) {
      const columns = { ...chunk.columns };
      for (const [index, recoding] of recodings.entries())
        if (columns[`codes${index}`]) columns[`codes${index}`] = recode(columns[`codes${index}`], recoding);
      addChunk(into, { ...chunk, columns });
    }
  },

  footprint: ({ chunks, dictionaries, bytes }) => ({
    movable: bytes,
    fixed: 0,
    heap: CHUNK_BYTES * chunks.length + KEY_BYTES * dictionaries.reduce((keys, { codes }) => keys + codes.size, 0),
  }),

  *spill(data, _spec, spill) {
    for (const { columns } of data.chunks) {
      for (const [name, column] of Object.entries(columns)) {
        if (!isTypedArray(column)) continue;
        columns[name] = spill(column);
        data.bytes -= column.byteLength;
      }
    }
    yield 0;
  },

  encode: neverStored,
  decoder: neverStored,
};

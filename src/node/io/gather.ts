// Every reader decodes short vectors that stay in the cache. This gathers them into a batch of parsed columns.
import { select, withoutSpark } from '../../columns/nested.js';
import { oncePerDictionary } from '../../columns/parse/cells.js';
import { parseRuns } from '../../columns/parse/index.js';
import {
  isFlat,
  isPlainNumbers,
  numberStore,
  repeated,
  type Store,
  stringStore,
  type Vector,
} from '../../columns/vector.js';
import { spellUuids } from '../../kernel/parquet/spell.js';
import { type Binding, type FieldBinding, listBound } from './bindings.js';
import { Joiner } from './columnar/join.js';
import { type Places, placeIn } from './places.js';
import type { FileBatch, ReadOptions } from './types.js';

/** A short dictionary of booleans or small whole numbers as bytes, so that its labels take a byte each. */
function narrowLabels(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'numbers' || !store.isDictionary || store.length > 256) return vector;
  const narrow = (): Store => {
    const doubles = Float64Array.from(store.values as ArrayLike<number | bigint>, Number);
    const isWhole = isPlainNumbers(store) || store.meaning.as === 'boolean';
    const fits = isWhole && doubles.every((value) => value === (value & 255));
    return fits ? { ...numberStore(new Uint8Array(doubles)), isDictionary: true } : store;
  };
  return { ...vector, store: oncePerDictionary(store, 'bytes', narrow) };
}

/** UUIDs are ids, and far too many to make a string of each. */
function withUuidText(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'strings' || store.meaning.as !== 'uuid') return vector;
  const spell = (): Store => ({ ...stringStore(spellUuids(store.bytes)), isDictionary: store.isDictionary });
  return { ...vector, store: oncePerDictionary(store, 'text', spell) };
}

export class BatchBuilder {
  /** By column: its vectors so far. Flat ones of one kind are copied into one as they come. */
  private readonly runs: (Vector | Joiner)[][];

  /** The last batch must be done with, since this one takes over the scratch memory. */
  constructor(
    private readonly bindings: readonly Binding[],
    private readonly options: ReadOptions,
    private readonly expectedRows: number,
  ) {
    options.scratch?.reset();
    this.runs = bindings.map(() => []);
  }

  /** Adds the next rows of a column's field. A flat vector that `isLent` is valid only during this call. */
  add(column: number, field: Vector, isLent: boolean): void {
    const { columns, scratch, lendsNumbers } = this.options;
    const { role } = columns[column];
    const selected = withoutSpark(select(field, (this.bindings[column] as FieldBinding).path ?? []));
    const vector = role === 'label' ? narrowLabels(selected) : selected;
    const runs = this.runs[column];
    const last = runs.at(-1);
    if (!isFlat(vector) || (!isLent && vector.length === this.expectedRows)) {
      runs.push(vector);
    } else if (last instanceof Joiner && last.accepts(vector)) {
      last.add(vector);
    } else {
      const rowsLeft = runs.reduce((left, { length }) => left - length, this.expectedRows);
      // Slices and conditions are quicker on a dictionary's codes, and all else on its numbers.
      const expands = role !== 'slice' && role !== 'condition' && isPlainNumbers(vector.store);
      runs.push(new Joiner(vector.store, rowsLeft, { expands, scratch, lendsNumbers }).add(vector));
    }
  }

  /** Adds the next rows of every column. */
  addAll(read: (field: number, column: number) => Vector, isLent: boolean): this {
    for (const [column, { field }] of listBound(this.bindings)) this.add(column, read(field, column), isLent);
    return this;
  }

  finish(rows: number, places: Places): FileBatch {
    const columns = this.bindings.map((binding, column) => {
      const request = this.options.columns[column];
      if ('constant' in binding) return parseRuns([repeated(binding.constant, rows)], request);
      const runs = this.runs[column].splice(0).map((run) => withUuidText(run instanceof Joiner ? run.finish() : run));
      return parseRuns(runs, binding.isRank ? { ...request, isRank: true } : request);
    });
    return { rows, columns, places, placeOf: (row) => placeIn(places, row) };
  }
}

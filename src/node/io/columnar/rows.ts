import { oncePerDictionary } from '../../../columns/parse/cells.js';
import { parse, parseRuns } from '../../../columns/parse/index.js';
import type { PathStep } from '../../../columns/paths.js';
import { isFlat, repeated, type Store, stringStore, type Vector } from '../../../columns/vector.js';
import { spellUuids } from '../../../kernel/parquet/spell.js';
import { type Jump, placeIn } from '../places.js';
import { Scratch } from '../scratch.js';
import type { Binding, FileBatch, ReadOptions } from '../types.js';
import { owned } from './arrays.js';
import { ColumnGatherer } from './gather.js';
import { batchEnd, chooseBatchRows } from './sizes.js';

/** With more fields than this, as with a column for each class, one buffer for all their numbers costs less than one for each. */
const MANY_FIELDS = 256;
const MOST_SLAB_BYTES = 2 ** 26;
const PEEKED_ROWS = 64;

/** Decodes one field of a split, from its first row to its last. */
export interface FieldReader {
  /** A flat vector that it gives is valid only until anything else is decoded. */
  readonly lends: boolean;
  /** The next rows: one at least, and `most` at most. */
  read(most: number): Vector;
}

/** The rows of a Parquet or Arrow file from `firstRow` on. */
export interface FileRows {
  firstRow: number;
  jumps?: Jump[];
  rows: number;
  /** About how many bytes the fields take once they are decoded. */
  decodedBytes: number;
  /** Each `field` is a position among the readers. */
  bindings: Binding[];
}

/** UUIDs are ids, and far too many to make a string of each. */
function withUuidText(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'strings' || store.meaning.as !== 'uuid') return vector;
  const spell = (): Store => ({ ...stringStore(spellUuids(store.bytes)), isDictionary: store.isDictionary });
  return { ...vector, store: oncePerDictionary(store, 'text', spell) };
}

/** Reads a split as a few long batches. Each field is decoded once, however many columns lead into it. */
export function* readRows(
  file: string,
  split: FileRows,
  readers: FieldReader[],
  options: ReadOptions,
): Iterable<FileBatch> {
  const { bindings } = split;
  const { columns: requests, scratch } = options;
  const users = readers.map((): [index: number, path: PathStep[]][] => []);
  for (const [index, binding] of bindings.entries()) {
    if ('field' in binding) users[binding.field].push([index, binding.path ?? []]);
  }
  const batchRows = chooseBatchRows(
    split.rows,
    split.decodedBytes,
    requests.some(({ role }) => role === 'slice'),
  );
  const isWide = readers.length > MANY_FIELDS;
  const groupStarts = split.jumps?.map(({ from }) => from) ?? [];

  for (let start = 0, rows = 0; start < split.rows; start += rows) {
    scratch?.reset();
    rows = batchEnd(start, batchRows, groupStarts, split.rows) - start;
    if (options.peeks && start === 0) rows = Math.min(rows, PEEKED_ROWS);
    const wide = scratch && isWide ? new Scratch(Math.min(8 * rows * readers.length, MOST_SLAB_BYTES)) : undefined;
    const slab = wide ?? (options.lendsNumbers ? scratch : undefined);
    const places = { file, firstRow: split.firstRow + start, jumps: split.jumps };
    const placeOf = (row: number) => placeIn(places, row);
    const columns: Vector[] = [];
    for (const [index, binding] of bindings.entries())
      if ('constant' in binding) columns[index] = parse(repeated(binding.constant, rows), requests[index]);
    for (const [field, reader] of readers.entries()) {
      const gatherers = users[field].map(
        ([index, path]) => new ColumnGatherer(requests[index].role, path, rows, scratch, slab),
      );
      for (let done = 0; done < rows; ) {
        const read = reader.read(rows - done);
        // Gathering uses the decoders too, so what is lent serves one column only.
        const vector = reader.lends && gatherers.length > 1 && isFlat(read) ? owned(read) : read;
        for (const gatherer of gatherers) gatherer.add(vector, reader.lends && vector === read);
        done += vector.length;
      }
      for (const [at, [index]] of users[field].entries())
        columns[index] = parseRuns(gatherers[at].finish().map(withUuidText), requests[index]);
    }
    yield { rows, columns, places, placeOf };
  }
}

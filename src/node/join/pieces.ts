// Makes a joined input's batches ready to be held, and inserts their keys into its index. This runs on any thread.
import { takeBatch } from '../../columns/batch.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Vector } from '../../columns/vector.js';
import { eachKeyWindow, KeyIndex, type KeyRun, type SharedIndex } from '../../kernel/keys/key-index.js';
import type { PackedKeys } from '../../kernel/keys/packed.js';
import type { Work } from '../../work.js';
import type { FileBatch } from '../io/index.js';
import type { Places } from '../io/places.js';
import type { FileSink, Gatherer } from '../scan/types.js';
import { combineKeys, rowsWithKeys } from './keys.js';

/** The rows of a batch that have a whole key. Plain data. */
export interface KeyedPiece {
  rows: number;
  /** How many others the batch had. */
  keyless: number;
  keys: PackedKeys[];
  columns: Vector[];
  places: Places;
  /** Each row's place in the batch, unless they are all there. */
  kept?: Uint32Array;
}

/** The column in arrays of its own, since the next batch may reuse those of this one. Dictionaries are never reused. */
function keep({ store, picks, ...rest }: Vector): Vector {
  const kept = { ...rest, picks: picks?.slice() };
  if (store.kind === 'numbers' && !store.isDictionary)
    return { ...kept, store: { ...store, values: store.values.slice() } };
  if (store.kind !== 'strings' || store.isDictionary) return { ...kept, store };
  return { ...kept, store: { ...store, bytes: new Uint8Array(store.bytes), offsets: store.offsets.slice() } };
}

/** The batch has these keys, and then the other columns. */
export function toPiece(batch: FileBatch, requests: readonly ColumnRequest[]): KeyedPiece {
  const kept = rowsWithKeys(batch.columns, requests, batch.placeOf);
  const { rows, columns } = kept ? takeBatch(batch, kept) : batch;
  const keys: PackedKeys[] = [];
  if (requests.length > 0)
    eachKeyWindow(combineKeys(columns.slice(0, requests.length)), ({ records, count }) =>
      keys.push({ records: records.slice(), count }),
    );
  return {
    rows,
    keyless: batch.rows - rows,
    keys,
    columns: columns.slice(requests.length).map(keep),
    places: batch.places,
    kept,
  };
}

export function gatherPieces(requests: readonly ColumnRequest[]): FileSink & Gatherer<KeyedPiece[]> {
  const pieces: KeyedPiece[] = [];
  return { add: (batch: FileBatch) => pieces.push(toPiece(batch, requests)), result: () => pieces };
}

export interface InsertTask {
  index: SharedIndex;
  runs: KeyRun[];
}

/** Gives how many of the keys were there already. */
export function* insertRuns({ index: shared, runs }: InsertTask): Work<number> {
  const index = new KeyIndex(shared);
  let repeats = 0;
  for (const run of runs) {
    repeats += index.insert(run);
    yield run.count;
  }
  return repeats;
}

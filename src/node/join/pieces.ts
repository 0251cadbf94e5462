// Batches as plain data that outlasts the next batch, and the insertion of their keys. This runs on any thread.
import { takeBatch } from '../../columns/batch.js';
import type { ColumnRequest } from '../../columns/request.js';
import { rowsWhere, type Vector } from '../../columns/vector.js';
import { eachKeyWindow, KeyIndex, type KeyRun, type SharedIndex } from '../../kernel/keys/key-index.js';
import type { PackedKeys } from '../../kernel/keys/packed.js';
import type { Pacer, Work } from '../../work.js';
import type { FileBatch } from '../io/index.js';
import type { Places } from '../io/places.js';
import { type Scanned, type SplitTask, scanSplits } from '../scan/split.js';
import { combineKeys, findKeyless } from './keys.js';

/** The rows of a batch that have a whole key. */
export interface KeyedBatch {
  rows: number;
  keys: PackedKeys[];
  columns: Vector[];
  places: Places;
  /** Unless they are all there: each row's place in the batch, and those of the other rows. */
  kept?: Uint32Array;
  keyless?: Uint32Array;
}

/** The column in arrays of its own, since the next batch may reuse those of this one. Dictionaries are never reused. */
function keep({ store, picks, ...rest }: Vector): Vector {
  const kept = { ...rest, picks: picks?.slice() };
  if (store.kind === 'numbers' && !store.isDictionary)
    return { ...kept, store: { ...store, values: store.values.slice() } };
  if (store.kind === 'lists') return { ...kept, store: { ...store, items: keep(store.items) } };
  if (store.kind !== 'strings' || store.isDictionary) return { ...kept, store };
  return { ...kept, store: { ...store, bytes: new Uint8Array(store.bytes), offsets: store.offsets.slice() } };
}

export function packKeys(keys: readonly Vector[]): PackedKeys[] {
  const windows: PackedKeys[] = [];
  if (keys.length > 0)
    eachKeyWindow(combineKeys(keys), ({ records, count }) => windows.push({ records: records.slice(), count }));
  return windows;
}

/** The batch has these keys, and then the other columns. */
export function toPiece(batch: FileBatch, requests: ColumnRequest[]): KeyedBatch {
  const gaps = findKeyless(batch.columns.slice(0, requests.length), requests, batch);
  const [kept, keyless] = [true, false].map((hasKey) => gaps && rowsWhere(batch.rows, (row) => !gaps[row] === hasKey));
  const { rows, columns } = kept ? takeBatch(batch, kept) : batch;
  const keys = packKeys(columns.slice(0, requests.length));
  return { rows, keys, columns: columns.slice(requests.length).map(keep), places: batch.places, kept, keyless };
}

export type PieceTask = SplitTask & { keys: ColumnRequest[] };
export type Pieces = Scanned & { pieces: KeyedBatch[] };

export async function readPieces(task: PieceTask, pacer: Pacer): Promise<Pieces> {
  const pieces: KeyedBatch[] = [];
  return { pieces, ...(await scanSplits(task, { add: (batch) => pieces.push(toPiece(batch, task.keys)) }, pacer)) };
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

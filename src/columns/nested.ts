// Follows a column's path through a vector, by picks alone wherever its type allows.
import { FieldNames, follow, type PathStep } from './paths.js';
import { listValues } from './values.js';
import type { Lists, Records, Store, Vector } from './vector.js';
import { floatPrecision, NULL, objectStore, pick, toVector } from './vector.js';

/** How Spark ML stores a vector. */
const SPARK_FIELDS = 'type,size,indices,values';
const DENSE = 1;

/** A vector that has a row for each entry of `outer`'s store, with `outer`'s rows. */
function within(outer: Vector, inner: Vector): Vector {
  return outer.picks ? pick(inner, outer.picks, outer.hasNulls) : inner;
}

/** Spark ML vectors that are all dense as their lists of values. Any other vector is returned as it is. */
export function withoutSpark(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind !== 'records' || store.names.join() !== SPARK_FIELDS) return vector;
  const { store: types, picks, length } = within(vector, store.fields[0]);
  if (types.kind !== 'numbers') return vector;
  for (let row = 0; row < length; row++) {
    const entry = picks ? picks[row] : row;
    if (entry !== NULL && types.values[entry] !== DENSE) return vector;
  }
  return within(vector, store.fields[3]);
}

function itemAt({ length, offsets, items }: Lists, index: number): Vector {
  const picks = new Int32Array(length);
  for (let row = 0; row < length; row++)
    picks[row] = index < offsets[row + 1] - offsets[row] ? offsets[row] + index : NULL;
  return pick(items, picks, picks.includes(NULL));
}

const keysOfMaps = new WeakMap<Lists, string[]>();

function valueAt(maps: Lists, key: string): Vector {
  const { length, offsets, items } = maps;
  const [keys, values] = (items.store as Records).fields.map((field) => within(items, field));
  const texts = keysOfMaps.get(maps) ?? listValues(keys).map(String);
  keysOfMaps.set(maps, texts);
  const picks = new Int32Array(length).fill(NULL);
  for (let row = 0; row < length; row++) {
    // Of a key that is there twice the last counts, as Parquet's specification says.
    for (let item = offsets[row]; item < offsets[row + 1]; item++) if (texts[item] === key) picks[row] = item;
  }
  return pick(values, picks, picks.includes(NULL));
}

/** Records whose fields are costly to read. Only the one that a path leads through is, under the path's name for it. */
export function readRecords(
  names: string[],
  length: number,
  [step, ...rest]: readonly PathStep[],
  read: (field: number, path: readonly PathStep[]) => Vector,
): Store {
  if (typeof step !== 'string')
    return { kind: 'records', length, names, fields: names.map((_, field) => read(field, [])) };
  const field = new FieldNames(names).find(step);
  if (field === undefined) return objectStore(new Array(length).fill(undefined));
  return { kind: 'records', length, names: [step], fields: [read(field, rest)] };
}

/** The same for all paths that differ only in their places in lists. */
export function pathKey(path: readonly PathStep[]): string {
  return path.filter((step) => typeof step === 'string').join('\0');
}

export function select(given: Vector, path: readonly PathStep[]): Vector {
  if (path.length === 0) return given;
  const [step, ...rest] = path;
  const vector = typeof step === 'number' ? withoutSpark(given) : given;
  const { store } = vector;
  let inner: Vector | undefined;
  if (store.kind === 'records') inner = store.fields[store.names.indexOf(String(step))];
  else if (store.kind === 'maps') inner = valueAt(store, String(step));
  else if (store.kind === 'lists' && typeof step === 'number') inner = itemAt(store, step);
  if (inner) return select(within(vector, inner), rest);
  const isSingle = store.kind === 'objects' && store.singlePaths?.includes(pathKey(path));
  const values = listValues(vector).map((value) => follow(value, path));
  return toVector(objectStore(values, isSingle ? 4 : floatPrecision(store)));
}

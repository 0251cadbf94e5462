import { parseJson } from '../../../columns/json-text.js';
import {
  BOOLEANS,
  isFlat,
  numberStore,
  objectStore,
  type Store,
  stringStore,
  toVector,
  type Vector,
} from '../../../columns/vector.js';
import type { JsonValues } from '../../../kernel/json.js';
import { owned } from '../columnar/arrays.js';

/** Flat values of one kind. Where they may be keys, integers keep all their digits. */
function flatStore(values: JsonValues, isExact: boolean): Store | undefined {
  const numbers = isExact ? (values.integers() ?? values.numbers(Number.MAX_SAFE_INTEGER)) : values.numbers(Infinity);
  if (numbers) return numberStore(numbers);
  const texts = values.texts();
  if (texts) return stringStore(texts);
  const booleans = values.booleans();
  return booleans && numberStore(booleans, BOOLEANS.meaning);
}

function withNulls(store: Store, picks: Int32Array | undefined): Vector {
  return picks ? { length: store.length, store, picks, hasNulls: true } : toVector(store);
}

/** A field's values. A flat vector is lent until the next call. Objects, and values of mixed kinds, are parsed one by one. */
export function readValues(values: JsonValues, isExact: boolean): Vector {
  const store = flatStore(values, isExact);
  if (store) return withNulls(store, values.picks());
  const lists = values.lists();
  if (!lists) return toVector(objectStore(values.written().map((text) => (text === '' ? null : parseJson(text)))));
  const read = readValues(lists.items, isExact);
  const items = isFlat(read) ? owned(read) : read;
  return withNulls({ kind: 'lists', length: values.length, offsets: lists.offsets, items }, values.picks()?.slice());
}
